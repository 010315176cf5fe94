// Operators on shapes, memory and devices, and those that only compiler passes insert.

#include <algorithm>
#include <array>

#include "dialect/relax/call_builder.h"
#include "dialect/relax/inference.h"

namespace tvmscript::dialect::relax {
namespace {

Ref<Type> ShapeOf(const Inference& in) {
  const TensorType& tensor = in.Tensor();
  return WrittenSizes(tensor) != nullptr ? tensor.shape->ty : Make<ShapeType>(tensor.ndim);
}

Ref<Type> NumberOfElements(const Inference& in) {
  std::ignore = in.Tensor();
  return Element().As(ir::kInt64).Sized({});
}

Ref<Type> TensorToShape(const Inference& in) {
  const Sizes* sizes = WrittenSizes(in.RankedTensor(0, 1));
  if (sizes != nullptr && sizes->front()->partial()) return ir::UnknownType::Get();
  const int64_t rank = sizes != nullptr ? ConstantOf(*sizes->front()).value_or(kAnyRank) : kAnyRank;
  return Make<ShapeType>(std::max(rank, kAnyRank));
}

Ref<Type> ShapeToTensor(const Inference& in) {
  // As in TVM, an open rank gives the size -1.
  return Element().As(ir::kInt64).Sized({Constant(in.Shape(0).ndim)});
}

Ref<Type> ToDevice(const Inference& in) {
  return Element{in.Tensor().dtype.get(), &in.Node<ir::VDevice>("dst_vdevice")}.Like(in.Tensor());
}

Ref<Type> Checkpoint(const Inference& in) {
  if (!in.Operand(0).Is<ir::Var>()) in.Reject("needs a variable");
  return in.Operand(0).ty;
}

const ir::DataTypeValue* DataTypeLiteral(const Expr& operand) {
  const auto* constant = operand.As<ir::GenericConst>();
  return constant != nullptr ? constant->value.As<ir::DataTypeValue>() : nullptr;
}

Element AllocatedElement(const Inference& in, size_t index) {
  const ir::DataTypeValue* dtype = DataTypeLiteral(in.Operand(index));
  if (dtype == nullptr) in.RejectOperand(index, "`R.dtype(...)`");
  return {OpenIfVoid(dtype->value, in.version())};
}

Ref<Type> BuiltinAllocation(const Inference& in) {
  if (!in.Operand(0).Is<ir::ShapeExpr>()) in.RejectOperand(0, "`R.shape(...)`");

  if (!in.Operand(3).Is<ir::StringImm>()) in.RejectOperand(3, "a string");
  return AllocatedElement(in, 1).Shaped(in.Operand(0));
}

Ref<Type> PlannedAllocation(const Inference& in) {
  std::ignore = in.Shape(2);
  return AllocatedElement(in, 3).Shaped(in.Operand(2));
}

Ref<Type> MachineAllocation(const Inference& in) {
  const Element element = AllocatedElement(in, 3);
  const auto* shape = in.TypeOf(2).As<ShapeType>();
  if (shape == nullptr) return element.Ranked(kAnyRank);
  return shape->has_values ? element.Sized(shape->values) : element.Ranked(shape->ndim);
}

/// Whether an operand of `R.memory.view` asks for no change.
bool IsOmitted(const Inference& in, size_t index) {
  const auto* call = in.Resolved(index).As<ir::Call>();
  return ir::IsVoid(in.TypeOf(index)) ||
         (call != nullptr && call->Calls(ir::Op::Family::kRelax, "null_value"));
}

const PrimType* ViewedDataType(const Inference& in) {
  if (IsOmitted(in, 2)) return in.Tensor().dtype.get();
  if (const auto* dtype = DataTypeLiteral(in.Resolved(2)))
    return OpenIfVoid(dtype->value, in.version());
  if (!in.TypeOf(2).Is<ir::AnyType>()) in.RejectOperand(2, "a dtype");
  return nullptr;
}

/// Rejects a view that is known to reach beyond its tensor.
void CheckViewBounds(const Inference& in, const TensorType& view) {
  const TensorType& data = in.Tensor();
  if (view.partial() || data.partial()) return;
  const bool same_shape = IsOmitted(in, 1);
  const bool same_dtype = IsOmitted(in, 2);
  const bool sized = KnownSizes(data) != nullptr && KnownSizes(view) != nullptr;
  const bool typed = data.dtype && view.dtype;
  if (!(sized || same_shape) || !(typed || same_dtype)) return;
  // A factor that is not known is the same on both sides, and is left out.
  const auto bytes = [&](const TensorType& tensor) {
    const Size count = sized ? in.Simplify(Product(*KnownSizes(tensor))) : Constant(1);
    return typed ? count * ((tensor.dtype->dtype.bits * tensor.dtype->dtype.lanes + 7) / 8) : count;
  };
  const Expr* offset = ScalarValue(in.Operand(3));
  const bool offset_counts = offset != nullptr && (sized ? typed : !typed);
  if (in.Proves(Less(bytes(data), offset_counts ? bytes(view) + offset : bytes(view)))) {
    in.Reject("cannot fit `{}` at byte {} into `{}`", Describe(view),
              offset != nullptr ? Describe(*offset) : "0", Describe(data));
  }
}

Ref<Type> View(const Inference& in) {
  const TensorType& data = in.Tensor();
  const Element element{ViewedDataType(in), data.vdevice.get()};
  if (!ir::IsVoid(in.TypeOf(3))) {
    if (ScalarDataType(in.TypeOf(3)) == nullptr) in.RejectOperand(3, "a scalar");
    in.RequireDataType(3, kOnlyInt64);
  }
  const bool same_shape = ir::IsVoid(in.TypeOf(1));
  const Sizes* sizes = same_shape ? KnownSizes(data) : KnownSizes(in.Shape(1));
  Ref<TensorType> view = sizes != nullptr
                             ? element.Sized(*sizes)
                             : element.Ranked(same_shape ? data.ndim : in.Shape(1).ndim);
  CheckViewBounds(in, *view);
  return view;
}

/// A field of the runtime's record of a tensor.
struct Property {
  std::string_view op;
  DataType dtype;
  /// Null if the type does not tell it.
  Size (*value)(const Inference& in, const TensorType& tensor);
};

template <auto kField>
Size DataTypeField(const Inference& /*in*/, const TensorType& tensor) {
  if (!tensor.dtype || tensor.dtype->partial()) return nullptr;
  return Constant(static_cast<int64_t>(tensor.dtype->dtype.*kField));
}

Size RankField(const Inference& /*in*/, const TensorType& tensor) {
  return tensor.ndim != kAnyRank ? Constant(tensor.ndim) : nullptr;
}

/// The sizes from the axis that the second operand names; empty if they are not known.
std::span<const Size> SizesFromAxis(const Inference& in, const TensorType& tensor) {
  if (ScalarDataType(in.TypeOf(1)) == nullptr) in.RejectOperand(1, "a scalar");
  const Expr* operand = ScalarValue(in.Operand(1));
  const auto axis = operand != nullptr ? ConstantOf(*operand) : std::nullopt;
  if (axis && *axis < 0) in.Reject("needs an axis that counts from the front, not {}", *axis);
  if (!axis || tensor.ndim == kAnyRank) return {};
  const size_t position = in.Axis(*axis, tensor.ndim);
  if (KnownSizes(tensor) == nullptr) return {};
  return std::span(*KnownSizes(tensor)).subspan(position);
}

Size SizeField(const Inference& in, const TensorType& tensor) {
  const std::span<const Size> sizes = SizesFromAxis(in, tensor);
  return sizes.empty() ? nullptr : sizes.front();
}

Size StrideField(const Inference& in, const TensorType& tensor) {
  const std::span<const Size> sizes = SizesFromAxis(in, tensor);
  return sizes.empty() ? nullptr : Product(sizes.subspan(1));
}

Size OffsetField(const Inference& /*in*/, const TensorType& /*tensor*/) { return nullptr; }

constexpr auto kProperties = std::to_array<Property>({
    {"inspect.tensor_dtype_code", DataType::UInt(8), DataTypeField<&DataType::code>},
    {"inspect.tensor_dtype_bits", DataType::UInt(8), DataTypeField<&DataType::bits>},
    {"inspect.tensor_dtype_lanes", DataType::UInt(16), DataTypeField<&DataType::lanes>},
    {"inspect.tensor_ndim", ir::kInt32, RankField},
    {"inspect.tensor_shape_i", ir::kInt64, SizeField},
    {"inspect.tensor_stride_i", ir::kInt64, StrideField},
    {"inspect.tensor_byte_offset", DataType::UInt(64), OffsetField},
    {"inspect.tensor_elem_offset", DataType::UInt(64), OffsetField},
});

const Property& PropertyOf(const Inference& in) {
  return *std::ranges::find(kProperties, in.op().name, &Property::op);
}

Ref<Type> Inspected(const Inference& in) {
  const Ref<Expr> value = KnownProperty(in);
  return value ? value->ty : AnyScalar(PropertyOf(in).dtype, in.version());
}

/// What the script leaves out of a view is an empty tuple, or from 0.26 on a null dtype.
void FillInView(CallBuilder& call) {
  constexpr std::array<std::string_view, 3> kOptions = {"shape", "dtype", "relative_byte_offset"};
  for (size_t i = 0; i < kOptions.size(); ++i) {
    if (call.Argument(kOptions[i])) continue;
    const bool null = kOptions[i] == "dtype" && HasUnifiedTypes(call.version());
    Insert(call.operands(), i + 1, null ? call.Call("null_value", {}) : Make<ir::Tuple>());
  }
}

void ReadDevice(CallBuilder& call) {
  const Ref<Object>& given = call.Argument("dst_vdevice");
  const auto* device = given.As<ir::Map>();
  for (const std::string_view key : {"device_type", "index"}) {
    call.Attribute(key) = device != nullptr ? device->Get<ir::Int>(key) : nullptr;
    if (!call.Attribute(key)) call.RejectArgument("dst_vdevice", "a device", given.get());
  }
}

void ToStopLiftParams(CallBuilder& call) { call.Redirect("builtin.stop_lift_params"); }

constexpr AttrsSchema kToDevice{"relax.attrs.ToVDeviceAttrs", "dst_vdevice: vdevice"};
constexpr AttrsSchema kHint{"relax.attrs.HintOnDeviceAttrs",
                            "device_type: custom, index: custom, memory_scope: str"};

constexpr std::string_view kPlacedTensor =
    "storage, offset: scalar, shape: value, dtype: dtype_expr, runtime_device_ind: scalar=0";
constexpr RowOptions kKill{.pure = false, .tolerates_unknown = true};

constexpr std::array kRows = {
    Row("null_value", "", AnyValue),
    Row("shape_of", "expr", ShapeOf),
    Row("size", "expr", NumberOfElements),
    Row("tensor_to_shape", "expr", TensorToShape),
    Row("shape_to_tensor", "expr", ShapeToTensor),
    Row("to_vdevice", "data, dst_vdevice", ToDevice, {.attrs = &kToDevice}),
    Row("hint_on_device", "data, dst_vdevice: custom, memory_scope='global'", SameTensor,
        {.attrs = &kHint, .adjust = ReadDevice}),
    Row("grad.no_grad", "input", SameAsOperand<0>),
    Row("grad.start_checkpoint", "input", Checkpoint),
    Row("grad.end_checkpoint", "input", Checkpoint),
    Row("stop_lift_params", "x", nullptr, {.adjust = ToStopLiftParams}),
    Row("builtin.stop_lift_params", "x", SameTensor, {.distribute = SameAsOperand<0>}),
    Row("builtin.alloc_tensor",
        "shape: value, dtype: dtype_expr, runtime_device_index: scalar, storage_scope: "
        "value='global'",
        BuiltinAllocation),
    Row("memory.alloc_storage",
        "size: value, virtual_device_index: scalar, storage_scope: value, dtype: dtype_expr",
        AnyValue, {.tolerates_unknown = true}),
    Row("memory.alloc_tensor", kPlacedTensor, PlannedAllocation),
    Row("memory.kill_storage", "storage", NoValue, kKill),
    Row("memory.kill_tensor", "tensor", NoValue, kKill),
    Row("memory.view",
        "data, shape: shape=None, dtype: dtype_expr=None, relative_byte_offset: scalar=None", View,
        {.adjust = FillInView}),
    Row("memory.ensure_zero_offset", "data", SameAsOperand<0>),
    Row("vm.alloc_storage",
        "shape: value, runtime_device_index: scalar, dtype: dtype_expr, storage_scope: "
        "value='global'",
        AnyValue, {.tolerates_unknown = true}),
    Row("vm.alloc_tensor", kPlacedTensor, MachineAllocation),
    Row("vm.kill_object", "obj", NoValue, kKill),
    Row("inspect.tensor_dtype_code", "tensor", Inspected),
    Row("inspect.tensor_dtype_bits", "tensor", Inspected),
    Row("inspect.tensor_dtype_lanes", "tensor", Inspected),
    Row("inspect.tensor_ndim", "tensor", Inspected),
    Row("inspect.tensor_shape_i", "tensor, axis: scalar", Inspected),
    Row("inspect.tensor_stride_i", "tensor, axis: scalar", Inspected),
    Row("inspect.tensor_byte_offset", "tensor", Inspected),
    Row("inspect.tensor_elem_offset", "tensor", Inspected),
};

}  // namespace

Ref<Expr> KnownProperty(const Inference& in) {
  if (in.op().infer != Inspected || in.TypeOf(0).Is<ir::UnknownType>()) return nullptr;
  const Property& property = PropertyOf(in);
  const Size value = property.value(in, in.Tensor());
  if (!value || HasUnifiedTypes(in.version())) return nullptr;
  return ToRelax(arith::CastTo(property.dtype, value).get(), in.version());
}

Rows RuntimeRows() { return kRows; }

}  // namespace tvmscript::dialect::relax
