#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {

class Simplifier;

/// The integers from `min` to `max`, both included.
struct Bounds {
  /// Stands for "no bound", as does its negation.
  static constexpr int64_t kInfinity = std::numeric_limits<int64_t>::max();
  int64_t min = -kInfinity;
  int64_t max = kInfinity;
  friend bool operator==(Bounds, Bounds) = default;
};

/// The integers `period * k + phase`. A constant has the period zero.
struct Residue {
  int64_t period = 1;
  int64_t phase = 0;
  friend bool operator==(Residue, Residue) = default;
};

/// Simplifies and proves with what it has been told about variables, and gives the forms that TVM
/// gives. As TVM does, it takes it that signed arithmetic never overflows and no divisor is zero.
/// A question that takes over `limits::kSimplifierSteps`, or whose constants overflow, gets the
/// safe answer: the expression as it stands, or "not proven".
class Analyzer {
 public:
  /// Holds `condition` true for as long as it lives.
  class Constraint {
   public:
    Constraint(Analyzer& analyzer, const ir::Expr& condition);
    Constraint(const Constraint&) = delete;
    Constraint& operator=(const Constraint&) = delete;
    ~Constraint();

   private:
    Simplifier& simplifier_;
    size_t earlier_facts_;
  };

  Analyzer();
  Analyzer(const Analyzer&) = delete;
  Analyzer& operator=(const Analyzer&) = delete;
  ~Analyzer();

  /// From now on `var` is replaced by `value`.
  void Bind(const ir::Var& var, const ir::Expr& value);
  void Bind(const ir::Var& var, const ir::Range& range);
  /// Notes that `size`, such as `n` or `n * 2 + 1`, is a dimension of a shape.
  void MarkNonNegative(const ir::Expr& size);

  /// Brings sums to canonical form, then runs `passes` more, by turns rewriting and canonical.
  ir::Ref<ir::Expr> Simplify(const ir::Expr& expr, int passes = 2);

  /// False means "not proven", never "proven false".
  bool CanProve(const ir::Expr& condition);
  bool CanProveEqual(const ir::Expr& a, const ir::Expr& b);
  bool CanProveAtLeast(const ir::Expr& expr, int64_t limit);

  Bounds BoundsOf(const ir::Expr& expr);
  Residue ResidueOf(const ir::Expr& expr);

 private:
  std::unique_ptr<Simplifier> simplifier_;
};

}  // namespace tvmscript::arith
