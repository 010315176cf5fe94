// Constant bounds of integer expressions.

#include <algorithm>

#include "arith/facts.h"
#include "tvmscript/arith/integer.h"

namespace tvmscript::arith {
namespace {

constexpr int64_t kInfinity = Bounds::kInfinity;

bool IsInfinite(int64_t value) { return value == kInfinity || value == -kInfinity; }

int64_t Saturate(Wide value) {
  return static_cast<int64_t>(std::clamp<Wide>(value, -kInfinity, kInfinity));
}

/// No lower bound is plus infinity, and no upper one minus infinity.
Bounds Proper(int64_t min, int64_t max) {
  return {std::min(min, kInfinity - 1), std::max(max, 1 - kInfinity)};
}

Bounds Intersection(Bounds a, Bounds b) { return {std::max(a.min, b.min), std::min(a.max, b.max)}; }
Bounds Hull(Bounds a, Bounds b) { return {std::min(a.min, b.min), std::max(a.max, b.max)}; }

int64_t Plus(int64_t a, int64_t b) {
  if (IsInfinite(a)) return a;
  return IsInfinite(b) ? b : Saturate(Wide{a} + b);
}

int64_t Corner(Kind op, int64_t a, int64_t b) {
  if (op == Kind::kMul) return Saturate(Wide{a} * b);
  if (IsInfinite(a)) return b < 0 ? -a : a;
  if (op == Kind::kDiv) return TruncQuotient(a, b);
  if (op == Kind::kFloorDiv) return FloorQuotient(a, b);
  const int64_t shift = std::min<int64_t>(b, 63);
  return op == Kind::kRShift ? a >> shift : Saturate(Wide{a} << shift);
}

/// For an operation that is monotonic in each operand.
Bounds Corners(Kind op, Bounds a, Bounds b) {
  const auto [min, max] = std::minmax({Corner(op, a.min, b.min), Corner(op, a.min, b.max),
                                       Corner(op, a.max, b.min), Corner(op, a.max, b.max)});
  return Proper(min, max);
}

Bounds QuotientBounds(Kind op, Bounds a, Bounds b) {
  if (b.min > 0 || b.max < 0) return Corners(op, a, b);
  const Bounds by_negative = Corners(op, a, {b.min, -1});
  return b.max > 0 ? Hull(by_negative, Corners(op, a, {1, b.max})) : by_negative;
}

}  // namespace

Bounds SumBounds(Bounds a, Bounds b) { return Proper(Plus(a.min, b.min), Plus(a.max, b.max)); }

Bounds BoundsOfType(DataType dtype) {
  if (dtype.is_bool()) return {0, 1};
  if (!dtype.is_integer()) return {};
  const int magnitude_bits = std::max(0, dtype.bits - (dtype.is_int() ? 1 : 0));
  if (magnitude_bits >= 63) return {dtype.is_uint() ? 0 : -kInfinity, kInfinity};
  const int64_t limit = int64_t{1} << magnitude_bits;
  return {dtype.is_uint() ? 0 : -limit, limit - 1};
}

Bounds Facts::RemainderBounds(const ir::Binary& node, Bounds a, Bounds b) {
  const bool floors = node.kind() == Kind::kFloorMod;
  const int64_t top = Plus(b.max, -1);
  if (b.min <= 0) {
    const Bounds type = BoundsOfType(node.dtype());
    return floors ? Intersection(type, Hull({0, 0}, {Plus(b.min, 1), top})) : type;
  }
  Bounds result{0, top};
  if (a.max < b.min && a.min >= (floors || a.max >= 0 ? 0 : 1 - b.min)) {
    result = a;
  } else if (a.min >= 0 || !floors) {
    result = Intersection(Hull(a, {0, 0}), {-top, top});
  }
  if (b.min != b.max) return result;

  // The remainder keeps the dividend's phase under every period that divides the divisor too.
  const Residue residue = ResidueOf(*node.a);
  const int64_t step = CheckedGcd(residue.period, b.min);
  const int64_t phase = FloorRemainder(residue.phase, step);
  const int64_t least = floors || a.min >= 0 ? phase : (phase == 0 ? step : phase) - b.min;
  return Intersection(result, {least, b.min - step + phase});
}

Bounds Facts::BinaryBounds(const ir::Binary& node) {
  const Kind op = node.kind();
  if (op > Kind::kBitwiseAnd) return BoundsOfType(node.dtype());
  const Bounds a = BoundsOf(*node.a);
  Bounds b = BoundsOf(*node.b);
  if (op == Kind::kAdd) return SumBounds(a, b);
  if (op == Kind::kSub) return SumBounds(a, {-b.max, -b.min});
  if (op == Kind::kMul) return Corners(op, a, b);
  if (op == Kind::kMin) return {std::min(a.min, b.min), std::min(a.max, b.max)};
  if (op == Kind::kMax) return {std::max(a.min, b.min), std::max(a.max, b.max)};
  if (op <= Kind::kFloorMod) {
    if (b.min == 0) b.min = 1;
    if (b.min > b.max) return BoundsOfType(node.dtype());
    const bool quotient = op == Kind::kDiv || op == Kind::kFloorDiv;
    return quotient ? QuotientBounds(op, a, b) : RemainderBounds(node, a, b);
  }
  if (op == Kind::kBitwiseAnd && (a.min >= 0 || b.min >= 0)) {
    return {0, std::min(a.min >= 0 ? a.max : kInfinity, b.min >= 0 ? b.max : kInfinity)};
  }
  if (op == Kind::kRShift) b.min = std::max<int64_t>(b.min, 0);
  const bool monotonic = op == Kind::kRShift || (op == Kind::kLShift && a.min >= 0);
  return monotonic && b.min >= 0 && b.max >= 0 ? Corners(op, a, b) : BoundsOfType(node.dtype());
}

Bounds Facts::OwnBounds(const Expr& expr) {
  if (const auto* constant = expr.As<ir::IntImm>()) {
    const bool huge = constant->value < 0 && expr.dtype().is_uint();
    const int64_t value = huge ? kInfinity : Saturate(constant->value);
    return Proper(value, value);
  }
  Bounds bounds = BoundsOfType(expr.dtype());
  if (const auto* var = expr.As<ir::Var>()) {
    if (const Variable* known = Find(expr)) return known->bounds;
    if (var->is_size) bounds.min = 0;
  } else if (expr.dtype().is_floating()) {
    return bounds;
  } else if (const auto* binary = expr.As<ir::Binary>()) {
    return BinaryBounds(*binary);
  } else if (const auto* cast = expr.As<ir::Cast>()) {
    const Bounds value = Intersection(bounds, BoundsOf(*cast->value));
    if (value.min <= value.max) return value;
  } else if (const auto* select = expr.As<ir::Select>()) {
    return Hull(BoundsOf(*select->true_value), BoundsOf(*select->false_value));
  } else if (const auto* broadcast = expr.As<ir::Broadcast>()) {
    return BoundsOf(*broadcast->value);
  }
  return bounds;
}

Bounds Facts::BoundsOf(const Expr& expr) {
  Step();
  Bounds bounds = OwnBounds(expr);
  for (const Fact& fact : assumed_) {
    if (fact.claim == Fact::Claim::kWithin && Same(*fact.a, expr)) {
      bounds = Intersection(bounds, fact.bounds);
    }
  }
  return bounds;
}

}  // namespace tvmscript::arith
