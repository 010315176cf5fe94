#pragma once

#include <string_view>

#include "tvmscript/te/operation.h"

/// What operations are made from: ranges, axes, buffers, functions and reductions.
namespace tvmscript::te {

/// The integers from `begin` up to `end`, which is left out.
Ref<ir::Range> Interval(Ref<Expr> begin, Ref<Expr> end);

/// An axis with a new variable of its range's dtype. Only a thread's `dom` may be null.
Ref<IterVar> Axis(Ref<ir::Range> dom, std::string_view name, IterVar::IterType iter_type,
                  std::string_view thread_tag = {});
inline Ref<IterVar> ReduceAxis(Ref<ir::Range> dom, std::string_view name = "rv") {
  return Axis(std::move(dom), name, IterVar::IterType::kCommReduce);
}
/// What `Stage::Bind` takes. `thread_tag` is `threadIdx.x`, `blockIdx.y`, `vthread` and so on.
inline Ref<IterVar> ThreadAxis(std::string_view thread_tag, Ref<ir::Range> dom = nullptr) {
  return Axis(std::move(dom), thread_tag, IterVar::IterType::kThreadIndex, thread_tag);
}

/// Memory for a tensor. `data` is a pointer or null; `strides` is empty for row-major order.
Ref<ir::Var> Buffer(List<Expr> shape, ir::DataType dtype = ir::kFloat32,
                    std::string_view name = "buffer", Ref<ir::Var> data = nullptr,
                    List<Expr> strides = {});

/// `if_then_else`, or an intrinsic of one or two numbers, such as `exp` or `pow`.
Ref<Expr> Call(std::string_view name, List<Expr> args);

/// `fcombine` merges two partial results, and `identity` is the result of nothing.
Ref<ir::CommReducer> Combiner(
    List<Expr> identity, FunctionRef<List<Expr>(const List<Expr>&, const List<Expr>&)> fcombine);

/// The reduction by `op`, which is `kAdd`, `kMin` or `kMax`. `where` and `init` may be null.
Reduction Reduce(ir::Kind op, Ref<Expr> expr, List<IterVar> axis, Ref<Expr> where = nullptr,
                 Ref<Expr> init = nullptr);
inline Reduction Sum(Ref<Expr> expr, List<IterVar> axis) {
  return Reduce(ir::Kind::kAdd, std::move(expr), std::move(axis));
}
inline Reduction Min(Ref<Expr> expr, List<IterVar> axis) {
  return Reduce(ir::Kind::kMin, std::move(expr), std::move(axis));
}
inline Reduction Max(Ref<Expr> expr, List<IterVar> axis) {
  return Reduce(ir::Kind::kMax, std::move(expr), std::move(axis));
}

}  // namespace tvmscript::te
