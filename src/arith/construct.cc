// Operators, casts and promotion.

#include "tvmscript/arith/construct.h"

#include "arith/fold.h"
#include "arith/lanes.h"
#include "tvmscript/arith/integer.h"
#include "tvmscript/arith/wording.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::arith {
namespace {

const ir::PrimType* UnknownScalar() { return ir::PrimType::Get(DataType::Unknown()); }

[[noreturn]] void FailMismatch(const Expr& a, const Expr& b) {
  const bool has_string = a.Is<ir::StringImm>() || b.Is<ir::StringImm>();
  Fail(codes::kTypeMismatch, "{}{} and {} do not match", has_string ? "" : "the types ",
       DescribeType(a), DescribeType(b));
}

void RequireAgreement(const Expr& a, const Expr& b) {
  if (!a.dtype().Agrees(b.dtype())) FailMismatch(a, b);
}

void RequireBool(const Expr& operand) {
  const DataType dtype = operand.dtype();
  if (!dtype.is_bool() && !dtype.is_unknown()) {
    Fail(codes::kTypeMismatch, "expected a `bool` condition, but got {}", DescribeType(operand));
  }
}

void RequireInteger(const Expr& operand, bool or_bool) {
  const DataType dtype = operand.dtype();
  if (!dtype.is_integer() && !dtype.is_unknown() && !(or_bool && dtype.is_bool())) {
    Fail(codes::kTypeMismatch, "expected an integer operand, but got {}", DescribeType(operand));
  }
}

bool IsLogical(Kind op) { return op == Kind::kAnd || op == Kind::kOr; }
bool IsShift(Kind op) { return op == Kind::kLShift || op == Kind::kRShift; }
bool IsFlooring(Kind op) { return op == Kind::kFloorDiv || op == Kind::kFloorMod; }

/// The checks that `Apply` and `Exact` share.
void CheckOperand(Kind op, const Expr& operand) {
  if (IsLogical(op) || op == Kind::kNot) {
    RequireBool(operand);
  } else if (ir::Binary::kBitwise.Contains(op) || op == Kind::kBitwiseNot) {
    RequireInteger(operand, /*or_bool=*/!IsShift(op));
  }
}

/// Of two types of different rank, the higher takes the other in.
int PromotionRank(DataType dtype) {
  if (dtype.is_float()) return 100;
  if (dtype.is_floating()) return dtype.bits;
  return 0;
}

DataType CommonType(const Expr& left, const Expr& right) {
  const DataType a = left.dtype();
  const DataType b = right.dtype();
  if (a == b) return a;
  if (a.lanes != b.lanes) FailMismatch(left, right);
  if (PromotionRank(a) != PromotionRank(b)) return PromotionRank(a) > PromotionRank(b) ? a : b;
  if (a.is_bool() && b.is_integer()) return b;
  if (a.is_integer() && b.is_bool()) return a;
  if (!(a.is_float() || (a.is_integer() && b.is_integer()))) FailMismatch(left, right);
  if (a.bits != b.bits) return a.bits > b.bits ? a : b;
  return a.is_uint() ? a : b;
}

bool EitherUnknown(const Expr& a, const Expr& b) {
  return a.dtype().is_unknown() || b.dtype().is_unknown();
}

const ir::Type* CommonTypeOf(const Expr& a, const Expr& b) {
  return EitherUnknown(a, b) ? UnknownScalar() : a.ty.get();
}

Ref<Expr> CheckedNode(Kind op, Ref<Expr> a, Ref<Expr> b) {
  if (!a->is_prim() || !b->is_prim() || EitherUnknown(*a, *b)) {
    const ir::Type* type = op >= Kind::kEQ ? ir::PrimType::Get(ir::kBool) : CommonTypeOf(*a, *b);
    return ir::MakeKind<ir::Binary>(op, type, std::move(a), std::move(b));
  }
  return BinaryNode(op, std::move(a), std::move(b));
}

Ref<Expr> CastScalar(DataType dtype, Ref<Expr> value) {
  if (const auto* real = value.As<ir::FloatImm>()) return Constant(dtype, real->value);
  const auto* integer = value.As<ir::IntImm>();
  if (integer == nullptr) return Cast(dtype, std::move(value));
  if (integer->value < 0 && integer->dtype().is_uint()) {
    return Constant(dtype, static_cast<double>(static_cast<uint64_t>(integer->value)));
  }
  if (integer->value < 0 && dtype.is_uint()) {
    Fail(codes::kTypeMismatch, "`{}` does not fit `{}`", integer->value, dtype.Name());
  }
  return Constant(dtype, integer->value);
}

constexpr ir::Op TirOp(std::string_view name) {
  return {{ir::Object::Immortal(Kind::kOp), nullptr}, ir::Op::Family::kTir, name};
}

}  // namespace

const ir::Op& IfThenElseOp() {
  static constinit const ir::Op kOp = TirOp("if_then_else");
  return kOp;
}

const ir::Op& VScaleOp() {
  static constinit const ir::Op kOp = TirOp("vscale");
  return kOp;
}

void Promote(Ref<Expr>& a, Ref<Expr>& b) {
  const DataType left = a->dtype();
  const DataType right = b->dtype();
  if (left.Agrees(right)) return;
  if (left.is_scalar() && right.is_vector()) a = Broadcast(std::move(a), LaneCount(right));
  if (right.is_scalar() && left.is_vector()) b = Broadcast(std::move(b), LaneCount(left));
  const DataType common = CommonType(*a, *b);
  a = CastTo(common, std::move(a));
  b = CastTo(common, std::move(b));
}

Ref<Expr> Apply(Kind op, Ref<Expr> a, Ref<Expr> b) {
  if (op > Kind::kDiv) {
    for (const Expr* operand : {a.get(), b.get()}) {
      if (IsFlooring(op)) RequireInteger(*operand, /*or_bool=*/false);
      CheckOperand(op, *operand);
    }
  }
  const bool plain = a->ty == b->ty && a->is_prim();
  if (!plain && !IsLogical(op)) Promote(a, b);
  if (const Folding folding = Fold(op, *a, *b)) return Realize(folding, *a, *b);
  if (plain) return BinaryNode(op, std::move(a), std::move(b));
  RequireAgreement(*a, *b);
  return CheckedNode(op, std::move(a), std::move(b));
}

Ref<Expr> Apply(Kind op, Ref<Expr> a) {
  if (op == Kind::kNot && a->Is<ir::IntImm>() && a->dtype().is_bool()) {
    return ir::IntImm::Get(ir::kBool, ir::IsConstant(*a, 0) ? 1 : 0);
  }
  return Exact(op, std::move(a));
}

Ref<Expr> Exact(Kind op, Ref<Expr> a, Ref<Expr> b) {
  CheckOperand(op, *a);
  CheckOperand(op, *b);
  RequireAgreement(*a, *b);
  return CheckedNode(op, std::move(a), std::move(b));
}

Ref<Expr> Exact(Kind op, Ref<Expr> a) {
  CheckOperand(op, *a);
  const bool untyped_negation = op == Kind::kNot && a->dtype().is_unknown();
  const ir::Type* type = ir::PrimType::Get(untyped_negation ? ir::kBool : a->dtype());
  return ir::MakeKind<ir::Unary>(op, type, std::move(a));
}

bool Folds(const ir::Binary& node) {
  const DataType dtype = node.a->dtype();
  if (!dtype.Agrees(node.b->dtype())) return true;
  if (IsFlooring(node.kind()) && !dtype.is_integer() && !dtype.is_unknown()) return true;
  return static_cast<bool>(Fold(node.kind(), *node.a, *node.b));
}

Ref<Expr> Negate(Ref<Expr> a) {
  const DataType dtype = a->dtype();
  if (const auto* real = a.As<ir::FloatImm>()) return FloatImm(dtype, -real->value);
  if (const auto* integer = a.As<ir::IntImm>(); integer != nullptr && !dtype.is_uint()) {
    return IntImm(dtype, WrappingSub(0, integer->value));
  }
  return Sub(Constant(dtype, int64_t{0}), std::move(a));
}

Ref<Expr> CeilDiv(Ref<Expr> a, Ref<Expr> b) {
  RequireInteger(*a, /*or_bool=*/false);
  RequireInteger(*b, /*or_bool=*/false);
  Promote(a, b);
  Ref<Expr> rounded = Sub(Add(std::move(a), b), Constant(b->dtype(), int64_t{1}));
  return FloorDiv(std::move(rounded), std::move(b));
}

Ref<Expr> CastTo(DataType dtype, Ref<Expr> value) {
  const DataType from = value->dtype();
  if (from.is_unknown() || dtype.is_unknown()) return Cast(dtype, std::move(value));
  if (from == dtype) return value;
  if (from.is_void()) Fail(codes::kTypeMismatch, "cannot cast an expression that has no value");
  if (!dtype.is_vector()) return CastScalar(dtype, std::move(value));
  const DataType element = dtype.element();
  if (!from.is_vector()) return Broadcast(CastTo(element, std::move(value)), LaneCount(dtype));
  if (from.lanes != dtype.lanes) return Cast(dtype, std::move(value));  // Which refuses it.
  if (const auto* spread = value.As<ir::Broadcast>()) {
    return Broadcast(CastTo(element, spread->value), spread->lanes);
  }
  if (const auto* ramp = value.As<ir::Ramp>(); ramp != nullptr && dtype.is_integer()) {
    return Ramp(CastTo(element, ramp->base), CastTo(element, ramp->stride), ramp->lanes);
  }
  return Cast(dtype, std::move(value));
}

Ref<Expr> Cast(DataType dtype, Ref<Expr> value) {
  const DataType from = value->dtype();
  if (from.lanes != dtype.lanes && !from.is_unknown() && !dtype.is_unknown()) {
    Fail(codes::kTypeMismatch, "cannot cast `{}` to `{}`, which has other lanes", from.Name(),
         dtype.Name());
  }
  return ir::Make<ir::Cast>(ir::PrimType::Get(dtype), std::move(value));
}

Ref<Expr> Select(Ref<Expr> condition, Ref<Expr> true_value, Ref<Expr> false_value) {
  RequireBool(*condition);
  RequireAgreement(*true_value, *false_value);
  const DataType mask = condition->dtype();
  const DataType dtype = true_value->dtype();
  if (mask.is_vector() && !dtype.is_unknown() && mask.lanes != dtype.lanes) {
    Fail(codes::kTypeMismatch, "a `{}` condition cannot select `{}` values", mask.Name(),
         dtype.Name());
  }
  const ir::Type* type = CommonTypeOf(*true_value, *false_value);
  return ir::Make<ir::Select>(type, std::move(condition), std::move(true_value),
                              std::move(false_value));
}

Ref<Expr> Let(Ref<ir::Var> var, Ref<Expr> value, Ref<Expr> body) {
  RequireAgreement(*var, *value);
  const ir::Type* type = body->ty.get();
  return ir::Make<ir::Let>(type, std::move(var), std::move(value), std::move(body));
}

Ref<Expr> IfThenElse(Ref<Expr> condition, Ref<Expr> true_value, Ref<Expr> false_value) {
  RequireBool(*condition);
  Promote(true_value, false_value);
  if (const auto* known = condition.As<ir::IntImm>()) {
    return known->value != 0 ? true_value : false_value;
  }
  const ir::Type* type = CommonTypeOf(*true_value, *false_value);
  List<Expr> args(3);
  args[0] = std::move(condition);
  args[1] = std::move(true_value);
  args[2] = std::move(false_value);
  return ir::Make<ir::Call>(type, &IfThenElseOp(), std::move(args));
}

}  // namespace tvmscript::arith
