#pragma once

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::lint {

/// Drops the findings in code that is wrong on purpose: all in what a `pytest.raises` block
/// provokes, and the warnings in a definition with `check_well_formed=False`.
void ExcuseNegativeTests(const syntax::Tree& tree, Diagnostics& diagnostics);

}  // namespace tvmscript::lint
