#pragma once

#include <string>
#include <string_view>

namespace tvmscript {

/// Users' text as it may be shown, and the cells that a terminal gives it.
struct Shown {
  std::string text;
  size_t width = 0;
};

/// Replaces what could steer a terminal, break the line or reorder it, and what is not UTF-8.
Shown Show(std::string_view text);

/// `text` in a terminal's `style`, such as `1;31`, if `colour` is on.
std::string Styled(std::string_view text, std::string_view style, bool colour);

}  // namespace tvmscript
