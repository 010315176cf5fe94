#include "te/first_rows.h"

#include <algorithm>
#include <forward_list>
#include <map>

#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::te {
namespace {

bool IsLess(const Ref<Expr>& a, const Ref<Expr>& b) {
  return arith::CanProve(*arith::Apply(ir::Kind::kLT, a, b));
}

class Search {
 public:
  Search(Ref<Expr> row, const List<IterVar>& axes, const List<Expr>& conditions)
      : row_(std::move(row)), axes_(axes), conditions_(conditions) {}

  bool Run() { return BoundsOf(*row_).min < 0 && From(0); }

 private:
  /// The corners double with each axis.
  static constexpr size_t kMostPoints = 4096;

  template <class T>
  [[nodiscard]] Ref<T> AtPoint(const T& node) const {
    return ir::Substitute(node, [&](const ir::Var& var) {
      const auto found = point_.find(&var);
      return found != point_.end() ? found->second : nullptr;
    });
  }

  /// Over the axes that are not fixed, where the conditions hold.
  [[nodiscard]] arith::Bounds BoundsOf(const Expr& expr) const {
    arith::Analyzer analyzer;
    for (const Ref<IterVar>& axis : axes_) analyzer.Bind(*axis->var, *AtPoint(*axis->dom));
    // The last one first, as they end in that order.
    std::forward_list<arith::Analyzer::Constraint> constraints;
    for (const Ref<Expr>& condition : conditions_)
      constraints.emplace_front(analyzer, *analyzer.Simplify(*AtPoint(*condition)));
    return analyzer.BoundsOf(expr);
  }

  /// The least and the greatest value that its range and the conditions leave to `axis`.
  [[nodiscard]] List<Expr> EndsOf(const IterVar& axis) const {
    const ir::DataType dtype = axis.var->dtype();
    Ref<Expr> least = arith::CastTo(dtype, AtPoint(*axis.dom->min));
    Ref<Expr> most =
        arith::Sub(arith::Add(least, AtPoint(*axis.dom->extent)), arith::IntImm(dtype, 1));
    const arith::Bounds bounds = BoundsOf(*axis.var);
    const auto is_finite = [](int64_t bound) { return bound > -INT32_MAX && bound < INT32_MAX; };
    if (is_finite(bounds.min) && IsLess(least, arith::IntImm(dtype, bounds.min)))
      least = arith::IntImm(dtype, bounds.min);
    if (is_finite(bounds.max) && IsLess(arith::IntImm(dtype, bounds.max), most))
      most = arith::IntImm(dtype, bounds.max);
    if (IsLess(most, least)) return {};
    return {least, most};
  }

  /// With the axes before `index` fixed.
  bool From(size_t index) {
    if (++points_ > kMostPoints) return false;
    if (index == axes_.size()) {
      const auto holds = [&](const Ref<Expr>& fact) { return arith::CanProve(*AtPoint(*fact)); };
      return IsLess(AtPoint(*row_), arith::IntImm(row_->dtype(), 0)) &&
             std::ranges::all_of(conditions_, holds);
    }
    const ir::Var* var = axes_[index]->var.get();
    for (const Ref<Expr>& end : EndsOf(*axes_[index])) {
      point_[var] = end;
      if (From(index + 1)) return true;
    }
    point_.erase(var);
    return false;
  }

  Ref<Expr> row_;
  const List<IterVar>& axes_;
  const List<Expr>& conditions_;
  std::map<const ir::Var*, Ref<Expr>> point_;
  size_t points_ = 0;
};

}  // namespace

bool FindsNegativeRow(const Ref<Expr>& row, const List<IterVar>& axes,
                      const List<Expr>& conditions) {
  return Search(row, axes, conditions).Run();
}

}  // namespace tvmscript::te
