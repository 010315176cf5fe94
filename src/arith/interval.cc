#include "tvmscript/arith/interval.h"

#include <algorithm>
#include <numeric>

#include "arith/facts.h"
#include "tvmscript/arith/integer.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::arith {
namespace {

Ref<Expr> OneLike(const Expr& expr) { return Constant(expr.dtype(), int64_t{1}); }
Ref<Expr> ZeroLike(const Expr& expr) { return Constant(expr.dtype(), int64_t{0}); }
Ref<Expr> Predecessor(const Ref<Expr>& value) { return Sub(value, OneLike(*value)); }

/// Open if either end is.
Ref<Expr> Both(Kind op, const Ref<Expr>& a, const Ref<Expr>& b) {
  return a && b ? Apply(op, a, b) : nullptr;
}

/// Open only if both ends are.
Ref<Expr> Either(Kind op, const Ref<Expr>& a, const Ref<Expr>& b) {
  if (a && b) return Apply(op, a, b);
  return a ? a : b;
}

Interval Around(const Interval& a, const Interval& b) {
  return {Both(Kind::kMin, a.min, b.min), Both(Kind::kMax, a.max, b.max)};
}

Interval Simplified(const Interval& interval) {
  const auto simplify = [](const Ref<Expr>& end) { return end ? Simplify(*end) : nullptr; };
  return {simplify(interval.min), simplify(interval.max)};
}

bool IsAtLeast(const Expr& expr, int64_t limit) {
  const auto* constant = expr.As<ir::IntImm>();
  return constant != nullptr ? constant->value >= limit : Analyzer().CanProveAtLeast(expr, limit);
}

/// `a * factor` or a quotient by it.
Interval Scale(Kind op, const Interval& a, const Ref<Expr>& factor) {
  if (op == Kind::kMul && ir::IsConstant(*factor, 0)) return Interval::Point(factor);
  Ref<Expr> from = Both(op, a.min, factor);
  Ref<Expr> to = Both(op, a.max, factor);
  if (IsAtLeast(*factor, 0)) return {std::move(from), std::move(to)};
  if (IsAtLeast(*Negate(factor), 1)) return {std::move(to), std::move(from)};
  if (!a.is_bounded()) return {};
  const Ref<Expr> keeps_order = Apply(Kind::kGE, factor, ZeroLike(*factor));
  Promote(from, to);
  return {Select(keeps_order, from, to), Select(keeps_order, to, from)};
}

Interval Remainders(const ir::Binary& node, const Interval& a, const Ref<Expr>& divisor) {
  if (!IsAtLeast(*divisor, 0)) {
    const Ref<Expr> largest = Predecessor(
        divisor->Is<ir::IntImm>()
            ? Negate(divisor)
            : Select(Apply(Kind::kGE, divisor, ZeroLike(*divisor)), divisor, Negate(divisor)));
    return {Negate(largest), largest};
  }
  const auto* constant = divisor.As<ir::IntImm>();
  if (node.kind() == Kind::kFloorMod && constant != nullptr && constant->value > 0) {
    if (a.is_bounded()) {
      const Ref<Expr> round = FloorDiv(a.min, divisor);
      if (CanProve(*Apply(Kind::kEQ, FloorDiv(a.max, divisor), round))) {
        const Ref<Expr> start = Mul(divisor, round);
        return {Sub(a.min, start), Sub(a.max, start)};
      }
    }
    const Residue residue = Analyzer().ResidueOf(*node.a);
    if (const int64_t step = std::gcd(residue.period, constant->value); residue.period > 0) {
      const int64_t last = constant->value - step + residue.phase % step;
      return {ZeroLike(*divisor), Constant(divisor->dtype(), last)};
    }
  }
  return {ZeroLike(*divisor), Predecessor(divisor)};
}

Interval Combine(const ir::Binary& node, const Interval& a, const Interval& b) {
  const Kind op = node.kind();
  if (a.is_point() && b.is_point()) {
    return Interval::Point(a.min == node.a && b.min == node.b ? &node : Apply(op, a.min, b.min));
  }
  if (op >= Kind::kEQ) return {ir::IntImm::Get(ir::kBool, 0), ir::IntImm::Get(ir::kBool, 1)};
  if (op == Kind::kAdd) return {Both(op, a.min, b.min), Both(op, a.max, b.max)};
  if (op == Kind::kSub) return {Both(op, a.min, b.max), Both(op, a.max, b.min)};
  if (op == Kind::kMin) return {Both(op, a.min, b.min), Either(op, a.max, b.max)};
  if (op == Kind::kMax) return {Either(op, a.min, b.min), Both(op, a.max, b.max)};
  if (op == Kind::kMul && a.is_point()) return Scale(op, b, a.min);
  if (!b.is_point()) return {};
  return op == Kind::kMod || op == Kind::kFloorMod ? Remainders(node, a, b.min)
                                                   : Scale(op, a, b.min);
}

class Relaxer {
 public:
  explicit Relaxer(const Domains& domains) : domains_(domains) {}

  Interval Of(const Expr& expr) {
    if (++steps_ > limits::kSimplifierSteps) {
      Fail(codes::kLimitExceeded, "an index is too large to find the region that it covers");
    }
    if (expr.Is<ir::IntImm>() || expr.Is<ir::UnknownExpr>()) return Interval::Point(&expr);
    if (const auto* var = expr.As<ir::Var>()) return OfVariable(*var);
    if (const auto* node = expr.As<ir::Binary>()) {
      if (ir::Binary::kBitwise.Contains(expr.kind())) return {};
      const Interval a = Of(*node->a);
      return Combine(*node, a, Of(*node->b));
    }
    if (const auto* cast = expr.As<ir::Cast>()) return OfCast(*cast);
    if (const auto* select = expr.As<ir::Select>()) {
      const Interval yes = Of(*select->true_value);
      return Around(Of(*select->false_value), yes);
    }
    if (const auto* ramp = expr.As<ir::Ramp>()) return OfRamp(*ramp);
    if (const auto* broadcast = expr.As<ir::Broadcast>()) return Of(*broadcast->value);
    const bool is_fixed_element = expr.Is<ir::TensorLoad>() && expr.dtype().is_integer() &&
                                  expr.dtype().is_scalar() && !Runs(expr);
    return is_fixed_element ? Interval::Point(&expr) : Interval{};
  }

  Interval Of(const Interval& interval) {
    if (interval.is_point()) return Of(*interval.min);
    return {interval.min ? Of(*interval.min).min : nullptr,
            interval.max ? Of(*interval.max).max : nullptr};
  }

 private:
  [[nodiscard]] bool Runs(const Expr& expr) const {
    return !domains_.empty() && ir::UsesVar(expr, [&](const ir::Var& var) {
      return DomainOf(var, domains_) != nullptr;
    });
  }

  Interval OfVariable(const ir::Var& var) {
    const Interval* domain = DomainOf(var, domains_);
    if (domain == nullptr) return Interval::Point(&var);
    if (const Interval* known = DomainOf(var, relaxed_)) return *known;
    // Until it is done, the domain stands as it is. That ends a cycle of domains.
    const size_t slot = relaxed_.size();
    relaxed_.emplace_back(&var, *domain);
    Interval result = Of(*domain);
    relaxed_[slot].second = result;
    return result;
  }

  Interval OfCast(const ir::Cast& cast) {
    const Interval value = Of(*cast.value);
    const auto convert = [&](const Ref<Expr>& end) {
      return end ? CastTo(cast.dtype().element(), end) : nullptr;
    };
    if (value.is_point()) return Interval::Point(convert(value.min));
    return {convert(value.min), convert(value.max)};
  }

  Interval OfRamp(const ir::Ramp& ramp) {
    const auto* stride = ramp.stride.As<ir::IntImm>();
    const auto* lanes = ramp.lanes.As<ir::IntImm>();
    const DataType dtype = ramp.base->dtype();
    if (stride == nullptr || lanes == nullptr || !dtype.is_int()) return {};
    const Wide reach = Wide{stride->value} * (lanes->value - 1);
    if (reach != Wrap(dtype, static_cast<int64_t>(reach))) return {};
    const Interval base = Of(*ramp.base);
    Interval covered{base.min, base.max};
    Ref<Expr>& far_end = reach > 0 ? covered.max : covered.min;
    far_end = Both(Kind::kAdd, far_end, ir::IntImm::Get(dtype, static_cast<int64_t>(reach)));
    return covered;
  }

  const Domains& domains_;
  Domains relaxed_;
  uint64_t steps_ = 0;
};

}  // namespace

Interval Interval::From(const Ref<Expr>& min, const Ref<Expr>& extent) {
  if (ir::IsConstant(*extent, 1)) return Point(min);
  return {min, Predecessor(Add(extent, min))};
}

Ref<ir::Range> Interval::ToRange() const {
  return ir::Make<ir::Range>(Simplify(*min), Simplify(*Sub(Add(max, OneLike(*max)), min)));
}

Interval Hull(const Interval& a, const Interval& b) { return Simplified(Around(a, b)); }

Interval Intersection(const Interval& a, const Interval& b) {
  return Simplified({Either(Kind::kMax, a.min, b.min), Either(Kind::kMin, a.max, b.max)});
}

const Interval* DomainOf(const ir::Var& var, const Domains& domains) {
  const auto found = std::ranges::find(domains, &var, &Domains::value_type::first);
  return found != domains.end() ? &found->second : nullptr;
}

Interval Relax(const Expr& index, const Domains& domains) {
  if (index.dtype().is_vector()) return Relax(Relaxer({}).Of(index), domains);
  return Relaxer(domains).Of(index);
}

Interval Relax(const Interval& interval, const Domains& domains) {
  return Relaxer(domains).Of(interval);
}

Interval Relax(const ir::Range& range, const Domains& domains) {
  if (CanProveEqual(*range.extent, *OneLike(*range.extent))) return Relax(*range.min, domains);
  // Simplifying first lets variables that both parts hold cancel.
  const Interval interval{range.min, Simplify(*Predecessor(Add(range.min, range.extent)))};
  return domains.empty() ? interval : Relax(interval, domains);
}

}  // namespace tvmscript::arith
