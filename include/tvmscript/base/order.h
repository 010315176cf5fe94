#pragma once

#include "tvmscript/base/diagnostic.h"

namespace tvmscript {

/// Those in `main` by place, then those in other files as they are.
void SortByPlace(Diagnostics& diagnostics, const Source& main);

}  // namespace tvmscript
