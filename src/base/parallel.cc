#include "tvmscript/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "tvmscript/base/limits.h"
#include "tvmscript/base/stack.h"

namespace tvmscript {
namespace {

/// Under `ulimit -v` or `-d`, threads may reserve half of the limit. The rest is for their work.
size_t Affordable(size_t threads) {
  // Beside its stack, a thread has that of the system and a heap of `malloc`.
  constexpr size_t kThreadBytes = limits::kStackBytes + (size_t{128} << 20);
  if (threads <= 1) return 1;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      threads = std::min<size_t>(threads, limit.rlim_cur / 2 / kThreadBytes);
  }
  return std::max<size_t>(threads, 1);
}

size_t OrCores(size_t threads) {
  if (threads != 0) return threads;
#ifdef __GLIBC__
  // A job may be pinned to a few cores of a large host.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return std::thread::hardware_concurrency();
}

/// Linux may queue a new thread behind its maker for milliseconds, while another core is idle.
void MoveToAnotherCore([[maybe_unused]] std::thread& thread) {
#ifdef __GLIBC__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

}  // namespace

size_t ThreadsFor(size_t bytes, size_t threads) {
  constexpr size_t kBytesPerThread = size_t{96} << 10;
  // With more, the time is that of the parts that are not shared.
  constexpr size_t kMostThreads = 8;
  const size_t useful = std::min(bytes / kBytesPerThread, kMostThreads);
  return useful <= 1 ? 1 : Affordable(std::min(useful, OrCores(threads)));
}

void RunWithHelpers(size_t threads, FunctionRef<void()> own, FunctionRef<void()> help) {
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  const auto run = [&](FunctionRef<void()> work) {
    try {
      work();
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  };
  // Where the system refuses a helper its thread or its stack, the others do its share.
  const auto start_helper = [&] {
    try {
      RunOnLargeStack([&] { run(help); });
    } catch (const std::exception&) {
    }
  };
  threads = Affordable(threads);
  std::vector<std::thread> helpers;
  try {
    while (helpers.size() + 1 < threads) MoveToAnotherCore(helpers.emplace_back(start_helper));
  } catch (const std::exception&) {
  }
  run(own);
  for (std::thread& helper : helpers) helper.join();
  if (failure) std::rethrow_exception(failure);
}

void ForEachInParallel(size_t count, size_t threads, FunctionRef<void(size_t)> work) {
  if (count == 0) return;
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  threads = count == 1 ? 1 : std::min(OrCores(threads), count);
  RunOnLargeStack([&] { RunWithHelpers(threads, drain, drain); });
}

}  // namespace tvmscript
