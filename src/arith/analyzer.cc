#include "tvmscript/arith/analyzer.h"

#include "arith/simplifier.h"
#include "tvmscript/arith/integer.h"

namespace tvmscript::arith {
namespace {

/// Runs `question` on a fresh budget, and says whether it finished.
bool Attempt(Simplifier& simplifier, FunctionRef<void()> question) {
  simplifier.facts().StartQuestion();
  try {
    question();
    return true;
  } catch (const GiveUp&) {
    return false;
  }
}

template <class Answer>
Answer Ask(Simplifier& simplifier, Answer safe, auto question) {
  Attempt(simplifier, [&] { safe = question(); });
  return safe;
}

}  // namespace

void Simplifier::Assume(const Expr& condition) {
  const size_t earlier = facts_.size();
  try {
    facts_.Assume(condition, *rewriter_.Visit(condition));
  } catch (...) {
    facts_.Retract(earlier);
    throw;
  }
}

Ref<Expr> Simplifier::Simplify(const Expr& expr, int passes) {
  Ref<Expr> result = canonicalizer_.Visit(expr);
  for (int pass = 0; pass < passes && !result->Is<ir::IntImm>(); ++pass) {
    result = pass % 2 == 0 ? Rewrite(*result) : canonicalizer_.Visit(*result);
  }
  return result;
}

Ref<Expr> Simplifier::Rewrite(const Expr& expr) {
  Ref<Expr> once = rewriter_.Visit(expr);
  return once.get() == &expr ? once : rewriter_.Visit(*once);
}

bool Simplifier::CanProve(const Expr& condition) {
  const Ref<Expr> simple = Simplify(condition);
  return simple->Is<ir::IntImm>() && !ir::IsConstant(*simple, 0);
}

bool Simplifier::IsAtLeast(const Expr& expr, int64_t limit) {
  return Implies(OrderAgainst(facts_.BoundsOf(*Rewrite(expr)), limit), kEqual | kGreater);
}

bool Simplifier::IsLess(const Expr& expr, int64_t limit) {
  return OrderAgainst(facts_.BoundsOf(*Rewrite(expr)), limit) == kLess;
}

Analyzer::Constraint::Constraint(Analyzer& analyzer, const Expr& condition)
    : simplifier_(*analyzer.simplifier_), earlier_facts_(simplifier_.facts().size()) {
  Attempt(simplifier_, [&] { simplifier_.Assume(condition); });
}

Analyzer::Constraint::~Constraint() { simplifier_.facts().Retract(earlier_facts_); }

Analyzer::Analyzer() : simplifier_(std::make_unique<Simplifier>()) {}
Analyzer::~Analyzer() = default;

void Analyzer::Bind(const ir::Var& var, const Expr& value) {
  if (!var.is_prim() || !value.is_prim()) return;
  Ref<Expr> simple = Simplify(*(var.ty == value.ty ? &value : CastTo(var.dtype(), &value)), 1);
  if (simple->ty != var.ty) return;
  const Bounds bounds = BoundsOf(*simple);
  const Residue residue = ResidueOf(*simple);
  simplifier_->facts().Learn(var) = {&var, bounds, residue, std::move(simple)};
}

void Analyzer::Bind(const ir::Var& var, const ir::Range& range) {
  if (ir::IsConstant(*range.extent, 1)) {
    Bind(var, *range.min);
    return;
  }
  Facts& facts = simplifier_->facts();
  Attempt(*simplifier_, [&] {
    const Bounds steps = SumBounds(facts.BoundsOf(*range.extent), {-1, -1});
    const Bounds bounds = SumBounds(facts.BoundsOf(*range.min), {0, steps.max});
    facts.Learn(var) = {&var, bounds, {}, nullptr};
    facts.LearnOrder(Kind::kGE, var, *range.min);
    facts.LearnOrder(Kind::kLT, var, *Add(range.min, range.extent));
  });
}

void Analyzer::MarkNonNegative(const Expr& size) {
  if (size.Is<ir::IntImm>() || !IsIndexType(size.dtype())) return;
  Attempt(*simplifier_, [&] {
    const auto [base, offset] = SplitOffset(size);
    List<Expr> symbols;
    int64_t scale = 1;
    ForEachOperand(Kind::kMul, *base, [&](const Expr& factor) {
      simplifier_->facts().Step();
      const auto* constant = factor.As<ir::IntImm>();
      if (constant == nullptr) symbols.emplace_back(&factor);
      scale = CheckedMul(scale, constant != nullptr ? constant->value : 1);
    });
    if (scale <= 0 || symbols.size() != 1 || !symbols.front()->Is<ir::Var>()) return;
    // As in TVM, the latest dimension replaces what an earlier one told.
    simplifier_->facts().Learn(symbols.front()->To<ir::Var>()).bounds = {
        -FloorQuotient(offset, scale), Bounds::kInfinity};
  });
}

Ref<Expr> Analyzer::Simplify(const Expr& expr, int passes) {
  if (expr.Is<ir::IntImm>()) return &expr;
  return Ask(*simplifier_, Ref<Expr>(&expr), [&] { return simplifier_->Simplify(expr, passes); });
}

bool Analyzer::CanProve(const Expr& condition) {
  return Ask(*simplifier_, false, [&] { return simplifier_->CanProve(condition); });
}

bool Analyzer::CanProveEqual(const Expr& a, const Expr& b) {
  if (&a == &b) return true;
  if (a.Is<ir::IntImm>() && b.Is<ir::IntImm>()) return ir::IsConstant(a, b.To<ir::IntImm>().value);
  const auto is_number = [](DataType dtype) {
    return dtype.is_scalar() && (dtype.is_integer() || dtype.is_float() || dtype.is_bool());
  };
  if (!is_number(a.dtype()) || !is_number(b.dtype())) return false;
  return CanProve(*Apply(Kind::kEQ, Sub(&a, &b), Literal(int64_t{0})));
}

bool Analyzer::CanProveAtLeast(const Expr& expr, int64_t limit) {
  return Ask(*simplifier_, false, [&] { return simplifier_->IsAtLeast(expr, limit); });
}

Bounds Analyzer::BoundsOf(const Expr& expr) {
  return Ask(*simplifier_, Bounds{}, [&] { return simplifier_->facts().BoundsOf(expr); });
}

Residue Analyzer::ResidueOf(const Expr& expr) {
  return Ask(*simplifier_, Residue{}, [&] { return simplifier_->facts().ResidueOf(expr); });
}

}  // namespace tvmscript::arith
