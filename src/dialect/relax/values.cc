#include "dialect/relax/values.h"

#include <algorithm>

#include "dialect/relax/sizes.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/dialect/dtype_names.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::dialect {
namespace relax {
namespace {

bool IsPythonNumber(const Object& value) {
  return value.Is<ir::Int>() || value.Is<ir::Bool>() || value.Is<ir::Float>();
}

Ref<Expr> WrapScalar(Ref<Expr> value, Version version) {
  if (HasUnifiedTypes(version)) return value;
  Ref<Type> type = ScalarTypeOf(*value, version);
  return Make<ir::PrimValue>(std::move(type), std::move(value));
}

std::optional<DataType> DataTypeOf(const Object& value) {
  if (const auto* name = value.As<ir::String>()) return ParseWrittenDType(name->value);
  if (const auto* dtype = value.As<ir::DataTypeValue>()) return dtype->value;
  if (const auto* type = value.As<PrimType>()) return type->dtype;
  return std::nullopt;
}

/// An expression as it stands. A bare scalar is one only where TVM prints scalars bare.
Ref<Expr> PlainOperand(const Object& value, Version version) {
  const auto* expr = value.As<Expr>();
  if (!HasUnifiedTypes(version)) return expr != nullptr && !expr->is_prim() ? expr : nullptr;
  if (const auto* number = value.As<ir::Int>()) return arith::Literal(number->value);
  if (const auto* number = value.As<ir::Float>()) return arith::Literal(number->value);
  return value.Is<ir::Bool>() ? ToRelaxScalar(&value, version) : expr;
}

Ref<Expr> TupleOperand(const ir::Array& items, Version version) {
  List<Expr> fields;
  fields.reserve(items.items.size());
  for (const Ref<Object>& item : items.items) fields.push_back(ToRelax(item.get(), version));
  return Make<ir::Tuple>(nullptr, std::move(fields));
}

Ref<Expr> ArgumentTuple(const Object& value, Version version) {
  Ref<Expr> operand = ToRelax(&value, version);
  if (operand->Is<ir::Tuple>() || operand->ty.As<TupleType>() != nullptr) return operand;
  if (operand->ty.As<ir::UnknownType>() != nullptr) return operand;
  return Make<ir::Tuple>(nullptr, List<Expr>{std::move(operand)});
}

/// `value` itself if it is already a `Boxed`.
template <class Boxed, class Content>
Ref<Object> Rebox(const Ref<Object>& value, const std::optional<Content>& content) {
  if (value.As<Boxed>() != nullptr) return value;
  return content ? Make<Boxed>(static_cast<decltype(Boxed::value)>(*content)) : nullptr;
}

Ref<Object> BoxInteger(const Ref<Object>& value) {
  return Rebox<ir::Int>(value, IntegerOf(value.get()));
}

Ref<Object> BoxFloat(const Ref<Object>& value) {
  return Rebox<ir::Float>(value, NumberOf(value.get()));
}

template <class Boxed>
Ref<Object> BoxEach(const Ref<Object>& value, Ref<Object> (*box)(const Ref<Object>&)) {
  const auto* array = value->As<ir::Array>();
  if (array == nullptr) return nullptr;
  const auto boxed = [](const Ref<Object>& item) { return item.As<Boxed>() != nullptr; };
  if (std::ranges::all_of(array->items, boxed)) return value;
  List<Object> items;
  for (const Ref<Object>& item : array->items) {
    items.push_back(box(item));
    if (!items.back()) return nullptr;
  }
  return Make<ir::Array>(std::move(items));
}

Ref<Object> BoxAxes(const Ref<Object>& value) {
  if (value->Is<ir::Array>()) return BoxEach<ir::Int>(value, BoxInteger);
  Ref<Object> axis = BoxInteger(value);
  return axis ? Make<ir::Array>(List<Object>{std::move(axis)}) : nullptr;
}

/// `count` integers, from that many, or by repeating one or `period`.
Ref<Object> Repeated(const Ref<Object>& value, size_t period, size_t count) {
  Ref<Object> given = BoxAxes(value);
  if (!given) return nullptr;
  const List<Object>& items = given->To<ir::Array>().items;
  if (items.size() == count) return given;
  if (items.size() != 1 && items.size() != period) return nullptr;
  List<Object> repeated;
  for (size_t i = 0; i < count; ++i) repeated.push_back(items[i % items.size()]);
  return Make<ir::Array>(std::move(repeated));
}

Ref<Object> BoxImmediate(Coercion coercion, const Ref<Object>& value) {
  if (coercion == Coercion::kIntImm) {
    if (const auto* number = value->As<ir::Int>()) return arith::Literal(number->value);
    return value->As<ir::IntImm>();
  }
  if (value->Is<ir::FloatImm>()) return value;
  const std::optional<double> number = NumberOf(value.get());
  return number ? arith::Literal(*number) : nullptr;
}

/// A node that a script can also name by a string.
template <class Node>
Ref<Object> NodeOrNamed(const Object& value, const auto& look_up) {
  const auto* name = value.As<ir::String>();
  return name != nullptr ? look_up(name->value) : Ref<Node>(value.As<Node>());
}

}  // namespace

std::optional<int64_t> IntegerOf(const Object* value) {
  if (value == nullptr) return std::nullopt;
  if (const auto* number = value->As<ir::Int>()) return number->value;
  if (const auto* flag = value->As<ir::Bool>()) return flag->value ? 1 : 0;
  if (const auto* constant = value->As<ir::IntImm>()) return constant->value;
  return std::nullopt;
}

std::optional<double> NumberOf(const Object* value) {
  if (value == nullptr) return std::nullopt;
  if (const auto* number = value->As<ir::Float>()) return number->value;
  if (const auto* constant = value->As<ir::FloatImm>()) return constant->value;
  const auto integer = IntegerOf(value);
  return integer ? std::optional(static_cast<double>(*integer)) : std::nullopt;
}

std::span<const Ref<Object>> ItemsOf(const Ref<Object>& value) {
  const auto* array = value.As<ir::Array>();
  return array != nullptr ? std::span(array->items) : std::span(&value, 1);
}

std::string DescribeValue(const Object* value) {
  if (value == nullptr) return "`None`";
  if (const auto* text = value->As<ir::String>()) return fmt::format("`\"{}\"`", text->value);
  if (const auto* number = value->As<ir::Int>()) return fmt::format("`{}`", number->value);
  if (const auto* flag = value->As<ir::Bool>()) return flag->value ? "`True`" : "`False`";
  if (value->Is<ir::Float>()) return "a float";
  if (value->Is<ir::Map>()) return "a dictionary";
  if (const auto* array = value->As<ir::Array>()) {
    const bool is_symbolic = std::ranges::any_of(array->items, [](const Ref<Object>& item) {
      const auto* expr = item.As<Expr>();
      return expr != nullptr && expr->is_prim() && !expr->Is<ir::IntImm>();
    });
    return fmt::format("a sequence of {}{}", array->items.size(),
                       is_symbolic ? " with a symbolic value" : "");
  }
  if (const auto* type = value->As<Type>()) return fmt::format("the type `{}`", Describe(*type));
  if (const auto* expr = value->As<Expr>()) {
    return expr->ty ? fmt::format("a value of type `{}`", Describe(*expr->ty)) : "an expression";
  }
  return fmt::format("a `{}`", ir::KindName(value->kind()));
}

std::string DescribeFormat(Format format) {
  const int rank = format.spatial_rank;
  switch (format.coercion) {
    case Coercion::kExpr:
    case Coercion::kValue:
    case Coercion::kCustom:
      return "a Relax expression";
    case Coercion::kShape:
      return "a shape";
    case Coercion::kTuple:
    case Coercion::kArguments:
      return "a tuple of expressions";
    case Coercion::kScalar:
      return "a scalar";
    case Coercion::kExtern:
      return "a function or its name";
    case Coercion::kDataTypeExpr:
    case Coercion::kDataType:
      return "a dtype";
    case Coercion::kTypes:
    case Coercion::kOutputs:
      return "a type or a list of types";
    case Coercion::kBool:
      return "`True` or `False`";
    case Coercion::kInt:
    case Coercion::kIntImm:
      return "an integer";
    case Coercion::kFloat:
      return "a number";
    case Coercion::kFloatImm:
      return "a float";
    case Coercion::kString:
      return "a string";
    case Coercion::kInts:
      return "a list of integers";
    case Coercion::kFloats:
      return "a list of numbers";
    case Coercion::kAxes:
      return "an integer or a list of integers";
    case Coercion::kPerAxis:
      return rank == 1 ? "1 integer" : fmt::format("1 or {} integers", rank);
    case Coercion::kPadding:
      return rank == 1 ? "1 or 2 integers" : fmt::format("1, {} or {} integers", rank, 2 * rank);
    case Coercion::kDict:
      return "a dictionary";
    case Coercion::kIndexMap:
      return "an index map";
    case Coercion::kVDevice:
      return "a virtual device";
    case Coercion::kMesh:
      return "a device mesh";
    case Coercion::kPlacement:
      return "a placement";
  }
  return {};
}

Ref<Expr> CoerceOperand(Coercion coercion, const Object& value, Version version) {
  const auto* items = value.As<ir::Array>();
  const auto* text = value.As<ir::String>();
  if (coercion == Coercion::kValue) return ToRelax(&value, version);
  if (coercion == Coercion::kArguments) return ArgumentTuple(value, version);
  if (coercion == Coercion::kShape && items != nullptr) return ToRelaxShape(*items);
  if (coercion == Coercion::kTuple && items != nullptr) return TupleOperand(*items, version);
  if (coercion == Coercion::kExtern && text != nullptr) return MakeExternFunc(text->value);
  if (coercion == Coercion::kDataTypeExpr && !value.Is<Expr>()) return ToRelaxDataType(&value);
  if (coercion == Coercion::kScalar) {
    const auto* expr = value.As<Expr>();
    if (IsPythonNumber(value) || (expr != nullptr && expr->is_prim())) {
      return ToRelaxScalar(&value, version);
    }
  }
  return PlainOperand(value, version);
}

Ref<Object> CoerceAttribute(Format format, const Ref<Object>& value,
                            const RelaxCallContext& context) {
  const size_t rank = format.spatial_rank;
  switch (format.coercion) {
    case Coercion::kBool:
      return Rebox<ir::Bool>(value, IntegerOf(value.get()));
    case Coercion::kInt:
      return BoxInteger(value);
    case Coercion::kFloat:
      return BoxFloat(value);
    case Coercion::kString:
      return value->As<ir::String>();
    case Coercion::kDataType:
      return Rebox<ir::DataTypeValue>(value, DataTypeOf(*value));
    case Coercion::kInts:
      return BoxEach<ir::Int>(value, BoxInteger);
    case Coercion::kFloats:
      return BoxEach<ir::Float>(value, BoxFloat);
    case Coercion::kAxes:
      return BoxAxes(value);
    case Coercion::kPerAxis:
      return Repeated(value, rank, rank);
    case Coercion::kPadding:
      return Repeated(value, rank, 2 * rank);
    case Coercion::kIntImm:
    case Coercion::kFloatImm:
      return BoxImmediate(format.coercion, value);
    case Coercion::kDict:
      return value->As<ir::Map>();
    case Coercion::kIndexMap:
      return value->As<ir::IndexMap>();
    case Coercion::kVDevice:
      return NodeOrNamed<ir::VDevice>(
          *value, [&](std::string_view name) { return FindVDevice(name, context.global_infos); });
    case Coercion::kMesh:
      return NodeOrNamed<ir::DeviceMesh>(*value, [&](std::string_view name) {
        return FindDeviceMesh(name, context.global_infos);
      });
    case Coercion::kPlacement:
      return NodeOrNamed<ir::Placement>(*value, ParsePlacement);
    case Coercion::kExpr:
    case Coercion::kValue:
    case Coercion::kShape:
    case Coercion::kTuple:
    case Coercion::kArguments:
    case Coercion::kScalar:
    case Coercion::kExtern:
    case Coercion::kDataTypeExpr:
    case Coercion::kTypes:
    case Coercion::kOutputs:
    case Coercion::kCustom:
      break;
  }
  return nullptr;
}

Ref<Expr> MakeExternFunc(std::string_view symbol) {
  return Make<ir::ExternFunc>(ExternFuncType(), nullptr, std::string(symbol));
}

}  // namespace relax

using ir::Ref;

Ref<ir::Expr> ToRelax(const ir::Object* value, Version version) {
  if (value != nullptr) {
    if (const auto* expr = value->As<ir::Expr>()) {
      return expr->is_prim() ? relax::WrapScalar(expr, version) : expr;
    }
    if (const auto* number = value->As<ir::Float>()) {
      return relax::WrapScalar(arith::FloatImm(ir::kFloat64, number->value), version);
    }
    if (const auto integer = relax::IntegerOf(value)) {
      return relax::WrapScalar(relax::Constant(*integer), version);
    }
    if (const auto* text = value->As<ir::String>()) return ir::StringImm::Of(text->value);
    if (const auto* items = value->As<ir::Array>()) return relax::TupleOperand(*items, version);
  }
  Fail(codes::kTypeMismatch, "expected a Relax expression, not {}", relax::DescribeValue(value));
}

Ref<ir::Expr> ToRelaxScalar(const ir::Object* value, Version version) {
  const Ref<ir::Object> boxed = value;
  if (HasUnifiedTypes(version)) {
    if (const auto* flag = boxed.As<ir::Bool>())
      return ir::IntImm::Get(ir::kBool, flag->value ? 1 : 0);
  } else if (const auto* number = boxed.As<ir::Float>()) {
    return relax::WrapScalar(arith::Literal(number->value), version);
  }
  const auto* expr = boxed.As<ir::Expr>();
  if (expr != nullptr && expr->Is<ir::UnknownExpr>()) return expr;
  if (expr != nullptr ? expr->is_prim() : relax::NumberOf(value).has_value()) {
    return ToRelax(value, version);
  }
  Fail(codes::kTypeMismatch, "expected a number or a TIR expression, not {}",
       relax::DescribeValue(value));
}

Ref<ir::Expr> ToRelaxShape(const ir::Array& sizes) {
  relax::Sizes values;
  values.reserve(sizes.items.size());
  for (const Ref<ir::Object>& size : sizes.items) {
    if (const auto* expr = size.As<ir::Expr>()) {
      values.push_back(relax::AsDimension(expr));
    } else if (const auto integer = relax::IntegerOf(size.get())) {
      values.push_back(relax::Constant(*integer));
    } else {
      Fail(codes::kTypeMismatch, "a size must be an integer, not {}",
           relax::DescribeValue(size.get()));
    }
  }
  return ir::ShapeExpr::Of(std::move(values));
}

Ref<ir::Expr> ToRelaxDataType(const ir::Object* name) {
  const auto dtype = name != nullptr ? relax::DataTypeOf(*name) : std::nullopt;
  if (!dtype) Fail(codes::kTypeMismatch, "{} is not a dtype", relax::DescribeValue(name));
  return ir::Make<ir::GenericConst>(ir::AnyType::Get(), ir::Make<ir::DataTypeValue>(*dtype));
}

}  // namespace tvmscript::dialect
