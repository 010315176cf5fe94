#pragma once

#include <atomic>
#include <deque>
#include <exception>
#include <span>

#include "interpreter.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::eval {

/// Builds the prim_funcs of a dump's module on several threads, while the module's own interpreter
/// goes on to the Relax functions.
///
/// Each thread builds with an interpreter of its own, so that threads share only the syntax tree,
/// and a function passes to another thread only when it is finished. That gives what one
/// interpreter would only for a function that has no finding, and needs nothing from outside but
/// TVM's names and type variables. Any other makes the whole attempt `Unfit`.
class KernelPool {
 public:
  /// Asks for the file to be evaluated anew, on one thread.
  struct Unfit : std::exception {};

  /// How many threads should share the class `module`, which is about to be built.
  static size_t ThreadsFor(const Interpreter& in, const Node& module);

  /// `statements` are prim_funcs of that class.
  KernelPool(Interpreter& in, std::span<const Node* const> statements);

  /// Calls `read_module`, while the other threads build.
  void Run(size_t threads, FunctionRef<void()> read_module);
  /// From within that: the function of the statement at `index`, which this thread builds itself
  /// unless another has begun to.
  ir::Ref<ir::PrimFunc> Take(size_t index);

 private:
  class Builder;
  // NOLINTNEXTLINE(performance-enum-size): the system waits on 32 bits.
  enum class State : int { kWaiting, kClaimed, kDone };

  struct Kernel {
    const Node* statement = nullptr;
    std::atomic<State> state = State::kWaiting;
    /// Null for one that is unfit.
    ir::Ref<ir::PrimFunc> function;
  };

  void BuildUnlessClaimed(Builder& builder, Kernel& kernel);
  /// False if none is left.
  bool BuildNext(Builder& builder);

  Interpreter& in_;
  Options options_;
  std::deque<Kernel> kernels_;
  std::atomic<size_t> next_ = 0;
  std::atomic<uint64_t> steps_ = 0;
  std::atomic<bool> is_unfit_ = false;
  /// That of the thread in `Run`.
  Builder* own_builder_ = nullptr;
};

}  // namespace tvmscript::eval
