#pragma once

#include <string_view>

namespace tvmscript::syntax {

/// Whether the lexer takes all of `text` for one name. A keyword is none.
bool IsName(std::string_view text);

}  // namespace tvmscript::syntax
