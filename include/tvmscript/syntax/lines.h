#pragma once

#include <cstdint>
#include <string_view>

#include "tvmscript/base/utf8.h"
#include "tvmscript/syntax/characters.h"

/// Moves about in the text between tokens. Offsets run from 0 to the size of the text.
namespace tvmscript::syntax {

constexpr uint32_t SkipBlanks(std::string_view text, uint32_t at) {
  while (at < text.size() && IsBlank(text[at])) ++at;
  return at;
}

/// Where the blanks right before `at` start.
constexpr uint32_t BlanksBefore(std::string_view text, uint32_t at) {
  while (at > 0 && IsBlank(text[at - 1])) --at;
  return at;
}

/// The first line starts after any byte order mark.
constexpr bool IsLineStart(std::string_view text, uint32_t at) {
  return at == 0 || IsLineEnd(text[at - 1]) || text.substr(0, at) == utf8::kByteOrderMark;
}

constexpr uint32_t LineStart(std::string_view text, uint32_t at) {
  while (!IsLineStart(text, at)) --at;
  return at;
}

/// Where the indentation of the line that starts at `at` begins: Python counts from the last form
/// feed.
constexpr uint32_t MarginStart(std::string_view text, uint32_t at) {
  return at + static_cast<uint32_t>(text.substr(at, SkipBlanks(text, at) - at).rfind('\f') + 1);
}

/// Before the line end.
constexpr uint32_t LineEnd(std::string_view text, uint32_t at) {
  while (at < text.size() && !IsLineEnd(text[at])) ++at;
  return at;
}

constexpr uint32_t NextLine(std::string_view text, uint32_t at) {
  at = LineEnd(text, at);
  if (at == text.size()) return at;
  return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
}

/// Whether only blanks stand before `at` on its line.
constexpr bool StartsLine(std::string_view text, uint32_t at) {
  return IsLineStart(text, BlanksBefore(text, at));
}

/// Whether only blanks and a comment stand on the line from `at` on.
constexpr bool EndsLine(std::string_view text, uint32_t at) {
  at = SkipBlanks(text, at);
  return at == text.size() || IsLineEnd(text[at]) || text[at] == '#';
}

/// Where the first token from `at` on starts, past blanks, line ends, backslashes and comments.
constexpr uint32_t TokenAfter(std::string_view text, uint32_t at) {
  while (at < text.size()) {
    const char c = text[at];
    if (c != '#' && c != '\\' && !IsBlank(c) && !IsLineEnd(c)) break;
    at = c == '#' ? LineEnd(text, at) : at + 1;
  }
  return at;
}

}  // namespace tvmscript::syntax
