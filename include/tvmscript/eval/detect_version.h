#pragma once

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::eval {

/// The versions that the file's own markers allow. Where they conflict, it is the one version
/// that the file is best read as, and one finding is added to `diagnostics`.
dialect::Versions DetectVersions(const syntax::Tree& tree, Diagnostics& diagnostics);

}  // namespace tvmscript::eval
