#pragma once

#include "../value.h"

namespace tvmscript::eval {

/// Whether `value` may have been built from an unknown one, whose origin it no longer tells. Host
/// code must not hand such a value to a definition, which would not learn of the gap.
bool MayHideGaps(const Value& value);

}  // namespace tvmscript::eval
