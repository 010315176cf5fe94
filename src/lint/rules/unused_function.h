#pragma once

#include "tvmscript/ir/object.h"

namespace tvmscript::lint {

/// Whether it is a module for which `unused-function` looks at the rest of the file.
bool HasPrivateFunction(const ir::Object& definition);

}  // namespace tvmscript::lint
