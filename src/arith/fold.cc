// Constant folding, and the identities that TVM applies while it builds an expression.

#include "arith/fold.h"

#include <algorithm>
#include <cmath>

#include "arith/lanes.h"
#include "tvmscript/arith/integer.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::arith {
namespace {

using ir::DataType;
using ir::Expr;
using ir::Kind;
using Outcome = Folding::Outcome;

constexpr Folding kLeft{Outcome::kLeft};
constexpr Folding kRight{Outcome::kRight};

constexpr Folding Refuse(const char* reason) { return {Outcome::kError, 0, 0, reason}; }
constexpr Folding Integer(int64_t value) { return {Outcome::kInt, value}; }
constexpr Folding Real(double value) { return {Outcome::kFloat, 0, value}; }
constexpr Folding Truth(bool value) { return {Outcome::kBool, value ? 1 : 0}; }

constexpr Folding kDivisionByZero = Refuse("division by zero");
constexpr Folding kBadShift = Refuse("a shift must be from 0 to one less than its operand's width");

bool IsNumber(const Expr& expr) { return expr.Is<ir::IntImm>() || expr.Is<ir::FloatImm>(); }

bool Equals(const Expr& expr, int value) {
  if (const auto* real = expr.As<ir::FloatImm>()) return real->value == value;
  return ir::IsConstant(expr, value);
}

/// The operations that are the same for every kind of number.
template <class Number>
Folding Compare(Kind op, Number a, Number b) {
  if (op == Kind::kMin) return b < a ? kRight : kLeft;
  if (op == Kind::kMax) return a < b ? kRight : kLeft;
  if (op == Kind::kEQ) return Truth(a == b);
  if (op == Kind::kNE) return Truth(a != b);
  if (op == Kind::kLT) return Truth(a < b);
  if (op == Kind::kLE) return Truth(a <= b);
  if (op == Kind::kGT) return Truth(a > b);
  if (op == Kind::kGE) return Truth(a >= b);
  return {};
}

Folding FoldBits(Kind op, DataType dtype, int64_t a, int64_t b) {
  if (op == Kind::kBitwiseAnd) return Integer(a & b);
  if (op == Kind::kBitwiseOr) return Integer(a | b);
  if (op == Kind::kBitwiseXor) return Integer(a ^ b);
  if (b < 0 || b >= dtype.bits) return kBadShift;
  if (op == Kind::kRShift) return Integer(a >> b);
  const int64_t shifted = a << b;
  return Wrap(dtype, shifted) == shifted ? Integer(shifted) : Refuse("the shift overflows `int32`");
}

Folding FoldDivision(Kind op, DataType dtype, int64_t a, int64_t b) {
  const bool quotient = op == Kind::kDiv || op == Kind::kFloorDiv;
  const bool folds_remainder = IsIndexType(dtype) || dtype == DataType::UInt(64) ||
                               (op == Kind::kFloorMod && dtype.is_uint());
  if (!quotient && !folds_remainder) return {};
  if (b == 0) return kDivisionByZero;
  if (dtype.is_uint()) {
    const auto left = static_cast<uint64_t>(a);
    const auto right = static_cast<uint64_t>(b);
    return Integer(static_cast<int64_t>(quotient ? left / right : left % right));
  }
  if (op == Kind::kMod) return Integer(TruncRemainder(a, b));
  if (op == Kind::kFloorMod) return Integer(FloorRemainder(a, b));
  return Integer(Wrap(dtype, op == Kind::kDiv ? TruncQuotient(a, b) : FloorQuotient(a, b)));
}

Folding FoldIntegers(Kind op, DataType dtype, int64_t a, int64_t b) {
  if (dtype.is_bool() && ((op == Kind::kAdd && a + b > 1) || (op == Kind::kSub && a < b))) {
    return Refuse("the result does not fit `bool`");
  }
  if (op == Kind::kAdd) return Integer(Wrap(dtype, WrappingAdd(a, b)));
  if (op == Kind::kMul) return Integer(Wrap(dtype, WrappingMul(a, b)));
  if (op == Kind::kSub) {
    if (dtype.is_uint() && a == 0 && b != 0) return Refuse("an unsigned value cannot be negated");
    return Integer(Wrap(dtype, WrappingSub(a, b)));
  }
  if (op <= Kind::kFloorMod) return FoldDivision(op, dtype, a, b);
  if (ir::Binary::kBitwise.Contains(op)) {
    return IsIndexType(dtype) ? FoldBits(op, dtype, a, b) : Folding{};
  }
  return dtype.is_uint() ? Compare(op, static_cast<uint64_t>(a), static_cast<uint64_t>(b))
                         : Compare(op, a, b);
}

template <class Float>
Folding FoldFloats(Kind op, Float a, Float b) {
  if (op == Kind::kAdd) return Real(a + b);
  if (op == Kind::kSub) return Real(a - b);
  if (op == Kind::kMul) return Real(a * b);
  if (op == Kind::kDiv) return Real(a / b);
  return {};
}

Folding FoldNumbers(Kind op, const Expr& a, const Expr& b) {
  const DataType dtype = a.dtype();
  if (a.Is<ir::IntImm>()) {
    return FoldIntegers(op, dtype, a.To<ir::IntImm>().value, b.To<ir::IntImm>().value);
  }
  const double left = a.To<ir::FloatImm>().value;
  const double right = b.To<ir::FloatImm>().value;
  if (op >= Kind::kMin) return Compare(op, left, right);
  if (op == Kind::kDiv && right == 0) return kDivisionByZero;
  if (dtype.bits == 32) return FoldFloats(op, static_cast<float>(left), static_cast<float>(right));
  return dtype.bits == 64 ? FoldFloats(op, left, right) : Folding{};
}

Folding FoldDivisionIdentity(Kind op, const Expr& a, const Expr& b) {
  const bool quotient = op == Kind::kDiv || op == Kind::kFloorDiv;
  if (!quotient && !IsIndexType(a.dtype())) return {};
  if (Equals(a, 0)) return kLeft;
  if (Equals(b, 1)) return quotient ? kLeft : Integer(0);
  return Equals(b, 0) ? kDivisionByZero : Folding{};
}

Folding FoldIdentity(Kind op, const Expr& a, const Expr& b) {
  if (op == Kind::kAdd && Equals(a, 0)) return kRight;
  if (op == Kind::kAdd || op == Kind::kSub) return Equals(b, 0) ? kLeft : Folding{};
  if (op == Kind::kMul) {
    if (Equals(a, 1)) return kRight;
    if (Equals(a, 0) || Equals(b, 1)) return kLeft;
    return Equals(b, 0) ? kRight : Folding{};
  }
  if (op <= Kind::kFloorMod) return FoldDivisionIdentity(op, a, b);
  if (op == Kind::kLShift || op == Kind::kRShift) {
    const auto* shift = b.As<ir::IntImm>();
    if (shift == nullptr || !IsIndexType(a.dtype())) return {};
    if (shift->value < 0 || shift->value >= a.dtype().bits) return kBadShift;
    return shift->value == 0 ? kLeft : Folding{};
  }
  if (op == Kind::kAnd || op == Kind::kOr) {
    const int absorbing = op == Kind::kOr ? 1 : 0;
    if (IsNumber(a)) return Equals(a, absorbing) ? kLeft : kRight;
    return Equals(b, absorbing) ? kRight : kLeft;
  }
  return {};
}

}  // namespace

Folding Fold(Kind op, const Expr& a, const Expr& b) {
  if (!IsNumber(a) && !IsNumber(b)) {
    if ((op == Kind::kMin || op == Kind::kMax) && &a == &b) return kLeft;
    return op == Kind::kEQ && IsVScale(a) && IsVScale(b) ? Truth(true) : Folding{};
  }
  if (a.dtype().is_unknown() || b.dtype().is_unknown()) return {};
  if (a.kind() == b.kind()) {
    if (const Folding folding = FoldNumbers(op, a, b)) return folding;
  }
  return FoldIdentity(op, a, b);
}

ir::Ref<Expr> Realize(const Folding& folding, const Expr& a, const Expr& b) {
  switch (folding.outcome) {
    case Outcome::kLeft:
      return &a;
    case Outcome::kRight:
      return &b;
    case Outcome::kInt:
      return ir::IntImm::Get(a.dtype(), folding.integer);
    case Outcome::kFloat:
      return ir::Make<ir::FloatImm>(a.ty, folding.real);
    case Outcome::kBool:
      return ir::IntImm::Get(ir::kBool, folding.integer);
    case Outcome::kError:
      Fail(codes::kTypeMismatch, "{}", folding.error);
    case Outcome::kNone:
      break;
  }
  return nullptr;
}

}  // namespace tvmscript::arith
