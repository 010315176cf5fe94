#pragma once

#include "tvmscript/workspace/transform.h"

namespace tvmscript::workspace {

/// The formatter, with each file's settings and its check of the result.
Transformation Formatting();

}  // namespace tvmscript::workspace
