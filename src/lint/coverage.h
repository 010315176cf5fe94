#pragma once

#include "tvmscript/eval/facts.h"
#include "tvmscript/lint/check.h"

namespace tvmscript::lint {

/// One entry for each definition and each macro that nothing calls.
std::vector<Coverage> MeasureCoverage(const syntax::Tree& tree, const eval::Result& result,
                                      const eval::Facts& facts);

}  // namespace tvmscript::lint
