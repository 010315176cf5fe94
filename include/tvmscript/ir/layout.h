#pragma once

#include <string>

#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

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
struct Layout : Object {
  static constexpr KindRange kKinds{Kind::kTileLayout, Kind::kComposeLayout};
};

/// `T.TileLayout(T.S[(8, 4):(1 @ Axis.laneid, 1)] + T.R[2:8 @ Axis.laneid] + 3)`
struct TileLayout : Layout {
  static constexpr KindRange kKinds{Kind::kTileLayout};
  /// The digits of an element's row-major position, the most significant first.
  List<Iter> shard;
  /// Where each element has copies.
  List<Iter> replica;
  /// An expression for each axis that does not start at zero, by its name. Null if there are none.
  Ref<Map> offset;
  static void Fields(auto& list) {
    list.Field("shard", &TileLayout::shard)
        .Field("replica", &TileLayout::replica)
        .Field("offset", &TileLayout::offset);
  }
};

/// `T.ComposeLayout(3, 3, 3, tile_layout)`: that layout, with bits of each address swizzled.
struct ComposeLayout : Layout {
  static constexpr KindRange kKinds{Kind::kComposeLayout};
  int64_t per_element = 0;
  int64_t swizzle_len = 0;
  int64_t atom_len = 0;
  bool swizzle_inner = true;
  int64_t inner_mask = 0;
  int64_t outer_mask = 0;
  Ref<TileLayout> tile_layout;
  static void Fields(auto& list) {
    list.Field("per_element", &ComposeLayout::per_element)
        .Field("swizzle_len", &ComposeLayout::swizzle_len)
        .Field("atom_len", &ComposeLayout::atom_len)
        .Field("swizzle_inner", &ComposeLayout::swizzle_inner)
        .Derived("inner_mask", &ComposeLayout::inner_mask)
        .Derived("outer_mask", &ComposeLayout::outer_mask)
        .Field("tile_layout", &ComposeLayout::tile_layout);
  }
};

}  // namespace tvmscript::ir
