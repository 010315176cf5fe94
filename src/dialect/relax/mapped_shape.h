#pragma once

#include "dialect/relax/inference.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::dialect::relax {

/// The shape that holds all that `map` gives for the indices below `sizes`, with its padding.
Sizes MappedShape(const Inference& in, const ir::IndexMap& map, const Sizes& sizes);

}  // namespace tvmscript::dialect::relax
