#include <array>
#include <bit>

#include "../convert.h"
#include "data.h"
#include "numbers.h"
#include "text.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"

namespace tvmscript::eval {
namespace {

constexpr auto kIntMethods = std::to_array<BuiltinRow>({
    {"bit_length", "self",
     [](Call& c) {
       const WideInt integer = ToNumber(c[0]).integer;
       return Value::Unsigned(std::bit_width(static_cast<uint64_t>(std::max(integer, -integer))));
     }},
});

constexpr auto kDTypeMethods = std::to_array<BuiltinRow>({
    {"with_lanes", "self, lanes: int",
     [](Call& c) {
       if (c[1].integer() < 1 || c[1].integer() > INT16_MAX)
         Fail(codes::kInvalidCall, "a dtype cannot have {} lanes", c[1].integer());
       return Value::DType(c[0].dtype().WithLanes(static_cast<int16_t>(c[1].integer())));
     }},
});

Value DTypeAttribute(Interpreter& in, ir::DataType dtype, std::string_view name) {
  constexpr int kByte = 8;
  RequireKnown(Value::DType(dtype));
  if (name == "bits") return Value::Int(dtype.bits);
  if (name == "lanes") return Value::Int(dtype.lanes);
  if (name == "itemsize") return Value::Int((dtype.bits * dtype.lanes + kByte - 1) / kByte);
  if (name == "type_code") return Value::Int(static_cast<int>(dtype.code));
  if (name == "dtype") return Value::DType(dtype);
  const Value method = FindMethod(in, kDTypeMethods, Value::DType(dtype), name);
  return method.is_bound() ? method : TextMethod(in, in.Keep(dtype.Name()), name);
}

/// `target.kind`
class TargetKind final : public Cell {
 public:
  explicit TargetKind(Value name) : name_(std::move(name)) {}
  [[nodiscard]] std::string Describe() const override { return "the kind of a target"; }
  Value Attribute(Interpreter& /*in*/, std::string_view name) override {
    if (name != "name") Fail(codes::kUnsupported, "`{}` of a target's kind is not modelled", name);
    return name_;
  }

 private:
  Value name_;
};

Value TargetAttribute(Interpreter& in, const ir::Target& target, std::string_view name) {
  if (name == "kind") return Value::New<TargetKind>(in.Keep(target.kind_name()));
  if (name == "attrs") return Unbox(in, target.config.get());
  const ir::Ref<ir::Object>* option = target.config->Find(name);
  if (option == nullptr || name == "host")
    Fail(codes::kUnsupported, "`{}` of this target is not modelled", name);
  return Unbox(in, option->get());
}

}  // namespace

Value PythonAttribute(Interpreter& in, const Value& value, std::string_view name) {
  Value result;
  if (const auto* target = value.As<ir::Target>()) return TargetAttribute(in, *target, name);
  if (const std::optional<ir::DataType> dtype = AsDType(value)) {
    result = DTypeAttribute(in, *dtype, name);
  } else if (value.is_text()) {
    result = TextMethod(in, value, name);
  } else if (value.tag() == Value::Tag::kBuiltin) {
    result = in.library().Find(in.library().Space(value.builtin().name), name);
  } else if (value.is_number() && !value.is_float()) {
    // The members of an `IntEnum` are plain ints here.
    if (name == "value") return value;
    result = FindMethod(in, kIntMethods, value, name);
  }
  if (result.is_bound()) return result;
  if (name.starts_with("__") || value.tag() == Value::Tag::kBuiltin ||
      (value.is_number() && (name == "is_integer" || name == "name")))
    Fail(codes::kUnsupported, "`{}` of {} is not modelled", name, value.Describe());
  Fail(codes::kUndefinedMember, "{} has no attribute `{}`", value.Describe(), name);
}

Value PythonItem(Interpreter& in, const Value& value, const Value& index) {
  // `list[int]`
  if (value.tag() == Value::Tag::kBuiltin)
    Fail(codes::kUnsupported, "generic types are not modelled");
  const std::optional<std::string> text = AsText(value);
  if (!text) Fail(codes::kTypeMismatch, "{} cannot be indexed", value.Describe());
  CountScan(in, index);
  if (FindUnknown(index) != nullptr) return in.UnknownOf(std::array{index});
  CountSearch(in, text->size());
  const std::vector<std::string_view> characters = Characters(*text);
  const auto* slice = index.As<Slice>();
  if (slice == nullptr) return in.Keep(std::string(characters[Position(index, characters.size())]));
  std::string selected;
  for (const size_t position : Positions(*slice, characters.size()))
    selected += characters[position];
  return in.Keep(std::move(selected));
}

}  // namespace tvmscript::eval
