#include "numbers.h"

#include <cmath>

#include "data.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Op;

constexpr int kIntBits = 64;

[[noreturn]] void FailTooWide() {
  Fail(codes::kUnsupported, "an int of more than {} bits is not computed", kIntBits);
}

Number OfInteger(WideInt integer) { return {false, integer, static_cast<double>(integer)}; }

WideInt Multiply(WideInt left, WideInt right) {
  WideInt product = 0;
  if (__builtin_mul_overflow(left, right, &product)) FailTooWide();
  return product;
}

WideInt Power(WideInt base, WideInt exponent) {
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - exponent % 2;
  WideInt result = 1;
  // Any other base overflows within 127 rounds.
  for (WideInt round = 0; round < exponent; ++round) result = Multiply(result, base);
  return result;
}

WideInt Shift(Op op, WideInt value, WideInt count) {
  if (count < 0) Fail(codes::kInvalidCall, "a shift count cannot be negative");
  const int bits = count > kIntBits ? kIntBits : static_cast<int>(count);
  return op == Op::kRightShift ? value >> bits : Multiply(value, WideInt{1} << bits);
}

WideInt FloorMod(WideInt left, WideInt right) {
  const WideInt rest = left % right;
  return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

double FloorMod(double left, double right) {
  const double rest = std::fmod(left, right);
  if (rest == 0) return std::copysign(0.0, right);
  return (rest < 0) != (right < 0) ? rest + right : rest;
}

/// `floor(left / right)` would round the quotient first, and make `1 // 0.1` ten.
double FloorDiv(double left, double right) {
  constexpr double kHalf = 0.5;
  const double rest = std::fmod(left, right);
  const double nearly = (left - rest) / right - (rest != 0 && (rest < 0) != (right < 0) ? 1 : 0);
  const double quotient = std::floor(nearly) + (nearly - std::floor(nearly) > kHalf ? 1 : 0);
  return quotient == 0 ? std::copysign(0.0, left / right) : quotient;
}

double Power(double base, double exponent) {
  if (base == 0 && exponent < 0) Fail(codes::kInvalidCall, "zero has no negative power");
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
  if (std::isnan(result)) Fail(codes::kUnsupported, "complex numbers are not computed");
  Fail(codes::kInvalidCall, "this power is too large for a float");
}

Value FloatArithmetic(Op op, double left, double right) {
  switch (op) {
    case Op::kAdd:
      return Value::Float(left + right);
    case Op::kSub:
      return Value::Float(left - right);
    case Op::kMul:
      return Value::Float(left * right);
    case Op::kDiv:
      return Value::Float(left / right);
    case Op::kFloorDiv:
      return Value::Float(FloorDiv(left, right));
    case Op::kMod:
      return Value::Float(FloorMod(left, right));
    case Op::kPow:
      return Value::Float(Power(left, right));
    default:
      return {};
  }
}

Value IntArithmetic(Op op, WideInt left, WideInt right) {
  switch (op) {
    case Op::kAdd:
      return FromWide(left + right);
    case Op::kSub:
      return FromWide(left - right);
    case Op::kMul:
      return FromWide(Multiply(left, right));
    case Op::kFloorDiv:
      return FromWide((left - FloorMod(left, right)) / right);
    case Op::kMod:
      return FromWide(FloorMod(left, right));
    case Op::kPow:
      return FromWide(Power(left, right));
    case Op::kLeftShift:
    case Op::kRightShift:
      return FromWide(Shift(op, left, right));
    case Op::kBitAnd:
      return FromWide(left & right);
    case Op::kBitOr:
      return FromWide(left | right);
    case Op::kBitXor:
      return FromWide(left ^ right);
    default:
      return {};
  }
}

}  // namespace

std::optional<Number> AsNumber(const Value& value) {
  const auto as_unsigned = [](int64_t bits) { return OfInteger(static_cast<uint64_t>(bits)); };
  if (value.is_int() || value.is_bool()) return OfInteger(value.integer());
  if (value.is_float()) return Number{true, 0, value.real()};
  if (value.is_number()) return as_unsigned(value.integer());
  if (const auto* constant = value.As<ir::IntImm>())
    return constant->dtype().is_uint() ? as_unsigned(constant->value) : OfInteger(constant->value);
  if (const auto* constant = value.As<ir::FloatImm>()) return Number{true, 0, constant->value};
  return std::nullopt;
}

Number ToNumber(const Value& value) {
  if (const std::optional<Number> number = AsNumber(value)) return *number;
  RequireKnown(value);
  Fail(codes::kTypeMismatch, "Python needs a number here, but this is {}", value.Describe());
}

int64_t ToIndex(const Value& value) {
  const std::optional<Number> number = AsNumber(value);
  if (!number || number->is_float) {
    RequireKnown(value);
    Fail(codes::kTypeMismatch, "Python needs an int here, but this is {}", value.Describe());
  }
  if (number->integer > INT64_MAX) Fail(codes::kUnsupported, "this int is too large to count with");
  return static_cast<int64_t>(number->integer);
}

Value FromWide(WideInt integer) {
  if (integer < INT64_MIN || integer > UINT64_MAX) FailTooWide();
  return integer < 0 ? Value::Int(static_cast<int64_t>(integer))
                     : Value::Unsigned(static_cast<uint64_t>(integer));
}

Value Truncate(double real) {
  if (!std::isfinite(real)) Fail(codes::kInvalidCall, "`{}` has no value as an int", real);
  if (std::abs(real) > std::ldexp(1.0, kIntBits)) FailTooWide();
  return FromWide(static_cast<WideInt>(real));
}

std::partial_ordering Compare(const Number& left, const Number& right) {
  if (left.is_float == right.is_float)
    return left.is_float ? left.real <=> right.real : left.integer <=> right.integer;
  if (left.real != right.real) return left.real <=> right.real;
  // The int may have been rounded to the float.
  const auto exact = [](const Number& number) {
    return number.is_float ? static_cast<WideInt>(number.real) : number.integer;
  };
  return exact(left) <=> exact(right);
}

Value Arithmetic(Op op, const Number& left, const Number& right) {
  if ((op == Op::kDiv || op == Op::kFloorDiv || op == Op::kMod) && right.real == 0)
    Fail(codes::kInvalidCall, "this divides by zero");
  if (left.is_float || right.is_float || op == Op::kDiv || (op == Op::kPow && right.integer < 0))
    return FloatArithmetic(op, left.real, right.real);
  return IntArithmetic(op, left.integer, right.integer);
}

}  // namespace tvmscript::eval
