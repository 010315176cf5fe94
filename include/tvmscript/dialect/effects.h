#pragma once

#include "tvmscript/ir/stmt.h"

namespace tvmscript::dialect {

/// Whether Relax may treat a call of the function as pure: it writes only to buffers of its own,
/// and calls nothing that has effects.
bool IsPure(const ir::PrimFunc& function);

}  // namespace tvmscript::dialect
