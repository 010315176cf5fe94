#include "tvmscript/base/stack.h"

#include <atomic>
#include <cstdint>
#include <exception>
#include <string>
#include <system_error>
#include <utility>

#include "tvmscript/base/limits.h"
#include "tvmscript/base/signals.h"

// Switching stacks within the thread is the fast way: a second thread makes every later `malloc`
// take a lock and grow its heap a page at a time. The sanitizers cannot follow such a switch.
#if defined(__GLIBC__) && !defined(TVMSCRIPT_SANITIZED)
#define TVMSCRIPT_SWITCH_STACKS
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#else
#include <pthread.h>
#endif

namespace tvmscript {
namespace {

uintptr_t StackPosition() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

/// Where the large stack starts on which this thread runs, or 0.
thread_local uintptr_t large_stack_start = 0;

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure;

  void Run() noexcept {
    const uintptr_t outer = std::exchange(large_stack_start, StackPosition());
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    large_stack_start = outer;
  }
};

[[noreturn]] void FailToReserve(int error) {
  throw std::system_error(error, std::generic_category(),
                          "cannot reserve " + std::to_string(limits::kStackBytes >> 20) +
                              " MiB of address space for the stack (see `ulimit -v`)");
}

#ifdef TVMSCRIPT_SWITCH_STACKS

/// The last stack that was used, or null. Mapping one costs more than reading a small script.
std::atomic<char*> spare_stack = nullptr;

char* TakeStack(size_t page) {
  if (char* spare = spare_stack.exchange(nullptr)) return spare;
  void* mapped = mmap(nullptr, limits::kStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapped == MAP_FAILED) FailToReserve(errno);
  // The guard pages are at both ends: one at the top keeps the kernel from clearing a huge page.
  char* stack = static_cast<char*>(mapped);
  mprotect(stack, page, PROT_NONE);
  mprotect(stack + limits::kStackBytes - page, page, PROT_NONE);
  return stack;
}

void PutBack(char* stack) {
  constexpr size_t kKeptBytes = size_t{256} << 10;
  madvise(stack, limits::kStackBytes - kKeptBytes, MADV_DONTNEED);
  if (char* other = spare_stack.exchange(stack)) munmap(other, limits::kStackBytes);
}

void RunOnNewStack(Job& job) {
  // `makecontext` passes no pointers.
  static thread_local Job* starting = nullptr;
  starting = &job;

  const size_t page = getpagesize();
  char* stack = TakeStack(page);
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack;
  callee.uc_stack.ss_size = limits::kStackBytes - page;
  callee.uc_link = &caller;
  const auto start = [] { starting->Run(); };
  makecontext(&callee, start, 0);
  swapcontext(&caller, &callee);
  starting = nullptr;
  PutBack(stack);
}

#else

void RunOnNewStack(Job& job) {
  const auto start = [](void* argument) -> void* {
    static_cast<Job*>(argument)->Run();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, limits::kStackBytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) FailToReserve(error);
  // The work decides when they arrive, as it does on a stack of this thread.
  const HeldSignals held;
  pthread_join(thread, nullptr);
}

#endif

}  // namespace

void RunOnLargeStack(const std::function<void()>& work) {
  constexpr uintptr_t kHardlyUsed = uintptr_t{1} << 20;
  if (large_stack_start - StackPosition() < kHardlyUsed) return work();
  Job job{work, nullptr};
  RunOnNewStack(job);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace tvmscript
