#pragma once

#include <string_view>
#include <vector>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript::server {

/// Edits of whole lines that turn `before` into `after`, so that an editor's marks stay in place.
std::vector<Edit> LineEdits(std::string_view before, std::string_view after);

}  // namespace tvmscript::server
