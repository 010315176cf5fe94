// Operators that give one tensor another shape.

#include <algorithm>
#include <array>
#include <numeric>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"
#include "dialect/relax/mapped_shape.h"
#include "dialect/relax/values.h"

namespace tvmscript::dialect::relax {
namespace {

Ref<Type> BroadcastTo(const Inference& in) {
  const TensorType& data = in.Tensor();
  const ShapeType& target = in.Shape(1);
  if (target.ndim != kAnyRank && target.ndim < data.ndim) {
    in.RejectPair(0, 1, "a shape of at least the tensor's rank");
  }
  const Sizes* sizes = KnownSizes(data);
  for (size_t back = 1; sizes != nullptr && target.has_values && back <= sizes->size(); ++back) {
    const Size& size = (*sizes)[sizes->size() - back];
    if (!ir::IsConstant(*size, 1) && in.Differ(size, target.values[target.values.size() - back])) {
      in.RejectPair(0, 1, "a shape that the tensor broadcasts to");
    }
  }
  return Element::Of(data).Shaped(in.Operand(1));
}

void CheckCollapse(const Inference& in, const Sizes* from, const Sizes* to) {
  if (from == nullptr || to == nullptr) return;
  for (size_t back = 1; back <= std::min(from->size(), to->size()); ++back) {
    const Size& size = (*to)[to->size() - back];
    if (!ir::IsConstant(*size, 1) && in.MayDiffer((*from)[from->size() - back], size)) {
      in.RejectPair(0, 1, "a target whose sizes are the data's or 1");
    }
  }
}

Ref<Type> CollapseLike(const Inference& in) {
  const TensorType& target = in.Tensor(1);
  CheckCollapse(in, KnownSizes(in.Tensor()), KnownSizes(target));
  return Element{in.Tensor().dtype.get(), target.vdevice.get()}.Like(target);
}

Ref<Type> CollapseTo(const Inference& in) {
  CheckCollapse(in, KnownSizes(in.Tensor()), KnownSizes(in.Shape(1)));
  return Element::Of(in.Tensor()).Shaped(in.Operand(1));
}

Ref<Type> ExpandDims(const Inference& in) {
  const TensorType& data = in.Tensor();
  const std::vector<int64_t> written = in.Ints("axis");
  if (written.empty()) return &data;
  const int64_t rank = RankPlus(data.ndim, std::ssize(written));
  if (rank == kAnyRank) return Element::Of(data).Ranked(rank);
  std::vector<size_t> axes = in.Axes(written, rank);
  if (WrittenSizes(data) == nullptr) return Element::Of(data).Ranked(rank);
  std::ranges::sort(axes);
  Sizes sizes = *WrittenSizes(data);
  for (const size_t axis : axes) Insert(sizes, axis, Constant(1));
  return Element::Of(data).Sized(std::move(sizes));
}

Ref<Type> Squeeze(const Inference& in) {
  const TensorType& data = in.Tensor();
  const Element element = Element::Of(data);
  const bool chosen = in.Has("axis");
  if (chosen && in.Ints("axis").empty()) return &data;
  if (data.ndim == kAnyRank) return element.Ranked(kAnyRank);
  const std::vector<size_t> axes = in.Axes(in.Ints("axis"), data.ndim);
  const Sizes* sizes = KnownSizes(data);
  if (sizes == nullptr) return element.Ranked(chosen ? data.ndim - std::ssize(axes) : kAnyRank);
  Sizes kept;
  for (size_t i = 0; i < sizes->size(); ++i) {
    const std::optional<int64_t> size = ConstantOf(*(*sizes)[i]);
    if (!chosen && !size) return element.Ranked(kAnyRank);
    const bool candidate = !chosen || std::ranges::count(axes, i) != 0;
    // A constant other than 1 stays even if it is chosen, and a chosen symbol is taken to be 1.
    if (!candidate || size.value_or(1) != 1) kept.push_back((*sizes)[i]);
  }
  if (kept.size() == sizes->size()) return &data;
  if (WrittenSizes(data) != nullptr) return element.Sized(std::move(kept));
  return element.Ranked(chosen ? Rank(kept) : kAnyRank);
}

Ref<Type> Flatten(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (data.ndim == 1) return &data;
  if (data.ndim == 0) return Element::Of(data).Sized({Constant(1)});
  const Sizes* sizes = WrittenSizes(data);
  return sizes != nullptr ? Element::Of(data).Sized({Product(*sizes)})
                          : Element::Of(data).Ranked(1);
}

Ref<Type> BatchFlatten(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (data.ndim != kAnyRank && data.ndim < 2) in.RejectOperand(0, "a tensor of rank 2 or more");
  if (data.ndim == 2) return &data;
  const Sizes* sizes = WrittenSizes(data);
  if (sizes == nullptr) return Element::Of(data).Ranked(2);
  return Element::Of(data).Sized({sizes->front(), Product(std::span(*sizes).subspan(1))});
}

Ref<Type> PermuteDims(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (data.ndim == kAnyRank && !in.Has("axes")) return Element::Of(data).Ranked(kAnyRank);
  const std::vector<size_t> order = Permutation(in);
  if (std::ranges::is_sorted(order)) return &data;
  const Sizes* sizes = WrittenSizes(data);
  if (sizes == nullptr) return Element::Of(data).Ranked(data.ndim);
  Sizes result;
  result.reserve(order.size());
  for (const size_t axis : order) result.push_back((*sizes)[axis]);
  return Element::Of(data).Sized(std::move(result));
}

Ref<Type> Reshape(const Inference& in) {
  const TensorType& data = in.Tensor();
  const ShapeType& target = in.Shape(1);
  const Sizes* sizes = KnownSizes(data);
  if (sizes != nullptr && target.has_values && in.Differ(Product(*sizes), Product(target.values))) {
    in.Reject("cannot turn `{}` into `{}`: the numbers of elements differ", DescribeSizes(*sizes),
              DescribeSizes(target.values));
  }
  const bool spell_out = target.has_values && in.Operand(1).Is<ir::Var>();
  return spell_out ? Element::Of(data).Sized(target.values)
                   : Element::Of(data).Shaped(in.Operand(1));
}

Ref<Type> Repeat(const Inference& in) {
  const TensorType& data = in.Tensor();
  const Element element = Element::Of(data);
  const int64_t repeats = in.Int("repeats");
  const Sizes* sizes = WrittenSizes(data);
  if (!in.Has("axis")) {
    return sizes != nullptr ? element.Sized({in.Simplify(Product(*sizes) * repeats)})
                            : element.Ranked(1);
  }
  const size_t axis = data.ndim != kAnyRank ? in.Axis(in.Int("axis"), data.ndim) : 0;
  if (sizes == nullptr) return repeats == 1 ? &data : element.Ranked(data.ndim);
  Sizes result = *sizes;
  result[axis] = in.Simplify(result[axis] * repeats);
  return element.Sized(std::move(result));
}

Ref<Type> Tile(const Inference& in) {
  const TensorType& data = in.Tensor();
  const std::vector<int64_t> repeats = in.Ints("repeats");
  if (data.ndim == kAnyRank) return Element::Of(data).Ranked(kAnyRank);
  const int64_t rank = std::max(data.ndim, std::ssize(repeats));
  if (WrittenSizes(data) == nullptr) {
    const bool same = rank == data.ndim && std::ranges::count(repeats, 1) == std::ssize(repeats);
    return same ? &data : Element::Of(data).Ranked(rank);
  }
  Sizes sizes(static_cast<size_t>(rank - data.ndim), Constant(1));
  Append(sizes, *WrittenSizes(data));
  for (size_t i = 0; i < repeats.size(); ++i) {
    Size& size = sizes[sizes.size() - repeats.size() + i];
    size = in.Simplify(size * repeats[i]);
  }
  return Element::Of(data).Sized(std::move(sizes));
}

Ref<Type> Flip(const Inference& in) {
  const TensorType& data = in.Tensor();
  if (data.ndim != kAnyRank) std::ignore = in.Axis(in.Int("axis"), data.ndim);
  return &data;
}

Ref<Type> ReverseSequence(const Inference& in) {
  const TensorType& data = in.Tensor();
  const Sizes* lengths = WrittenSizes(in.Tensor(1, 1));
  in.RequireDataType(1, {"`int32` or `int64`", [](DataType dtype) {
                           return dtype == ir::kInt32 || dtype == ir::kInt64;
                         }});
  if (data.ndim == kAnyRank) return &data;
  std::ignore = in.Axis(in.Int("seq_axis"), data.ndim);
  const size_t batch = in.Axis(in.Int("batch_axis"), data.ndim);
  const Sizes* sizes = WrittenSizes(data);
  if (sizes != nullptr && lengths != nullptr && in.Differ((*sizes)[batch], lengths->front())) {
    in.RejectPair(0, 1, "one length for each index of the batch axis");
  }
  return &data;
}

Ref<Type> LayoutTransform(const Inference& in) {
  const TensorType& data = in.Tensor();
  const auto& map = in.Node<ir::IndexMap>("index_map");
  if (in.Has("pad_value")) {
    const Ref<Type>& type = in.Node<Expr>("pad_value").ty;
    const PrimType* padding = type ? ScalarDataType(*type) : nullptr;
    if (padding == nullptr && type.As<ir::UnknownType>() == nullptr)
      in.Reject("needs a scalar for `pad_value`");
    if (!data.dtype || Conflict(padding, data.dtype.get())) {
      in.RejectOperand(0, "a tensor of the dtype of `pad_value`");
    }
  }
  if (data.ndim != kAnyRank) std::ignore = in.RankedTensor(0, std::ssize(map.initial_indices));
  const Sizes* sizes = KnownSizes(data);
  if (sizes == nullptr || data.shape->partial())
    return Element::Of(data).Ranked(Rank(map.final_indices));
  return Element::Of(data).Sized(MappedShape(in, map, *sizes));
}

/// In a new shape, 0 copies the operand's size and one -1 takes what is left.
void FillInSizes(CallBuilder& call) {
  Ref<Expr>& operand = call.operands()[1];
  if (operand->is_prim()) call.RejectArgument("shape", "a shape", operand.get());
  const auto* shape = operand.As<ir::ShapeExpr>();
  const auto is_blank = [](const Size& size) { return ConstantOf(*size).value_or(1) <= 0; };
  if (shape == nullptr || std::ranges::none_of(shape->values(), is_blank)) return;
  const Ref<Type>& type = call.operands()[0]->ty;
  const Sizes* old =
      type.As<TensorType>() != nullptr ? KnownSizes(type->To<TensorType>()) : nullptr;
  if (call.operands()[0]->partial() && old == nullptr) {
    call.Replace(Make<ir::UnknownExpr>(ir::UnknownType::Get()));
    return;
  }
  if (old == nullptr) call.Reject("needs a tensor of known shape to fill in a size of 0 or -1");
  Sizes sizes = shape->values();
  Size* rest = nullptr;
  Size product = Constant(1);
  for (size_t i = 0; i < sizes.size(); ++i) {
    const int64_t written = ConstantOf(*sizes[i]).value_or(1);
    if (written < -1 || (written == -1 && rest != nullptr) || (written == 0 && i >= old->size())) {
      call.Reject("cannot fill in `{}` from `{}`", DescribeSizes(shape->values()),
                  DescribeSizes(*old));
    }
    if (written == -1) rest = &sizes[i];
    if (written == 0) sizes[i] = (*old)[i];
    if (!is_blank(sizes[i])) product = product * sizes[i];
  }
  const RelaxTypeContext nothing_known(call.version());
  if (rest != nullptr)
    *rest = Prover(nothing_known).Simplify(arith::FloorDiv(Product(*old), product));
  operand = ir::ShapeExpr::Of(std::move(sizes));
}

/// A Python number as `pad_value` takes the tensor's dtype.
void ReadPadValue(CallBuilder& call) {
  Ref<Object> value = call.Argument("pad_value");
  if (!value) return;
  const auto* tensor = call.operands()[0]->ty.As<TensorType>();
  if (tensor != nullptr && tensor->dtype && !value->Is<Expr>()) {
    const DataType dtype = tensor->dtype->dtype;
    const auto integer = IntegerOf(value.get());
    const auto number = NumberOf(value.get());
    if (dtype.is_integer() && integer) {
      value = arith::IntImm(dtype, *integer);
    } else if (dtype.is_floating() && number) {
      value = arith::FloatImm(dtype, *number);
    }
  }
  call.Attribute("pad_value") = call.Operand("pad_value", value, Coercion::kScalar);
}

constexpr AttrsSchema kExpandDims{"relax.attrs.ExpandDimsAttrs", "axis: axes"};
constexpr AttrsSchema kSqueeze{"relax.attrs.SqueezeAttrs", "axis: axes?"};
constexpr AttrsSchema kPermuteDims{"relax.attrs.PermuteDimsAttrs", "axes: ints?"};
constexpr AttrsSchema kRepeat{"relax.attrs.RepeatAttrs", "repeats: int, axis: int?"};
constexpr AttrsSchema kTile{"relax.attrs.TileAttrs", "repeats: axes"};
constexpr AttrsSchema kFlip{"relax.attrs.FlipAttrs", "axis: int"};
constexpr AttrsSchema kReverseSequence{"relax.attrs.ReverseSequenceAttrs",
                                       "seq_axis: int, batch_axis: int"};
constexpr AttrsSchema kLayout{"relax.attrs.LayoutTransformAttrs",
                              "index_map: index_map, pad_value: custom"};
constexpr AttrsSchema kSeparatedLayout{kLayout.type_key,
                                       "index_map: index_map, pad_value: custom, axis_separators: "
                                       "ints = (), input_axis_separators: ints = ()"};

constexpr std::array kRows = {
    Row("broadcast_to", "x, shape: shape", BroadcastTo),
    Row("collapse_sum_like", "data, collapse_target", CollapseLike),
    Row("collapse_sum_to", "data, shape: shape", CollapseTo),
    Row("expand_dims", "x, axis", ExpandDims, {.attrs = &kExpandDims}),
    Row("squeeze", "x, axis=None", Squeeze, {.attrs = &kSqueeze}),
    Row("flatten", "x", Flatten),
    Row("nn.batch_flatten", "data", BatchFlatten, {.versions = kAfterOldest}),
    Row("permute_dims", "x, axes=None", PermuteDims,
        {.attrs = &kPermuteDims, .distribute = DistributePermutation}),
    Row("reshape", "x, shape: shape", Reshape,
        {.adjust = FillInSizes, .distribute = DistributeReshape}),
    Row("repeat", "data, repeats, axis=None", Repeat, {.attrs = &kRepeat}),
    Row("tile", "data, repeats", Tile, {.attrs = &kTile}),
    Row("flip", "data, axis", Flip, {.attrs = &kFlip}),
    Row("reverse_sequence", "data, seq_lengths, seq_axis=1, batch_axis=0", ReverseSequence,
        {.attrs = &kReverseSequence, .versions = Since(Version::k26)}),
    Row("layout_transform", "x, index_map, pad_value=None", LayoutTransform,
        {.attrs = &kLayout, .adjust = ReadPadValue, .versions = kUnifiedTypes}),
    Row("layout_transform",
        "x, index_map, pad_value=None, axis_separators=None, input_axis_separators=None",
        LayoutTransform,
        {.attrs = &kSeparatedLayout, .adjust = ReadPadValue, .versions = kSeparateTypes}),
};

}  // namespace

std::vector<size_t> Permutation(const Inference& in) {
  const int64_t rank = in.Tensor().ndim;
  if (rank == kAnyRank) in.RejectOperand(0, "a tensor of known rank");
  if (in.Has("axes")) {
    const std::vector<int64_t> axes = in.Ints("axes");
    std::ignore = in.RankedTensor(0, std::ssize(axes));
    return in.Axes(axes, rank);
  }
  std::vector<size_t> reversed(static_cast<size_t>(rank));
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return reversed;
}

Rows ReshapingRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
