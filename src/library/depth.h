#pragma once

#include <optional>

#include "tvmscript/base/stack.h"
#include "tvmscript/ir/object.h"

namespace tvmscript {

/// What `work` returns, computed on the large stack.
template <class Work>
auto OnLargeStack(const Work& work) {
  std::optional<decltype(work())> result;
  RunOnLargeStack([&] { result.emplace(work()); });
  return std::move(*result);
}

/// The same for work that recurses over `node`. A low one is spared the change of stacks.
template <class Work>
auto OnStackFor(const ir::Object* node, const Work& work) {
  constexpr uint16_t kLow = 24;
  return node == nullptr || node->height() <= kLow ? work() : OnLargeStack(work);
}

}  // namespace tvmscript
