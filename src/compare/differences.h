#pragma once

#include <vector>

#include "pieces.h"
#include "quoter.h"

namespace tvmscript::compare {

/// How two roots that are not equal differ; for modules, apart from their functions. It is empty
/// only if `rules.callees` can explain it.
std::vector<Difference> FindDifferences(const Subject& before, const Subject& after,
                                        const PieceFinder::Rules& rules);

}  // namespace tvmscript::compare
