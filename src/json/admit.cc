#include "tvmscript/json/admit.h"

#include "json/invariants.h"
#include "json/schema.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::json {

bool MayBeNull(ir::Kind kind, const ir::FieldInfo& field) {
  for (const FieldSchema& row : Schema::For(dialect::kNewest).Of(kind).fields) {
    if (row.info != &field) continue;
    if (field.type == ir::FieldType::kNodes)
      return row.nullable && field.role != ir::FieldRole::kLegacy;
    return row.nullable || row.encoding == Encoding::kAxisMap || row.encoding == Encoding::kMap ||
           row.encoding == Encoding::kDictAttrs || row.encoding == Encoding::kCallAttrs;
  }
  return false;
}

void CheckFields(const ir::Object& node) {
  for (const ir::FieldInfo& field : ir::FieldsOf(node.kind())) {
    if (field.type == ir::FieldType::kNode && field.role != ir::FieldRole::kDerived &&
        field.Child(node) == nullptr && !MayBeNull(node.kind(), field)) {
      Fail(codes::kInvalidGraph, "it needs its field `{}`", field.name);
    }
    if (field.type != ir::FieldType::kEnum) continue;
    const size_t count = EnumNames(node.kind(), field.name).size();
    if (field.Read<uint8_t>(node) >= count)
      Fail(codes::kInvalidGraph, "`{}` must be a number below {}", field.name, count);
  }
}

ir::Ref<ir::Object> Admit(ir::Ref<ir::Object> node) {
  CheckInvariants(*node);
  if (const auto* type = node.As<ir::PrimType>()) return ir::PrimType::Get(type->dtype);
  if (node->Is<ir::StringType>()) return ir::StringType::Get();
  if (node->Is<ir::TensorMapType>()) return ir::TensorMapType::Get();
  if (node->Is<ir::AnyType>()) return ir::AnyType::Get();
  if (node->Is<ir::UnknownType>()) return ir::UnknownType::Get();
  return node;
}

}  // namespace tvmscript::json
