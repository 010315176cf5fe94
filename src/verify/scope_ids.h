#pragma once

#include <optional>
#include <span>

#include "tvmscript/ir/tirx.h"
#include "tvmscript/verify/well_formed.h"

namespace tvmscript::verify {

/// The first contradiction among the constant extents of one kernel's scope ids, if there is one.
/// Unless `is_complete`, the kernel may have more ids.
std::optional<Violation> VerifyScopeIds(std::span<const ir::ScopeIdDefStmt* const> statements,
                                        bool is_complete);

}  // namespace tvmscript::verify
