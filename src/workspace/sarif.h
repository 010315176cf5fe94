#pragma once

#include <string>
#include <string_view>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript::workspace {

std::string RenderSarif(const Diagnostics& findings, std::string_view version);

}  // namespace tvmscript::workspace
