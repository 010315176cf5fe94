#include "convert.h"

#include <array>
#include <charconv>

#include "admission.h"
#include "builtin.h"
#include "edit_recording.h"
#include "live/foreign.h"
#include "python/python.h"
#include "recording.h"
#include "steps.h"
#include "traversal.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/suggest.h"
#include "tvmscript/build/buffers.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/dtype_names.h"
#include "tvmscript/dialect/intrinsics.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/runtime.h"

namespace tvmscript::eval {
namespace {

using ir::Expr;
using ir::Object;
using ir::Ref;
using Tag = Value::Tag;

/// Checks and counts the copying of a string into the IR. A list may hold one long string many
/// times over.
std::string_view CountCopy(Interpreter& in, const Value& string) {
  constexpr size_t kBytesPerStep = 64;
  in.Step(string.text().size() / kBytesPerStep);
  CheckEncodable(string.text());
  return string.text();
}

bool IsRelaxOnly(const Expr& expr) {
  return !expr.ty ||
         ir::KindRange{ir::Kind::kShapeType, ir::Kind::kDTensorType}.Contains(expr.ty->kind());
}

Ref<Expr> NodeToExpr(const Interpreter& in, Value value) {
  if (const auto* expr = value.As<Expr>(); expr != nullptr && !IsRelaxOnly(*expr)) {
    const auto* buffer = expr->ty.As<ir::BufferType>();
    if (buffer == nullptr) return std::move(value).Take<Expr>();
    if (expr->Is<ir::Var>() && dialect::IsScalar(*buffer))
      return build::ScalarElement(&expr->To<ir::Var>());
    if (expr->Is<ir::Call>())
      Fail(codes::kUnsupported, "a call that gives a whole buffer is only modelled as a statement");
  }
  if (const auto* axis = value.As<ir::IterVar>()) return axis->var;
  if (const auto* region = value.As<ir::TensorRegion>()) {
    if (HasSliceLoads(in.version)) {
      Ref<Expr> load = build::LoadOf(*region);
      if (EditFacts* facts = EditSink(in)) facts->slice_loads.push_back({region->span(), load});
      return load;
    }
    Fail(codes::kTypeMismatch,
         "this is a region of `{}` and not a value; index each dimension, with `T.Ramp` for a "
         "vector",
         region->source->name);
  }
  Fail(codes::kTypeMismatch, "expected a number or a TIR expression, not {}", value.Describe());
}

Ref<Object> BoxWithin(Interpreter& in, const Value& value, uint32_t depth);

Ref<Object> BoxCell(Interpreter& in, const Value& value, uint32_t depth) {
  CheckNesting(depth);
  if (const auto* sequence = value.As<Sequence>()) {
    if (depth > 1) in.Step(sequence->items.size());
    ir::List<Object> items;
    items.reserve(sequence->items.size());
    for (const Value& item : sequence->items) items.push_back(BoxWithin(in, item, depth + 1));
    return ir::Make<ir::Array>(std::move(items));
  }
  if (const auto* dict = value.As<Dict>()) {
    // An entry takes several times the memory of a list's item.
    constexpr size_t kStepsPerEntry = 8;
    if (depth > 1) in.Step(kStepsPerEntry * dict->entries.size());
    ir::Map map;
    for (const auto& [key, item] : dict->entries) {
      if (!key.is_text())
        Fail(codes::kUnsupported, "only strings are supported as the keys of an attribute, not {}",
             key.Describe());
      map.keys.push_back(ir::Make<ir::String>(std::string(CountCopy(in, key))));
      map.values.push_back(BoxWithin(in, item, depth + 1));
    }
    return ir::Finish(std::move(map));
  }
  if (const auto* meta = value.As<MetaVar>()) return BoxWithin(in, meta->value, depth + 1);
  if (Ref<Object> live = ForeignNode(value)) return live;
  // TVM wraps a function among an attribute's items. We never run it, so it needs no body.
  if (depth > 0 && (value.tag() == Tag::kBuiltin || value.As<Closure>() != nullptr))
    return ir::Make<ir::PackedFunc>();
  Fail(codes::kTypeMismatch, "{} cannot be part of the IR", value.Describe());
}

Ref<Object> BoxWithin(Interpreter& in, const Value& value, uint32_t depth) {
  switch (value.tag()) {
    case Tag::kUnbound:
    case Tag::kNone:
      return nullptr;
    case Tag::kBool:
      return ir::Make<ir::Bool>(value.integer() != 0);
    case Tag::kInt:
      return ir::Make<ir::Int>(value.integer());
    case Tag::kFloat:
      return ir::Make<ir::Float>(value.real());
    case Tag::kText:
      return ir::Make<ir::String>(std::string(CountCopy(in, value)));
    case Tag::kDType:
      return ir::Make<ir::DataTypeValue>(value.dtype());
    case Tag::kNode:
      return value.As<Object>();
    case Tag::kBigInt:
    case Tag::kUnknown:
      return ToExpr(in, value);
    case Tag::kNamespace:
    case Tag::kBuiltin:
    case Tag::kCell:
      break;
  }
  return BoxCell(in, value, depth);
}

Value PlainField(Interpreter& in, const Object& node, const ir::FieldInfo& field) {
  switch (field.type) {
    case ir::FieldType::kNode:
      return Unbox(in, field.Child(node));
    case ir::FieldType::kBool:
      return Value::Bool(field.Read<bool>(node));
    case ir::FieldType::kEnum:
      return Value::Int(field.Read<uint8_t>(node));
    case ir::FieldType::kInt:
      return Value::Int(field.Read<int64_t>(node));
    case ir::FieldType::kFloat:
      return Value::Float(field.Read<double>(node));
    case ir::FieldType::kString:
      return in.Keep(field.Read<std::string>(node));
    case ir::FieldType::kName:
      return Value::Text(field.Read<std::string_view>(node));
    case ir::FieldType::kDataType: {
      const auto dtype = field.Read<ir::DataType>(node);
      return dtype.is_unknown() ? Interpreter::StillUnknown() : in.Keep(dtype.Name());
    }
    case ir::FieldType::kInts:
    case ir::FieldType::kNodes:
      break;
  }
  std::vector<Value> items;
  if (field.type == ir::FieldType::kInts) {
    for (const int64_t item : field.Read<std::vector<int64_t>>(node))
      items.push_back(Value::Int(item));
  }
  for (size_t i = 0; i < field.ChildCount(node); ++i)
    items.push_back(Unbox(in, field.Child(node, i)));
  if (MayRepeat(in)) in.Step(items.size());
  return Value::List(std::move(items));
}

Value GlobalOf(Call& call) {
  for (const Ref<ir::GlobalVar>& global : call[0].As<ir::IRModule>()->globals) {
    if (global->name_hint == call[1].text()) return global;
  }
  Fail(codes::kUndefinedMember, "the module has no function `{}`", call[1].text());
}

constexpr auto kModuleMethods =
    std::to_array<BuiltinRow>({{"get_global_var", "self, name: str", GlobalOf}});

}  // namespace

Ref<Expr> ToExpr(Interpreter& in, Value value) {
  switch (value.tag()) {
    case Tag::kInt:
      return arith::Literal(value.integer());
    case Tag::kFloat:
      return arith::Literal(value.real());
    case Tag::kBool:
      return ir::IntImm::Get(ir::kBool, value.integer());
    case Tag::kBigInt:
      return ir::IntImm::Get(ir::DataType::UInt(64), value.integer());
    case Tag::kText:
      return ir::StringImm::Of(CountCopy(in, value));
    case Tag::kUnknown: {
      in.NoteGap(value.origin());
      Ref<Expr> unknown = ir::Make<ir::UnknownExpr>(ir::PrimType::Get(ir::DataType::Unknown()));
      RecordFormula(in, *unknown, value);
      return unknown;
    }
    case Tag::kUnbound:
    case Tag::kNone:
    case Tag::kDType:
    case Tag::kNamespace:
    case Tag::kBuiltin:
    case Tag::kNode:
    case Tag::kCell:
      break;
  }
  return NodeToExpr(in, std::move(value));
}

bool RejectsPrintedForms(const Interpreter& in) { return in.options.verify && !in.is_dump; }

dialect::Number ToElement(const Value& value) {
  if (value.is_float()) return value.real();
  if (value.tag() == Value::Tag::kBigInt) return static_cast<uint64_t>(value.integer());
  if (value.is_number()) return value.integer();
  // TVM prints what is not finite as a string.
  if (value.is_text() &&
      (value.text() == "inf" || value.text() == "-inf" || value.text() == "nan")) {
    double number = 0;
    std::from_chars(value.text().begin(), value.text().end(), number);
    return number;
  }
  Fail(codes::kTypeMismatch, "a constant holds numbers, not {}", value.Describe());
}

ir::DataType ToDType(const Value& value) {
  if (value.tag() == Tag::kDType) return value.dtype();
  if (value.is_unknown()) return ir::DataType::Unknown();
  if (const auto* type = value.As<ir::PrimType>()) return type->dtype;
  if (const auto* boxed = value.As<ir::DataTypeValue>()) return boxed->value;
  if (value.tag() == Tag::kBuiltin && value.builtin().name == "T.handle")
    return ir::DataType::Handle();
  if (!value.is_text()) Fail(codes::kTypeMismatch, "expected a dtype, not {}", value.Describe());
  if (const std::optional<ir::DataType> dtype = dialect::ParseWrittenDType(value.text()))
    return *dtype;
  constexpr std::array<std::string_view, 14> kCommon{
      "float32", "float16", "float64", "bfloat16", "int32",  "int64", "int8",
      "int16",   "uint8",   "uint16",  "uint32",   "uint64", "bool",  "handle"};
  Fail(codes::kTypeMismatch, "`{}` is not a dtype{}", value.text(),
       DidYouMean(value.text(), kCommon));
}

Ref<ir::Type> ToType(Interpreter& in, Value value) {
  if (value.is_none()) return ir::TupleType::Void();
  if (value.is_unknown()) {
    in.NoteGap(value.origin());
    return ir::UnknownType::Get();
  }
  if (value.is_text() || value.tag() == Tag::kDType)
    return dialect::TypeOf(ToDType(value), in.version);
  if (value.tag() == Tag::kBuiltin) value = Invoke(in, value, {}, {});
  if (value.As<ir::Type>() != nullptr) return std::move(value).Take<ir::Type>();
  if (const auto* var = value.As<ir::Var>()) return var->ty;
  Fail(codes::kTypeMismatch, "expected a type, not {}", value.Describe());
}

Ref<Object> Box(Interpreter& in, const Value& value) { return BoxWithin(in, value, 0); }

Value Unbox(Interpreter& in, const Object* node) {
  if (node == nullptr) return Value::None();
  if (node->Is<ir::UnknownExpr>() || node->Is<ir::UnknownType>())
    return Interpreter::StillUnknown();
  if (const auto* map = node->As<ir::Map>()) {
    Value dict = Value::New<Dict>();
    for (size_t i = 0; i < map->size(); ++i)
      dict.As<Dict>()->Set(in.Keep(map->keys[i]->value), Unbox(in, map->values[i].get()));
    return dict;
  }
  const bool is_plain = node->kind() <= ir::Kind::kArray;
  return is_plain ? PlainField(in, *node, ir::FieldsOf(node->kind())[0]) : Value(Ref<Object>(node));
}

Value NodeField(Interpreter& in, const Object& node, std::string_view name) {
  if (node.Is<ir::IRModule>() && name == "get_global_var")
    return FindMethod(in, kModuleMethods, Ref<Object>(&node), name);
  const ir::FieldInfo* field = ir::FindField(node.kind(), name);
  if (field != nullptr && (name != "ty" || HasUnifiedTypes(in.version)))
    return PlainField(in, node, *field);
  // An unknown size or dtype changes nothing about what a buffer or its element is.
  const auto* var = node.As<ir::Var>();
  const bool is_certain =
      node.Is<ir::TensorLoad>() || (var != nullptr && (var->is_buffer() || var->is_prim()));
  if (node.partial() && !is_certain) return Interpreter::StillUnknown();
  const std::string what = Value(Ref<Object>(&node)).Describe();
  // Expressions have no members beyond their fields and the methods that are modelled.
  if (node.Is<Expr>() && !node.Is<ir::BaseFunc>()) {
    constexpr std::array<std::string_view, 11> kCommon{"access_ptr",  "astype", "data",  "dtype",
                                                       "elem_offset", "ptr_to", "scope", "shape",
                                                       "strides",     "vload",  "vstore"};
    Fail(codes::kUndefinedMember, "{} has no attribute `{}`{}", what, name,
         DidYouMean(name, kCommon));
  }
  Fail(codes::kUnsupported, "the attribute `{}` of {} is not supported", name, what);
}

}  // namespace tvmscript::eval
