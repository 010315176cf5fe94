#pragma once

#include <cstdint>
#include <optional>

#include "tvmscript/arith/analyzer.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/library/node.h"

namespace tvmscript {

bool StructuralEqual(const Node& left, const Node& right,
                     ir::FreeVars free = ir::FreeVars::kByIdentity);
/// Nothing if they are equal.
std::optional<ir::Mismatch> FirstMismatch(const Node& left, const Node& right,
                                          ir::FreeVars free = ir::FreeVars::kByIdentity);
uint64_t StructuralHash(const Node& node);

// `within` tells the ranges of variables. It is a map from each to an `ir::Range` or an array
// `[begin, end]`; or a statement, function or module, whose loops, threads, block axes and bindings
// give them; or None.

/// Simplifies a scalar expression, or each one in a statement, function or module.
Node Simplify(Node node, const Node& within = {});
/// Bounds that `index` never leaves, unless an `int32` or `int64` overflows. The conditions around
/// it are not taken into account.
arith::Bounds BoundsOf(const Node& index, const Node& within = {});
/// False means "not proven".
bool CanProve(const Node& condition, const Node& within = {});

}  // namespace tvmscript
