#pragma once

#include "migrate/subject.h"

namespace tvmscript::migrate::host {

/// Rewrites the imports of TVM and the names that come from them, by the table in moves.cc.
void MoveNames(Subject& subject);

}  // namespace tvmscript::migrate::host
