#include "tvmscript/base/stack.h"

#include <exception>
#include <string>
#include <system_error>

#include "tvmscript/base/limits.h"

// Switching stacks within the thread is the fast way: a second thread makes every later `malloc`
// take a lock and grow its heap a page at a time. The sanitizer cannot follow such a switch.
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
#define TVMSCRIPT_SWITCH_STACKS
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#else
#include <pthread.h>
#endif

namespace tvmscript {
namespace {

struct Job {
  const std::function<void()>& work;
  std::exception_ptr failure;

  void Run() noexcept {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  }
};

[[noreturn]] void FailToReserve(int error) {
  throw std::system_error(error, std::generic_category(),
                          "cannot reserve " + std::to_string(limits::kStackBytes >> 20) +
                              " MiB of address space for the stack (see `ulimit -v`)");
}

#ifdef TVMSCRIPT_SWITCH_STACKS

void RunOnNewStack(Job& job) {
  // `makecontext` passes no pointers.
  static thread_local Job* starting = nullptr;
  starting = &job;

  void* stack = mmap(nullptr, limits::kStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) FailToReserve(errno);
  // The guard pages are at both ends: one at the top keeps the kernel from clearing a huge page.
  const size_t page = getpagesize();
  mprotect(stack, page, PROT_NONE);
  mprotect(static_cast<char*>(stack) + limits::kStackBytes - page, page, PROT_NONE);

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
  munmap(stack, limits::kStackBytes);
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
  pthread_join(thread, nullptr);
}

#endif

}  // namespace

void RunOnLargeStack(const std::function<void()>& work) {
  Job job{work, nullptr};
  RunOnNewStack(job);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace tvmscript
