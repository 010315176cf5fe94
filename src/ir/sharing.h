#pragma once

#include "tvmscript/ir/object.h"

/// A graph with shared nodes can be exponentially smaller than its tree, so a pass remembers its
/// result for them, where that is cheaper than computing it again.
namespace tvmscript::ir {

constexpr uint64_t kStepsWorthSaving = 64;

/// Whether a pass can meet the node again, and it is more than a leaf with its type.
inline bool MayRecur(const Object& node) { return node.height() > 1 && !node.unique(); }

}  // namespace tvmscript::ir
