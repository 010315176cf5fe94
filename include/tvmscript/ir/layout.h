#pragma once

#include <span>
#include <string>

#include "tvmscript/ir/expr.h"

namespace tvmscript::ir {

/// `extent` steps of `stride` along one axis of the hardware; `m` is memory.
struct Iter : Object {
  static constexpr KindRange kKinds{Kind::kIter};
  Ref<Expr> extent;
  Ref<Expr> stride;
  std::string axis = "m";
  static void Fields(auto& list) {
    list.Field("extent", &Iter::extent).Field("stride", &Iter::stride).Field("axis", &Iter::axis);
  }
};

/// Where a buffer's elements lie, from 0.25 on. Outside `s_tir` functions the default is row-major.
struct TileLayout : Object {
  static constexpr KindRange kKinds{Kind::kTileLayout};
  List<Iter> shard;
  static void Fields(auto& list) { list.Field("shard", &TileLayout::shard); }
};

}  // namespace tvmscript::ir
