#pragma once

#include <string>
#include <string_view>

namespace tvmscript {

/// Whether `word` stands in `text` as a whole identifier.
bool HasWord(std::string_view text, std::string_view word);

/// `1 file`, `2 files`
std::string Counted(size_t count, std::string_view noun);

}  // namespace tvmscript
