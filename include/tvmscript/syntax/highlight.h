#pragma once

#include <string>
#include <string_view>

namespace tvmscript::syntax {

/// Python text with ANSI colours for its keywords, literals, decorators and comments. Taking the
/// colours out gives `text` back, even if it is not valid Python.
std::string Highlight(std::string_view text);

}  // namespace tvmscript::syntax
