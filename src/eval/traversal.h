#pragma once

#include "tvmscript/base/fail.h"
#include "tvmscript/base/limits.h"
#include "value.h"

/// Reading containers that a script has made, and may still change.
namespace tvmscript::eval {

/// For each level of a recursion through containers, since a list can hold itself.
inline void CheckNesting(uint32_t depth) {
  if (depth > limits::kNesting)
    Fail(codes::kLimitExceeded, "this value is nested more than {} levels deep", limits::kNesting);
}

/// A tuple for a list, and any other value as it is. For a loop that evaluates sizes in quotes,
/// whose code could change the list.
inline Value Frozen(const Value& value) {
  const auto* sequence = value.As<Sequence>();
  return sequence != nullptr && sequence->is_list ? Value::Tuple(sequence->items) : value;
}

}  // namespace tvmscript::eval
