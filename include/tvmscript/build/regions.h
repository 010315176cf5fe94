#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::build {

struct AccessRegions {
  ir::List<ir::TensorRegion> reads;
  ir::List<ir::TensorRegion> writes;
};

/// What aliases of a buffer have in common: its data variable, in the versions that have one.
const ir::Var* StorageOf(const ir::Var& buffer);

/// The first buffer with that storage among those that are defined outside a block, or null:
/// parameters, and what enclosing blocks and statements allocate, declare or match.
using FindBuffer = FunctionRef<const ir::Var*(const ir::Var& storage)>;

/// What TVM fills in for a block that leaves out `T.reads` or `T.writes`. The regions of the blocks
/// inside it are already there. Throws if the block uses the pointer of a buffer from `outside` in
/// a way that cannot be followed.
AccessRegions InferRegions(const ir::SBlock& block, FindBuffer outside, dialect::Version version);

}  // namespace tvmscript::build
