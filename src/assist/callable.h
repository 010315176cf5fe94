#pragma once

#include "tvmscript/assist/analysis.h"
#include "tvmscript/assist/assist.h"

namespace tvmscript::assist {

/// A built-in, a macro, a helper or a module's function, as a caller sees it.
struct Callable {
  struct Parameter {
    std::string_view name;
    /// With its type and default: `scope: str = "global"`.
    std::string text;
    bool takes_position = true;
    bool takes_keyword = true;
    /// `*rest` or `**more`.
    bool takes_many = false;
  };

  std::string_view name;
  std::vector<Parameter> parameters;
  /// Empty if it is not known, or says nothing.
  std::string result;

  /// With no parameter active.
  [[nodiscard]] Signature Spelt() const;
};

/// It points into both arguments.
std::optional<Callable> AsCallable(const Analysis& analysis, const Meaning& meaning);

}  // namespace tvmscript::assist
