#include "tvmscript/arith/simplify.h"

#include "tvmscript/arith/construct.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::arith {

Ref<Expr> Simplify(const Expr& expr) {
  const auto* binary = expr.As<ir::Binary>();
  if (binary == nullptr) return &expr;
  return Apply(expr.kind(), Simplify(*binary->a), Simplify(*binary->b));
}

Ref<Expr> Extent(const Expr& begin, const Expr& end) {
  if (end.kind() == Kind::kAdd) {
    const auto& sum = end.To<ir::Binary>();
    if (sum.b->Is<ir::IntImm>() && ir::StructuralEqual(*sum.a, begin)) return sum.b;
  }
  return Simplify(*Sub(&end, &begin));
}

bool CanProve(const Expr& condition) { return ir::IsConstant(*Simplify(condition), 1); }

bool CanProveEqual(const Expr& a, const Expr& b) {
  return ir::StructuralEqual(*Simplify(a), *Simplify(b));
}

}  // namespace tvmscript::arith
