#pragma once

#include "tvmscript/ir/expr.h"

/// TVM's simplifier, knowing nothing about the variables. analyzer.h takes their ranges too.
namespace tvmscript::arith {

ir::Ref<ir::Expr> Simplify(const ir::Expr& expr);

/// `Simplify(end - begin)`, as for a loop or a slice. Quick where `end` is `begin + constant`.
ir::Ref<ir::Expr> Extent(const ir::Expr& begin, const ir::Expr& end);

/// False means "not proven", never "proven false".
bool CanProve(const ir::Expr& condition);
bool CanProveEqual(const ir::Expr& a, const ir::Expr& b);

}  // namespace tvmscript::arith
