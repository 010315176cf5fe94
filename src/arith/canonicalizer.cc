#include "arith/canonicalizer.h"

#include <algorithm>
#include <cstdlib>

#include "arith/fold.h"
#include "arith/simplifier.h"
#include "tvmscript/arith/integer.h"

namespace tvmscript::arith {
namespace {

/// A product, as a constant times the other factors.
struct Factors {
  List<Expr> symbols;
  int64_t constant = 1;

  void Gather(Facts& facts, const Expr& product) {
    ForEachOperand(Kind::kMul, product, [&](const Expr& factor) {
      facts.Step();
      if (const auto* number = factor.As<ir::IntImm>()) {
        constant = CheckedMul(constant, number->value);
      } else {
        symbols.emplace_back(&factor);
      }
    });
  }

  [[nodiscard]] Ref<Expr> ToExpr(DataType dtype) const {
    Ref<Expr> product = ir::IntImm::Get(dtype, 1);
    for (const auto& symbol : symbols) product = Mul(std::move(product), symbol);
    return Mul(std::move(product), CheckedConstant(dtype, constant));
  }
};

const ir::IntImm* AsConstant(const auto& form) {
  const auto* expr = std::get_if<Ref<Expr>>(&form);
  return expr != nullptr ? expr->template As<ir::IntImm>() : nullptr;
}

Term WithRounding(Term term, Rounding rounding) {
  if (!term.Allows(rounding)) term = {term.ToExpr()};
  term.rounding = rounding;
  return term;
}

/// Whether the term's scale can be taken out of a division by `divisor`.
bool ScaleCancels(const Term& term, int64_t divisor) {
  return divisor % term.scale == 0 &&
         (term.rounding == Rounding::kTowardsZero || term.divisor == 1 || term.scale > 0);
}

Term DivideTerm(Term dividend, int64_t divisor, Rounding rounding) {
  Term term = WithRounding(std::move(dividend), rounding);
  if (term.scale % divisor == 0) {
    term.scale /= divisor;
    return term;
  }
  if (!ScaleCancels(term, divisor)) {
    return {.index = term.ToExpr(), .divisor = divisor, .rounding = rounding};
  }
  term.divisor = CheckedMul(term.divisor, divisor / std::exchange(term.scale, 1));
  if (!term.has_modulus() || term.modulus % term.divisor == 0) return term;

  const DataType dtype = term.index->dtype();
  const bool signs_agree = (term.modulus > 0) == (term.divisor > 0);
  if (std::abs(term.modulus) <= std::abs(term.divisor) &&
      (signs_agree || rounding == Rounding::kTowardsZero)) {
    return {ir::IntImm::Get(dtype, 0)};
  }
  term.index = Remainder(rounding, term.index, CheckedConstant(dtype, term.modulus));
  term.modulus = Term::kNoModulus;
  return term;
}

}  // namespace

Ref<Expr> Canonicalizer::ToExpr(const Form& form) {
  if (const auto* term = std::get_if<Term>(&form)) return term->ToExpr();
  if (const auto* sum = std::get_if<Sum>(&form)) return sum->ToExpr(facts());
  return std::get<Ref<Expr>>(form);
}

Term Canonicalizer::ToTerm(Form form) {
  if (auto* term = std::get_if<Term>(&form)) return std::move(*term);
  auto* sum = std::get_if<Sum>(&form);
  if (sum != nullptr && sum->constant == 0 && sum->terms.size() == 1) {
    return std::move(sum->terms.front());
  }
  return {ToExpr(form)};
}

Sum Canonicalizer::ToSum(Form form) {
  if (auto* sum = std::get_if<Sum>(&form)) return std::move(*sum);
  if (const auto* constant = AsConstant(form)) return {constant->dtype(), {}, constant->value};
  Term term = ToTerm(std::move(form));
  Sum sum{term.index->dtype()};
  sum.terms.push_back(std::move(term));
  return sum;
}

Canonicalizer::Form Canonicalizer::Collect(const Expr& expr) {
  const Kind kind = expr.kind();
  const auto* binary = expr.As<ir::Binary>();
  if (binary != nullptr && (kind <= Kind::kFloorMod || kind == Kind::kLT) &&
      IsIndexType(binary->a->dtype()) && binary->a->ty == binary->b->ty) {
    const Nested level = Descend();
    return kind == Kind::kLT ? CollectLess(*binary) : CollectArithmetic(*binary);
  }
  if (kind == Kind::kCast && IsIndexType(expr.dtype())) {
    const Nested level = Descend();
    return CollectCast(expr.To<ir::Cast>());
  }
  return Rewrite(expr);
}

Canonicalizer::Form Canonicalizer::CollectArithmetic(const ir::Binary& node) {
  const Kind op = node.kind();
  Form a = Collect(*node.a);
  Form b = Collect(*node.b);
  // Folding looks only at constants, so the node itself stands in for any other operand.
  const ir::IntImm* right_constant = AsConstant(b);
  const Expr& left = AsConstant(a) != nullptr ? static_cast<const Expr&>(*AsConstant(a)) : node;
  const Expr& right = right_constant != nullptr ? static_cast<const Expr&>(*right_constant) : node;
  if (const Folding folding = Fold(op, left, right)) {
    if (folding.outcome == Folding::Outcome::kLeft) return a;
    if (folding.outcome == Folding::Outcome::kRight) return b;
    return Realize(folding, left, right);
  }

  if (op == Kind::kMul) return CollectProduct(std::move(a), std::move(b));
  if (op == Kind::kAdd || op == Kind::kSub) {
    Sum sum = ToSum(std::move(a));
    sum.Add(facts(), ToSum(std::move(b)), op == Kind::kAdd ? 1 : -1);
    return sum;
  }
  if (right_constant == nullptr || right_constant->value < 0 ||
      right_constant->value == Term::kNoModulus) {
    return DivideBySymbol(op, ToExpr(a), ToExpr(b));
  }
  const Rounding rounding = op >= Kind::kFloorDiv ? Rounding::kDown : Rounding::kTowardsZero;
  return op == Kind::kDiv || op == Kind::kFloorDiv
             ? DivideForm(std::move(a), right_constant->value, rounding)
             : ReduceForm(std::move(a), right_constant->value, rounding);
}

Canonicalizer::Form Canonicalizer::CollectProduct(Form a, Form b) {
  if (AsConstant(a) != nullptr) std::swap(a, b);
  if (const ir::IntImm* factor = AsConstant(b)) {
    if (auto* sum = std::get_if<Sum>(&a)) {
      sum->Scale(factor->value);
      return a;
    }
    Term term = ToTerm(std::move(a));
    term.scale = CheckedMul(term.scale, factor->value);
    return term;
  }
  const Ref<Expr> left = ToExpr(a);
  Factors factors;
  factors.Gather(facts(), *left);
  factors.Gather(facts(), *ToExpr(b));
  return factors.ToExpr(left->dtype());
}

/// Cancels the factors that `a` and `b` share.
Ref<Expr> Canonicalizer::DivideBySymbol(Kind op, const Ref<Expr>& a, const Ref<Expr>& b) {
  if (b->Is<ir::IntImm>()) return Exact(op, a, b);
  Factors dividend;
  Factors divisor;
  Factors shared;
  dividend.Gather(facts(), *a);
  divisor.Gather(facts(), *b);
  for (Ref<Expr>& symbol : std::exchange(divisor.symbols, {})) {
    const auto twin = std::ranges::find_if(
        dividend.symbols, [&](const Ref<Expr>& other) { return facts().Same(*other, *symbol); });
    const bool cancels = twin != dividend.symbols.end();
    if (cancels) dividend.symbols.erase(twin);
    (cancels ? shared : divisor).symbols.push_back(std::move(symbol));
  }
  shared.constant = CheckedGcd(dividend.constant, divisor.constant);
  if (shared.constant == 0 || (shared.symbols.empty() && shared.constant == 1)) {
    return Exact(op, a, b);
  }
  dividend.constant /= shared.constant;
  divisor.constant /= shared.constant;
  const DataType dtype = a->dtype();
  Ref<Expr> result = Apply(op, dividend.ToExpr(dtype), divisor.ToExpr(dtype));
  if (op == Kind::kDiv || op == Kind::kFloorDiv) return result;
  return Mul(std::move(result), shared.ToExpr(dtype));
}

bool Canonicalizer::IsDigit(const Form& form, int64_t base) {
  const Bounds bounds = facts().BoundsOf(*ToExpr(form));
  return bounds.min >= 0 && bounds.max < base;
}

/// Like `IsDigit`, but it simplifies first.
bool Canonicalizer::IsProvenDigit(const Expr& expr, int64_t base) {
  return Compare(expr, base) == kLess && simplifier().IsAtLeast(expr, 0);
}

bool Canonicalizer::AreNonNegative(const Sum& a, const Sum& b) {
  return simplifier().IsAtLeast(*a.ToExpr(facts()), 0) &&
         simplifier().IsAtLeast(*b.ToExpr(facts()), 0);
}

/// `(whole + rest) // divisor`, where `divisor` divides every part of `whole`.
Sum Canonicalizer::DivideParts(Sum whole, const Sum& rest, int64_t divisor, Rounding rounding) {
  whole.Divide(divisor);
  Ref<Expr> leftover = rest.ToExpr(facts());
  if (const auto* constant = leftover.As<ir::IntImm>()) {
    whole.constant = CheckedAdd(whole.constant, FloorQuotient(constant->value, divisor));
  } else if (!IsProvenDigit(*leftover, divisor)) {
    whole.Add(facts(), DivideTerm({std::move(leftover)}, divisor, rounding), 1);
  }
  return whole;
}

Canonicalizer::Form Canonicalizer::DivideForm(Form dividend, int64_t divisor, Rounding rounding) {
  if (const auto* sum = std::get_if<Sum>(&dividend)) {
    Sum whole = *sum;
    const Sum rest = whole.TakeIndivisible(divisor);
    if (rounding == Rounding::kDown || rest.is_zero() || AreNonNegative(whole, rest)) {
      return DivideParts(std::move(whole), rest, divisor, rounding);
    }
    return DivideTerm(ToTerm(std::move(dividend)), divisor, rounding);
  }
  const bool is_digit = IsDigit(dividend, divisor);
  Term term = ToTerm(std::move(dividend));
  const DataType dtype = term.index->dtype();
  if (is_digit) return Ref<Expr>(ir::IntImm::Get(dtype, 0));

  // `x % (m * d) // d` is `x // d % m`, which is simpler if `d` divides a part of `x`.
  if (rounding == Rounding::kDown && term.Allows(rounding) && term.divisor == 1 &&
      term.scale == 1 && term.has_modulus() && term.modulus % divisor == 0) {
    Form index = Collect(*term.index);
    if (auto* whole = std::get_if<Sum>(&index)) {
      const Sum rest = whole->TakeIndivisible(divisor);
      if (!whole->is_zero()) {
        const Sum quotient = DivideParts(std::move(*whole), rest, divisor, rounding);
        return Visit(*Remainder(rounding, quotient.ToExpr(facts()),
                                CheckedConstant(dtype, term.modulus / divisor)));
      }
    }
  }
  return DivideTerm(std::move(term), divisor, rounding);
}

Canonicalizer::Form Canonicalizer::ReduceForm(Form dividend, int64_t modulus, Rounding rounding) {
  auto* sum = std::get_if<Sum>(&dividend);
  if (sum == nullptr) {
    if (IsDigit(dividend, modulus)) return dividend;
    return ReduceTerm(ToTerm(std::move(dividend)), modulus, rounding);
  }
  Sum whole = *sum;
  Sum rest = whole.TakeIndivisible(modulus);
  if (rounding == Rounding::kDown || rest.is_zero() || AreNonNegative(whole, rest)) {
    Ref<Expr> leftover = rest.ToExpr(facts());
    if (leftover->Is<ir::IntImm>()) {
      return Remainder(rounding, std::move(leftover), CheckedConstant(rest.dtype, modulus));
    }
    if (IsProvenDigit(*leftover, modulus)) return leftover;
    *sum = std::move(rest);
  }
  if (rounding == Rounding::kDown) {
    sum->constant = FloorRemainder(sum->constant, modulus);
  } else {
    const int64_t least = facts().BoundsOf(*sum->ToExpr(facts())).min;
    const int64_t reduced = sum->constant % modulus;
    if (least >= 0 && least >= sum->constant - reduced) sum->constant = reduced;
  }
  return ReduceTerm(ToTerm(std::move(dividend)), modulus, rounding);
}

Term Canonicalizer::ReduceTerm(Term term, int64_t modulus, Rounding rounding) {
  term = WithRounding(std::move(term), rounding);
  if (term.scale % modulus == 0) {
    term.scale = 0;
    return term;
  }
  if (ScaleCancels(term, modulus)) {
    const int64_t inner = CheckedMul(term.divisor, modulus / term.scale);
    if (term.has_modulus() && term.modulus % inner != 0) {
      const bool signs_agree =
          rounding == Rounding::kTowardsZero || (inner > 0) == (term.modulus > 0);
      if (inner % term.modulus == 0 && signs_agree) return term;
    } else if (term.has_modulus() && inner < term.modulus && term.divisor > 0) {
      // The smaller modulus may remove more of the index.
      const Ref<Expr> smaller = CheckedConstant(term.index->dtype(), inner);
      Term reduced{Visit(*Remainder(rounding, term.index, smaller))};
      if (term.divisor != 1) reduced = DivideTerm(std::move(reduced), term.divisor, rounding);
      reduced.scale = CheckedMul(reduced.scale, term.scale);
      return reduced;
    } else {
      term.modulus = inner;
      return term;
    }
  }
  return {.index = term.ToExpr(), .modulus = modulus, .rounding = rounding};
}

/// A cast moves onto the indices, unless it narrows something that may not fit.
Canonicalizer::Form Canonicalizer::CollectCast(const ir::Cast& node) {
  const DataType dtype = node.dtype();
  Form value = Collect(*node.value);
  auto* sum = std::get_if<Sum>(&value);
  auto* single = std::get_if<Term>(&value);
  if (sum == nullptr && single == nullptr) return CastTo(dtype, ToExpr(value));

  const std::span<Term> terms = sum != nullptr ? std::span(sum->terms) : std::span(single, 1);
  if (dtype.bits < node.value->dtype().bits) {
    const Bounds room = BoundsOfType(dtype);
    const auto within = [&](Bounds bounds) {
      return bounds.min >= room.min && bounds.max <= room.max;
    };
    const auto fits = [&](const Term& term) {
      const int64_t modulus = term.has_modulus() ? term.modulus : 0;
      return within({modulus, modulus}) && within({term.divisor, term.divisor}) &&
             within(facts().BoundsOf(*term.index)) && within(facts().BoundsOf(*term.ToExpr()));
    };
    if (!std::ranges::all_of(terms, fits) || !within(facts().BoundsOf(*ToExpr(value)))) {
      return CastTo(dtype, ToExpr(value));
    }
  }
  for (Term& term : terms) term.index = CastTo(dtype, std::move(term.index));
  if (sum != nullptr) sum->dtype = dtype;
  return value;
}

/// Divides `a - b < 0` by the factor that its multiples share, if the rest is too small to matter.
Canonicalizer::Form Canonicalizer::CollectLess(const ir::Binary& node) {
  Form difference = Collect(*Sub(node.a, node.b));
  auto* whole = std::get_if<Sum>(&difference);
  if (whole == nullptr) return Rewrite(node);
  int64_t factor = 0;
  for (const Term& term : whole->terms) {
    if (std::abs(term.scale) > 1) factor = CheckedGcd(factor, term.scale);
  }
  if (factor != 0) factor = CheckedGcd(factor, whole->constant);
  if (factor <= 1) return Rewrite(node);

  const Sum rest = whole->TakeIndivisible(factor);
  whole->Divide(factor);
  const auto constant = [&](int64_t value) { return CheckedConstant(rest.dtype, value); };
  const Ref<Expr> leftover = rest.ToExpr(facts());
  Ref<Expr> reduced = whole->ToExpr(facts());
  if (!simplifier().CanProve(*Apply(Kind::kLT, leftover, constant(factor))) ||
      !simplifier().CanProve(*Apply(Kind::kGE, leftover, constant(0)))) {
    if (rest.terms.size() != 1) return Rewrite(node);
    const Term& digits = rest.terms.front();
    const int64_t divisor = CheckedMul(factor, digits.divisor);
    if (digits.scale != 1 || digits.rounding != Rounding::kDown || !digits.has_modulus() ||
        digits.modulus % divisor != 0) {
      return Rewrite(node);
    }
    reduced = Add(std::move(reduced),
                  Remainder(Rounding::kDown, FloorDiv(digits.index, constant(divisor)),
                            constant(digits.modulus / divisor)));
  }
  return Collect(*Apply(Kind::kLT, std::move(reduced), constant(0)));
}

}  // namespace tvmscript::arith
