#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../subject.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/tirx.h"

/// What the rules need to know of TIRx's tile calls and layouts.
namespace tvmscript::lint {

/// An operand of a tile call that is a region.
struct Tile {
  enum class Use : uint8_t {
    kRead,
    kWrite,
    kOther,  ///< Its other operands or its backend decide: `C` of `gemm`, unless `beta` is a
             ///< constant other than zero.
  };

  const ir::TensorRegion& region;
  std::string_view name;
  Use use;
};

/// In the order in which they are used, so the destinations come last.
std::vector<Tile> TilesOf(const ir::TilePrimitiveCall& call);

/// Each buffer with a layout that a function takes or defines.
void ForEachLaidOutBuffer(const Kernel& kernel, FunctionRef<void(const ir::Var&)> visit);

}  // namespace tvmscript::lint
