#pragma once

#include <optional>

#include "tvmscript/ir/expr.h"

/// Arithmetic on sizes that must not wrap, as that of `int32` constants does.
namespace tvmscript::arith {

/// Nothing unless all factors are constants and their product fits.
std::optional<int64_t> ConstantProduct(const ir::List<ir::Expr>& factors);

/// `Apply` of `kAdd`, `kMul` or `kFloorDiv`, where TVM computes in Python: two constants that bare
/// numbers could have given yield the `Literal` of the true result. Throws `kUnsupported` if that
/// needs more than 64 bits.
ir::Ref<ir::Expr> ApplyAsPython(ir::Kind op, ir::Ref<ir::Expr> a, ir::Ref<ir::Expr> b);
ir::Ref<ir::Expr> ProductAsPython(const ir::List<ir::Expr>& factors);

}  // namespace tvmscript::arith
