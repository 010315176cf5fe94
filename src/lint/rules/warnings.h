#pragma once

#include "tvmscript/lint/rule.h"

/// The warnings for which `IsBug` holds.
#define TVMSCRIPT_BUGS(X) \
  X(kOutOfBounds)         \
  X(kUndeclaredAccess)    \
  X(kUninitializedRead)   \
  X(kSpatialReduction)    \
  X(kNonPositiveStep)     \
  X(kBeyondScope)         \
  X(kTileMismatch)        \
  X(kShortLayout)

/// Every rule that has a check of its own. Each is defined in the file of its name.
#define TVMSCRIPT_WARNINGS(X) \
  TVMSCRIPT_BUGS(X)           \
  X(kLostAssignment)          \
  X(kIgnoredAnnotation)       \
  X(kMisspeltString)          \
  X(kChangedMeaning)          \
  X(kHostCall)                \
  X(kDuplicateBlockName)      \
  X(kUnusedBuffer)            \
  X(kUnusedFunction)

namespace tvmscript::lint {

#define TVMSCRIPT_DECLARE(rule) extern const Rule rule;
TVMSCRIPT_WARNINGS(TVMSCRIPT_DECLARE)
#undef TVMSCRIPT_DECLARE

}  // namespace tvmscript::lint
