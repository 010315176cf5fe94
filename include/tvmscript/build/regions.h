#pragma once

#include <span>
#include <vector>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::build {

struct AccessRegions {
  ir::List<ir::TensorRegion> reads;
  ir::List<ir::TensorRegion> writes;
};

/// What TVM fills in for a block that leaves out `T.reads` or `T.writes`. The regions of the blocks
/// inside it are already there. `visible` holds the buffers that are defined outside the block's
/// body: parameters, and what enclosing blocks, statements and the block itself allocate, declare
/// or match. Throws if the block uses the pointer of such a buffer in a way that cannot be
/// followed.
AccessRegions InferRegions(const ir::SBlock& block, std::span<const ir::Var* const> visible,
                           dialect::Version version);

}  // namespace tvmscript::build
