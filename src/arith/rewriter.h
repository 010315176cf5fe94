#pragma once

#include "arith/facts.h"
#include "arith/rule.h"

namespace tvmscript::arith {

/// One pass over an expression, from the leaves up, that applies the first fitting rule to each
/// node.
class Rewriter {
 public:
  Rewriter(Simplifier& simplifier, Facts& facts) : simplifier_(simplifier), facts_(facts) {}
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;
  virtual ~Rewriter() = default;

  /// Operands, results that are rewritten again and side conditions all come through here.
  virtual Ref<Expr> Visit(const Expr& expr) { return Rewrite(expr); }

 protected:
  /// Counts how many of its kind are alive.
  class Nested {
   public:
    explicit Nested(uint32_t& depth) : depth_(++depth) {}
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

   private:
    uint32_t& depth_;
  };

  Ref<Expr> Rewrite(const Expr& expr);
  Order Compare(const Expr& expr, int64_t value);
  /// Meters one level of recursion.
  [[nodiscard]] Nested Descend();
  /// Whether a condition that is assumed as it stands is replaced by its truth.
  [[nodiscard]] virtual bool RecallsAssumptions() const { return true; }

  [[nodiscard]] Simplifier& simplifier() const { return simplifier_; }
  [[nodiscard]] Facts& facts() const { return facts_; }

 private:
  class Match;

  /// Null if no rule fits.
  Ref<Expr> ApplyFirst(const RuleBook& book, const Expr& node);
  Ref<Expr> ApplyRules(Ref<Expr> node);
  Ref<Expr> Again(Ref<Expr> expr);
  Ref<Expr> Recall(const Expr& condition);
  Ref<Expr> VisitAssuming(const Expr& condition, const Expr& expr);

  Ref<Expr> RewriteBinary(const ir::Binary& original);
  Ref<Expr> RewriteScaledQuotient(const ir::Binary& node);
  Ref<Expr> RewriteSelect(const ir::Select& node);
  Ref<Expr> RewriteIfThenElse(const ir::Call& call);
  Ref<Expr> RewriteOther(const Expr& expr);

  Order Compare(const ir::Binary& comparison);
  Ref<Expr> RewriteEqual(const Ref<Expr>& a, const Ref<Expr>& b);
  Ref<Expr> RewriteNotEqual(const ir::Binary& node);
  Ref<Expr> RewriteLess(const Ref<Expr>& a, const Ref<Expr>& b);
  Ref<Expr> RewriteLessEqual(const ir::Binary& node);
  Ref<Expr> ReduceLess(const ir::Binary& node);

  Simplifier& simplifier_;
  Facts& facts_;
  uint32_t depth_ = 0;
  uint32_t repeats_ = 0;
};

}  // namespace tvmscript::arith
