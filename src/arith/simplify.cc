#include "tvmscript/arith/simplify.h"

#include "arith/facts.h"
#include "tvmscript/arith/integer.h"

namespace tvmscript::arith {
namespace {

bool IsLeaf(const Expr& expr) { return expr.Is<ir::IntImm>() || expr.Is<ir::Var>(); }

/// The constant `c` if `end` is `begin + c`, or if they are `x + a` and `x + (a + c)`.
Ref<Expr> ConstantDistance(const Expr& begin, const Expr& end) try {
  if (begin.ty != end.ty || !IsIndexType(end.dtype())) return nullptr;
  Facts facts;
  const Shifted to = SplitOffset(end);
  for (const Shifted from : {Shifted{&begin, 0}, SplitOffset(begin)}) {
    if (facts.Same(*from.base, *to.base)) {
      return CheckedConstant(end.dtype(), CheckedAdd(to.offset, -from.offset));
    }
  }
  return nullptr;
} catch (const GiveUp&) {
  return nullptr;
}

}  // namespace

Ref<Expr> Simplify(const Expr& expr) { return IsLeaf(expr) ? &expr : Analyzer().Simplify(expr); }

Ref<Expr> Extent(const Expr& begin, const Expr& end) {
  if (!begin.Is<ir::IntImm>()) {
    if (Ref<Expr> distance = ConstantDistance(begin, end)) return distance;
  }
  return Simplify(*Sub(&end, &begin));
}

bool CanProve(const Expr& condition) { return Analyzer().CanProve(condition); }

bool CanProveEqual(const Expr& a, const Expr& b) {
  if (&a == &b) return true;
  if (a.Is<ir::IntImm>() && b.Is<ir::IntImm>()) return ir::IsConstant(a, b.To<ir::IntImm>().value);
  return Analyzer().CanProveEqual(a, b);
}

}  // namespace tvmscript::arith
