#pragma once

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/base/source.h"

namespace tvmscript::workspace {

/// Makes the fixes among `findings` that belong to `source`, then those that `check` finds in the
/// result, until none is left. A source that cannot be read whole stays as it is. Throws
/// `std::runtime_error` if the fixes break the syntax or do not come to an end.
Edited FixUntilDone(const Source& source, const Diagnostics& findings,
                    FunctionRef<Diagnostics(const Source&)> check);

}  // namespace tvmscript::workspace
