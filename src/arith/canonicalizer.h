#pragma once

#include <variant>

#include "arith/rewriter.h"
#include "arith/sum.h"

namespace tvmscript::arith {

/// The pass that collects index arithmetic into sums of terms, and rewrites everything else.
class Canonicalizer : public Rewriter {
 public:
  using Rewriter::Rewriter;

  Ref<Expr> Visit(const Expr& expr) override { return ToExpr(Collect(expr)); }

 private:
  /// An expression that is kept open, so that the operation above it can see its parts.
  using Form = std::variant<Ref<Expr>, Term, Sum>;

  [[nodiscard]] bool RecallsAssumptions() const override { return false; }

  Ref<Expr> ToExpr(const Form& form);
  Term ToTerm(Form form);
  Sum ToSum(Form form);

  Form Collect(const Expr& expr);
  Form CollectArithmetic(const ir::Binary& node);
  Form CollectProduct(Form a, Form b);
  Form CollectCast(const ir::Cast& node);
  Form CollectLess(const ir::Binary& node);
  Ref<Expr> DivideBySymbol(Kind op, const Ref<Expr>& a, const Ref<Expr>& b);

  Form DivideForm(Form dividend, int64_t divisor, Rounding rounding);
  Sum DivideParts(Sum whole, const Sum& rest, int64_t divisor, Rounding rounding);
  Form ReduceForm(Form dividend, int64_t modulus, Rounding rounding);
  Term ReduceTerm(Term term, int64_t modulus, Rounding rounding);
  bool IsDigit(const Form& form, int64_t base);
  bool IsProvenDigit(const Expr& expr, int64_t base);
  bool AreNonNegative(const Sum& a, const Sum& b);
};

}  // namespace tvmscript::arith
