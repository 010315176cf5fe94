#pragma once

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/object.h"

namespace tvmscript::ir {

/// `node` after `change`: the node itself if nothing else holds it, and otherwise a copy.
Ref<Object> Update(Ref<Object> node, FunctionRef<void(Object&)> change);

}  // namespace tvmscript::ir
