#pragma once

#include <string_view>
#include <variant>

#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/value.h"

/// Fields and the entries of maps, by name.
namespace tvmscript {

/// Throws if the kind has no such field.
const ir::FieldInfo& FieldNamed(ir::Kind kind, std::string_view name);

inline bool IsMap(const ir::Object& node) { return node.Is<ir::Map>() || node.Is<ir::ObjectMap>(); }

/// Whether the field is for attributes or annotations, which are null where there are none.
inline bool HoldsMap(const ir::FieldInfo& field) {
  return field.type == ir::FieldType::kNode && field.access->kinds.first == ir::Kind::kMap;
}

/// What tells one key of a map from another.
using Key = std::variant<std::string_view, int64_t, uint64_t, const ir::Object*>;

inline Key KeyOf(const ir::Object& key) {
  if (const auto* text = key.As<ir::String>()) return text->value;
  if (const auto* number = key.As<ir::Int>()) return number->value;
  const auto* constant = key.As<ir::IntImm>();
  if (constant == nullptr) return &key;
  const bool is_above_int64 = constant->value < 0 && constant->dtype().is_uint();
  return is_above_int64 ? Key(static_cast<uint64_t>(constant->value)) : Key(constant->value);
}

}  // namespace tvmscript
