#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/reflection.h"

namespace tvmscript::ir {

/// `node` after `change`: the node itself if nothing else holds it, and otherwise a copy.
Ref<Object> Update(Ref<Object> node, FunctionRef<void(Object&)> change);

/// Empties a `kNodes` field of a node that is not finished yet.
void ClearChildren(Object& node, const FieldInfo& field);

}  // namespace tvmscript::ir
