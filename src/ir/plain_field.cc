#include "tvmscript/ir/plain_field.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "tvmscript/ir/data_type.h"

namespace tvmscript::ir {
namespace {

/// Zero's sign counts, and every NaN is the same.
bool SameFloat(double left, double right) {
  return std::bit_cast<uint64_t>(left) == std::bit_cast<uint64_t>(right) ||
         (std::isnan(left) && std::isnan(right));
}

}  // namespace

bool SamePlainField(const FieldInfo& field, const Object& left, const Object& right) {
  const auto same = [&]<class T>(std::type_identity<T>) {
    return field.Read<T>(left) == field.Read<T>(right);
  };
  switch (field.type) {
    case FieldType::kBool:
    case FieldType::kEnum:
      return same(std::type_identity<uint8_t>());
    case FieldType::kInt:
      return same(std::type_identity<int64_t>());
    case FieldType::kInts:
      return same(std::type_identity<std::vector<int64_t>>());
    case FieldType::kFloat:
      return SameFloat(field.Read<double>(left), field.Read<double>(right));
    case FieldType::kString:
      return same(std::type_identity<std::string>());
    case FieldType::kName:
      return same(std::type_identity<std::string_view>());
    case FieldType::kDataType:
      return same(std::type_identity<DataType>());
    case FieldType::kNode:
    case FieldType::kNodes:
      break;
  }
  return field.ChildCount(left) == field.ChildCount(right);
}

std::string DescribeField(const FieldInfo& field, const Object& node) {
  switch (field.type) {
    case FieldType::kBool:
      return field.Read<bool>(node) ? "True" : "False";
    case FieldType::kEnum:
      return std::to_string(field.Read<uint8_t>(node));
    case FieldType::kInt:
      return std::to_string(field.Read<int64_t>(node));
    case FieldType::kInts:
      return fmt::format("[{}]", fmt::join(field.Read<std::vector<int64_t>>(node), ", "));
    case FieldType::kFloat:
      return fmt::format("{}", field.Read<double>(node));
    case FieldType::kString:
      return fmt::format("{:?}", field.Read<std::string>(node).substr(0, 80));
    case FieldType::kName:
      return std::string(field.Read<std::string_view>(node));
    case FieldType::kDataType:
      return field.Read<DataType>(node).Name();
    case FieldType::kNode:
    case FieldType::kNodes:
      break;
  }
  return fmt::format("{} items", field.ChildCount(node));
}

}  // namespace tvmscript::ir
