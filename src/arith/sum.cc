#include "arith/sum.h"

#include <algorithm>
#include <tuple>

namespace tvmscript::arith {
namespace {

bool SameDigits(const Term& a, const Term& b) {
  return a.modulus == b.modulus && a.divisor == b.divisor && a.Allows(b.rounding);
}

/// As in `x // 4 * 4 + x % 4`: `high` starts where `low` ends, and has the weight to match.
bool Continues(const Term& high, const Term& low) {
  return low.has_modulus() && high.divisor == low.modulus && low.scale != 0 &&
         high.scale % low.scale == 0 && high.Allows(low.rounding) &&
         high.divisor == CheckedMul(high.scale / low.scale, low.divisor);
}

/// Leaves each term that a later one takes in with the scale zero.
void JoinDigits(Facts& facts, std::vector<Term>& terms) {
  for (auto high = terms.begin(); high != terms.end(); ++high) {
    for (auto low = high + 1; low != terms.end() && high->scale != 0; ++low) {
      if (!facts.Same(*high->index, *low->index) || high->modulus < low->divisor) break;
      if (SameDigits(*high, *low)) {
        low->scale = CheckedAdd(low->scale, std::exchange(high->scale, 0));
      } else if (Continues(*high, *low)) {
        low->modulus = high->modulus;
        high->scale = 0;
      }
    }
  }
}

}  // namespace

Ref<Expr> Quotient(Rounding rounding, Ref<Expr> a, Ref<Expr> b) {
  const Kind op = rounding == Rounding::kDown ? Kind::kFloorDiv : Kind::kDiv;
  return Apply(op, std::move(a), std::move(b));
}

Ref<Expr> Remainder(Rounding rounding, Ref<Expr> a, Ref<Expr> b) {
  const Kind op = rounding == Rounding::kDown ? Kind::kFloorMod : Kind::kMod;
  return Apply(op, std::move(a), std::move(b));
}

Ref<Expr> Term::ToExpr(int64_t sign) const {
  const DataType dtype = index->dtype();
  Ref<Expr> result = index;
  if (has_modulus()) {
    result = Remainder(rounding, std::move(result), CheckedConstant(dtype, modulus));
  }
  if (divisor != 1) result = Quotient(rounding, std::move(result), CheckedConstant(dtype, divisor));
  if (scale != sign) result = Mul(std::move(result), CheckedConstant(dtype, scale * sign));
  return result;
}

void Sum::Add(Facts& facts, Term term, int64_t sign) {
  if (term.scale == 0) return;
  term.scale *= sign;
  const auto same_index = [&](const Term& other) {
    facts.Step();
    return facts.Same(*other.index, *term.index);
  };
  auto place = std::ranges::find_if(terms, same_index);
  for (; place != terms.end() && term.divisor <= place->divisor && same_index(*place); ++place) {
    if (SameDigits(term, *place)) {
      place->scale = CheckedAdd(place->scale, term.scale);
      return;
    }
  }
  terms.insert(place, std::move(term));
}

void Sum::Add(Facts& facts, Sum other, int64_t sign) {
  for (Term& term : other.terms) Add(facts, std::move(term), sign);
  constant = CheckedAdd(constant, CheckedMul(other.constant, sign));
}

void Sum::Scale(int64_t factor) {
  constant = CheckedMul(constant, factor);
  for (Term& term : terms) term.scale = CheckedMul(term.scale, factor);
}

Sum Sum::TakeIndivisible(int64_t factor) {
  Sum rest{dtype};
  if (constant % factor != 0) rest.constant = std::exchange(constant, 0);
  for (Term& term : std::exchange(terms, {})) {
    (term.scale % factor == 0 ? terms : rest.terms).push_back(std::move(term));
  }
  return rest;
}

void Sum::Divide(int64_t factor) {
  constant /= factor;
  for (Term& term : terms) term.scale /= factor;
}

Ref<Expr> Sum::ToExpr(Facts& facts) const {
  if (terms.empty()) return CheckedConstant(dtype, constant);
  std::vector<Term> joined = terms;
  JoinDigits(facts, joined);
  std::ranges::stable_sort(joined, std::greater(), [](const Term& term) {
    return std::tuple(term.scale, term.divisor, term.modulus, term.rounding);
  });
  Ref<Expr> result = ir::IntImm::Get(dtype, 0);
  for (const int64_t sign : {1, -1}) {
    const Kind op = sign > 0 ? Kind::kAdd : Kind::kSub;
    for (const Term& term : joined) {
      facts.Step();
      if (term.scale * sign > 0) result = Apply(op, std::move(result), term.ToExpr(sign));
    }
    const int64_t magnitude = CheckedMul(constant, sign);
    if (magnitude > 0) result = Apply(op, std::move(result), CheckedConstant(dtype, magnitude));
  }
  return result;
}

}  // namespace tvmscript::arith
