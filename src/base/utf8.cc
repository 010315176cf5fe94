#include "tvmscript/base/utf8.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tvmscript::utf8 {
namespace {

/// The first code point that needs a given number of bytes.
constexpr std::array<char32_t, 5> kFirstOfLength = {0, 0, 0x80, 0x800, 0x10000};

using Block = std::array<uint64_t, 4>;

bool IsAsciiBlock(const char* bytes) {
  Block block;
  std::memcpy(block.data(), bytes, sizeof block);
  return ((block[0] | block[1] | block[2] | block[3]) & 0x8080808080808080) == 0;
}

}  // namespace

Character Decode(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<uint8_t>(text[0]);
  const uint32_t bytes = std::countl_one(lead);
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return {};
  char32_t code_point = lead & (0x7F >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!IsContinuation(byte)) return {};
    code_point = code_point << 6 | (byte & 0x3F);
  }
  const bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < kFirstOfLength[bytes] || code_point > kLastCodePoint || surrogate) return {};
  return {code_point, bytes};
}

void Append(std::string& text, char32_t code_point) {
  int bytes = 4;
  while (code_point < kFirstOfLength[bytes]) --bytes;
  const uint32_t marker = bytes == 1 ? 0 : 0xFF00 >> bytes;
  text += static_cast<char>(marker | code_point >> (6 * (bytes - 1)));
  for (int rest = bytes - 2; rest >= 0; --rest) {
    text += static_cast<char>(0x80 | (code_point >> (6 * rest) & 0x3F));
  }
}

size_t Length(std::string_view text) {
  size_t skipped = 0;
  while (text.size() - skipped >= sizeof(Block) && IsAsciiBlock(&text[skipped]))
    skipped += sizeof(Block);
  return text.size() - std::count_if(text.begin() + skipped, text.end(), IsContinuation);
}

size_t FindInvalid(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (text.size() - at >= sizeof(Block) && IsAsciiBlock(&text[at])) {
      at += sizeof(Block);
      continue;
    }
    const uint32_t bytes = Decode(text.substr(at)).bytes;
    if (bytes == 0) return at;
    at += bytes;
  }
  return std::string_view::npos;
}

}  // namespace tvmscript::utf8
