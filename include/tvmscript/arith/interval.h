#pragma once

#include <utility>
#include <vector>

#include "tvmscript/ir/expr.h"

/// Intervals with symbolic ends: what an index covers while some of its variables run.
namespace tvmscript::arith {

/// The integers from `min` to `max`, both included. A null end is open.
struct Interval {
  ir::Ref<ir::Expr> min;
  ir::Ref<ir::Expr> max;
  /// Whether it was made from one value. As in TVM, ends that only come out equal make no point.
  bool single = false;

  static Interval Point(const ir::Ref<ir::Expr>& value) { return {value, value, true}; }
  static Interval From(const ir::Ref<ir::Expr>& min, const ir::Ref<ir::Expr>& extent);

  [[nodiscard]] bool is_bounded() const { return min && max; }
  [[nodiscard]] bool is_point() const { return single || (min == max && min.As<ir::Var>()); }
  /// Simplified. The interval must be bounded.
  [[nodiscard]] ir::Ref<ir::Range> ToRange() const;
};

/// The smallest interval around both, and the part that they share, with simplified ends.
Interval Hull(const Interval& a, const Interval& b);
Interval Intersection(const Interval& a, const Interval& b);

/// The variables that run, and their values. A domain may mention other variables.
using Domains = std::vector<std::pair<const ir::Var*, Interval>>;

/// Null if `var` has no domain.
const Interval* DomainOf(const ir::Var& var, const Domains& domains);

/// The values that `index` takes over all its lanes and over `domains`. Other variables stay as
/// they are. Throws if that takes more than `limits::kSimplifierSteps`.
Interval Relax(const ir::Expr& index, const Domains& domains);
Interval Relax(const Interval& interval, const Domains& domains);
Interval Relax(const ir::Range& range, const Domains& domains);

/// Domains for the variables of `condition` that say exactly what its linear comparisons say,
/// within those `known`. Empty if there are none such, or too many comparisons to combine.
Domains Solve(const ir::Expr& condition, const Domains& known);

}  // namespace tvmscript::arith
