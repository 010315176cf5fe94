#pragma once

#include <cstddef>

#include "tvmscript/base/function_ref.h"

/// Every thread that starts here has a stack of `limits::kStackBytes`, and has ended when its call
/// returns. There may be fewer threads than were asked for, as where the address space is limited.
namespace tvmscript {

/// How many threads pay for `bytes` of one script, of at most `threads` (0 for one a core).
size_t ThreadsFor(size_t bytes, size_t threads);

/// Calls `own` on this thread, and meanwhile `help` on up to `threads - 1` others. `own` must get
/// the work done even if nobody helps. An exception from either is thrown again here.
void RunWithHelpers(size_t threads, FunctionRef<void()> own, FunctionRef<void()> help);

/// Calls `work` for each index below `count`, on at most `threads` threads (0 for one a core), of
/// which the caller's is one, on such a stack too. An exception from `work` stops the rest, and is
/// thrown again here.
void ForEachInParallel(size_t count, size_t threads, FunctionRef<void(size_t)> work);

}  // namespace tvmscript
