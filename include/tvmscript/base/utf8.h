#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tvmscript::utf8 {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
inline constexpr char32_t kLastCodePoint = 0x10FFFF;

constexpr bool IsContinuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

struct Character {
  char32_t code_point = 0;
  /// 0 if the bytes are not UTF-8.
  uint32_t bytes = 0;
};

/// The first character of `text`.
Character Decode(std::string_view text);
/// Surrogates, which Python's strings may hold, take three bytes like their neighbours.
void Append(std::string& text, char32_t code_point);
/// The number of code points.
size_t Length(std::string_view text);
/// The offset of the first byte that is not part of a character, or `npos`.
size_t FindInvalid(std::string_view text);

}  // namespace tvmscript::utf8
