#pragma once

#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {

/// `end - begin`, the extent of a range, which never wraps around between constants: where it
/// would, an empty range gets zero, and any other throws `kTypeMismatch`.
ir::Ref<ir::Expr> Extent(const ir::Ref<ir::Expr>& begin, const ir::Ref<ir::Expr>& end);

}  // namespace tvmscript::arith
