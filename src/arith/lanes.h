#pragma once

#include "tvmscript/ir/expr.h"

namespace tvmscript::arith {

/// The number of lanes in a vector of `dtype`: a constant, or `T.vscale()` times a constant.
ir::Ref<ir::Expr> LaneCount(ir::DataType dtype);

bool IsVScale(const ir::Expr& expr);

}  // namespace tvmscript::arith
