#pragma once

#include <span>
#include <string_view>

#include "form.h"
#include "tvmscript/arith/analyzer.h"

namespace tvmscript::lint {

using arith::Bounds;

/// A variable, or an operation that no sum can express. Its operands have earlier atoms only.
struct Atom {
  enum class Op : uint8_t {
    kSymbol,   ///< A value that the caller chooses.
    kCounter,  ///< From zero to `a - 1`.
    kMul,
    kFloorDiv,
    kFloorMod,
    kMin,
    kMax,
    kHolds,  ///< One if the condition `a` holds, else zero.
  };

  Op op = Op::kSymbol;
  Form a;
  Form b;
  /// A bit for each symbol and counter that it depends on, by `variable`.
  uint64_t depends_on = 0;
  /// Of a symbol or a counter: how many come before it.
  uint32_t variable = 0;

  [[nodiscard]] bool is_variable() const { return op <= Op::kCounter; }
};

/// The values of a form, given those of the atoms. They are exact where those are single values.
Bounds BoundsOf(const Form& form, std::span<const Bounds> atoms);
/// The same for an atom that is no symbol. A counter gets all its values.
Bounds BoundsOf(const Atom& atom, std::span<const Bounds> earlier);

/// The variables of a form, as in `Atom::depends_on`.
uint64_t VariablesOf(const Form& form, std::span<const Atom> atoms);

}  // namespace tvmscript::lint
