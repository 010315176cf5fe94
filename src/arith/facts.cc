// The store of what is known about variables and conditions.

#include "arith/facts.h"

#include <numeric>

#include "tvmscript/arith/integer.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::arith {
namespace {

constexpr int64_t kInfinity = Bounds::kInfinity;

/// Like `SplitOffset`, but a constant has no base.
Shifted SplitBase(const Expr& expr) {
  const auto* constant = expr.As<ir::IntImm>();
  return constant != nullptr ? Shifted{nullptr, constant->value} : SplitOffset(expr);
}

/// The `x` for which `x op limit` holds. `op` is not `!=`.
Bounds Satisfying(Kind op, int64_t limit) {
  // A bound must have a negation.
  if (limit < -kInfinity) throw GiveUp();
  if (op == Kind::kLT) return {-kInfinity, CheckedAdd(limit, -1)};
  if (op == Kind::kLE) return {-kInfinity, limit};
  if (op == Kind::kGT) return {CheckedAdd(limit, 1), kInfinity};
  if (op == Kind::kGE) return {limit, kInfinity};
  return {limit, limit};
}

/// The comparison that holds with the operands exchanged.
Kind Mirrored(Kind op) {
  if (op == Kind::kLT || op == Kind::kGT) return op == Kind::kLT ? Kind::kGT : Kind::kLT;
  if (op == Kind::kLE || op == Kind::kGE) return op == Kind::kLE ? Kind::kGE : Kind::kLE;
  return op;
}

/// `not condition` for a rewritten condition, in the form that rewriting would give it.
Ref<Expr> Negation(const Expr& condition) {
  const Kind op = condition.kind();
  if (op == Kind::kNot) return condition.To<ir::Unary>().a;
  if (const auto* node = condition.As<ir::Binary>()) {
    if (op == Kind::kOr) return Apply(Kind::kAnd, Negation(*node->a), Negation(*node->b));
    if (op == Kind::kAnd) return Apply(Kind::kOr, Negation(*node->a), Negation(*node->b));
    if (op == Kind::kLT) return Apply(Kind::kLE, node->b, node->a);
    if (op == Kind::kLE) return Apply(Kind::kLT, node->b, node->a);
    if (op == Kind::kEQ) return Apply(Kind::kNE, node->a, node->b);
    if (op == Kind::kNE) return Apply(Kind::kEQ, node->a, node->b);
  }
  return Apply(Kind::kNot, &condition);
}

}  // namespace

// Both refuse the least integer, so that every result can be negated.
int64_t CheckedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum) || sum < -kInfinity) throw GiveUp();
  return sum;
}

int64_t CheckedMul(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product < -kInfinity) throw GiveUp();
  return product;
}

int64_t CheckedGcd(int64_t a, int64_t b) { return std::gcd(CheckedAdd(a, 0), CheckedAdd(b, 0)); }

Ref<Expr> CheckedConstant(DataType dtype, int64_t value) {
  if (dtype.is_integer() && Wrap(dtype, value) != value) throw GiveUp();
  return Constant(dtype, value);
}

Order OrderAgainst(Bounds bounds, int64_t value) {
  unsigned order = 0;
  if (bounds.min < value || bounds.min == -kInfinity) order |= kLess;
  if (bounds.max > value || bounds.max == kInfinity) order |= kGreater;
  if (bounds.min <= value && value <= bounds.max) order |= kEqual;
  return order == 0 ? kAnyOrder : static_cast<Order>(order);
}

Shifted SplitOffset(const Expr& expr) {
  if (expr.kind() == Kind::kAdd || expr.kind() == Kind::kSub) {
    const auto& sum = expr.To<ir::Binary>();
    if (const auto* offset = sum.b.As<ir::IntImm>()) {
      return {sum.a.get(), CheckedMul(offset->value, expr.kind() == Kind::kAdd ? 1 : -1)};
    }
  }
  return {&expr, 0};
}

void ForEachOperand(Kind op, const Expr& chain, FunctionRef<void(const Expr&)> visit) {
  if (chain.kind() != op) {
    visit(chain);
    return;
  }
  ForEachOperand(op, *chain.To<ir::Binary>().a, visit);
  ForEachOperand(op, *chain.To<ir::Binary>().b, visit);
}

bool Facts::IsRepeatable(const Expr& expr, bool may_load) {
  bool repeatable = true;
  ir::Walk(expr, [&](const ir::Object& node) {
    Step();
    if (const auto* op = node.As<ir::Op>()) {
      repeatable &=
          op->name == IfThenElseOp().name || op->name == VScaleOp().name || op->name == "likely";
    } else if (node.Is<ir::GlobalVar>() || (!may_load && node.Is<ir::TensorLoad>())) {
      repeatable = false;
    }
    return repeatable;
  });
  return repeatable;
}

bool Facts::Same(const Expr& a, const Expr& b) {
  if (&a == &b) return true;
  if (a.kind() != b.kind() || a.Is<ir::Var>()) return false;
  if (a.Is<ir::IntImm>()) {
    return a.ty == b.ty && a.To<ir::IntImm>().value == b.To<ir::IntImm>().value;
  }
  Step();
  if (!a.Is<ir::Binary>()) return ir::StructuralEqual(a, b);
  const auto& left = a.To<ir::Binary>();
  const auto& right = b.To<ir::Binary>();
  return Same(*left.b, *right.b) && Same(*left.a, *right.a);
}

Facts::Variable& Facts::Learn(const ir::Var& var) {
  if (!variables_.contains(&var)) variables_[&var] = {&var, OwnBounds(var), {}, nullptr};
  return variables_[&var];
}

const Facts::Variable* Facts::Find(const Expr& var) const {
  if (variables_.empty()) return nullptr;
  const auto found = variables_.find(&var);
  return found != variables_.end() ? &found->second : nullptr;
}

void Facts::AddDifference(Kind op, const Expr& a, const Expr& b, std::vector<Fact>& facts) {
  if (!a.dtype().is_int()) return;
  const Shifted left = SplitBase(a);
  const Shifted right = SplitBase(b);
  const int64_t offset = CheckedAdd(right.offset, CheckedMul(left.offset, -1));
  const auto claim = op == Kind::kNE ? Fact::Claim::kDifferenceNotAt : Fact::Claim::kDifferenceIn;
  facts.push_back({claim, left.base, right.base, Satisfying(op, offset)});
}

void Facts::LearnOrder(Kind op, const ir::Var& var, const Expr& limit) {
  AddDifference(op, var, limit, lasting_[&var]);
}

void Facts::AssumeComparison(const ir::Binary& comparison) {
  const Kind op = comparison.kind();
  if (IsRepeatable(comparison, /*may_load=*/false)) {
    AddDifference(op, *comparison.a, *comparison.b, assumed_);
  }
  const bool mirrored = comparison.a->Is<ir::IntImm>();
  const Ref<Expr>& subject = mirrored ? comparison.b : comparison.a;
  const auto* limit = (mirrored ? comparison.a : comparison.b).As<ir::IntImm>();
  if (limit == nullptr || op == Kind::kNE || subject->Is<ir::IntImm>()) return;
  if (limit->value < 0 && limit->dtype().is_uint()) return;
  const Bounds bounds = Satisfying(mirrored ? Mirrored(op) : op, limit->value);
  assumed_.push_back({Fact::Claim::kWithin, subject, nullptr, bounds});

  if (op != Kind::kEQ || (subject->kind() != Kind::kFloorMod && subject->kind() != Kind::kMod)) {
    return;
  }
  const auto& remainder = subject->To<ir::Binary>();
  const auto* period = remainder.b.As<ir::IntImm>();
  if (period != nullptr && period->value > 0 && remainder.a->Is<ir::Var>()) {
    const Residue residue{period->value, FloorRemainder(limit->value, period->value)};
    assumed_.push_back({Fact::Claim::kCongruent, remainder.a, nullptr, {}, residue});
  }
}

void Facts::Assume(const Expr& condition, const Expr& rewritten) {
  ForEachOperand(Kind::kAnd, condition, [&](const Expr& part) {
    Step();
    if (ir::Binary::kComparisons.Contains(part.kind())) AssumeComparison(part.To<ir::Binary>());
  });
  ForEachOperand(Kind::kAnd, rewritten, [&](const Expr& part) {
    Step();
    if (!part.dtype().is_bool() || !IsRepeatable(part, /*may_load=*/false)) return;
    assumed_.push_back({Fact::Claim::kTrue, &part});
    assumed_.push_back({Fact::Claim::kFalse, Negation(part)});
  });
}

std::optional<bool> Facts::TruthOf(const Expr& condition) {
  for (const Fact& fact : assumed_) {
    Step();
    if (fact.claim <= Fact::Claim::kFalse && Same(*fact.a, condition)) {
      return fact.claim == Fact::Claim::kTrue;
    }
  }
  return std::nullopt;
}

/// What `fact` says about `a - b` against `offset`.
Order Facts::OrderFrom(const Fact& fact, const Expr* a, const Expr* b, int64_t offset) {
  const auto same = [&](const Ref<Expr>& known, const Expr* asked) {
    return known && asked != nullptr ? Same(*known, *asked) : known.get() == asked;
  };
  Bounds bounds = fact.bounds;
  if (!same(fact.a, a) || !same(fact.b, b)) {
    if (!same(fact.a, b) || !same(fact.b, a)) return kAnyOrder;
    bounds = {-bounds.max, -bounds.min};
  }
  if (fact.claim == Fact::Claim::kDifferenceIn) return OrderAgainst(bounds, offset);
  return bounds.min == offset ? static_cast<Order>(kLess | kGreater) : kAnyOrder;
}

Order Facts::KnownOrder(const Expr& a, const Expr& b) {
  if (lasting_.empty() && assumed_.empty()) return kAnyOrder;
  const Shifted left = SplitBase(a);
  const Shifted right = SplitBase(b);
  const int64_t offset = CheckedAdd(right.offset, CheckedMul(left.offset, -1));
  unsigned order = kAnyOrder;
  const auto consult = [&](const std::vector<Fact>& facts) {
    for (const Fact& fact : facts) {
      Step();
      if (fact.claim >= Fact::Claim::kDifferenceIn) {
        order &= OrderFrom(fact, left.base, right.base, offset);
      }
    }
  };
  for (const Expr* base : {left.base, right.base}) {
    if (const auto found = lasting_.find(base); found != lasting_.end()) consult(found->second);
  }
  consult(assumed_);
  return static_cast<Order>(order);
}

}  // namespace tvmscript::arith
