#include "tvmscript/dialect/layouts.h"

#include <algorithm>
#include <array>
#include <bit>

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect {
namespace {

using ir::ComposeLayout;
using ir::Expr;
using ir::Iter;
using ir::Layout;
using ir::List;
using ir::Ref;
using ir::TileLayout;

constexpr size_t kThreadAxes = 12;
constexpr auto kAxes = std::to_array<std::string_view>(
    {"bx", "by", "bz", "cbx", "cby", "cbz", "tx", "warpid", "laneid", "wgid", "tid_in_wg",
     "wid_in_wg", "m", "P", "F", "Bank", "TCol", "TLane"});

Ref<Expr> Number(int64_t value) { return arith::Literal(value); }

Ref<TileLayout> RowMajor(const Shape& shape, ir::DataType dtype) {
  List<Iter> shard(shape.size());
  Ref<Expr> stride = ir::IntImm::Get(dtype.is_integer() ? dtype : ir::kInt32, 1);
  for (size_t i = shape.size(); i-- > 0;) {
    shard[i] = ir::Make<Iter>(shape[i], stride);
    if (i > 0) stride = arith::Mul(std::move(stride), shape[i]);
  }
  return ir::Make<TileLayout>(std::move(shard));
}

ir::DataType StrideType(const Shape& shape) {
  const auto wide = std::ranges::find_if(
      shape, [](const Ref<Expr>& extent) { return extent->dtype() != ir::kInt32; });
  return wide != shape.end() ? (*wide)->dtype() : ir::kInt32;
}

/// The offsets that `keep` accepts.
Ref<ir::Map> Kept(const TileLayout& layout, const auto& keep) {
  ir::Map kept;
  for (size_t i = 0; layout.offset && i < layout.offset->size(); ++i) {
    const std::string& axis = layout.offset->keys[i]->value;
    if (keep(axis, layout.offset->values[i]->To<Expr>())) kept.Set(axis, layout.offset->values[i]);
  }
  return kept.size() != 0 ? ir::Finish(std::move(kept)) : nullptr;
}

/// A swizzle counts its untouched low bits in elements, so it follows their width.
Ref<Layout> Rescaled(const Layout& layout, List<Iter> shard, int bits) {
  Ref<Layout> changed = WithShard(layout, std::move(shard));
  const auto* swizzle = changed.As<ComposeLayout>();
  if (swizzle == nullptr) return changed;
  return Swizzled(swizzle->per_element + bits, swizzle->swizzle_len, swizzle->atom_len,
                  swizzle->tile_layout, swizzle->swizzle_inner);
}

int Doublings(const Layout& layout, int64_t count) {
  const auto bits = static_cast<uint64_t>(count);
  if (count < 1 || (layout.Is<ComposeLayout>() && !std::has_single_bit(bits)))
    Fail(codes::kInvalidCall, "the elements of this layout cannot be taken {} at a time", count);
  return std::countr_zero(bits);
}

[[noreturn]] void FailToGroup(const TileLayout& layout, const Shape& shape) {
  const bool is_certain = SizeOf(layout)->Is<ir::IntImm>() && Volume(shape)->Is<ir::IntImm>();
  Fail(is_certain ? codes::kTypeMismatch : codes::kUnsupported,
       "the steps of this layout {} the dimensions of its shape",
       is_certain ? "do not divide into" : "are not known to divide into");
}

Ref<Layout> Interleaved(const Layout& inner, const TileLayout& outer, const Shape& outer_shape,
                        const Shape& inner_shape, bool scales) {
  if (outer_shape.size() != inner_shape.size())
    Fail(codes::kTypeMismatch, "the two shapes must have the same number of dimensions");
  // A bare swizzle says nothing about the shape.
  const bool is_bare =
      inner.Is<ComposeLayout>() && TileOf(inner).shard.size() <= 1 && IsTrivial(TileOf(inner));
  const Ref<Layout> atom =
      is_bare ? Canonical(*DefaultLayout({Volume(inner_shape)})) : Canonical(TileOf(inner));
  const Groups within = GroupBy(*atom, inner_shape);
  const Groups between = GroupBy(*Canonical(outer), outer_shape);
  TileLayout result = TileOf(*atom);
  const auto is_used = [&](const std::string& axis) {
    return std::ranges::any_of(TileOf(*atom).shard, [&](auto& iter) { return iter->axis == axis; });
  };
  result.shard.clear();
  for (size_t i = 0; i < within.size(); ++i) {
    for (const Ref<Iter>& iter : between[i]) {
      const Ref<Expr> unit = scales && is_used(iter->axis) ? SpanOf(*atom, iter->axis) : Number(1);
      result.shard.push_back(
          ir::Make<Iter>(iter->extent, arith::Mul(iter->stride, unit), iter->axis));
    }
    result.shard.insert(result.shard.end(), within[i].begin(), within[i].end());
  }
  result.replica.insert(result.replica.end(), outer.replica.begin(), outer.replica.end());
  result.offset = SumOfOffsets(result.offset, outer.offset.get());
  return Canonical(*WithTile(inner, ir::Finish(std::move(result))));
}

}  // namespace

std::span<const std::string_view> AxisNames() { return kAxes; }

bool IsThreadAxis(std::string_view name) {
  return std::ranges::find(kAxes, name) < kAxes.begin() + kThreadAxes;
}

bool HasThreadAxis(const TileLayout& layout) {
  return std::ranges::any_of(layout.shard, [](auto& iter) { return IsThreadAxis(iter->axis); });
}

Ref<Expr> Volume(const Shape& shape) {
  Ref<Expr> product = Number(1);
  for (const Ref<Expr>& extent : shape) product = arith::Mul(std::move(product), extent);
  return product;
}

bool Divides(const Ref<Expr>& divisor, const Ref<Expr>& value) {
  return arith::CanProveEqual(*arith::Apply(ir::Kind::kFloorMod, value, divisor), *Number(0));
}

Ref<TileLayout> DefaultLayout(const Shape& shape) { return RowMajor(shape, StrideType(shape)); }

bool IsDefaultLayout(const Layout* layout, const Shape& shape) {
  // TVM's printer expects strides as wide as the first extent.
  return layout != nullptr && (shape.empty() || shape[0]->dtype() == StrideType(shape)) &&
         ir::StructuralEqual(*layout, *DefaultLayout(shape));
}

Ref<ComposeLayout> Swizzled(int64_t per_element, int64_t swizzle_len, int64_t atom_len,
                            Ref<TileLayout> tile, bool swizzle_inner) {
  constexpr int64_t kMostBits = 30;
  if (std::min(per_element, swizzle_len) < 0 || atom_len < swizzle_len)
    Fail(codes::kInvalidCall,
         "a swizzle needs `0 <= per_element` and `0 <= swizzle_len <= atom_len`");
  if (std::max(per_element, atom_len) > kMostBits)
    Fail(codes::kUnsupported, "a swizzle over more than {} bits is not supported", kMostBits);
  const int64_t mask = (int64_t{1} << swizzle_len) - 1;
  return ir::Make<ComposeLayout>(per_element, swizzle_len, atom_len, swizzle_inner, mask,
                                 mask << atom_len, std::move(tile));
}

const TileLayout& TileOf(const Layout& layout) {
  const auto* swizzle = layout.As<ComposeLayout>();
  return swizzle != nullptr ? *swizzle->tile_layout : layout.To<TileLayout>();
}

Ref<Layout> WithTile(const Layout& layout, Ref<TileLayout> tile) {
  if (!layout.Is<ComposeLayout>()) return tile;
  ComposeLayout changed = layout.To<ComposeLayout>();
  changed.tile_layout = std::move(tile);
  return ir::Finish(std::move(changed));
}

Ref<Layout> WithShard(const Layout& layout, List<Iter> shard) {
  const TileLayout& tile = TileOf(layout);
  return WithTile(layout, ir::Make<TileLayout>(std::move(shard), tile.replica, tile.offset));
}

Ref<ir::Map> Shifted(const ir::Map* offsets, std::string_view axis, Ref<Expr> amount) {
  ir::Map shifted = offsets != nullptr ? *offsets : ir::Map();
  const Expr* before = shifted.Get<Expr>(axis);
  shifted.Set(axis, before != nullptr ? arith::Add(before, std::move(amount)) : std::move(amount));
  return ir::Finish(std::move(shifted));
}

Ref<ir::Map> SumOfOffsets(Ref<ir::Map> one, const ir::Map* other) {
  for (size_t i = 0; other != nullptr && i < other->size(); ++i)
    one = Shifted(one.get(), other->keys[i]->value, other->values[i].As<Expr>());
  return one;
}

Ref<Expr> SizeOf(const Layout& layout, std::string_view axis) {
  Shape extents;
  for (const Ref<Iter>& iter : TileOf(layout).shard) {
    if (axis.empty() || iter->axis == axis) extents.push_back(iter->extent);
  }
  return Volume(extents);
}

Ref<Expr> SpanOf(const Layout& layout, std::string_view axis) {
  const TileLayout& tile = TileOf(layout);
  const auto counts = [&](std::string_view name) {
    return axis.empty() ? !IsThreadAxis(name) : name == axis;
  };
  Ref<Expr> span = Number(1);
  for (const List<Iter>* iters : {&tile.shard, &tile.replica}) {
    for (const Ref<Iter>& iter : *iters) {
      if (counts(iter->axis))
        span = arith::Add(span, arith::Mul(arith::Sub(iter->extent, Number(1)), iter->stride));
    }
  }
  for (size_t i = 0; tile.offset && i < tile.offset->size(); ++i) {
    if (counts(tile.offset->keys[i]->value))
      span = arith::Add(span, tile.offset->values[i].As<Expr>());
  }
  return arith::Simplify(*span);
}

Ref<Layout> Canonical(const Layout& layout) {
  const TileLayout& tile = TileOf(layout);
  List<Iter> shard;
  for (const Ref<Iter>& iter : tile.shard) {
    if (ir::IsConstant(*iter->extent, 1)) continue;
    if (!shard.empty() && shard.back()->axis == iter->axis &&
        arith::CanProveEqual(*arith::Mul(iter->extent, iter->stride), *shard.back()->stride)) {
      shard.back() =
          ir::Make<Iter>(arith::Mul(shard.back()->extent, iter->extent), iter->stride, iter->axis);
    } else {
      shard.push_back(iter);
    }
  }
  if (shard.empty() && !tile.shard.empty())
    shard.push_back(ir::Make<Iter>(Number(1), Number(1), tile.shard[0]->axis));
  Ref<ir::Map> offset = Kept(tile, [](auto&, const Expr& by) { return !ir::IsConstant(by, 0); });
  return WithTile(layout, ir::Make<TileLayout>(std::move(shard), tile.replica, std::move(offset)));
}

bool IsTrivial(const TileLayout& layout) {
  const Ref<Layout> canonical = Canonical(layout);
  const TileLayout& tile = TileOf(*canonical);
  return tile.replica.empty() && !tile.offset && tile.shard.size() <= 1 && !HasThreadAxis(tile) &&
         (tile.shard.empty() || ir::IsConstant(*tile.shard[0]->stride, 1));
}

Ref<Layout> Storage(const Layout& layout) {
  TileLayout tile = TileOf(layout);
  for (List<Iter>* iters : {&tile.shard, &tile.replica})
    std::erase_if(*iters, [](const Ref<Iter>& iter) { return IsThreadAxis(iter->axis); });
  tile.offset = Kept(tile, [](auto& axis, const Expr&) { return !IsThreadAxis(axis); });
  return WithTile(layout, ir::Finish(std::move(tile)));
}

Ref<Layout> Packed(const Layout& layout, int64_t count) {
  const int bits = Doublings(layout, count);
  List<Iter> shard = TileOf(layout).shard;
  if (shard.empty() || !ir::IsConstant(*shard.back()->stride, 1) ||
      IsThreadAxis(shard.back()->axis) || !Divides(Number(count), shard.back()->extent)) {
    Fail(shard.empty() || shard.back()->extent->Is<ir::IntImm>() ? codes::kTypeMismatch
                                                                 : codes::kUnsupported,
         "the layout does not end in runs of {} adjacent elements", count);
  }
  for (Ref<Iter>& iter : shard) {
    Iter packed = *iter;
    Ref<Expr>& divided = &iter == &shard.back() ? packed.extent : packed.stride;
    divided = arith::FloorDiv(divided, Number(count));
    iter = ir::Finish(std::move(packed));
  }
  return Rescaled(layout, std::move(shard), -bits);
}

Ref<Layout> Unpacked(const Layout& layout, int64_t count) {
  const int bits = Doublings(layout, count);
  List<Iter> shard;
  for (const Ref<Iter>& iter : TileOf(layout).shard)
    shard.push_back(
        ir::Make<Iter>(iter->extent, arith::Mul(iter->stride, Number(count)), iter->axis));
  shard.push_back(ir::Make<Iter>(Number(count), Number(1)));
  return Rescaled(layout, std::move(shard), bits);
}

Groups GroupBy(const Layout& layout, const Shape& shape) {
  const TileLayout& tile = TileOf(layout);
  Groups groups(shape.size());
  size_t dimension = 0;
  // The elements that the steps so far have and the finished dimensions have not taken.
  Ref<Expr> left = Number(1);
  for (const Ref<Iter>& iter : tile.shard) {
    Ref<Expr> extent = iter->extent;
    left = arith::Mul(left, extent);
    for (; dimension < shape.size() && Divides(shape[dimension], left); ++dimension) {
      left = arith::Simplify(*arith::FloorDiv(left, shape[dimension]));
      if (!Divides(left, extent)) FailToGroup(tile, shape);
      groups[dimension].push_back(
          ir::Make<Iter>(arith::Simplify(*arith::FloorDiv(std::exchange(extent, left), left)),
                         arith::Simplify(*arith::Mul(iter->stride, left)), iter->axis));
    }
    extent = arith::Simplify(*extent);
    if (ir::IsConstant(*extent, 1)) continue;
    if (dimension == shape.size()) FailToGroup(tile, shape);
    groups[dimension].push_back(ir::Make<Iter>(extent, arith::Simplify(*iter->stride), iter->axis));
  }
  if (dimension != shape.size()) FailToGroup(tile, shape);
  return groups;
}

List<Iter> Ungrouped(const Groups& groups) {
  List<Iter> shard;
  for (const List<Iter>& group : groups) shard.insert(shard.end(), group.begin(), group.end());
  return shard;
}

Ref<Layout> Tiled(const Layout& inner, const TileLayout& outer, const Shape& outer_shape,
                  const Shape& inner_shape) {
  return Interleaved(inner, outer, outer_shape, inner_shape, true);
}

Ref<Layout> DirectSum(const Layout& inner, const TileLayout& outer, const Shape& outer_shape,
                      const Shape& inner_shape) {
  return Interleaved(inner, outer, outer_shape, inner_shape, false);
}

Ref<Layout> TiledTo(const Layout& inner, const Shape& shape, const Shape& inner_shape) {
  Shape counts = shape;
  for (size_t i = 0; i < std::min(shape.size(), inner_shape.size()); ++i) {
    const bool is_empty = ir::IsConstant(*inner_shape[i], 0);
    if (!is_empty) counts[i] = arith::FloorDiv(shape[i], inner_shape[i]);
    if (is_empty || ir::IsConstant(*counts[i], 0))
      Fail(codes::kTypeMismatch, "in dimension {}, the tile is {}", i,
           is_empty ? "empty" : "larger than the shape that it should fill");
  }
  return Tiled(inner, *DefaultLayout(counts), counts, inner_shape);
}

}  // namespace tvmscript::dialect
