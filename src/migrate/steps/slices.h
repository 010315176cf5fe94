#pragma once

#include "migrate/subject.h"

namespace tvmscript::migrate {

/// Writes `T.Ramp` in the slices that are vectors. A slice lost its operators in 0.25, and is no
/// value at all from 0.27 on.
void SpellRamps(Subject& subject);

}  // namespace tvmscript::migrate
