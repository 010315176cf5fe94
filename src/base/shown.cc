#include "tvmscript/base/shown.h"

#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/base/utf8.h"

namespace tvmscript {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

/// The cells that a terminal gives a character: none for accents, two for East Asian and emoji.
size_t Width(char32_t c) {
  if ((c >= 0x300 && c <= 0x36F) || (c >= 0x200B && c <= 0x200D)) return 0;
  const bool wide = (c >= 0x1100 && c <= 0x115F) || (c >= 0x2E80 && c <= 0xA4CF) ||
                    (c >= 0xAC00 && c <= 0xD7A3) || (c >= 0xF900 && c <= 0xFAFF) ||
                    (c >= 0xFF00 && c <= 0xFF60) || (c >= 0x1F300 && c <= 0x3FFFD);
  return wide ? 2 : 1;
}

/// Puts what `replace` gives in the place of each unsafe character but tabs and line ends.
std::string WithoutUnsafe(std::string_view text, std::string (*replace)(char32_t)) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    if ((text[0] >= ' ' && text[0] <= '~') || text[0] == '\t' || text[0] == '\n' ||
        text.starts_with("\r\n")) {
      shown += text[0];
      text.remove_prefix(1);
      continue;
    }
    const auto [code_point, bytes] = utf8::Decode(text);
    if (bytes == 0 || IsUnsafe(code_point)) {
      shown += replace(bytes == 0 ? kReplacement : code_point);
    } else {
      shown += text.substr(0, bytes);
    }
    text.remove_prefix(std::max(bytes, uint32_t{1}));
  }
  return shown;
}

}  // namespace

bool IsUnsafe(char32_t c) {
  const bool is_control = c < ' ' || (c >= 0x7F && c <= 0x9F);
  const bool is_direction_mark = c == 0x61C || c == 0x200E || c == 0x200F;
  return is_control || is_direction_mark || (c >= 0x2028 && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

Shown Show(std::string_view text) {
  Shown shown;
  while (!text.empty()) {
    auto [code_point, bytes] = utf8::Decode(text);
    if (code_point == '\t') {
      shown.text += "    ";
      shown.width += 4;
    } else {
      if (bytes == 0 || IsUnsafe(code_point)) code_point = kReplacement;
      utf8::Append(shown.text, code_point);
      shown.width += Width(code_point);
    }
    text.remove_prefix(std::max(bytes, uint32_t{1}));
  }
  return shown;
}

std::string ShowLines(std::string_view text) {
  return WithoutUnsafe(text, [](char32_t /*c*/) -> std::string { return "\uFFFD"; });
}

std::string ShowJson(std::string_view json) {
  return WithoutUnsafe(json, [](char32_t c) { return fmt::format("\\u{:04x}", uint32_t{c}); });
}

std::string QuotedPath(std::string_view path) {
  std::string escaped;
  for (std::string_view rest = path; !rest.empty();) {
    const auto [code_point, bytes] = utf8::Decode(rest);
    const std::string_view character = rest.substr(0, std::max(bytes, uint32_t{1}));
    rest.remove_prefix(character.size());
    if (bytes == 0 || IsUnsafe(code_point) || code_point == '"' || code_point == '\\') {
      for (const unsigned char byte : character) escaped += fmt::format("\\{:03o}", byte);
    } else {
      escaped += character;
    }
  }
  return escaped == path ? escaped : '"' + escaped + '"';
}

std::string Styled(std::string_view text, std::string_view style, bool colour) {
  if (!colour || text.empty()) return std::string(text);
  return std::string("\x1b[").append(style).append("m").append(text).append("\x1b[0m");
}

}  // namespace tvmscript
