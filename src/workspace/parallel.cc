#include "tvmscript/workspace/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "tvmscript/base/stack.h"

namespace tvmscript::workspace {

void ForEachInParallel(size_t count, size_t threads, FunctionRef<void(size_t)> work) {
  if (count == 0) return;
  if (threads == 0) threads = count == 1 ? 1 : std::thread::hardware_concurrency();

  std::atomic<size_t> next = 0;
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  const auto drain = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  };
  // Where the system refuses a helper its thread or its stack, the others do its share.
  const auto help = [&] {
    try {
      RunOnLargeStack(drain);
    } catch (const std::system_error&) {
    }
  };
  RunOnLargeStack([&] {
    std::vector<std::thread> helpers;
    try {
      while (helpers.size() + 1 < std::min(threads, count)) helpers.emplace_back(help);
    } catch (const std::exception&) {
    }
    drain();
    for (std::thread& helper : helpers) helper.join();
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tvmscript::workspace
