// Operators that reduce, scan, sort or search along axes.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"
#include "dialect/relax/values.h"
#include "tvmscript/dialect/tensors.h"

namespace tvmscript::dialect::relax {
namespace {

/// The operand without the axes of the attribute `axis`, or without all if that is `None`.
Ref<TensorType> ReducedTo(const Inference& in, Element element) {
  const TensorType& data = in.Tensor();
  const bool all = !in.Has("axis");
  const bool keep = in.Flag("keepdims");
  if (all && !keep) return element.Sized({});
  if (data.ndim == kAnyRank) return element.Ranked(kAnyRank);
  if (all) return element.Sized(Sizes(static_cast<size_t>(data.ndim), Constant(1)));
  const std::vector<size_t> axes = in.Axes(in.Ints("axis"), data.ndim);
  const Sizes* sizes = WrittenSizes(data);
  if (sizes == nullptr) {
    const int64_t rank = keep ? data.ndim : data.ndim - std::ssize(axes);
    return rank == 0 ? element.Sized({}) : element.Ranked(rank);
  }
  Sizes result;
  for (size_t i = 0; i < sizes->size(); ++i) {
    const bool reduced = std::ranges::count(axes, i) != 0;
    if (keep || !reduced) result.push_back(reduced ? Constant(1) : (*sizes)[i]);
  }
  return element.Sized(std::move(result));
}

Element IndicesInto(const TensorType& tensor) { return Element::Of(tensor).As(ir::kInt64); }

Ref<Type> Reduced(const Inference& in) { return ReducedTo(in, Element::Of(in.Tensor())); }
Ref<Type> Position(const Inference& in) { return ReducedTo(in, IndicesInto(in.Tensor())); }

/// Unless it is over several axes, the positions come too.
Ref<Type> Median(const Inference& in) {
  const bool several = in.Ints("axis").size() > 1 && in.Tensor().ndim != kAnyRank;
  if (!in.Has("axis") || several) return Reduced(in);
  return TupleOf({Reduced(in), Position(in)});
}

Ref<Type> Scanned(const Inference& in) {
  const TensorType& data = in.Tensor();
  const Element element = Element::Of(data).As(in.DataTypeAttribute("dtype"));
  if (in.Has("axis")) return element.Like(data);
  const Sizes* sizes = WrittenSizes(data);
  return sizes != nullptr ? element.Sized({Product(*sizes)}) : element.Ranked(data.ndim);
}

Ref<Type> SortingOrder(const Inference& in) {
  return Element::Of(in.Tensor()).As(in.DataTypeAttribute("dtype")).Like(in.Tensor());
}

Ref<Type> TopK(const Inference& in) {
  const TensorType& data = in.Tensor();
  Ref<TensorType> values = Element::Of(data).LikeWritten(data);
  if (WrittenSizes(data) != nullptr) {
    Sizes sizes = *WrittenSizes(data);
    Size& size = sizes[in.Axis(in.Int("axis"), data.ndim)];
    const int64_t k = in.Int("k");
    if (k > 0) size = Constant(std::min(k, ConstantOf(*size).value_or(k)));
    values = Element::Of(data).Sized(std::move(sizes));
  }
  Ref<Type> indices = Element::Of(data).As(in.DataTypeAttribute("dtype")).Like(*values);
  const std::string& wanted = in.Text("ret_type");
  if (wanted == "values") return values;
  if (wanted == "indices") return indices;
  if (wanted != "both")
    in.Reject("needs a `ret_type` of `both`, `values` or `indices`, not `{}`", wanted);
  return TupleOf({std::move(values), std::move(indices)});
}

int64_t ConstantOperand(const Inference& in, size_t index) {
  const auto value = ConstantOf(*in.Scalar(index));
  if (!value) in.RejectOperand(index, "an integer constant");
  return *value;
}

Ref<Type> Unique(const Inference& in) {
  constexpr size_t kFirstOption = 2;
  constexpr size_t kAxis = 5;
  const TensorType& data = in.Tensor();
  for (size_t i = 1; i < in.count(); ++i) {
    if (in.Operand(i).partial()) return ir::UnknownType::Get();
  }
  const bool along_axis = in.count() > kAxis;
  if (along_axis && data.ndim != kAnyRank) {
    if (const auto axis = ConstantOf(*in.Scalar(kAxis))) std::ignore = in.Axis(*axis, data.ndim);
  }
  const auto output = [&](Element element, int64_t rank) {
    return data.ndim == 0 ? element.Sized({Constant(1)}) : element.Ranked(rank);
  };
  List<Type> outputs = {output(Element::Of(data), along_axis ? data.ndim : 1)};
  for (size_t option = kFirstOption; option < kAxis; ++option) {
    if (ConstantOperand(in, option) != 0) outputs.emplace_back(output(IndicesInto(data), 1));
  }
  return OneOrTuple(std::move(outputs));
}

Ref<Type> Nonzero(const Inference& in) { return IndicesInto(in.Tensor()).Ranked(2); }

Ref<Type> Buckets(const Inference& in) {
  const TensorType& data = in.Tensor();
  std::ignore = in.Tensor(1, 1);
  return Element::Of(data).As(in.Flag("out_int32") ? ir::kInt32 : ir::kInt64).LikeWritten(data);
}

/// `k` may be `R.const(3)`.
void ReadCount(CallBuilder& call) {
  const Ref<Object>& given = call.Argument("k");
  std::optional<int64_t> k = IntegerOf(given.get());
  const auto* constant = given.As<ir::GenericConst>();
  const auto* tensor = constant != nullptr ? constant->value.As<ir::Tensor>() : nullptr;
  if (tensor != nullptr && tensor->dtype.is_integer() && ElementCount(*tensor) == 1) {
    k = std::visit([](auto count) { return static_cast<int64_t>(count); }, ReadElement(*tensor, 0));
  }
  if (!k) call.RejectArgument("k", "an integer", given.get());
  call.Attribute("k") = Make<ir::Int>(*k);
}

constexpr AttrsSchema kStatistical{"relax.attrs.StatisticalAttrs", "axis: axes?, keepdims: bool"};
constexpr AttrsSchema kPosition{"relax.attrs.ArgmaxArgminAttrs", "axis: int?, keepdims: bool"};
constexpr AttrsSchema kScan{"relax.attrs.ScanopAttrs",
                            "axis: int?, dtype: dtype?, exclusive: bool = False"};
constexpr AttrsSchema kSort{"relax.attrs.SortAttrs", "axis: int, descending: bool"};
constexpr AttrsSchema kArgsort{"relax.attrs.ArgsortAttrs",
                               "axis: int, descending: bool, dtype: dtype?"};
constexpr AttrsSchema kTopK{"relax.attrs.TopKAttrs",
                            "k: custom, axis: int, ret_type: str, largest: bool, dtype: dtype?"};
constexpr AttrsSchema kBucketize{"relax.attrs.BucketizeAttrs", "out_int32: bool, right: bool"};

constexpr std::string_view kReduction = "x, axis=None, keepdims=False";
constexpr std::string_view kScanning = "data, axis=None, dtype=None, exclusive=False";

constexpr RelaxOperator Statistic(std::string_view name) {
  return Row(name, kReduction, Reduced,
             {.attrs = &kStatistical, .distribute = DistributeReduction});
}

constexpr std::array kRows = {
    Statistic("max"),
    Statistic("mean"),
    Statistic("min"),
    Statistic("prod"),
    Statistic("std"),
    Statistic("sum"),
    Statistic("variance"),
    Row("median", kReduction, Median, {.attrs = &kStatistical}),
    Row("argmax", kReduction, Position, {.attrs = &kPosition}),
    Row("argmin", kReduction, Position, {.attrs = &kPosition}),
    Row("cumprod", kScanning, Scanned, {.attrs = &kScan}),
    Row("cumsum", kScanning, Scanned, {.attrs = &kScan}),
    Row("sort", "x, axis=-1, descending=False", SameTensor, {.attrs = &kSort}),
    Row("argsort", "data, axis=-1, descending=False, dtype='int32'", SortingOrder,
        {.attrs = &kArgsort}),
    Row("topk", "data, k=1, axis=-1, ret_type='both', largest=True, dtype='int32'", TopK,
        {.attrs = &kTopK, .adjust = ReadCount}),
    Row("unique",
        "x, sorted: scalar=True, return_index: scalar=False, return_inverse: scalar=False, "
        "return_counts: scalar=False, axis: scalar=None",
        Unique),
    Row("nonzero", "x", Nonzero),
    Row("bucketize", "input_tensor, boundaries, out_int32=False, right=False", Buckets,
        {.attrs = &kBucketize}),
};

}  // namespace

Rows ReductionRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
