#pragma once

#include <string>
#include <string_view>

namespace tvmscript {

/// Users' text as it may be shown, and the cells that a terminal gives it.
struct Shown {
  std::string text;
  size_t width = 0;
};

/// Whether the character could steer a terminal, break the line or reorder it.
bool IsUnsafe(char32_t c);

/// Replaces such characters, and what is not UTF-8.
Shown Show(std::string_view text);

/// Likewise for many lines, which keep their tabs and their ends.
std::string ShowLines(std::string_view text);
/// The same JSON, with an escape for each such character that its strings hold as it is.
std::string ShowJson(std::string_view json);

/// A path for a list that programs read too. As in git, one that needs escapes stands in quotes,
/// with those bytes in octal.
std::string QuotedPath(std::string_view path);

/// `text` in a terminal's `style`, such as `1;31`, if `colour` is on.
std::string Styled(std::string_view text, std::string_view style, bool colour);

}  // namespace tvmscript
