#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tvmscript::server {

/// The absolute path of a `file:` URI on this machine. Nothing for any other.
std::optional<std::string> PathOf(std::string_view uri);

}  // namespace tvmscript::server
