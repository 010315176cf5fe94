#pragma once

#include <string_view>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/ir/expr.h"

namespace tvmscript::build {

/// `SetName` where `var`, or a buffer's pointer or strides, may belong to finished IR.
void SetNameUnless(const ir::Var& var, std::string_view name,
                   FunctionRef<bool(const ir::Var&)> is_finished);

}  // namespace tvmscript::build
