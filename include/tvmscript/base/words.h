#pragma once

#include <string_view>

namespace tvmscript {

/// Whether `word` stands in `text` as a whole identifier.
bool HasWord(std::string_view text, std::string_view word);

}  // namespace tvmscript
