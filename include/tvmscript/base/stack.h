#pragma once

#include <functional>

namespace tvmscript {

/// Runs `work` on a stack of `limits::kStackBytes` and waits for it. Only the pages that it touches
/// take memory. An exception that leaves `work` is thrown again here.
void RunOnLargeStack(const std::function<void()>& work);

}  // namespace tvmscript
