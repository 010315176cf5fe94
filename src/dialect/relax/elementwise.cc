// Operators that work on each element by itself.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"

namespace tvmscript::dialect::relax {
namespace {

Ref<Type> Predicate(const Inference& in) {
  return Element::Of(in.Tensor()).As(ir::kBool).Like(in.Tensor());
}

Ref<Type> Converted(const Inference& in) {
  const TensorType& tensor = in.Tensor();
  return Element{in.DataTypeAttribute("dtype"), tensor.vdevice.get()}.Like(tensor);
}

Ref<Type> Clipped(const Inference& in) {
  for (const size_t limit : {1, 2}) {
    if (ScalarDataType(in.TypeOf(limit)) == nullptr) in.RejectOperand(limit, "a scalar");
  }
  return in.Operand(0).ty;
}

/// An operand of a binary operator. A scalar counts as a tensor of one element.
Ref<TensorType> AsTensor(const Inference& in, size_t index) {
  if (ScalarDataType(in.TypeOf(index)) != nullptr) return Element{}.Sized({Constant(1)});
  const auto* tensor = in.TypeOf(index).As<TensorType>();
  if (tensor == nullptr) in.RejectOperand(index, "a tensor or a scalar");
  return tensor;
}

int64_t BroadcastRank(int64_t a, int64_t b) {
  return a == kAnyRank || b == kAnyRank ? kAnyRank : std::max(a, b);
}

Ref<Type> BroadcastPair(const Inference& in, bool compares) {
  const Ref<TensorType> a = AsTensor(in, 0);
  const Ref<TensorType> b = AsTensor(in, 1);
  const PrimType* dtype = compares ? PrimType::Get(ir::kBool) : in.CommonDataType(0, 1);
  if (!in.TypeOf(0).Is<TensorType>() && !in.TypeOf(1).Is<TensorType>()) {
    return AnyScalar(dtype->dtype, in.version());
  }
  const Element element{dtype, in.CommonDevice(0, 1)};
  if (KnownSizes(*a) != nullptr && KnownSizes(*b) != nullptr) {
    if (auto sizes = in.Broadcast(*KnownSizes(*a), *KnownSizes(*b))) {
      const bool unchanged = WrittenSizes(*a) != nullptr && *sizes == *WrittenSizes(*a);
      return unchanged ? element.Like(*a) : element.Sized(std::move(*sizes));
    }
  }
  if (a->shape && a->shape == b->shape) return element.Like(*a);
  return element.Ranked(BroadcastRank(a->ndim, b->ndim));
}

Ref<Type> Arithmetic(const Inference& in) { return BroadcastPair(in, false); }
Ref<Type> Comparison(const Inference& in) { return BroadcastPair(in, true); }

/// The result of three operands whose sizes do not tell more.
Ref<Type> SharedShape(const Inference& in, Element element, int64_t rank) {
  const Ref<Expr>& shape = in.Tensor(0).shape;
  const bool shared = shape && shape == in.Tensor(1).shape && shape == in.Tensor(2).shape;
  return shared ? element.Shaped(*shape) : element.Ranked(rank);
}

Ref<Type> Where(const Inference& in) {
  const TensorType& condition = in.Tensor(0);
  const TensorType& a = in.Tensor(1);
  const TensorType& b = in.Tensor(2);

  if (!condition.dtype && !HasUnifiedTypes(in.version()))
    in.RejectOperand(0, kOnlyBool.description);
  in.RequireDataType(0, kOnlyBool);
  const Element element{in.CommonDataType(1, 2), AgreedDevice({&condition, &a, &b})};
  const int64_t rank = BroadcastRank(condition.ndim, BroadcastRank(a.ndim, b.ndim));
  if (WrittenSizes(condition) == nullptr || WrittenSizes(a) == nullptr ||
      WrittenSizes(b) == nullptr) {
    return SharedShape(in, element, rank);
  }
  std::optional<Sizes> sizes = in.Broadcast(*WrittenSizes(a), *WrittenSizes(b));
  if (sizes) sizes = in.Broadcast(*WrittenSizes(condition), *sizes);
  return sizes ? element.Sized(std::move(*sizes)) : element.Ranked(rank);
}

Ref<Type> MultiplyAdd(const Inference& in) {
  const std::vector<const TensorType*> tensors = {&in.Tensor(0), &in.Tensor(1), &in.Tensor(2)};
  const bool typed =
      std::ranges::all_of(tensors, [](const auto* tensor) { return !!tensor->dtype; });
  const bool sized = std::ranges::all_of(
      tensors, [](const auto* tensor) { return WrittenSizes(*tensor) != nullptr; });
  size_t ranked = 0;
  for (size_t i = 1; i < tensors.size(); ++i) {
    if (typed) in.RequireSameDataType(0, i);
    if (tensors[ranked]->ndim == kAnyRank) ranked = i;
    if (tensors[i]->ndim != kAnyRank && tensors[i]->ndim != tensors[ranked]->ndim) {
      in.RejectPair(ranked, i, "operands of one rank");
    }
    if (sized && in.MayDiffer(*WrittenSizes(*tensors[0]), *WrittenSizes(*tensors[i]))) {
      in.RejectPair(0, i, "operands of one shape");
    }
  }
  const Element element{typed ? tensors[0]->dtype.get() : nullptr, AgreedDevice(tensors)};
  return sized ? element.Like(*tensors[0]) : SharedShape(in, element, tensors[ranked]->ndim);
}

bool IsAnyOf(DataType dtype, std::initializer_list<DataType> allowed) {
  return std::ranges::find(allowed, dtype) != allowed.end();
}

constexpr DataType kFloat16 = DataType::Float(16);
constexpr DataType kFloat8E4M3{DataType::Code::kFloat8E4M3Fn, 8, 1};
constexpr DataType kFloat8E5M2{DataType::Code::kFloat8E5M2, 8, 1};

bool IsNarrowInteger(DataType dtype, int bits) {
  return dtype.is_integer() && dtype.is_scalar() && dtype.bits >= 8 && dtype.bits <= bits;
}

constexpr DataTypes kReals{"`float16` or `float32`", [](DataType dtype) {
                             return IsAnyOf(dtype, {kFloat16, ir::kFloat32});
                           }};
constexpr DataTypes kQuantized{
    "an integer of 8 or 16 bits or an 8-bit float", [](DataType dtype) {
      return IsNarrowInteger(dtype, 16) || IsAnyOf(dtype, {kFloat8E4M3, kFloat8E5M2});
    }};
constexpr DataTypes kDequantizable{
    "a quantized dtype, `int32`, `float16` or `float32`", [](DataType dtype) {
      return kQuantized.contains(dtype) || IsAnyOf(dtype, {ir::kInt32, kFloat16, ir::kFloat32});
    }};
constexpr DataTypes kZeroPoints{"an integer of 8 to 32 bits or `float16`", [](DataType dtype) {
                                  return IsNarrowInteger(dtype, 32) || dtype == kFloat16;
                                }};

/// A scale or a zero point has one element, or one for each index of the axis.
void CheckQuantizationParameter(const Inference& in, size_t index, size_t axis) {
  const Sizes* given = WrittenSizes(in.Tensor(index));
  const Sizes* data = WrittenSizes(in.Tensor());
  if (given != nullptr &&
      (given->empty() || (given->size() == 1 && ir::IsConstant(*given->front(), 1)))) {
    return;
  }
  if (given == nullptr || data == nullptr || in.MayDiffer((*data)[axis], given->front())) {
    in.RejectPair(0, index, fmt::format("one parameter, or one for each index of axis {}", axis));
  }
}

Ref<Type> Requantized(const Inference& in, const DataTypes& from, const DataTypes& to) {
  const PrimType* dtype = in.DataTypeAttribute("out_dtype");
  if (dtype == nullptr || !to.contains(dtype->dtype))
    in.Reject("needs {} for `out_dtype`", to.description);
  const TensorType& data = in.Tensor();
  for (const size_t i : {0, 1, 2}) {
    if (in.Tensor(i).dtype) continue;
    if (!HasUnifiedTypes(in.version())) in.RejectOperand(i, "a known dtype");
    return Element{nullptr, data.vdevice.get()}.Like(data);
  }
  in.RequireDataType(0, from);
  in.RequireDataType(1, kReals);
  in.RequireDataType(2, kZeroPoints);
  const size_t position = in.Axis(in.Int("axis"), data.ndim);
  CheckQuantizationParameter(in, 1, position);
  CheckQuantizationParameter(in, 2, position);
  return Element::Of(data).As(dtype).Like(data);
}

Ref<Type> Quantized(const Inference& in) { return Requantized(in, kReals, kQuantized); }
Ref<Type> Dequantized(const Inference& in) { return Requantized(in, kDequantizable, kReals); }

/// A bare integer is an `int32`, but TVM prints an `int64` the same way. The other operand tells.
void WidenLiteral(CallBuilder& call) {
  List<Expr>& operands = call.operands();
  for (const size_t i : {0, 1}) {
    const Ref<Type>& other = operands[1 - i]->ty;
    if (!operands[i]->Is<ir::IntImm>() || !other ||
        ElementDataType(*other) != PrimType::Get(ir::kInt64))
      continue;
    if (const auto* bare = call.Argument(i == 0 ? "x1" : "x2").As<ir::Int>())
      operands[i] = Constant(bare->value);
  }
}

void ClipToSix(CallBuilder& call) {
  call.Replace(call.Call("clip", {call.operands()[0], Make<ir::Int>(0), Make<ir::Int>(6)}));
}

constexpr AttrsSchema kAstype{"relax.attrs.AstypeAttrs", "dtype: dtype"};
constexpr AttrsSchema kWrapParam{"relax.attrs.WrapParamAttrs", "dtype: dtype"};
constexpr AttrsSchema kQuantize{"relax.attrs.QuantizeAttrs", "out_dtype: dtype, axis: int"};
constexpr AttrsSchema kLeakyRelu{"relax.attrs.LeakyReluAttrs", "alpha: float"};
constexpr AttrsSchema kSoftplus{"relax.attrs.SoftplusAttrs", "beta: float, threshold: float"};

constexpr RowOptions kShardable{.distribute = DistributeUnary};

constexpr RelaxOperator Unary(std::string_view name, Rule infer) {
  return Row(name, "x", infer, kShardable);
}

constexpr RelaxOperator Binary(std::string_view name, Rule infer = Arithmetic) {
  return Row(name, "x1, x2", infer, {.adjust = WidenLiteral, .distribute = DistributeBinary});
}

constexpr std::array kRows = {
    Unary("abs", SameTensor),
    Unary("bitwise_not", SameTensor),
    Unary("ceil", SameTensor),
    Unary("floor", SameTensor),
    Unary("logical_not", SameTensor),
    Unary("negative", SameTensor),
    Unary("round", SameTensor),
    Unary("sign", SameTensor),
    Unary("square", SameTensor),
    Unary("acos", SameFloatTensor),
    Unary("acosh", SameFloatTensor),
    Unary("asin", SameFloatTensor),
    Unary("asinh", SameFloatTensor),
    Unary("atan", SameFloatTensor),
    Unary("atanh", SameFloatTensor),
    Unary("cos", SameFloatTensor),
    Unary("cosh", SameFloatTensor),
    Unary("erf", SameFloatTensor),
    Unary("exp", SameFloatTensor),
    Unary("log", SameFloatTensor),
    Unary("rsqrt", SameFloatTensor),
    Unary("sigmoid", SameFloatTensor),
    Unary("sin", SameFloatTensor),
    Unary("sinh", SameFloatTensor),
    Unary("sqrt", SameFloatTensor),
    Unary("tan", SameFloatTensor),
    Unary("tanh", SameFloatTensor),
    Unary("isfinite", Predicate),
    Unary("isinf", Predicate),
    Unary("isnan", Predicate),
    Binary("add"),
    Binary("bitwise_and"),
    Binary("bitwise_or"),
    Binary("bitwise_xor"),
    Binary("divide"),
    Binary("floor_divide"),
    Binary("floor_mod"),
    Binary("left_shift"),
    Binary("logical_and"),
    Binary("logical_or"),
    Binary("logical_xor"),
    Binary("maximum"),
    Binary("minimum"),
    Binary("mod"),
    Binary("multiply"),
    Binary("power"),
    Binary("right_shift"),
    Binary("subtract"),
    Binary("equal", Comparison),
    Binary("greater", Comparison),
    Binary("greater_equal", Comparison),
    Binary("less", Comparison),
    Binary("less_equal", Comparison),
    Binary("not_equal", Comparison),
    Row("trunc", "x", SameTensor),
    Row("atan2", "x1, x2", Arithmetic, {.versions = kAfterOldest}),
    Row("log_add_exp", "x1, x2", Arithmetic),
    Row("clip", "x, min: value, max: value", Clipped),
    Row("where", "condition, x1, x2", Where),
    Row("ewise_fma", "x1, x2, x3", MultiplyAdd),
    Row("astype", "x, dtype", Converted, {.attrs = &kAstype}),
    Row("wrap_param", "data, dtype='float32'", Converted, {.attrs = &kWrapParam}),
    Row("quantize", "data, scale, zero_point, axis=-1, out_dtype='int8'", Quantized,
        {.attrs = &kQuantize}),
    Row("dequantize", "data, scale, zero_point, axis=-1, out_dtype='float32'", Dequantized,
        {.attrs = &kQuantize}),
    Row("nn.relu", "data", SameTensor, kShardable),
    Row("nn.relu6", "data", nullptr, {.adjust = ClipToSix}),
    Row("nn.gelu", "data", SameFloatTensor, kShardable),
    Row("nn.gelu_tanh", "data", SameFloatTensor, kShardable),
    Row("nn.silu", "data", SameFloatTensor, kShardable),
    Row("nn.selu", "data", SameFloatTensor),
    Row("nn.leakyrelu", "data, alpha=0.01", SameFloatTensor, {.attrs = &kLeakyRelu}),
    Row("nn.softplus", "data, beta=1.0, threshold=20.0", SameFloatTensor, {.attrs = &kSoftplus}),
};

}  // namespace

Rows ElementwiseRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
