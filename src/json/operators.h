#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/dialect/relax_operators.h"

/// Operators and their attributes as TVM's graphs name them.
namespace tvmscript::json {

/// Such as `tirx.exp`, `prim.if_then_else` or `relax.add`.
std::string RegisteredName(const ir::Op& op, dialect::Version version);
/// Null if we have no such operator.
const ir::Op* FindRegistered(std::string_view name, dialect::Version version);

/// A field of an operator's attributes.
struct AttrField {
  std::string_view name;
  /// The kind of plain value that stands inline; nothing if the field is the index of a node.
  std::optional<ir::Kind> inline_kind;
};

/// The schema that the attributes of `call` must have, or null if they are free.
const dialect::AttrsSchema* SchemaOfAttrs(const ir::Call& call);
/// For attributes that stand outside a call. Null if no operator has that schema.
const dialect::AttrsSchema* SchemaNamed(std::string_view type_key, dialect::Version version);
std::vector<AttrField> FieldsOfAttrs(const dialect::AttrsSchema& schema);

}  // namespace tvmscript::json
