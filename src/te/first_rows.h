#pragma once

#include "tvmscript/te/operation.h"

namespace tvmscript::te {

/// Whether `row` is negative at some point of `axes` at which all `conditions` hold. It tries the
/// ends of the ranges, so false means "none found". A range depends only on the axes before it.
bool FindsNegativeRow(const Ref<Expr>& row, const List<IterVar>& axes,
                      const List<Expr>& conditions);

}  // namespace tvmscript::te
