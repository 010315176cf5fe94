// Vectors, fixed and scalable.

#include "arith/lanes.h"

#include <limits>

#include "arith/fold.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::arith {
namespace {

int16_t CheckLanes(int64_t count, int64_t least) {
  constexpr int64_t kMost = std::numeric_limits<int16_t>::max();
  if (count < least || count > kMost) {
    Fail(codes::kTypeMismatch, "a vector has from {} to {} lanes, not {}", least, kMost, count);
  }
  return static_cast<int16_t>(count);
}

/// As `DataType::lanes` holds it.
int16_t DecodeLanes(const Expr& lanes) {
  if (const auto* fixed = lanes.As<ir::IntImm>()) return CheckLanes(fixed->value, 2);
  if (lanes.kind() == Kind::kMul) {
    const auto& product = lanes.To<ir::Binary>();
    const bool vscale_first = IsVScale(*product.a);
    const auto* factor = (vscale_first ? product.b : product.a).As<ir::IntImm>();
    if (factor != nullptr && (vscale_first || IsVScale(*product.b))) {
      return static_cast<int16_t>(-CheckLanes(factor->value, 2));
    }
  }
  Fail(codes::kTypeMismatch, "lanes must be a constant, or a constant times `T.vscale()`");
}

/// The type of a vector of `element`. Brings `lanes` to its canonical form.
const ir::PrimType* VectorType(const Expr& element, Ref<Expr>& lanes) {
  if (lanes->partial()) return ir::PrimType::Get(DataType::Unknown());
  const DataType dtype = element.dtype().WithLanes(DecodeLanes(*lanes));
  lanes = LaneCount(dtype);
  return ir::PrimType::Get(dtype);
}

void RequireScalar(const Expr& value) {
  if (!value.dtype().is_scalar()) {
    Fail(codes::kTypeMismatch, "expected a scalar, but got `{}`", value.dtype().Name());
  }
}

}  // namespace

bool IsVScale(const Expr& expr) {
  const auto* call = expr.As<ir::Call>();
  return call != nullptr && call->Calls(ir::Op::Family::kTir, VScaleOp().name);
}

Ref<Expr> LaneCount(DataType dtype) {
  if (!dtype.is_scalable()) return ir::IntImm::Get(ir::kInt32, dtype.lanes);
  return BinaryNode(Kind::kMul, ir::Make<ir::Call>(ir::PrimType::Get(ir::kInt32), &VScaleOp()),
                    ir::IntImm::Get(ir::kInt32, -dtype.lanes));
}

Ref<Expr> Ramp(Ref<Expr> base, Ref<Expr> stride, Ref<Expr> lanes) {
  RequireScalar(*base);
  RequireScalar(*stride);
  if (!stride->dtype().Agrees(base->dtype())) stride = CastTo(base->dtype(), std::move(stride));
  const ir::PrimType* type = VectorType(*base, lanes);
  return ir::Make<ir::Ramp>(type, std::move(base), std::move(stride), std::move(lanes));
}

Ref<Expr> Broadcast(Ref<Expr> value, Ref<Expr> lanes) {
  RequireScalar(*value);
  const ir::PrimType* type = VectorType(*value, lanes);
  return ir::Make<ir::Broadcast>(type, std::move(value), std::move(lanes));
}

Ref<Expr> Shuffle(List<Expr> vectors, List<Expr> indices) {
  if (vectors.empty() || indices.empty()) {
    Fail(codes::kTypeMismatch, "a shuffle needs at least one vector and one index");
  }
  DataType element = vectors.front()->dtype().element();
  int64_t available = 0;
  for (const auto& vector : vectors) {
    const DataType dtype = vector->dtype();
    if (!dtype.element().Agrees(element) || dtype.is_scalable()) {
      Fail(codes::kTypeMismatch, "cannot shuffle `{}` into a vector of `{}`", dtype.Name(),
           element.Name());
    }
    if (dtype.is_unknown()) element = dtype;
    available += dtype.lanes;
  }
  const int16_t count = CheckLanes(std::ssize(indices), 1);
  if (!element.is_unknown() && count > available) {
    Fail(codes::kTypeMismatch, "cannot take {} lanes out of {}", count, available);
  }
  return ir::Make<ir::Shuffle>(ir::PrimType::Get(element.WithLanes(count)), std::move(vectors),
                               std::move(indices));
}

}  // namespace tvmscript::arith
