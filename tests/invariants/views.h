#pragma once

#include "files/script.h"

namespace tvmscript::files {

/// Each whole definition can be drawn, and differs from the one before exactly if the two are not
/// equal. Both are written as UTF-8 that is safe for a terminal.
void ExpectViews(const Script& script);

}  // namespace tvmscript::files
