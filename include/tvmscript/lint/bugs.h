#pragma once

#include "tvmscript/base/code.h"

namespace tvmscript::lint {

/// Whether the warning says that a kernel computes something else than it seems to. The others,
/// such as an unused buffer, are the normal state between two passes.
bool IsBug(Code code);

}  // namespace tvmscript::lint
