#pragma once

#include "migrate/subject.h"

namespace tvmscript::migrate {

/// `T.LetStmt(e, var=v)` gave `v` a value only for its body, and `T.bind` does so to the end of the
/// block. Refuses the functions in which `v` has another binding or use that this would reach.
void RefuseRebindings(Subject& subject);

}  // namespace tvmscript::migrate
