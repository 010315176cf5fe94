#pragma once

#include "tvmscript/ir/reflection.h"

/// The checks on a node that was put together field by field, as a graph's nodes are, and not by a
/// builder. They throw `Error`.
namespace tvmscript::json {

/// For a list: whether its items may.
bool MayBeNull(ir::Kind kind, const ir::FieldInfo& field);
/// That no needed field is null, and that each enumeration has one of its values.
void CheckFields(const ir::Object& node);
/// Checks what the builders guarantee beyond that, given that the children have passed. Returns
/// the one node that stands for all that equal `node`, where there is one, and else `node`.
ir::Ref<ir::Object> Admit(ir::Ref<ir::Object> node);

}  // namespace tvmscript::json
