#pragma once

#include <cstddef>

#include "tvmscript/base/function_ref.h"

namespace tvmscript::workspace {

/// Calls `work` for each index below `count`, on at most `threads` threads (0 for one a core), of
/// which the caller's is one. Each has a stack of `limits::kStackBytes`. An exception from `work`
/// stops the rest, and is thrown again here.
void ForEachInParallel(size_t count, size_t threads, FunctionRef<void(size_t)> work);

}  // namespace tvmscript::workspace
