#include <limits>

#include "te/checks.h"
#include "te/structure.h"
#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/te/primitives.h"
#include "tvmscript/te/schedule.h"

namespace tvmscript::te {
namespace {

using IterType = IterVar::IterType;
using LoopKind = ir::For::LoopKind;

std::string Adjective(const Stage::Loop& loop) {
  if (loop.kind == LoopKind::kThreadBinding) return fmt::format("bound to `{}`", loop.thread_tag);
  if (loop.kind == LoopKind::kParallel) return "parallel";
  return loop.kind == LoopKind::kVectorized ? "vectorized" : "unrolled";
}

Ref<Expr> ExtentOf(const IterVar& axis) { return arith::Simplify(*axis.dom->extent); }

Ref<IterVar> NewAxis(const Ref<Expr>& extent, std::string_view name, IterType type) {
  return Axis(Interval(ir::IntImm::Get(extent->dtype(), 0), arith::Simplify(*extent)), name, type);
}

int64_t Largest(ir::DataType dtype) {
  return std::numeric_limits<int64_t>::max() >> (64 - dtype.bits);
}

/// Refuses two loops that together count further than `dtype` can.
void CheckProduct(const Expr& a, const Expr& b, ir::DataType dtype, std::string_view argument) {
  if (!a.Is<ir::IntImm>() || !b.Is<ir::IntImm>()) return;
  int64_t product = 0;
  if (__builtin_mul_overflow(a.To<ir::IntImm>().value, b.To<ir::IntImm>().value, &product) ||
      product > Largest(dtype)) {
    Refuse("`{}` makes more iterations than an `{}` can count", argument, dtype.Name());
  }
}

/// `extent / count`, rounded up. A constant cannot overflow on the way.
Ref<Expr> CeilDiv(const Ref<Expr>& extent, int64_t count) {
  const auto* constant = extent.As<ir::IntImm>();
  if (constant == nullptr) return arith::CeilDiv(extent, arith::IntImm(extent->dtype(), count));
  return arith::IntImm(extent->dtype(),
                       constant->value / count + (constant->value % count > 0 ? 1 : 0));
}

/// How often the loop runs. Its extent may be negative, and two such would make a positive product.
Ref<Expr> TripCount(const IterVar& axis, const Operation& op) {
  std::vector<Tensor> tensors = op.input_tensors();
  tensors.push_back(op.output(0));
  arith::Analyzer analyzer;
  for (const Tensor& tensor : tensors) {
    for (const Ref<Expr>& size : tensor.shape()) {
      if (size->Is<ir::Var>()) analyzer.MarkNonNegative(*size);
    }
  }
  Ref<Expr> extent = ExtentOf(axis);
  if (analyzer.CanProveAtLeast(*extent, 0)) return extent;
  return arith::Apply(ir::Kind::kMax, extent, arith::IntImm(extent->dtype(), 0));
}

/// The axes that a stage of `op` starts with.
List<IterVar> OutermostAxes(const Operation& op) {
  List<IterVar> axes;
  RunOnLargeStack([&] { axes = AxisLevels(op)[0]; });
  return axes;
}

void CheckConstantExtent(const IterVar& axis) {
  if (!ConstantExtent(axis))
    Refuse("`axis` needs a constant extent, which `{}` lacks; split it first", axis.var->name);
}

}  // namespace

Stage::Stage(Operation op, bool in_scan) : op_(std::move(op)), in_scan_(in_scan) {
  const List<IterVar> outermost = OutermostAxes(op_);
  for (size_t i = in_scan ? 1 : 0; i < outermost.size(); ++i) {
    loops_.push_back({outermost[i]});
    values_.emplace_back(outermost[i]->var, outermost[i]->var);
  }
}

Ref<Expr> Stage::ValueOf(const IterVar& axis) const {
  for (const auto& [var, value] : values_) {
    if (var == axis.var) return value;
  }
  return axis.var;
}

size_t Stage::Find(const IterVar& axis, std::string_view argument) const {
  for (size_t i = 0; i < loops_.size(); ++i) {
    if (loops_[i].axis->var == axis.var) return i;
  }
  const List<IterVar> own = AllAxes(op_);
  const auto found = std::ranges::find(own, axis.var, [](const auto& mine) { return mine->var; });
  std::string_view reason = "it belongs to another stage, or was split or fused";
  if (found != own.end()) {
    reason = in_scan_ && found == own.begin()       ? "the scan runs it"
             : Contains(OutermostAxes(op_), *found) ? "it was split or fused"
                                                    : "its range depends on another axis";
  }
  Refuse("`{}` has `{}`, which is no loop of the stage `{}`: {}", argument, axis.var->name,
         op_.name(), reason);
}

size_t Stage::FindSerial(const IterVar& axis, std::string_view argument) const {
  const size_t index = Find(axis, argument);
  if (loops_[index].kind != LoopKind::kSerial)
    Refuse("`{}` has `{}`, which is already {}", argument, axis.var->name,
           Adjective(loops_[index]));
  return index;
}

Stage::Loop& Stage::FindIndependent(const IterVar& axis) {
  Loop& loop = loops_[FindSerial(axis, "axis")];
  if (loop.axis->iter_type != IterType::kDataPar) {
    Refuse("`axis` has `{}`, an axis of a {}, whose iterations cannot run at once", axis.var->name,
           loop.axis->iter_type == IterType::kOrdered ? "scan" : "reduction");
  }
  return loop;
}

void Stage::CheckNoOther(LoopKind kind, std::string_view thread_tag, const IterVar& axis) const {
  for (const Loop& loop : loops_) {
    if (loop.kind != kind || loop.thread_tag != thread_tag) continue;
    Refuse("`axis` has `{}`, but `{}` is already {}; fuse the two first", axis.var->name,
           loop.axis->var->name, Adjective(loop));
  }
}

void Stage::Replace(const IterVar& axis, Ref<Expr> offset) {
  const Ref<Expr> value =
      arith::CastTo(axis.var->dtype(), arith::Add(std::move(offset), axis.dom->min));
  const auto update = [&](Ref<Expr>& expr) {
    expr = arith::Simplify(*ir::Substitute(
        *expr, [&](const ir::Var& var) { return &var == axis.var.get() ? value : nullptr; }));
  };
  for (auto& entry : values_) update(entry.second);
  for (Ref<Expr>& guard : guards_) update(guard);
}

Stage::Parts Stage::SplitLoop(const IterVar& axis, int64_t count, bool count_is_inner) {
  const size_t index = FindSerial(axis, "axis");
  const Ref<IterVar> whole = loops_[index].axis;
  const ir::DataType dtype = whole->var->dtype();
  const std::string_view argument = count_is_inner ? "factor" : "nparts";
  if (count < 1 || count > Largest(dtype))
    Refuse("`{}` must be from 1 to {}, not {}", argument, Largest(dtype), count);
  const Ref<Expr> extent = ExtentOf(*whole);
  const Ref<Expr> given = arith::IntImm(dtype, count);
  const Ref<Expr> other = CeilDiv(extent, count);
  CheckProduct(*given, *other, dtype, argument);

  const std::string& name = whole->var->name;
  Parts parts{NewAxis(count_is_inner ? other : given, name + ".outer", whole->iter_type),
              NewAxis(count_is_inner ? given : other, name + ".inner", whole->iter_type)};
  const Ref<Expr> offset =
      arith::Add(arith::Mul(parts.outer->var, parts.inner->dom->extent), parts.inner->var);
  Replace(*whole, offset);
  if (!arith::CanProveEqual(*arith::Mul(given, other), *extent))
    guards_.push_back(arith::Apply(ir::Kind::kLT, offset, extent));
  loops_[index] = {parts.inner};
  loops_.insert(loops_.begin() + static_cast<ptrdiff_t>(index), {parts.outer});
  return parts;
}

Stage::Parts Stage::Split(const IterVar& axis, int64_t factor) {
  Parts parts;
  RunOnLargeStack([&] { parts = SplitLoop(axis, factor, true); });
  return parts;
}

Stage::Parts Stage::SplitInto(const IterVar& axis, int64_t nparts) {
  Parts parts;
  RunOnLargeStack([&] { parts = SplitLoop(axis, nparts, false); });
  return parts;
}

Ref<IterVar> Stage::Fuse(const List<IterVar>& axes) {
  Ref<IterVar> fused;
  RunOnLargeStack([&] { fused = FuseLoops(axes); });
  return fused;
}

Ref<IterVar> Stage::FuseLoops(const List<IterVar>& axes) {
  if (axes.empty()) Refuse("`axes` needs at least one axis");
  const size_t first = FindSerial(*axes[0], "axes");
  if (axes.size() == 1) return loops_[first].axis;
  ir::DataType dtype = ir::kInt32;
  for (size_t i = 0; i < axes.size(); ++i) {
    const std::string& name = axes[i]->var->name;
    if (FindSerial(*axes[i], "axes") != first + i)
      Refuse("`axes` has `{}`, which is not directly inside `{}`", name, axes[i - 1]->var->name);
    if (axes[i]->iter_type != axes[0]->iter_type)
      Refuse("`axes` has `{}` and `{}`, of which only one is reduced", axes[0]->var->name, name);
    dtype.bits = std::max(dtype.bits, axes[i]->var->dtype().bits);
  }
  List<Expr> extents;
  Ref<Expr> total = arith::IntImm(dtype, 1);
  std::string name;
  for (const Ref<IterVar>& axis : axes) {
    extents.push_back(arith::CastTo(dtype, TripCount(*axis, op_)));
    CheckProduct(*total, *extents.back(), dtype, "axes");
    total = arith::Mul(std::move(total), extents.back());
    name += axis->var->name + ".";
  }

  Ref<IterVar> fused = NewAxis(total, name + "fused", axes[0]->iter_type);
  Ref<Expr> rest = fused->var;
  for (size_t i = axes.size() - 1; i > 0; --i) {
    // An empty loop never runs, but TVM must see that the divisor is positive: that spares it the
    // general floor division, which its compiler fails on in unrolled loops.
    const Ref<Expr> divisor = arith::Apply(ir::Kind::kMax, extents[i], arith::IntImm(dtype, 1));
    Replace(*axes[i], arith::Apply(ir::Kind::kFloorMod, rest, divisor));
    rest = arith::FloorDiv(std::move(rest), divisor);
  }
  Replace(*axes[0], std::move(rest));
  const auto begin = loops_.begin() + static_cast<ptrdiff_t>(first);
  *begin = {fused};
  loops_.erase(begin + 1, begin + static_cast<ptrdiff_t>(axes.size()));
  return fused;
}

void Stage::Reorder(const List<IterVar>& axes) {
  std::vector<size_t> from;
  for (const Ref<IterVar>& axis : axes) {
    const size_t index = Find(*axis, "axes");
    if (Contains(from, index)) Refuse("`axes` has `{}` twice", axis->var->name);
    from.push_back(index);
  }
  std::vector<size_t> to = from;
  std::ranges::sort(to);
  if (op_.kind() == Operation::Kind::kScan && to != from)
    Refuse("`axes` would change the order of the rows of the scan `{}`", op_.name());
  const std::vector<Loop> before = loops_;
  for (size_t i = 0; i < from.size(); ++i) loops_[to[i]] = before[from[i]];
}

void Stage::Parallel(const IterVar& axis) {
  Loop& loop = FindIndependent(axis);
  CheckNoOther(LoopKind::kParallel, {}, axis);
  loop.kind = LoopKind::kParallel;
}

void Stage::Vectorize(const IterVar& axis) {
  Loop& loop = FindIndependent(axis);
  CheckConstantExtent(*loop.axis);
  CheckNoOther(LoopKind::kVectorized, {}, axis);
  loop.kind = LoopKind::kVectorized;
}

void Stage::Unroll(const IterVar& axis) {
  Loop& loop = loops_[FindSerial(axis, "axis")];
  CheckConstantExtent(*loop.axis);
  loop.kind = LoopKind::kUnrolled;
}

void Stage::Bind(const IterVar& axis, const IterVar& thread) {
  Loop& loop = FindIndependent(axis);
  if (thread.thread_tag.empty())
    Refuse("`thread` must come from `thread_axis`, and `{}` does not", thread.var->name);
  RunOnLargeStack([&] {
    if (thread.dom && !(ir::IsConstant(*thread.dom->min, 0) &&
                        arith::CanProveEqual(*thread.dom->extent, *loop.axis->dom->extent))) {
      Refuse("`thread` has another range than `{}`", axis.var->name);
    }
  });
  if (thread.thread_tag.starts_with("vthread")) {
    CheckConstantExtent(*loop.axis);
  } else {
    CheckNoOther(LoopKind::kThreadBinding, thread.thread_tag, axis);
  }
  loop.kind = LoopKind::kThreadBinding;
  loop.thread_tag = thread.thread_tag;
}

}  // namespace tvmscript::te
