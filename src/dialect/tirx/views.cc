#include "tvmscript/dialect/views.h"

#include <algorithm>

#include "tvmscript/arith/construct.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/buffers.h"

namespace tvmscript::dialect {
namespace {

using ir::BufferType;
using ir::Expr;
using ir::Iter;
using ir::List;
using ir::Ref;

Ref<Expr> Remainder(Ref<Expr> value, Ref<Expr> divisor) {
  return arith::Apply(ir::Kind::kFloorMod, std::move(value), std::move(divisor));
}

BufferType ViewOf(const BufferType& buffer, Shape shape, Ref<ir::Layout> layout) {
  BufferType view = buffer;
  view.shape = std::move(shape);
  view.layout = std::move(layout);
  view.handle = nullptr;
  view.allocated_addr.resize(IsInTensorMemory(buffer) ? 1 : 0);
  if (IsInTensorMemory(buffer)) {
    view.strides.clear();
    view.elem_offset = ir::IntImm::Get(IndexType(view), 0);
    view.offset_factor = 1;
  }
  return view;
}

Groups GroupsOf(const BufferType& buffer) {
  if (!buffer.layout) Fail(codes::kTypeMismatch, "this view needs a buffer with a layout");
  return GroupBy(*buffer.layout, buffer.shape);
}

/// The number of elements in one step of a group's first member.
Ref<Expr> InnerExtent(std::span<const Ref<Iter>> group) {
  Shape extents;
  for (const Ref<Iter>& iter : group.subspan(1)) extents.push_back(iter->extent);
  Ref<Expr> inner = Volume(extents);
  if (!inner->Is<ir::IntImm>())
    Fail(codes::kTypeMismatch, "a dimension of several steps can only be cut if they are constant");
  return inner;
}

/// In tensor memory, a view can start at another column only.
void RequireColumns(const BufferType& buffer, std::span<const Ref<Iter>> iters, const Expr& start) {
  if (buffer.allocated_addr.empty() || ir::IsConstant(start, 0)) return;
  if (std::ranges::any_of(iters, [](const Ref<Iter>& iter) { return iter->axis != "TCol"; }))
    Fail(codes::kTypeMismatch, "a view of a buffer with an address can only move along `TCol`");
}

void RequireWithin(const Expr& extent, const Expr& start, const Expr& length) {
  const auto* first = start.As<ir::IntImm>();
  const auto* count = length.As<ir::IntImm>();
  const auto* limit = extent.As<ir::IntImm>();
  if (first != nullptr && first->value < 0)
    Fail(codes::kTypeMismatch, "a view does not count from the end, so it cannot start at {}",
         first->value);
  if (count != nullptr && count->value < 1) Fail(codes::kTypeMismatch, "a view cannot be empty");
  if (first != nullptr && count != nullptr && limit != nullptr &&
      first->value > std::max<int64_t>(limit->value, 0) - count->value) {
    Fail(codes::kTypeMismatch, "this view reaches index {} of a dimension whose extent is {}",
         static_cast<uint64_t>(first->value) + static_cast<uint64_t>(count->value - 1),
         limit->value);
  }
}

Ref<Expr> PeriodOf(const ir::ComposeLayout& swizzle) {
  const int64_t bits = swizzle.per_element + swizzle.atom_len + swizzle.swizzle_len;
  return arith::Literal(int64_t{1} << std::min<int64_t>(bits, 62));
}

/// The view with these steps that starts `offset` elements further on.
Ref<BufferType> Moved(const BufferType& buffer, Shape shape, const Groups& groups,
                      const Ref<Expr>& offset) {
  constexpr int64_t kColumnBits = 32;
  BufferType view = ViewOf(buffer, std::move(shape), WithShard(*buffer.layout, Ungrouped(groups)));
  const auto* swizzle = view.layout.As<ir::ComposeLayout>();
  if (IsInTensorMemory(buffer)) {
    const Ref<Expr> bits = arith::Mul(offset, arith::Literal(int64_t{buffer.dtype->dtype.bits}));
    if (!Divides(arith::Literal(kColumnBits), bits)) {
      Fail(bits->Is<ir::IntImm>() ? codes::kTypeMismatch : codes::kUnsupported,
           "a view of tensor memory must be known to start at a whole column of 32 bits");
    }
    view.allocated_addr[0] =
        arith::Add(view.allocated_addr[0],
                   arith::Simplify(*arith::FloorDiv(bits, arith::Literal(kColumnBits))));
  } else if (swizzle != nullptr && swizzle->swizzle_len != 0 &&
             !Divides(PeriodOf(*swizzle), offset)) {
    // The swizzle must see an offset that is less than its period.
    ir::TileLayout tile = *swizzle->tile_layout;
    tile.offset = Shifted(tile.offset.get(), "m", offset);
    view.layout = WithTile(*swizzle, ir::Finish(std::move(tile)));
  } else {
    view.elem_offset = arith::Add(view.elem_offset, offset);
  }
  return ir::Finish(std::move(view));
}

}  // namespace

bool IsInTensorMemory(const BufferType& buffer) {
  return !buffer.allocated_addr.empty() && buffer.storage_scope == "tmem";
}

Ref<BufferType> Reshaped(const BufferType& buffer, Shape shape, Ref<ir::Layout> layout) {
  return ir::Finish(ViewOf(buffer, std::move(shape), std::move(layout)));
}

Ref<BufferType> Retyped(const BufferType& buffer, ir::DataType dtype) {
  const ir::DataType old = buffer.dtype->dtype;
  const bool widens = dtype.bits > old.bits;
  const auto [narrow, wide] = std::minmax(old.bits, dtype.bits);
  if (buffer.shape.empty() || narrow == 0 || wide % narrow != 0)
    Fail(codes::kTypeMismatch, "this buffer of `{}` cannot be viewed as `{}`", old.Name(),
         dtype.Name());
  const int64_t ratio = wide / narrow;
  const auto scaled = [&](const Ref<Expr>& count) {
    return arith::Apply(widens ? ir::Kind::kFloorDiv : ir::Kind::kMul, count,
                        arith::Literal(ratio));
  };
  BufferType view = ViewOf(buffer, buffer.shape, nullptr);
  if (buffer.layout) view.layout = (widens ? Packed : Unpacked)(*buffer.layout, ratio);
  view.dtype = ir::PrimType::Get(dtype);
  view.shape.back() = scaled(view.shape.back());
  view.elem_offset = scaled(view.elem_offset);
  return ir::Finish(std::move(view));
}

Ref<BufferType> Permuted(const BufferType& buffer, std::span<const size_t> order) {
  Groups groups = GroupsOf(buffer);
  Groups permuted;
  Shape shape;
  for (const size_t dimension : order) {
    if (dimension >= groups.size() || groups[dimension].empty()) break;
    permuted.push_back(std::exchange(groups[dimension], {}));
    shape.push_back(buffer.shape[dimension]);
  }
  if (shape.size() != order.size() || shape.size() != groups.size())
    Fail(codes::kInvalidCall, "`permute` takes each of the {} dimensions once", groups.size());
  return Reshaped(buffer, std::move(shape), WithShard(*buffer.layout, Ungrouped(permuted)));
}

Ref<BufferType> Selected(const BufferType& buffer, size_t dimension, const Ref<Expr>& index) {
  RequireWithin(*buffer.shape[dimension], *index, *arith::Literal(int64_t{1}));
  Groups groups = GroupsOf(buffer);
  const List<Iter> group = std::exchange(groups[dimension], {});
  RequireColumns(buffer, group, *index);
  Ref<Expr> offset;
  Ref<Expr> rest = index;
  for (size_t i = 0; i < group.size(); ++i) {
    const Ref<Expr> inner = InnerExtent(std::span(group).subspan(i));
    const Ref<Expr> term = arith::Mul(arith::FloorDiv(rest, inner), group[i]->stride);
    offset = offset ? arith::Add(offset, term) : term;
    if (!ir::IsConstant(*inner, 1)) rest = Remainder(rest, inner);
  }
  Shape shape = buffer.shape;
  shape.erase(shape.begin() + static_cast<ptrdiff_t>(dimension));
  return Moved(buffer, std::move(shape), groups, offset);
}

Ref<BufferType> Narrowed(const BufferType& buffer, size_t dimension, const Ref<Expr>& start,
                         const Ref<Expr>& length) {
  RequireWithin(*buffer.shape[dimension], *start, *length);
  Groups groups = GroupsOf(buffer);
  List<Iter>& group = groups[dimension];
  const Ref<Expr> inner = InnerExtent(group);
  if (!ir::IsConstant(*Remainder(start, inner), 0) ||
      !ir::IsConstant(*Remainder(length, inner), 0)) {
    Fail(codes::kTypeMismatch, "this dimension can only be cut at constant multiples of {}",
         inner->To<ir::IntImm>().value);
  }
  RequireColumns(buffer, std::span(group).first(1), *start);
  const Ref<Expr> offset = arith::Mul(arith::FloorDiv(start, inner), group[0]->stride);
  group[0] = ir::Make<Iter>(arith::FloorDiv(length, inner), group[0]->stride, group[0]->axis);
  Shape shape = buffer.shape;
  shape[dimension] = length;
  return Moved(buffer, std::move(shape), groups, offset);
}

}  // namespace tvmscript::dialect
