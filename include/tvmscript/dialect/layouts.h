#pragma once

#include <span>
#include <string_view>

#include "tvmscript/ir/layout.h"

/// The algebra of layouts. Misuse throws `Error`; where only the simplifier could tell, its code is
/// `kUnsupported`. What changes a swizzled layout's tile keeps the swizzle.
namespace tvmscript::dialect {

using Shape = ir::List<ir::Expr>;

/// The axes that TVM names: those that count threads, then those of memories.
std::span<const std::string_view> AxisNames();
bool IsThreadAxis(std::string_view name);
bool HasThreadAxis(const ir::TileLayout& layout);

/// The product of the extents, in their dtype.
ir::Ref<ir::Expr> Volume(const Shape& shape);
/// Whether the simplifier can prove it.
bool Divides(const ir::Ref<ir::Expr>& divisor, const ir::Ref<ir::Expr>& value);

/// `T.S[shape]`: row-major, with strides as wide as the first extent that is no `int32`.
ir::Ref<ir::TileLayout> DefaultLayout(const Shape& shape);
/// Whether TVM leaves the layout out when it prints a buffer of this shape.
bool IsDefaultLayout(const ir::Layout* layout, const Shape& shape);

/// `T.ComposeLayout(...)`
ir::Ref<ir::ComposeLayout> Swizzled(int64_t per_element, int64_t swizzle_len, int64_t atom_len,
                                    ir::Ref<ir::TileLayout> tile, bool swizzle_inner = true);
/// The layout without its swizzle, and the way back.
const ir::TileLayout& TileOf(const ir::Layout& layout);
ir::Ref<ir::Layout> WithTile(const ir::Layout& layout, ir::Ref<ir::TileLayout> tile);
ir::Ref<ir::Layout> WithShard(const ir::Layout& layout, ir::List<ir::Iter> shard);
/// Adds `amount` to the offset along `axis`, in offsets that may be null.
ir::Ref<ir::Map> Shifted(const ir::Map* offsets, std::string_view axis, ir::Ref<ir::Expr> amount);
/// Either may be null, and so is the sum of two such.
ir::Ref<ir::Map> SumOfOffsets(ir::Ref<ir::Map> one, const ir::Map* other);

/// How many elements the layout places: in all, or along one axis.
ir::Ref<ir::Expr> SizeOf(const ir::Layout& layout, std::string_view axis = {});
/// One more than its last position: over all memory axes, or along one axis.
ir::Ref<ir::Expr> SpanOf(const ir::Layout& layout, std::string_view axis = {});

/// Without steps of extent one and offsets of zero, and with contiguous steps fused.
ir::Ref<ir::Layout> Canonical(const ir::Layout& layout);
/// Whether it is one plain run of memory.
bool IsTrivial(const ir::TileLayout& layout);
/// The part that one thread holds.
ir::Ref<ir::Layout> Storage(const ir::Layout& layout);
/// The layout of elements that are `count` times as wide, or as narrow.
ir::Ref<ir::Layout> Packed(const ir::Layout& layout, int64_t count);
ir::Ref<ir::Layout> Unpacked(const ir::Layout& layout, int64_t count);

/// The steps of each dimension of `shape`, split where a dimension ends inside one.
using Groups = std::vector<ir::List<ir::Iter>>;
Groups GroupBy(const ir::Layout& layout, const Shape& shape);
ir::List<ir::Iter> Ungrouped(const Groups& groups);

/// Copies of `inner`, placed by `outer`. `Tiled` counts the outer strides in whole copies.
ir::Ref<ir::Layout> Tiled(const ir::Layout& inner, const ir::TileLayout& outer,
                          const Shape& outer_shape, const Shape& inner_shape);
ir::Ref<ir::Layout> DirectSum(const ir::Layout& inner, const ir::TileLayout& outer,
                              const Shape& outer_shape, const Shape& inner_shape);
/// Row-major copies of a layout of `inner_shape` that fill `shape`.
ir::Ref<ir::Layout> TiledTo(const ir::Layout& inner, const Shape& shape, const Shape& inner_shape);

}  // namespace tvmscript::dialect
