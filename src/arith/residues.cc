// The residue class that an integer expression stays in.

#include <bit>

#include "arith/facts.h"
#include "tvmscript/arith/integer.h"

namespace tvmscript::arith {
namespace {

Wide Gcd(Wide a, Wide b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a < 0 ? -a : a;
}

/// Every integer, if the numbers are too large to hold.
Residue Reduced(Wide period, Wide phase) {
  if (period != 0) phase = (phase % period + period) % period;
  if (period > Bounds::kInfinity || phase > Bounds::kInfinity || phase < -Bounds::kInfinity) {
    return {};
  }
  return {static_cast<int64_t>(period), static_cast<int64_t>(phase)};
}

Residue Product(Residue a, Residue b) {
  const Wide mixed = Gcd(Wide{a.period} * b.phase, Wide{a.phase} * b.period);
  return Reduced(Gcd(Wide{a.period} * b.period, mixed), Wide{a.phase} * b.phase);
}

Residue Either(Residue a, Residue b) {
  if (a == b) return a;
  const Wide period = Gcd(a.period, b.period);
  if (period == 0) return {};
  const Wide left = a.phase % period;
  const Wide right = b.phase % period;
  return Reduced(left == right ? period : Gcd(period, Gcd(left, right)), left);
}

}  // namespace

Residue Facts::DivisionResidue(Kind op, const Expr& dividend, int64_t divisor) {
  if (divisor == 0) return {};
  const Residue a = ResidueOf(dividend);
  const auto rounds_down = [&] {
    return a.phase > 0 &&
           (op == Kind::kFloorDiv || op == Kind::kFloorMod || BoundsOf(dividend).min >= 0);
  };
  if (op == Kind::kMod || op == Kind::kFloorMod) {
    const Wide period = Gcd(a.period, divisor);
    return a.phase % period == 0 || rounds_down() ? Reduced(period, a.phase) : Residue{};
  }
  const bool exact = a.period % divisor == 0 && (a.phase == 0 || (divisor > 0 && rounds_down()));
  return exact ? Reduced(Gcd(a.period / divisor, 0), a.phase / divisor) : Residue{};
}

Residue Facts::BinaryResidue(const ir::Binary& node) {
  const Kind op = node.kind();
  if (op > Kind::kBitwiseAnd) return {};
  const Residue b = ResidueOf(*node.b);
  if (op == Kind::kMul) return Product(ResidueOf(*node.a), b);
  if (op == Kind::kMin || op == Kind::kMax) return Either(ResidueOf(*node.a), b);
  if (op == Kind::kAdd || op == Kind::kSub) {
    const Residue a = ResidueOf(*node.a);
    const Wide phase = op == Kind::kAdd ? Wide{a.phase} + b.phase : Wide{a.phase} - b.phase;
    return Reduced(Gcd(a.period, b.period), phase);
  }
  if (b.period != 0) return {};
  if (op <= Kind::kFloorMod) return DivisionResidue(op, *node.a, b.phase);
  if (b.phase < 0 || b.phase == Bounds::kInfinity) return {};
  if (op == Kind::kBitwiseAnd) {
    const bool is_mask = std::has_single_bit(static_cast<uint64_t>(b.phase) + 1);
    return is_mask ? DivisionResidue(Kind::kFloorMod, *node.a, b.phase + 1) : Residue{};
  }
  if (b.phase >= 63) return {};
  const int64_t power = int64_t{1} << b.phase;
  return op == Kind::kLShift ? Product(ResidueOf(*node.a), {0, power})
                             : DivisionResidue(Kind::kFloorDiv, *node.a, power);
}

Residue Facts::ResidueOf(const Expr& expr) {
  Step();
  if (!expr.dtype().is_integer()) return {};
  if (const auto* constant = expr.As<ir::IntImm>()) {
    return constant->value < 0 && expr.dtype().is_uint() ? Residue{} : Reduced(0, constant->value);
  }
  if (const auto* binary = expr.As<ir::Binary>()) return BinaryResidue(*binary);
  if (const auto* cast = expr.As<ir::Cast>()) return ResidueOf(*cast->value);
  if (const auto* select = expr.As<ir::Select>()) {
    return Either(ResidueOf(*select->true_value), ResidueOf(*select->false_value));
  }
  const Variable* known = Find(expr);
  Residue finest = known != nullptr ? known->residue : Residue{};
  for (const Fact& fact : assumed_) {
    if (fact.claim == Fact::Claim::kCongruent && fact.a.get() == &expr && finest.period != 0 &&
        fact.residue.period > finest.period) {
      finest = fact.residue;
    }
  }
  return finest;
}

}  // namespace tvmscript::arith
