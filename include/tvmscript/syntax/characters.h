#pragma once

#include <array>
#include <cstdint>

namespace tvmscript::syntax {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }
constexpr bool IsQuote(char c) { return c == '"' || c == '\''; }
constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }
constexpr bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\f'; }
/// Meaningful for letters only.
constexpr char ToLower(char c) { return static_cast<char>(c | 0x20); }

/// The value of a digit up to base 16, or 16 for any other character.
constexpr uint32_t DigitValue(char c) {
  if (IsDigit(c)) return c - '0';
  return ToLower(c) >= 'a' && ToLower(c) <= 'f' ? ToLower(c) - 'a' + 10 : 16;
}

/// The base that the character after a leading `0` selects.
constexpr uint32_t BaseOf(char marker) {
  switch (ToLower(marker)) {
    case 'x':
      return 16;
    case 'o':
      return 8;
    case 'b':
      return 2;
    default:
      return 10;
  }
}

inline constexpr std::array<bool, 256> kWordBytes = [] {
  std::array<bool, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    table[byte] = (ToLower(c) >= 'a' && ToLower(c) <= 'z') || IsDigit(c) || c == '_' || !IsAscii(c);
  }
  return table;
}();

/// Any byte outside ASCII counts; a name that has one is checked when it is first seen.
constexpr bool IsWordByte(char c) { return kWordBytes[static_cast<uint8_t>(c)]; }

/// Past the line end at `at`, which is `\n`, `\r\n` or `\r`.
constexpr const char* SkipLineEnd(const char* at) {
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

}  // namespace tvmscript::syntax
