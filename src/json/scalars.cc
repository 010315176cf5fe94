#include "json/scalars.h"

#include <limits>

#include "json/schema.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::json {
namespace {

using ir::FieldInfo;
using ir::FieldType;
using ir::Kind;
using ir::Object;
using ir::Ref;

template <class T>
T Expect(const Scalar& value, std::string_view what) {
  if (const T* content = std::get_if<T>(&value)) return *content;
  Fail(codes::kInvalidGraph, "expected {}", what);
}

bool AsBool(const Scalar& value) { return Expect<bool>(value, "`true` or `false`"); }

double AsFloat(const Scalar& value) {
  using Limits = std::numeric_limits<double>;
  if (const auto* integer = std::get_if<int64_t>(&value)) return static_cast<double>(*integer);
  if (value == Scalar(std::string_view("NaN"))) return Limits::quiet_NaN();
  if (value == Scalar(std::string_view("Infinity"))) return Limits::infinity();
  if (value == Scalar(std::string_view("-Infinity"))) return -Limits::infinity();
  return Expect<double>(value, "a number");
}

}  // namespace

int64_t AsInt(const Scalar& value) { return Expect<int64_t>(value, "a 64-bit integer"); }
std::string_view AsText(const Scalar& value) { return Expect<std::string_view>(value, "a string"); }

ir::DataType AsDataType(const Scalar& value) {
  const std::string_view name = AsText(value);
  if (name == ir::DataType::Unknown().Name()) return ir::DataType::Unknown();
  if (const auto dtype = ir::DataType::Parse(name)) return *dtype;
  Fail(codes::kInvalidGraph, "`{:.80}` is no dtype", name);
}

void ReadInline(Kind kind, const FieldInfo& field, const Scalar& value, Object& node) {
  if (field.type == FieldType::kBool) {
    field.Write<bool>(node) = AsBool(value);
  } else if (field.type == FieldType::kEnum) {
    const auto number = static_cast<uint64_t>(AsInt(value));
    const size_t count = EnumNames(kind, field.name).size();
    if (number >= count) Fail(codes::kInvalidGraph, "expected a number below {}", count);
    field.Write<uint8_t>(node) = static_cast<uint8_t>(number);
  } else if (field.type == FieldType::kInt) {
    field.Write<int64_t>(node) = AsInt(value);
  } else if (field.type == FieldType::kFloat) {
    field.Write<double>(node) = AsFloat(value);
  } else {
    field.Write<ir::DataType>(node) = AsDataType(value);
  }
}

Ref<Object> Box(Kind kind, const Scalar& value) {
  return ir::Construct(kind,
                       [&](Object& box) { ReadInline(kind, ir::FieldsOf(kind)[0], value, box); });
}

}  // namespace tvmscript::json
