// Operators that make a tensor from a shape, a model or some scalars.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"
#include "tvmscript/dialect/intrinsics.h"

namespace tvmscript::dialect::relax {
namespace {

const Expr& ShapeOperand(const Inference& in) {
  std::ignore = in.Shape(0);
  return in.Operand(0);
}

Ref<Type> Uniform(const Inference& in) {
  const Element element{in.DataTypeAttribute("dtype")};
  if (element.dtype == nullptr) in.Reject("needs a `dtype`");
  return element.Shaped(ShapeOperand(in));
}

Ref<Type> Full(const Inference& in) {
  const Expr& shape = ShapeOperand(in);
  return Element::Of(in.RankedTensor(1, 0)).As(in.DataTypeAttribute("dtype")).Shaped(shape);
}

Ref<Type> UniformLike(const Inference& in) {
  return Element::Of(in.Tensor()).As(in.DataTypeAttribute("dtype")).Like(in.Tensor());
}

Ref<Type> FullLike(const Inference& in) {
  std::ignore = in.RankedTensor(1, 0);
  return UniformLike(in);
}

Ref<Type> Eye(const Inference& in) {
  return Element{in.DataTypeAttribute("dtype")}.Sized({in.Scalar(0), in.Scalar(1)});
}

Ref<Type> EyeLike(const Inference& in) {
  if (!in.Tensor(0, 2).shape) in.RejectOperand(0, "a matrix of known shape");
  return UniformLike(in);
}

Ref<Type> Range(const Inference& in) {
  const Size start = in.Scalar(0);
  const Size end = in.Scalar(1);
  const Size step = in.Scalar(2);
  if (start->partial() || end->partial() || step->partial()) return ir::UnknownType::Get();
  Size count;
  if (start->dtype().is_int() && end->dtype().is_int() && step->dtype().is_int()) {
    count = CeilQuotient(end - start, step);
  } else {
    const Size steps = arith::Apply(Kind::kDiv, arith::CastTo(ir::kFloat32, end - start), step);
    count = arith::CastTo(ir::kInt64, CallIntrinsic("ceil", {steps}, in.version()));
  }
  return Element{in.DataTypeAttribute("dtype")}.Sized({in.Simplify(std::move(count))});
}

Ref<Type> HammingWindow(const Inference& in) {
  const Element element{in.DataTypeAttribute("dtype")};
  if (element.dtype != nullptr && element.dtype->dtype.is_integer())
    in.Reject("needs a float `dtype`");
  const Size size = in.Scalar(0);
  if (in.Proves(Less(size, Constant(1)))) {
    in.Reject("needs a positive `window_size`, not {}", Describe(*size));
  }
  return element.Sized({in.Simplify(size)});
}

Ref<Type> Triangle(const Inference& in) {
  const TensorType& tensor = in.Tensor();
  if (tensor.ndim != kAnyRank && tensor.ndim < 2) in.RejectOperand(0, "a tensor of rank 2 or more");
  if (ScalarDataType(in.TypeOf(1)) == nullptr) in.RejectOperand(1, "a scalar");
  return &tensor;
}

Ref<Type> OneHot(const Inference& in) {
  const TensorType& indices = in.Tensor();
  const DataType dtype = in.Scalar(1)->dtype();
  if (!dtype.Agrees(in.Scalar(2)->dtype())) in.RejectPair(1, 2, "values of one dtype");
  const int64_t depth = in.Positive("depth");
  in.RequireDataType(0, kIntegers);
  const Element element = Element::Of(indices).As(dtype);
  if (WrittenSizes(indices) == nullptr) return element.Ranked(RankPlus(indices.ndim, 1));
  Sizes sizes = *WrittenSizes(indices);
  Insert(sizes, in.Axis(in.Int("axis"), indices.ndim + 1), Constant(depth));
  return element.Sized(std::move(sizes));
}

Ref<Type> Multinomial(const Inference& in) {
  const std::array allowed = {&kFloats, &kFloats, &kSignedIntegers};
  for (size_t i = 0; i < allowed.size(); ++i) in.RequireDataType(i, *allowed[i]);
  const Element element{in.DataTypeAttribute("dtype"), in.Tensor().vdevice.get()};
  for (size_t i = 0; i < allowed.size(); ++i) {
    if (in.Tensor(i).ndim == kAnyRank) return element.Ranked(kAnyRank);
  }
  std::array<const Sizes*, 3> sizes{};
  for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = WrittenSizes(in.RankedTensor(i, 2));
  if (std::ranges::count(sizes, nullptr) != 0) return element.Ranked(2);
  Sizes column = {sizes[1]->front(), Constant(1)};
  if (in.MayDiffer(*sizes[1], column) || in.MayDiffer(*sizes[2], column)) {
    in.RejectPair(1, 2, "samples and indices of one shape `(n, 1)`");
  }
  return element.Sized(std::move(column));
}

/// `R.eye(n)` is square.
void DefaultColumns(CallBuilder& call) {
  List<Expr>& operands = call.operands();
  if (!call.Argument("m")) Insert(operands, 1, operands[0]);
}

/// `R.arange(n)` starts at zero, and the dtype follows the limits.
void DefaultRange(CallBuilder& call) {
  List<Expr>& operands = call.operands();
  if (!call.Argument("end")) Insert(operands, 0, ToRelax(Constant(0).get(), call.version()));
  if (call.Argument("dtype")) return;
  const bool integers = std::ranges::all_of(operands, [](const Ref<Expr>& operand) {
    const PrimType* type = operand->ty ? ScalarDataType(*operand->ty) : nullptr;
    return type == nullptr || type->dtype.is_int();
  });
  call.Attribute("dtype") = Make<ir::DataTypeValue>(integers ? ir::kInt64 : ir::kFloat32);
}

constexpr AttrsSchema kInit{"relax.attrs.InitAttrs", "dtype: dtype?"};
constexpr AttrsSchema kOneHot{"relax.attrs.OneHotAttrs", "depth: int, axis: int"};
constexpr AttrsSchema kMultinomial{"relax.attrs.MultinomialFromUniformAttrs", "dtype: dtype"};

constexpr std::array kRows = {
    Row("ones", "shape: shape, dtype: dtype", Uniform, {.attrs = &kInit}),
    Row("zeros", "shape: shape, dtype: dtype", Uniform, {.attrs = &kInit}),
    Row("full", "shape: shape, fill_value, dtype=None", Full, {.attrs = &kInit}),
    Row("ones_like", "x, dtype=None", UniformLike, {.attrs = &kInit}),
    Row("zeros_like", "x, dtype=None", UniformLike, {.attrs = &kInit}),
    Row("full_like", "x, fill_value, dtype=None", FullLike, {.attrs = &kInit}),
    Row("eye", "n: scalar, m: scalar=None, k: scalar=0, dtype: dtype='float32'", Eye,
        {.attrs = &kInit, .adjust = DefaultColumns}),
    Row("eye_like", "x, k: scalar=0, dtype=None", EyeLike, {.attrs = &kInit}),
    Row("arange", "start: scalar, end: scalar=None, step: scalar=1, dtype=None", Range,
        {.attrs = &kInit, .adjust = DefaultRange}),
    Row("hamming_window",
        "window_size: scalar, periodic: scalar, alpha: scalar, beta: scalar, dtype: dtype",
        HammingWindow, {.attrs = &kInit}),
    Row("tril", "x, k: scalar=0", Triangle),
    Row("triu", "x, k: scalar=0", Triangle),
    Row("one_hot", "indices, on_value: scalar, off_value: scalar, depth, axis=-1", OneHot,
        {.attrs = &kOneHot}),
    Row("multinomial_from_uniform", "prob, uniform_sample, sample_indices, dtype='int64'",
        Multinomial, {.attrs = &kMultinomial}),
};

}  // namespace

Rows CreationRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
