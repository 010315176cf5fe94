// Annotations: `R.Tensor`, `R.Shape` and their relatives.

#include <algorithm>
#include <array>

#include "eval/convert.h"
#include "eval/fixes.h"
#include "eval/symbols.h"
#include "eval/tir/buffers.h"
#include "eval/traversal.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/dialect/relax_operators.h"
#include "tvmscript/dialect/relax_types.h"
#include "unknown_infos.h"
#include "values.h"

namespace tvmscript::eval {
namespace {

using dialect::Since;
using dialect::Until;
using dialect::Version;
using ir::Expr;
using ir::Ref;
using ir::Type;

using MakeType = Ref<Type> (*)(Call&);

/// An annotation that is written outside any function, whose symbols and devices it may mention.
class DeferredType final : public Cell {
 public:
  DeferredType(MakeType make, const eval::Call& call) : make_(make), builtin_(call.builtin) {
    for (const eval::Call::Slot& slot : call.slots) slots_.push_back({slot.value, {}});
  }
  [[nodiscard]] std::string Describe() const override { return "a type"; }

  Value Attribute(Interpreter& in, std::string_view name) override {
    const auto found = std::ranges::find(builtin_.parameters, name, &Builtin::Parameter::name);
    if (found == builtin_.parameters.end()) return NodeField(in, *Build(in), name);
    return slots_[static_cast<size_t>(found - builtin_.parameters.begin())].value;
  }

  Ref<Type> Build(Interpreter& in) const {
    const Interpreter::Nested nested(in);
    in.Step();
    std::vector<eval::Call::Slot> slots = slots_;
    eval::Call call{in, builtin_, {}, slots};
    return make_(call);
  }

 private:
  MakeType make_;
  const Builtin& builtin_;
  std::vector<eval::Call::Slot> slots_;
};

template <MakeType kMake>
Value Annotation(Call& call) {
  if (call.in.context.symbols != nullptr) return kMake(call);
  // The binder has made the unknown dtype of an unknown value, whose origin is thereby lost.
  if (const Value& dtype = call["dtype"];
      dtype.tag() == Value::Tag::kDType && dtype.dtype().is_unknown())
    return Interpreter::StillUnknown();
  return Value::New<DeferredType>(kMake, call);
}

Value Unquoted(Interpreter& in, std::string_view text, Span span) {
  if (in.context.symbols == nullptr) {
    Fail(codes::kTypeMismatch, "a size in quotes has a meaning only in a function");
  }
  return in.context.symbols->EvalQuoted(text, span, true);
}

/// Null for a dtype that is left open.
Ref<ir::PrimType> ElementType(Interpreter& in, const Value& value) {
  if (value.is_unknown()) in.NoteGap(value.origin());
  if (value.is_none() || (value.is_text() && value.text().empty())) return nullptr;
  const ir::DataType dtype = ToDType(value);
  return dtype.is_void() && !HasUnifiedTypes(in.version) ? nullptr : ir::PrimType::Get(dtype);
}

int64_t Rank(const Call& call, bool has_sizes) {
  const int64_t rank = call["ndim"].integer();
  if (rank < ir::kAnyRank) Fail(codes::kInvalidCall, "`ndim` cannot be {}", rank);
  if (has_sizes && rank != ir::kAnyRank) {
    Fail(codes::kInvalidCall, "`{}` takes either sizes or `ndim`, not both", call.builtin.name);
  }
  return rank;
}

Ref<Expr> TensorShape(Interpreter& in, const Call::Slot& shape) {
  if (shape.value.is_none()) return nullptr;
  const auto* expr = shape.value.As<Expr>();
  if (expr == nullptr) return ToShape(in, shape.value, shape.span);
  if (expr->ty.As<ir::ShapeType>() == nullptr ||
      !(expr->Is<ir::Var>() || expr->Is<ir::ShapeExpr>())) {
    throw Error(codes::kTypeMismatch,
                "a tensor's shape is a tuple of sizes, or a variable of type `R.Shape`",
                in.Own(shape.span));
  }
  return expr;
}

/// From the first two arguments and `ndim`. Null if the rank is unknown.
Ref<ir::TensorType> MakeTensor(Call& call, Ref<ir::VDevice> device) {
  if (call[0].is_text() && call[1].is_none()) std::swap(call.slots[0], call.slots[1]);
  const auto* variable = call[0].As<Expr>();
  if (variable != nullptr && variable->ty.As<ir::UnknownType>() != nullptr) return nullptr;
  Ref<Expr> shape = TensorShape(call.in, call.slots[0]);
  int64_t rank = Rank(call, static_cast<bool>(shape));
  if (shape) rank = shape->ty->To<ir::ShapeType>().ndim;
  Ref<ir::PrimType> dtype;
  try {
    dtype = ElementType(call.in, call[1]);
  } catch (const Error& error) {
    throw Error(error.code(), error.what(), call.in.Own(call.slots[1].span));
  }
  return ir::Make<ir::TensorType>(std::move(shape), std::move(dtype), std::move(device), rank);
}

Ref<Type> Tensor(Call& call) {
  const Value& named = call[2];
  Ref<ir::VDevice> device = named.As<ir::VDevice>();
  if (named.is_text()) {
    if (AreUnknown(GlobalInfos(call.in))) return ir::UnknownType::Get();
    device = dialect::FindVDevice(named.text(), GlobalInfos(call.in));
  } else if (!device && !named.is_none()) {
    Fail(codes::kTypeMismatch, "`vdevice` is a virtual device or its name, not {}",
         named.Describe());
  }
  if (Ref<Type> tensor = MakeTensor(call, std::move(device))) return tensor;
  return ir::UnknownType::Get();
}

Ref<Type> DistributedTensor(Call& call) {
  Ref<ir::TensorType> tensor = MakeTensor(call, nullptr);
  if (!tensor || (call[2].is_text() && AreUnknown(GlobalInfos(call.in))))
    return ir::UnknownType::Get();
  Ref<ir::DeviceMesh> mesh = call[2].is_text()
                                 ? dialect::FindDeviceMesh(call[2].text(), GlobalInfos(call.in))
                                 : call[2].As<ir::DeviceMesh>();
  Ref<ir::Placement> placement =
      call[3].is_text() ? dialect::ParsePlacement(call[3].text()) : call[3].As<ir::Placement>();
  if (!mesh || !placement)
    Fail(codes::kTypeMismatch, "`R.DTensor` needs a device mesh and a placement");
  if (placement->dim_specs.size() != mesh->shape.size()) {
    Fail(codes::kTypeMismatch, "the placement has {} dimensions, but the device mesh has {}",
         placement->dim_specs.size(), mesh->shape.size());
  }
  for (const int64_t axis : placement->dim_specs) {
    if (axis != ir::Placement::kReplica && axis >= tensor->ndim) {
      Fail(codes::kTypeMismatch, "the placement shards axis {}, which the tensor does not have",
           axis);
    }
  }
  return ir::Make<ir::DTensorType>(std::move(tensor), std::move(mesh), std::move(placement));
}

Ref<Type> Shape(Call& call) {
  const auto* sizes = call[0].As<Sequence>();
  // TVM reads `R.Shape([])` as a shape of any rank, although it prints that for rank 0.
  const bool is_open =
      call[0].is_none() || (sizes != nullptr && sizes->items.empty() && !call.in.is_dump);
  const int64_t rank = Rank(call, !is_open);
  if (is_open) return ir::Make<ir::ShapeType>(rank);
  return ToShape(call.in, call[0], call.slots[0].span)->ty;
}

/// From a tuple or list of annotations, or from one alone.
ir::List<Type> TypesOf(Interpreter& in, const Value& annotations) {
  const Value given = Frozen(annotations);
  const std::span<const Value> values = ItemsOf(given);
  ir::List<Type> types;
  types.reserve(values.size());
  for (const Value& value : values) types.push_back(ToRelaxType(in, value));
  return types;
}

Ref<Type> Tuple(Call& call) {
  const std::vector<Value>& given = call.Rest(0);
  // It may be one field, or a list of any number.
  if (given.size() == 1 && given[0].is_unknown()) return ToType(call.in, given[0]);
  ir::List<Type> fields = TypesOf(call.in, given.size() == 1 ? given[0] : call[0]);
  if (fields.empty()) return ir::TupleType::Void();
  return ir::Make<ir::TupleType>(std::move(fields));
}

Ref<Type> Callable(Call& call) {
  ir::FuncType type;
  type.opaque = call[0].is_none();
  type.purity = call[2].is_none() ? !type.opaque : call[2].integer() != 0;
  if (type.opaque) {
    if (call[3].is_text()) type.derive_func = call[3].text();
  } else {
    if (call[1].is_none()) Fail(codes::kInvalidCall, "an `R.Callable` with parameters needs `ret`");
    type.params = TypesOf(call.in, call[0]);
  }
  type.ret = call[1].is_none() ? ir::AnyType::Get() : ToRelaxType(call.in, call[1]);
  return ir::Finish(std::move(type));
}

Ref<Type> Scalar(Call& call) {
  if (Value value = call["value"]; !value.is_none()) {
    if (value.is_text()) value = Unquoted(call.in, value.text(), call.slots[1].span);
    if (value.is_unknown()) return ToType(call.in, std::move(value));
    return dialect::ToRelaxScalar(Box(call.in, value).get(), call.in.version)->ty;
  }
  if (call[0].is_none()) Fail(codes::kInvalidCall, "`R.Prim` needs a dtype or a value");
  if (HasUnifiedTypes(call.in.version)) return dialect::TypeOf(call[0].dtype(), call.in.version);
  return ir::Make<ir::ScalarType>(ir::PrimType::Get(call[0].dtype()));
}

template <class Unit>
Value UnitOf(Call& /*call*/) {
  return Ref<Type>(Unit::Get());
}

constexpr std::string_view kTensor =
    "shape = None, dtype: any = None, vdevice = None, ndim: int = -1";
constexpr std::string_view kDistributedTensor =
    "shape = None, dtype: any = None, device_mesh = None, placement = '', *, ndim: int = -1";
constexpr std::string_view kShape = "values = None, ndim: int = -1";

constexpr auto kRows = std::to_array<BuiltinRow>({
    {"R.Tensor", kTensor, Annotation<Tensor>},
    {"R.DTensor", kDistributedTensor, Annotation<DistributedTensor>},
    {"R.dist.DTensor", kDistributedTensor, Annotation<DistributedTensor>},
    {"R.Shape", kShape, Annotation<Shape>},
    {"R.Tuple", "*fields: any", Annotation<Tuple>},
    {"R.Callable", "params = None, ret: any = None, purity: bool = None, derive_func: str = None",
     Annotation<Callable>},
    {"R.Prim", "dtype: dtype = None, value: any = None", Annotation<Scalar>, Until(Version::k25)},
    {"R.Prim", "dtype: dtype", Annotation<Scalar>, Since(Version::k26)},
    {"R.Object", "", UnitOf<ir::AnyType>},
    {"R.Any", "", UnitOf<ir::AnyType>, Since(Version::k26)},
    {"I.StringType", "", UnitOf<ir::StringType>, Since(Version::k27)},
    {"tvm.relax.TensorStructInfo", kTensor, Annotation<Tensor>, Until(Version::k25)},
    {"tvm.relax.ShapeStructInfo", kShape, Annotation<Shape>, Until(Version::k25)},
    {"tvm.relax.TupleStructInfo", "*fields: any", Annotation<Tuple>, Until(Version::k25)},
    {"tvm.relax.ObjectStructInfo", "", UnitOf<ir::AnyType>, Until(Version::k25)},
    {"tvm.relax.TensorType", kTensor, Annotation<Tensor>, Since(Version::k26)},
    {"tvm.relax.ShapeType", kShape, Annotation<Shape>, Since(Version::k26)},
    {"tvm.relax.TupleType", "*fields: any", Annotation<Tuple>, Since(Version::k26)},
    {"tvm.relax.AnyType", "", UnitOf<ir::AnyType>, Since(Version::k26)},
});

}  // namespace

std::span<const BuiltinRow> RelaxTypeBuiltins() { return kRows; }

Ref<Type> ToRelaxType(Interpreter& in, Value value) {
  if (value.tag() == Value::Tag::kBuiltin) value = Invoke(in, value, {}, {});
  if (const auto* deferred = value.As<DeferredType>()) return deferred->Build(in);
  const bool is_scalar = value.tag() == Value::Tag::kDType || value.As<ir::Var>() != nullptr;
  const bool is_type = value.As<Type>() != nullptr || value.is_none() || value.is_unknown();
  if (!is_type && !(is_scalar && HasUnifiedTypes(in.version))) {
    Fail(codes::kTypeMismatch, "expected a Relax type such as `R.Tensor`, not {}",
         value.Describe());
  }
  Ref<Type> type = ToType(in, std::move(value));
  if (type->Is<ir::BufferType>())
    Fail(codes::kTypeMismatch, "Relax has no buffers; use `R.Tensor`");
  return type;
}

Ref<Expr> ToSize(Interpreter& in, const Value& size, Span span) {
  if (size.is_int()) return ir::IntImm::Get(ir::kInt64, size.integer());
  if (size.is_text()) {
    const Value value = Unquoted(in, size.text(), span);
    if (value.is_text()) Fail(codes::kTypeMismatch, "a size is an integer, not a string");
    return ToSize(in, value, span);
  }
  const auto* expr = size.As<Expr>();
  if (expr != nullptr && expr->dtype() == ir::kInt64) return expr;
  if (size.is_unknown()) in.NoteGap(size.origin());
  if (size.is_unknown() || (expr != nullptr && expr->dtype().is_unknown())) {
    return ir::Make<ir::UnknownExpr>(ir::PrimType::Get(ir::kInt64));
  }
  const auto sizes = ir::Make<ir::Array>(ir::List<ir::Object>{Box(in, size)});
  return dialect::ToRelaxShape(*sizes)->To<ir::ShapeExpr>().values()[0];
}

Value WithMissingComma(Interpreter& in, const Value& size, Span span) {
  const auto* expr = size.As<Expr>();
  const bool is_quoted_size = size.is_text() && size.text().find(',') == std::string_view::npos;
  if (!size.is_int() && !is_quoted_size && (expr == nullptr || !expr->is_prim())) return {};
  Fix fix = AddComma(in, span);
  if (fix.edits.empty()) return {};
  in.Report(codes::kMissingComma, span,
            "brackets alone make no tuple, so a shape of one size needs a comma", {},
            std::move(fix));
  return Value::Tuple({size});
}

Ref<ir::ShapeExpr> ToShape(Interpreter& in, const Value& sizes, Span span) {
  if (const auto* shape = sizes.As<ir::ShapeExpr>()) return shape;
  const Value given = Frozen(sizes);
  const auto* sequence = given.As<Sequence>();
  if (sequence == nullptr) {
    if (Value meant = WithMissingComma(in, sizes, span); meant.is_bound())
      return ToShape(in, meant, span);
    throw Error(codes::kTypeMismatch, "a shape is a tuple or a list, not " + sizes.Describe(),
                in.Own(span));
  }
  ir::List<Expr> values;
  values.reserve(sequence->items.size());
  for (const Value& size : sequence->items) values.push_back(ToSize(in, size, span));
  return ir::ShapeExpr::Of(std::move(values));
}

}  // namespace tvmscript::eval
