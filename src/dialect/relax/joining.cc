// Operators that take or give a tuple of similar tensors.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"
#include "dialect/relax/values.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::dialect::relax {
namespace {

using Tensors = std::vector<const TensorType*>;

/// The dtype of those that have one.
const PrimType* AgreedDataType(const Inference& in, const Tensors& tensors) {
  const PrimType* agreed = nullptr;
  for (const TensorType* tensor : tensors) {
    if (Conflict(agreed, tensor->dtype.get())) in.RejectOperand(0, "tensors of one dtype");
    if (agreed == nullptr || (agreed->partial() && tensor->dtype)) agreed = tensor->dtype.get();
  }
  return agreed;
}

Element JoinedElement(const Inference& in, const Tensors& tensors) {
  const PrimType* dtype = AgreedDataType(in, tensors);
  const bool open = std::ranges::any_of(tensors, [](const auto* tensor) { return !tensor->dtype; });
  return {open ? nullptr : dtype, AgreedDevice(tensors)};
}

/// `rank`, or if that is open the first one known. All others must agree.
int64_t AgreedRank(const Inference& in, const Tensors& tensors, int64_t rank) {
  for (const TensorType* tensor : tensors) {
    if (rank == kAnyRank) rank = tensor->ndim;
    if (tensor->ndim != kAnyRank && tensor->ndim != rank) {
      in.RejectOperand(0, fmt::format("tensors of rank {}", rank));
    }
  }
  return rank;
}

/// Whether all sizes are written, and equal except on `free_axis`. Rejects any that differ.
bool SizesAgree(const Inference& in, const Tensors& tensors, std::optional<size_t> free_axis) {
  bool agree = true;
  const Sizes* first = nullptr;
  for (const TensorType* tensor : tensors) {
    agree = agree && WrittenSizes(*tensor) != nullptr;
    const Sizes* sizes = KnownSizes(*tensor);
    if (first == nullptr) first = sizes;
    for (size_t i = 0; sizes != nullptr && i < sizes->size(); ++i) {
      if (i == free_axis || in.Equal((*sizes)[i], (*first)[i])) continue;
      agree = false;
      if (in.Differ((*sizes)[i], (*first)[i])) {
        in.Reject("cannot join `{}` and `{}`: they differ on axis {}", DescribeSizes(*first),
                  DescribeSizes(*sizes), i);
      }
    }
  }
  return agree;
}

Ref<Type> Concat(const Inference& in) {
  const Tensors tensors = in.Tensors(0);
  const Element element = JoinedElement(in, tensors);
  const int64_t rank = AgreedRank(in, tensors, in.Has("axis") ? kAnyRank : 1);
  const size_t axis = in.Has("axis") && rank != kAnyRank ? in.Axis(in.Int("axis"), rank) : 0;
  if (tensors.size() == 1) return tensors[0];
  if (!SizesAgree(in, tensors, axis)) return element.Ranked(rank);
  Sizes sizes = *WrittenSizes(*tensors[0]);
  const auto length = [&](const TensorType* tensor) { return (*WrittenSizes(*tensor))[axis]; };
  const auto alike = [&](const TensorType* tensor) {
    return ir::StructuralEqual(*length(tensor), *sizes[axis]);
  };
  if (std::ranges::all_of(tensors, alike)) {
    sizes[axis] = sizes[axis] * std::ssize(tensors);
  } else {
    for (const TensorType* tensor : std::span(tensors).subspan(1))
      sizes[axis] = sizes[axis] + length(tensor);
  }
  return element.Sized(std::move(sizes));
}

Ref<Type> Stack(const Inference& in) {
  const Tensors tensors = in.Tensors(0);
  const Element element = JoinedElement(in, tensors);
  if (tensors[0]->ndim == kAnyRank) in.RejectOperand(0, "tensors of known rank");
  const int64_t rank = AgreedRank(in, tensors, tensors[0]->ndim) + 1;
  const size_t axis = in.Has("axis") ? in.Axis(in.Int("axis"), rank) : 0;
  const bool sized = tensors.size() == 1 ? KnownSizes(*tensors[0]) != nullptr
                                         : SizesAgree(in, tensors, std::nullopt);
  if (!sized) return element.Ranked(rank);
  Sizes sizes = *KnownSizes(*tensors[0]);
  Insert(sizes, axis, Constant(std::ssize(tensors)));
  return element.Sized(std::move(sizes));
}

Ref<Type> Meshgrid(const Inference& in) {
  const Tensors tensors = in.Tensors(0);
  Sizes lengths;
  for (const TensorType* tensor : tensors) {
    if (tensor->ndim != 1) in.RejectOperand(0, "tensors of rank 1");
    if (tensor->dtype && WrittenSizes(*tensor) != nullptr) Append(lengths, *WrittenSizes(*tensor));
  }
  const Element element{AgreedDataType(in, tensors), AgreedDevice(tensors)};
  const Ref<Type> grid = lengths.size() == tensors.size() ? element.Sized(std::move(lengths))
                                                          : element.Ranked(std::ssize(tensors));
  return TupleOf(List<Type>(tensors.size(), grid));
}

/// The lengths of the parts that `indices` cut from `length`.
Sizes LengthsBetween(const Inference& in, const std::vector<int64_t>& indices, const Size& length) {
  const auto clamped = [&](const Size& index) { return Min(Max(index, Constant(0)), length); };
  Sizes lengths;
  for (size_t i = 0; i <= indices.size(); ++i) {
    const Size begin = clamped(Constant(i == 0 ? 0 : indices[i - 1]));
    const Size end = clamped(i < indices.size() ? Constant(indices[i]) : length);
    lengths.push_back(in.Simplify(Max(end - begin, Constant(0))));
  }
  return lengths;
}

/// The last section takes what is left.
Sizes SectionLengths(const Inference& in, int64_t count, const Size& length) {
  const Size each = in.Simplify(CeilQuotient(length, Constant(count)));
  Sizes lengths(static_cast<size_t>(count), each);
  lengths.back() = in.Simplify(length - each * (count - 1));
  return lengths;
}

Ref<Type> Split(const Inference& in) {
  constexpr std::string_view kCuts = "indices_or_sections";
  const TensorType& data = in.Tensor();
  const size_t axis = data.ndim != kAnyRank ? in.Axis(in.Int("axis"), data.ndim) : 0;
  const bool at_indices = in.Node<Object>(kCuts).Is<ir::Array>();
  const int64_t count = at_indices ? std::ssize(in.Ints(kCuts)) + 1 : in.Positive(kCuts);
  if (count > limits::kInferredCount) in.RejectCount(count, "parts");
  if (count == 1) return &data;
  if (WrittenSizes(data) == nullptr) {
    return TupleOf(List<Type>(static_cast<size_t>(count), Element::Of(data).Ranked(data.ndim)));
  }
  Sizes sizes = *WrittenSizes(data);
  const Sizes lengths = at_indices ? LengthsBetween(in, in.Ints(kCuts), sizes[axis])
                                   : SectionLengths(in, count, sizes[axis]);
  List<Type> parts;
  for (const Size& length : lengths) {
    sizes[axis] = length;
    parts.emplace_back(Element::Of(data).Sized(sizes));
  }
  return TupleOf(std::move(parts));
}

/// TVM keeps these as `int64` constants.
void ReadCuts(CallBuilder& call) {
  constexpr std::string_view kCuts = "indices_or_sections";
  const Ref<Object>& given = call.Argument(kCuts);
  List<Object> cuts;
  for (const Ref<Object>& item : ItemsOf(given)) {
    const auto cut = IntegerOf(item.get());
    if (!cut) call.RejectArgument(kCuts, DescribeFormat({Coercion::kAxes}), item.get());
    cuts.emplace_back(Constant(*cut));
  }
  call.Attribute(kCuts) = given->Is<ir::Array>() ? Make<ir::Array>(std::move(cuts)) : cuts[0];
}

constexpr AttrsSchema kConcat{"relax.attrs.ConcatAttrs", "axis: int?"};
constexpr AttrsSchema kStack{"relax.attrs.StackAttrs", "axis: int?"};
constexpr AttrsSchema kMeshgrid{"relax.attrs.MeshgridAttrs", "indexing: str?"};
constexpr AttrsSchema kSplit{"relax.attrs.SplitAttrs", "indices_or_sections: custom, axis: int"};

constexpr std::array kRows = {
    Row("concat", "tensors: tuple, axis=0", Concat, {.attrs = &kConcat}),
    Row("stack", "tensors: tuple, axis=0", Stack, {.attrs = &kStack}),
    Row("meshgrid", "tensors: tuple, indexing='ij'", Meshgrid, {.attrs = &kMeshgrid}),
    Row("split", "x, indices_or_sections, axis=0", Split, {.attrs = &kSplit, .adjust = ReadCuts}),
};

}  // namespace

Rows JoiningRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
