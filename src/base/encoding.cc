#include "tvmscript/base/encoding.h"

#include <fmt/core.h>

#include "tvmscript/base/utf8.h"

namespace tvmscript {
namespace {

/// The encoding that a byte-order mark names, or empty for none and for UTF-8's.
std::string_view MarkedEncoding(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ? "UTF-16" : "";
}

Span ByteAt(size_t offset) {
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(offset + 1)};
}

}  // namespace

bool IsWideText(std::string_view bytes) {
  return !MarkedEncoding(bytes).empty() || bytes.substr(0, 2).find('\0') != std::string_view::npos;
}

std::optional<EncodingMistake> FindEncodingMistake(std::string_view bytes) {
  if (const std::string_view name = MarkedEncoding(bytes); !name.empty()) {
    return EncodingMistake{ByteAt(0),
                           fmt::format("the file is not UTF-8 but {}; save it as UTF-8", name)};
  }
  const size_t invalid = utf8::FindInvalid(bytes);
  const size_t nul = bytes.substr(0, invalid).find('\0');
  if (nul != std::string_view::npos)
    return EncodingMistake{ByteAt(nul), "the file contains a NUL byte"};
  if (invalid == std::string_view::npos) return std::nullopt;
  return EncodingMistake{ByteAt(invalid),
                         fmt::format("the file is not UTF-8: invalid byte 0x{:02X}",
                                     static_cast<uint8_t>(bytes[invalid]))};
}

}  // namespace tvmscript
