#pragma once

#include <vector>

#include "arith/facts.h"

/// The canonical form of an index: a constant plus multiples of digits of other expressions.
namespace tvmscript::arith {

enum class Rounding : uint8_t { kTowardsZero, kDown };

Ref<Expr> Quotient(Rounding rounding, Ref<Expr> a, Ref<Expr> b);
Ref<Expr> Remainder(Rounding rounding, Ref<Expr> a, Ref<Expr> b);

/// `index % modulus // divisor * scale`. A modulus is a multiple of the divisor.
struct Term {
  static constexpr int64_t kNoModulus = Bounds::kInfinity;
  Ref<Expr> index;
  int64_t modulus = kNoModulus;
  int64_t divisor = 1;
  int64_t scale = 1;
  Rounding rounding = Rounding::kTowardsZero;

  [[nodiscard]] bool has_modulus() const { return modulus != kNoModulus; }
  /// Whether the term means the same under `other`.
  [[nodiscard]] bool Allows(Rounding other) const {
    return rounding == other || (divisor == 1 && !has_modulus());
  }
  [[nodiscard]] Ref<Expr> ToExpr(int64_t sign = 1) const;
};

struct Sum {
  DataType dtype;
  /// Terms of one index stand together, the largest divisor first.
  std::vector<Term> terms{};
  int64_t constant = 0;

  [[nodiscard]] bool is_zero() const { return terms.empty() && constant == 0; }

  void Add(Facts& facts, Term term, int64_t sign);
  void Add(Facts& facts, Sum other, int64_t sign);
  void Scale(int64_t factor);
  /// Takes out the parts that `factor` does not divide, and returns them.
  Sum TakeIndivisible(int64_t factor);
  /// `factor` divides every part.
  void Divide(int64_t factor);

  /// Joins neighbouring digits, then adds the terms by falling scale, the negative ones last.
  [[nodiscard]] Ref<Expr> ToExpr(Facts& facts) const;
};

}  // namespace tvmscript::arith
