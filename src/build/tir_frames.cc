#include "tvmscript/build/tir_frames.h"

#include <algorithm>

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/arith/wording.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::build {
namespace {

using ir::DataType;
using ir::Expr;
using ir::Ref;

/// The dtype of a variable that runs over `[min, min + extent)`.
DataType CounterType(const Expr& min, const Expr& extent) {
  for (const Expr* bound : {&min, &extent}) {
    const DataType dtype = bound->dtype();
    if (dtype.is_unknown()) return dtype;
    if (dtype.is_integer() && dtype.is_scalar()) continue;
    // A start that is left out has the dtype of the extent.
    Fail(codes::kTypeMismatch, "a range takes integers, not {}",
         arith::DescribeType(extent.Is<ir::StringImm>() ? extent : *bound));
  }
  return {extent.dtype().code, std::max(min.dtype().bits, extent.dtype().bits), 1};
}

Ref<Expr> AsBound(Ref<Expr> bound, DataType dtype) {
  if (bound->dtype().Agrees(dtype)) return bound;
  if (const auto* constant = bound.As<ir::IntImm>()) return arith::IntImm(dtype, constant->value);
  return arith::CastTo(dtype, std::move(bound));
}

}  // namespace

ir::For CountedLoop(Ref<Expr> min, Ref<Expr> extent, DataType dtype) {
  const DataType natural = CounterType(*min, *extent);
  if (dtype.is_void()) dtype = natural;
  if (!dtype.is_unknown() && !(dtype.is_integer() && dtype.is_scalar())) {
    Fail(codes::kTypeMismatch, "a loop's variable must be an integer, not `{}`", dtype.Name());
  }
  ir::For loop;
  loop.loop_var = ir::Make<ir::Var>(ir::PrimType::Get(dtype));
  loop.min = AsBound(std::move(min), dtype);
  loop.extent = AsBound(std::move(extent), dtype);
  return loop;
}

ir::For Loop(ir::For::LoopKind kind, Ref<Expr> start, Ref<Expr> extent, Ref<Expr> step,
             DataType dtype) {
  ir::For loop = CountedLoop(std::move(start), std::move(extent), dtype);
  loop.loop_kind = kind;
  if (step && !ir::IsConstant(*step, 1)) {
    CounterType(*step, *step);
    loop.step = AsBound(std::move(step), loop.loop_var->dtype());
  }
  return loop;
}

Ref<ir::IterVar> Axis(ir::IterVar::IterType type, Ref<ir::Range> domain, DataType dtype) {
  DataType counter = CounterType(*domain->min, *domain->extent);
  counter.bits = std::max(counter.bits, dtype.bits);
  if (!counter.Agrees(domain->extent->dtype())) {
    Fail(codes::kTypeMismatch, "the axis is `{}`, but its extent is `{}`", counter.Name(),
         domain->extent->dtype().Name());
  }
  return ir::Make<ir::IterVar>(std::move(domain), ir::Make<ir::Var>(ir::PrimType::Get(counter)),
                               type);
}

Ref<ir::Stmt> Bind(Ref<ir::Var> var, Ref<Expr> value) {
  if (!var->dtype().Agrees(value->dtype())) {
    Fail(codes::kTypeMismatch, "the variable is `{}`, but its value is {}", var->dtype().Name(),
         arith::DescribeType(*value));
  }
  return ir::Make<ir::Bind>(std::move(var), std::move(value));
}

}  // namespace tvmscript::build
