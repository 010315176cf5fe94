#pragma once

#include <utility>

#include "tvmscript/te/operation.h"

/// How operations become loops. Misuse throws an `Error` that names the argument, and leaves the
/// stage as it was. No schedule changes a result, but for the rounding of a reordered reduction.
namespace tvmscript::te {

/// The loops of one operation.
class Stage {
 public:
  struct Loop {
    Ref<IterVar> axis;
    ir::For::LoopKind kind = ir::For::LoopKind::kSerial;
    std::string thread_tag;
  };
  struct Parts {
    Ref<IterVar> outer;
    Ref<IterVar> inner;
  };

  /// `in_scan` says that a scan runs the first axis.
  Stage(Operation op, bool in_scan);

  [[nodiscard]] const Operation& op() const { return op_; }
  [[nodiscard]] bool in_scan() const { return in_scan_; }
  /// From the outside in. An axis whose range depends on another is not among them: its loop
  /// always stands inside these.
  [[nodiscard]] const std::vector<Loop>& loops() const { return loops_; }
  /// The value of one of the operation's own axes, in terms of the loops.
  [[nodiscard]] Ref<Expr> ValueOf(const IterVar& axis) const;
  /// What holds in the iterations that count; a split that does not divide adds others.
  [[nodiscard]] const List<Expr>& guards() const { return guards_; }

  /// The inner part has `factor` iterations.
  Parts Split(const IterVar& axis, int64_t factor);
  /// The outer part has `nparts` iterations.
  Parts SplitInto(const IterVar& axis, int64_t nparts);
  /// `axes` are adjacent loops, from the outside in.
  Ref<IterVar> Fuse(const List<IterVar>& axes);
  /// Puts `axes` in this order, in the places that they hold now.
  void Reorder(const List<IterVar>& axes);

  void Parallel(const IterVar& axis);
  void Vectorize(const IterVar& axis);
  void Unroll(const IterVar& axis);
  void Bind(const IterVar& axis, const IterVar& thread);

 private:
  [[nodiscard]] size_t Find(const IterVar& axis, std::string_view argument) const;
  /// As `Find`, for a loop that must still be serial.
  [[nodiscard]] size_t FindSerial(const IterVar& axis, std::string_view argument) const;
  /// As `FindSerial`, for a loop whose iterations are to run at once.
  Loop& FindIndependent(const IterVar& axis);
  void CheckNoOther(ir::For::LoopKind kind, std::string_view thread_tag, const IterVar& axis) const;
  Parts SplitLoop(const IterVar& axis, int64_t count, bool count_is_inner);
  Ref<IterVar> FuseLoops(const List<IterVar>& axes);
  /// From now on `axis` is its minimum plus `offset`.
  void Replace(const IterVar& axis, Ref<Expr> offset);

  Operation op_;
  bool in_scan_;
  std::vector<Loop> loops_;
  std::vector<std::pair<Ref<ir::Var>, Ref<Expr>>> values_;
  List<Expr> guards_;
};

/// A parameter of a lowered function: a tensor, or a scalar or buffer that the operations use.
struct Argument {
  // NOLINTBEGIN(google-explicit-constructor)
  /// `buffer` says how the tensor lies in memory; null for row-major order.
  Argument(Tensor tensor, Ref<ir::Var> buffer = nullptr)
      : tensor(std::move(tensor)), var(std::move(buffer)) {}
  Argument(Ref<ir::Var> var) : var(std::move(var)) {}
  // NOLINTEND(google-explicit-constructor)

  std::optional<Tensor> tensor;
  Ref<ir::Var> var;
};

class Schedule {
 public:
  /// A stage for each of `ops` and for all that they read, in dependency order.
  explicit Schedule(std::span<const Operation> ops);

  [[nodiscard]] std::span<Stage> stages() { return stages_; }
  [[nodiscard]] std::span<const Stage> stages() const { return stages_; }
  const Stage& operator[](const Operation& op) const;
  Stage& operator[](const Operation& op) { return const_cast<Stage&>(std::as_const(*this)[op]); }

  /// A function of TVM 0.27 that takes `args` and allocates the other tensors.
  [[nodiscard]] Ref<ir::PrimFunc> Lower(std::span<const Argument> args,
                                        std::string_view name = "main") const;

 private:
  std::vector<Stage> stages_;
};

/// The function that computes the tensors among `args` in plain loops.
Ref<ir::PrimFunc> CreatePrimFunc(std::span<const Argument> args, std::string_view name = "main");

}  // namespace tvmscript::te
