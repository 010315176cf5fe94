#include "tvmscript/dialect/version.h"

namespace tvmscript::dialect {

std::string Name(Version version) { return "0." + std::to_string(static_cast<int>(version)); }

std::optional<Version> ParseVersion(std::string_view name) {
  // A patch release reads the same scripts.
  name = name.substr(0, name.find('.', name.find('.') + 1));
  for (auto minor = static_cast<int>(kOldest); minor <= static_cast<int>(kNewest); ++minor) {
    if (name == Name(static_cast<Version>(minor))) return static_cast<Version>(minor);
  }
  return std::nullopt;
}

}  // namespace tvmscript::dialect
