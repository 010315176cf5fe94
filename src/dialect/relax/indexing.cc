// Operators that read or write chosen elements.

#include <algorithm>
#include <array>

#include "dialect/relax/inference.h"

namespace tvmscript::dialect::relax {
namespace {

Ref<Type> Take(const Inference& in) {
  const TensorType& data = in.Tensor();
  const PrimType* scalar = ScalarDataType(in.TypeOf(1));
  const Ref<TensorType> indices = scalar != nullptr ? Element{scalar}.Sized({}) : &in.Tensor(1);
  in.RequireDataType(1, kIntegers);
  if (!in.Has("axis") && data.ndim != 1) in.RejectOperand(0, "an `axis`, or a tensor of rank 1,");
  const Element element = Element::Of(data);
  if (data.ndim == kAnyRank || indices->ndim == kAnyRank) return element.Ranked(kAnyRank);
  const size_t axis = in.Has("axis") ? in.Axis(in.Int("axis"), data.ndim) : 0;
  if (WrittenSizes(data) == nullptr || WrittenSizes(*indices) == nullptr) {
    return element.Ranked(data.ndim - 1 + indices->ndim);
  }
  const std::span<const Size> outer = *WrittenSizes(data);
  Sizes sizes;
  Append(sizes, outer.first(axis));
  Append(sizes, *WrittenSizes(*indices));
  Append(sizes, outer.subspan(axis + 1));
  return element.Sized(std::move(sizes));
}

/// The values of a tuple of `int64` scalars, or nothing if one is not known.
std::optional<Sizes> ScalarTuple(const Inference& in, size_t index) {
  if (in.TypeOf(index).Is<ir::AnyType>()) return std::nullopt;
  const auto* type = in.TypeOf(index).As<TupleType>();
  if (type == nullptr) in.RejectOperand(index, "a tuple of `int64` scalars");
  const auto* tuple = in.Operand(index).As<ir::Tuple>();
  Sizes values;
  for (size_t i = 0; i < type->fields.size(); ++i) {
    const Type& field = *type->fields[i];
    const PrimType* dtype = ScalarDataType(field);
    if (!field.Is<ir::AnyType>() && (dtype == nullptr || !dtype->dtype.Agrees(ir::kInt64))) {
      in.RejectOperand(index, "a tuple of `int64` scalars");
    }
    const Expr* value = tuple != nullptr ? ScalarValue(*tuple->fields[i]) : nullptr;
    if (const auto* scalar = field.As<ir::ScalarType>()) value = scalar->value.get();
    if (value != nullptr) values.emplace_back(value);
  }
  return values.size() == type->fields.size() ? std::optional(std::move(values)) : std::nullopt;
}

/// Where a slice's `index` lies once it is counted from the front and kept within `extent`.
Size ClampedIndex(Size index, const Size& extent, const Size& stride) {
  if (index == extent && ConstantOf(*stride).value_or(0) > 0) return index;
  const Size backwards = Less(stride, Constant(0));
  if (ConstantOf(*index).value_or(-1) < 0) {
    index = arith::IfThenElse(Less(index, Constant(0)), index + extent, index);
  }
  return Min(Max(std::move(index), arith::IfThenElse(backwards, Constant(-1), Constant(0))),
             arith::IfThenElse(backwards, extent - 1, extent));
}

Size SliceLength(const Inference& in, const Size& begin, const Size& end, const Size& stride,
                 const Size& extent) {
  if (ir::IsConstant(*stride, 0)) in.Reject("cannot have a stride of 0");
  if (in.Flag("assume_inbound")) {
    const auto inside = [&](const Size& index) {
      return arith::Apply(Kind::kAnd, arith::Apply(Kind::kLE, Constant(0), index),
                          arith::Apply(Kind::kLE, index, extent));
    };
    return in.Simplify(CeilQuotient(end - begin, stride),
                       arith::Apply(Kind::kAnd, inside(begin), inside(end)));
  }
  const Size first = ClampedIndex(begin, extent, stride);
  const Size last = ClampedIndex(end, extent, stride);
  return in.Simplify(arith::IfThenElse(Less(stride, Constant(0)),
                                       CeilQuotient(first - last, Negated(stride)),
                                       CeilQuotient(last - first, stride)));
}

Ref<Type> StridedSlice(const Inference& in) {
  const TensorType& data = in.Tensor();
  const Element element = Element::Of(data);
  std::vector<Sizes> lists;  // Axes, beginnings, ends and strides.
  for (size_t i = 1; i < std::max<size_t>(in.count(), 4); ++i) {
    if (auto values = ScalarTuple(in, i)) lists.push_back(std::move(*values));
    const auto* axes = in.TypeOf(1).As<TupleType>();
    const auto* list = in.TypeOf(i).As<TupleType>();
    if (axes != nullptr && list != nullptr && axes->fields.size() != list->fields.size()) {
      in.RejectOperand(i, "one value for each axis");
    }
  }
  if (!data.shape || lists.size() + 1 != in.count()) return element.Ranked(data.ndim);
  std::vector<int64_t> written;
  for (const Size& axis : lists[0]) {
    if (!axis->Is<ir::IntImm>()) return element.Ranked(data.ndim);
    written.push_back(*ConstantOf(*axis));
  }
  lists.resize(4, Sizes(written.size(), Constant(1)));
  if (KnownSizes(data) == nullptr) return written.empty() ? &data : element.Ranked(data.ndim);
  Sizes sizes = *KnownSizes(data);
  const std::vector<size_t> axes = in.Axes(written, data.ndim);
  for (size_t i = 0; i < axes.size(); ++i) {
    sizes[axes[i]] = SliceLength(in, lists[1][i], lists[2][i], lists[3][i], sizes[axes[i]]);
  }
  return element.Sized(std::move(sizes));
}

Ref<Type> DynamicSlice(const Inference& in) {
  const TensorType& data = in.Tensor();
  for (size_t i = 1; i <= 3 && data.ndim != kAnyRank; ++i) {
    if (in.MayDiffer(in.SizedTensor(i, 1).front(), Constant(data.ndim))) {
      in.RejectPair(0, i, "one value for each axis");
    }
    in.RequireDataType(i, kOnlyInt64);
  }
  return Element::Of(data).Ranked(data.ndim);
}

Ref<Type> GatherElements(const Inference& in) {
  const TensorType& data = in.Tensor();
  const TensorType& indices = in.Tensor(1);
  in.RequireDataType(1, kSignedIntegers);
  if (data.ndim == kAnyRank || indices.ndim == kAnyRank) return Element::Of(data).Ranked(kAnyRank);
  std::ignore = in.Axis(in.Int("axis"), data.ndim);
  if (data.ndim != indices.ndim) in.RejectPair(0, 1, "operands of one rank");
  return Element::Of(data).Like(indices);
}

/// The shape that `indices`, whose last axis holds `depth` coordinates, pick from `data`.
Sizes PickedSizes(const Sizes& data, const Sizes& indices, int64_t depth) {
  Sizes sizes(indices.begin(), indices.end() - 1);
  Append(sizes, std::span(data).subspan(static_cast<size_t>(depth)));
  return sizes;
}

Ref<Type> GatherND(const Inference& in) {
  const TensorType& data = in.Tensor();
  const TensorType& indices = in.Tensor(1);
  const Element element = Element::Of(data);
  const int64_t batch = in.Int("batch_dims");
  in.RequireDataType(1, kOnlyInt64);
  if (batch < 0) in.Reject("cannot have {} `batch_dims`", batch);
  if (data.ndim == kAnyRank || indices.ndim == kAnyRank) return element.Ranked(kAnyRank);
  if (batch > data.ndim || batch >= indices.ndim)
    in.RejectPair(0, 1, "more axes than `batch_dims`");
  const Sizes* picks = WrittenSizes(indices);
  const auto depth = picks != nullptr ? ConstantOf(*picks->back()) : std::nullopt;
  if (!depth) return element.Ranked(kAnyRank);
  if (*depth < 0 || *depth > data.ndim - batch)
    in.RejectPair(0, 1, "no more coordinates than axes");
  if (WrittenSizes(data) == nullptr)
    return element.Ranked(indices.ndim - 1 + data.ndim - batch - *depth);
  return element.Sized(PickedSizes(*WrittenSizes(data), *picks, batch + *depth));
}

Ref<Type> IndexTensor(const Inference& in) {
  const TensorType& data = in.Tensor();
  const std::vector<const TensorType*> indices = in.Tensors(1);
  for (const TensorType* index : indices)
    in.RequireDataType(1, index->dtype.get(), kSignedIntegers);
  if (data.ndim != kAnyRank && std::ssize(indices) > data.ndim) {
    in.RejectPair(0, 1, "no more indices than axes");
  }
  const Element element = Element::Of(data);
  const auto unsized = [](const TensorType* index) { return WrittenSizes(*index) == nullptr; };
  if (std::ranges::any_of(indices, unsized)) return element.Ranked(kAnyRank);
  Sizes sizes;
  for (const TensorType* index : indices) {
    std::optional<Sizes> both = in.Broadcast(sizes, *WrittenSizes(*index));
    if (!both) return element.Ranked(kAnyRank);
    sizes = std::move(*both);
  }
  if (WrittenSizes(data) == nullptr) {
    return element.Ranked(RankPlus(data.ndim, Rank(sizes) - std::ssize(indices)));
  }
  Append(sizes, std::span(*WrittenSizes(data)).subspan(indices.size()));
  return element.Sized(std::move(sizes));
}

Ref<Type> IndexPut(const Inference& in) {
  const TensorType& data = in.Tensor();
  std::ignore = in.Tensor(2);
  const auto* only = in.TypeOf(1).As<TensorType>();
  const std::vector<const TensorType*> indices =
      only != nullptr ? std::vector{only} : in.Tensors(1);
  if (data.ndim != kAnyRank) {
    for (const TensorType* index : indices) {
      if (index->ndim == 0) in.RejectOperand(1, "tensors of rank 1 or more");
      in.RequireDataType(1, index->dtype.get(), kIntegers);
    }
    if (std::ssize(indices) != data.ndim) in.RejectPair(0, 1, "one index for each axis");
    in.RequireSameDataType(0, 2);
  }
  return Element::Of(data).LikeWritten(data);
}

Ref<Type> ScatterElements(const Inference& in) {
  const TensorType& data = in.Tensor();
  const TensorType& indices = in.Tensor(1);
  const TensorType& updates = in.Tensor(2);
  if (data.ndim == kAnyRank) return Element::Of(data).Ranked(kAnyRank);
  if (indices.ndim != kAnyRank && updates.ndim != kAnyRank) {
    if (data.ndim != indices.ndim) in.RejectPair(0, 1, "operands of one rank");
    if (indices.ndim != updates.ndim) in.RejectPair(1, 2, "operands of one rank");
  }
  in.RequireSameDataType(0, 2);
  in.RequireDataType(1, kIntegers);
  if (WrittenSizes(indices) != nullptr && WrittenSizes(updates) != nullptr &&
      in.Differ(*WrittenSizes(indices), *WrittenSizes(updates))) {
    in.RejectPair(1, 2, "one update for each index");
  }
  return Element::Of(data).LikeWritten(data);
}

Ref<Type> ScatterND(const Inference& in) {
  const Sizes* data = WrittenSizes(in.Tensor());
  const Sizes* indices = WrittenSizes(in.Tensor(1));
  const Sizes* updates = WrittenSizes(in.Tensor(2));
  if (!in.Tensor().dtype || !in.Tensor(2).dtype) in.RejectPair(0, 2, "operands of known dtype");
  in.RequireSameDataType(0, 2);
  in.RequireDataType(1, kIntegers);
  if (data != nullptr && indices != nullptr && updates != nullptr &&
      !in.Tensor(1).shape->partial()) {
    const int64_t depth = indices->empty() ? -1 : ConstantOf(*indices->back()).value_or(-1);
    if (depth < 0 || depth > Rank(*data)) {
      in.RejectPair(0, 1, "a constant number of coordinates, and no more than axes");
    }
    const Sizes expected = PickedSizes(*data, *indices, depth);
    if (in.MayDiffer(expected, *updates)) {
      in.RejectOperand(2, fmt::format("the shape `{}`", DescribeSizes(expected)));
    }
  }
  return Element::Of(in.Tensor()).LikeWritten(in.Tensor());
}

Ref<Type> SliceScatter(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (data.ndim == kAnyRank) return Element::Of(data).Ranked(kAnyRank);
  const size_t axis = in.Axis(in.Int("axis"), data.ndim);
  const Sizes* source = WrittenSizes(in.Tensor(1, data.ndim));
  in.RequireSameDataType(0, 1);
  for (const size_t index : {2, 3, 4}) in.RequireDataType(index, kIntegers);
  const Size start = in.Scalar(2);
  const Size end = in.Scalar(3);
  const Size step = in.Scalar(4);
  if (in.Proves(Less(step, Constant(1))))
    in.Reject("needs a positive `step`, not {}", Describe(*step));
  if (in.Proves(Less(end, start))) {
    in.Reject("ends at {}, before it starts at {}", Describe(*end), Describe(*start));
  }
  if (WrittenSizes(data) != nullptr && source != nullptr) {
    Sizes expected = *WrittenSizes(data);
    expected[axis] = CeilQuotient(end - start, step);
    if (in.Differ(expected, *source)) {
      in.RejectOperand(1, fmt::format("the shape `{}`", DescribeSizes(expected)));
    }
  }
  return &data;
}

constexpr AttrsSchema kTake{"relax.attrs.TakeAttrs", "axis: int?, mode: str = ''"};
constexpr AttrsSchema kSlice{"relax.attrs.StridedSliceAttrs", "assume_inbound: bool"};
constexpr AttrsSchema kGatherElements{"relax.attrs.GatherElementsAttrs", "axis: int"};
constexpr AttrsSchema kGatherND{"relax.attrs.GatherNDAttrs", "batch_dims: int"};
constexpr AttrsSchema kIndexPut{"relax.attrs.IndexPutAttrs", "accumulate: bool"};
constexpr AttrsSchema kScatterElements{"relax.attrs.ScatterElementsAttrs",
                                       "axis: int, reduction: str"};
constexpr AttrsSchema kScatterND{"relax.attrs.ScatterNDAttrs", "reduction: str"};
constexpr AttrsSchema kSliceScatter{"relax.attrs.SliceScatterAttrs", "axis: int"};

constexpr std::array kRows = {
    Row("take", "x, indices, axis=None, mode='fast'", Take, {.attrs = &kTake}),
    Row("grad.take_backward", "output_grad, x, indices, axis=None", SameAsOperand<1>,
        {.attrs = &kTake}),
    Row("strided_slice",
        "x, axes: value, begin: value, end: value, strides: value=None, assume_inbound=False",
        StridedSlice, {.attrs = &kSlice}),
    Row("dynamic_strided_slice", "x, begin, end, strides", DynamicSlice),
    Row("gather_elements", "data, indices, axis=0", GatherElements, {.attrs = &kGatherElements}),
    Row("gather_nd", "data, indices, batch_dims=0", GatherND, {.attrs = &kGatherND}),
    Row("index_tensor", "data, indices: tuple", IndexTensor),
    Row("index_put", "data, indices: tuple, values, accumulate=False", IndexPut,
        {.attrs = &kIndexPut}),
    Row("scatter_elements", "data, indices, updates, axis=0, reduction='update'", ScatterElements,
        {.attrs = &kScatterElements}),
    Row("scatter_nd", "data, indices, updates, reduction='update'", ScatterND,
        {.attrs = &kScatterND}),
    Row("slice_scatter", "input_tensor, src, start: scalar, end: scalar, step: scalar, axis=0",
        SliceScatter, {.attrs = &kSliceScatter}),
};

}  // namespace

Rows IndexingRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
