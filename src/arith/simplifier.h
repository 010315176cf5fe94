#pragma once

#include "arith/canonicalizer.h"

namespace tvmscript::arith {

/// The facts and the two passes, which call on one another. Everything here may throw `GiveUp`.
class Simplifier {
 public:
  /// Holds `condition` true for as long as it lives.
  class Assumption {
   public:
    Assumption(Simplifier& simplifier, const Expr& condition)
        : facts_(simplifier.facts_), earlier_(facts_.size()) {
      simplifier.Assume(condition);
    }
    Assumption(const Assumption&) = delete;
    Assumption& operator=(const Assumption&) = delete;
    ~Assumption() { facts_.Retract(earlier_); }

   private:
    Facts& facts_;
    size_t earlier_;
  };

  Facts& facts() { return facts_; }
  void Assume(const Expr& condition);

  Ref<Expr> Simplify(const Expr& expr, int passes = 2);
  /// Rewrites up to twice.
  Ref<Expr> Rewrite(const Expr& expr);
  bool CanProve(const Expr& condition);
  bool IsAtLeast(const Expr& expr, int64_t limit);
  bool IsLess(const Expr& expr, int64_t limit);

 private:
  Facts facts_;
  Rewriter rewriter_{*this, facts_};
  Canonicalizer canonicalizer_{*this, facts_};
};

}  // namespace tvmscript::arith
