#include "dialect/relax/inference.h"

#include <algorithm>

#include "dialect/relax/values.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect::relax {
namespace {

const ir::VDevice* DeviceOf(const Type& type) {
  const auto* tensor = type.As<TensorType>();
  return tensor != nullptr ? tensor->vdevice.get() : nullptr;
}

}  // namespace

const Expr& Inference::Operand(size_t index) const {
  if (index >= count()) Reject("needs at least {} operands, not {}", index + 1, count());
  return *call_.args[index];
}

const Type& Inference::TypeOf(size_t index) const {
  const Type& type = *Operand(index).ty;
  const auto* distributed = type.As<ir::DTensorType>();
  return distributed != nullptr ? *distributed->tensor_ty : type;
}

const TensorType& Inference::Tensor(size_t index) const {
  const auto* tensor = TypeOf(index).As<TensorType>();
  if (tensor == nullptr) RejectOperand(index, "a tensor");
  if (tensor->ndim > limits::kInferredCount) RejectCount(tensor->ndim, "axes");
  return *tensor;
}

const TensorType& Inference::Tensor(size_t index, int64_t rank) const {
  const TensorType& tensor = Tensor(index);
  return tensor.ndim == kAnyRank ? tensor : RankedTensor(index, rank);
}

const TensorType& Inference::RankedTensor(size_t index, int64_t rank) const {
  const TensorType& tensor = Tensor(index);
  if (tensor.ndim != rank) RejectOperand(index, fmt::format("a tensor of rank {}", rank));
  return tensor;
}

const Sizes& Inference::SizedTensor(size_t index, int64_t rank) const {
  const Sizes* sizes = WrittenSizes(RankedTensor(index, rank));
  if (sizes == nullptr) RejectOperand(index, "a tensor of known shape");
  return *sizes;
}

std::vector<const TensorType*> Inference::Tensors(size_t index) const {
  const auto* tuple = TypeOf(index).As<TupleType>();
  if (tuple == nullptr || tuple->fields.empty()) RejectOperand(index, "a tuple of tensors");
  std::vector<const TensorType*> tensors;
  tensors.reserve(tuple->fields.size());
  for (const Ref<Type>& field : tuple->fields) {
    tensors.push_back(field.As<TensorType>());
    if (tensors.back() == nullptr) RejectOperand(index, "a tuple of tensors");
    if (tensors.back()->ndim > limits::kInferredCount) RejectCount(tensors.back()->ndim, "axes");
  }
  return tensors;
}

const ShapeType& Inference::Shape(size_t index) const {
  const auto* shape = TypeOf(index).As<ShapeType>();
  if (shape == nullptr) RejectOperand(index, "a shape");
  return *shape;
}

Size Inference::Scalar(size_t index) const {
  const Expr* value = ScalarValue(Operand(index));
  if (value == nullptr) RejectOperand(index, "a scalar of known value");
  return value;
}

const Expr& Inference::Resolved(size_t index) const {
  const Expr* value = &Operand(index);
  while (const auto* var = value->As<ir::Var>()) {
    const Expr* bound = context().BoundValue(*var);
    if (bound == nullptr || bound == value) break;
    value = bound;
  }
  return *value;
}

const Object* Inference::Attribute(std::string_view name) const {
  const Ref<Object>* slot = call_.attrs ? call_.attrs->fields->Find(name) : nullptr;
  if (slot == nullptr) RejectAttribute(name);
  return slot->get();
}

int64_t Inference::Int(std::string_view name) const {
  const auto value = IntegerOf(Attribute(name));
  if (!value) RejectAttribute(name);
  return *value;
}

int64_t Inference::Positive(std::string_view name) const {
  const int64_t value = Int(name);
  if (value <= 0) Reject("needs a positive `{}`, not {}", name, value);
  return value;
}

std::vector<int64_t> Inference::Ints(std::string_view name) const {
  std::vector<int64_t> values;
  const Ref<Object> attribute = Attribute(name);
  if (!attribute) return values;
  for (const Ref<Object>& item : ItemsOf(attribute)) {
    const auto value = IntegerOf(item.get());
    if (!value) RejectAttribute(name);
    values.push_back(*value);
  }
  return values;
}

const PrimType* Inference::DataTypeAttribute(std::string_view name) const {
  return Has(name) ? OpenIfVoid(Node<ir::DataTypeValue>(name).value, version()) : nullptr;
}

size_t Inference::Axis(int64_t axis, int64_t rank) const {
  if (rank == kAnyRank) Reject("needs a tensor of known rank to find axis {}", axis);
  if (axis < -rank || axis >= rank) Reject("has no axis {} in a tensor of rank {}", axis, rank);
  return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

std::vector<size_t> Inference::Axes(std::span<const int64_t> axes, int64_t rank) const {
  std::vector<size_t> result;
  result.reserve(axes.size());
  for (const int64_t written : axes) {
    const size_t axis = Axis(written, rank);
    if (std::ranges::count(result, axis) != 0) Reject("is given axis {} twice", axis);
    result.push_back(axis);
  }
  return result;
}

void Inference::RequireDataType(size_t index, const DataTypes& allowed) const {
  RequireDataType(index, ElementDataType(TypeOf(index)), allowed);
}

void Inference::RequireDataType(size_t index, const PrimType* dtype,
                                const DataTypes& allowed) const {
  if (dtype == nullptr || dtype->dtype.is_unknown() || allowed.contains(dtype->dtype)) return;
  RejectOperand(index, allowed.description);
}

void Inference::RequireSameDataType(size_t first, size_t second) const {
  if (Conflict(ElementDataType(TypeOf(first)), ElementDataType(TypeOf(second)))) {
    RejectPair(first, second, "operands of one dtype");
  }
}

const PrimType* Inference::CommonDataType(size_t first, size_t second) const {
  const PrimType* a = ElementDataType(TypeOf(first));
  const PrimType* b = ElementDataType(TypeOf(second));
  if (a == nullptr || b == nullptr) return nullptr;
  if (!a->dtype.is_bool() && !b->dtype.is_bool()) RequireSameDataType(first, second);
  return a;
}

const ir::VDevice* Inference::CommonDevice(size_t first, size_t second) const {
  const ir::VDevice* a = DeviceOf(TypeOf(first));
  const ir::VDevice* b = DeviceOf(TypeOf(second));
  if (a == nullptr || !a->target) return b;
  if (b == nullptr || !b->target) return a;
  if (!SameDevice(a, b)) RejectPair(first, second, "operands on one device");
  return a;
}

std::optional<Sizes> Inference::Broadcast(std::span<const Size> a, std::span<const Size> b) const {
  const std::span<const Size> longer = a.size() >= b.size() ? a : b;
  Sizes sizes(longer.begin(), longer.end());
  for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const Size& x = a[a.size() - back];
    const Size& y = b[b.size() - back];
    Size& size = sizes[sizes.size() - back];
    if (ir::IsConstant(*x, 1)) {
      size = y;
    } else if (ir::IsConstant(*y, 1) || Equal(x, y)) {
      size = x;
    } else if (x->Is<ir::IntImm>() && y->Is<ir::IntImm>()) {
      Reject("cannot broadcast `{}` with `{}`: {} and {} differ", DescribeSizes(a),
             DescribeSizes(b), Describe(*x), Describe(*y));
    } else {
      return std::nullopt;
    }
  }
  return sizes;
}

std::string Inference::NameOf(size_t index) const {
  const Plan& plan = PlanOf(op_);
  const bool named = index < plan.slots.size() && plan.slots[index].field == Plan::kNoField &&
                     plan.parameters[index].passing == Parameter::Passing::kPositional;
  return named ? fmt::format("`{}`", plan.parameters[index].name)
               : fmt::format("operand {}", index + 1);
}

void Inference::RejectWith(fmt::string_view message, fmt::format_args arguments) const {
  Fail(codes::kTypeMismatch, "`R.{}` {}", op_.name, fmt::vformat(message, arguments));
}

void Inference::RejectAttribute(std::string_view name) const {
  Reject("has no valid attribute `{}`", name);
}

void Inference::RejectOperand(size_t index, std::string_view expected) const {
  Reject("needs {} for {}, not `{}`", expected, NameOf(index), Describe(*Operand(index).ty));
}

void Inference::RejectPair(size_t first, size_t second, std::string_view expected) const {
  Reject("needs {}, but {} is `{}` and {} is `{}`", expected, NameOf(first),
         Describe(*Operand(first).ty), NameOf(second), Describe(*Operand(second).ty));
}

void Inference::RejectCount(int64_t count, std::string_view things) const {
  Fail(codes::kLimitExceeded, "`R.{}` has {} {}, and the limit is {}", op_.name, count, things,
       limits::kInferredCount);
}

Ref<Type> SameTensor(const Inference& in) { return &in.Tensor(); }

Ref<Type> SameFloatTensor(const Inference& in) {
  const TensorType& tensor = in.Tensor();
  in.RequireDataType(0, kFloats);
  return &tensor;
}

Ref<Type> NoValue(const Inference& /*in*/) { return TupleType::Void(); }

Ref<Type> AnyValue(const Inference& /*in*/) { return ir::AnyType::Get(); }

}  // namespace tvmscript::dialect::relax
