#pragma once

#include <string>

#include "tvmscript/ir/object.h"

/// Judges a rewrite by the IR alone. It shares no code and no table with the steps.
namespace tvmscript::migrate {

struct Verdict {
  enum class Kind : uint8_t {
    kEqual,
    kUnproven,  ///< No difference shows, but unknown values may hide one.
    kDifferent,
  };

  Kind kind = Kind::kEqual;
  /// For a difference: where it lies in the older text, if that is known, and what it is.
  Span place;
  std::string difference;
};

/// Compares a definition with what a later release builds, up to the ways in which releases spell
/// one thing differently. docs/migrate.md lists those.
Verdict Compare(const ir::Object& before, const ir::Object& after);

}  // namespace tvmscript::migrate
