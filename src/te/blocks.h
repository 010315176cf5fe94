#pragma once

#include "te/function.h"

namespace tvmscript::te {

/// The row that a scan's open loops have reached.
struct Row {
  Ref<ir::Range> range;
  Ref<Expr> index;
  Ref<Expr> guard;
};

/// Adds the loops and blocks of a compute's stage. `row` is null outside a scan.
void EmitCompute(Function& function, const Stage& stage, const Row* row = nullptr);

}  // namespace tvmscript::te
