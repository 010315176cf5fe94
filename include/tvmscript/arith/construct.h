#pragma once

#include "tvmscript/ir/expr.h"

/// Typed constructors for scalar and vector expressions. They throw `Error` (`kTypeMismatch`) on
/// operands that TVM rejects. An unknown dtype agrees with every other and gives an unknown one.
namespace tvmscript::arith {

using ir::DataType;
using ir::Expr;
using ir::Kind;
using ir::List;
using ir::Ref;

/// `T.IntImm`, `T.FloatImm`: a scalar that must fit its dtype.
Ref<Expr> IntImm(DataType dtype, int64_t value);
Ref<Expr> FloatImm(DataType dtype, double value);
/// A number as a constant of any dtype; a vector is a broadcast.
Ref<Expr> Constant(DataType dtype, int64_t value);
Ref<Expr> Constant(DataType dtype, double value);
/// A bare Python number: `int32` or, if it does not fit, `int64`; `float32` or `float64`.
Ref<Expr> Literal(int64_t value);
Ref<Expr> Literal(double value);

/// `T.min_value`, `T.max_value`, `T.infinity`
Ref<Expr> MinValue(DataType dtype);
Ref<Expr> MaxValue(DataType dtype);
Ref<Expr> Infinity(DataType dtype);

/// `a + b` and every other `ir::Binary` kind: promotes the operands, then folds constants and
/// identities such as `x + 0`.
Ref<Expr> Apply(Kind op, Ref<Expr> a, Ref<Expr> b);
/// `not a`, `~a`, folded.
Ref<Expr> Apply(Kind op, Ref<Expr> a);
/// `T.Add(a, b)`, `T.Not(a)`: exactly that node, from operands of one dtype.
Ref<Expr> Exact(Kind op, Ref<Expr> a, Ref<Expr> b);
Ref<Expr> Exact(Kind op, Ref<Expr> a);
/// Whether `Apply` on the node's own operands gives anything but an equal node. Allocates nothing.
bool Folds(const ir::Binary& node);

/// Brings two operands to one dtype, with the casts and broadcasts that `Apply` would add.
void Promote(Ref<Expr>& a, Ref<Expr>& b);

Ref<Expr> Negate(Ref<Expr> a);
Ref<Expr> CeilDiv(Ref<Expr> a, Ref<Expr> b);
/// `T.cast`: nothing if the dtype is already right, and folded for a constant.
Ref<Expr> CastTo(DataType dtype, Ref<Expr> value);
/// `T.Cast`, `T.Select` and so on: exactly that node.
Ref<Expr> Cast(DataType dtype, Ref<Expr> value);
Ref<Expr> Select(Ref<Expr> condition, Ref<Expr> true_value, Ref<Expr> false_value);
/// `lanes` is a constant, or a constant times `T.vscale()`.
Ref<Expr> Ramp(Ref<Expr> base, Ref<Expr> stride, Ref<Expr> lanes);
Ref<Expr> Broadcast(Ref<Expr> value, Ref<Expr> lanes);
Ref<Expr> Shuffle(List<Expr> vectors, List<Expr> indices);
Ref<Expr> Let(Ref<ir::Var> var, Ref<Expr> value, Ref<Expr> body);
/// `T.if_then_else`: promoted, and folded on a constant condition.
Ref<Expr> IfThenElse(Ref<Expr> condition, Ref<Expr> true_value, Ref<Expr> false_value);

/// The TIR operators that arithmetic itself builds.
const ir::Op& IfThenElseOp();
const ir::Op& VScaleOp();

inline Ref<Expr> Add(Ref<Expr> a, Ref<Expr> b) {
  return Apply(Kind::kAdd, std::move(a), std::move(b));
}
inline Ref<Expr> Sub(Ref<Expr> a, Ref<Expr> b) {
  return Apply(Kind::kSub, std::move(a), std::move(b));
}
inline Ref<Expr> Mul(Ref<Expr> a, Ref<Expr> b) {
  return Apply(Kind::kMul, std::move(a), std::move(b));
}
inline Ref<Expr> FloorDiv(Ref<Expr> a, Ref<Expr> b) {
  return Apply(Kind::kFloorDiv, std::move(a), std::move(b));
}

}  // namespace tvmscript::arith
