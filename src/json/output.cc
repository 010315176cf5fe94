#include "json/output.h"

#include <array>
#include <cmath>

#include "tvmscript/base/shown.h"

namespace tvmscript::json {

void Output::Float(double value) {
  if (!std::isfinite(value)) {
    *this << (std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
    return;
  }
  std::array<char, kNumberBytes> digits{};
  // Without a format, large whole numbers would be spelt out, and overflow a reader's integers.
  const auto result =
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general);
  const std::string_view text(digits.data(), result.ptr);
  *this << text;
  if (text.find_first_of(".e") == std::string_view::npos) *this << ".0";
}

void Output::Quoted(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  *this << '"';
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') {
      *this << '\\' << letter;
    } else if (letter == '\n') {
      *this << "\\n";
    } else if (byte < ' ') {
      *this << "\\u00" << kHex[byte / 16] << kHex[byte % 16];
    } else if (byte > '~') {
      const size_t first = at;
      while (at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) > '~') ++at;
      *this << ShowJson(text.substr(first, at + 1 - first));
    } else {
      *this << letter;
    }
  }
  *this << '"';
}

void Output::Flush() {
  sink_({buffer_.data(), cursor_});
  cursor_ = buffer_.data();
}

Output& Output::Overflow(std::string_view text) {
  Flush();
  sink_(text);
  return *this;
}

}  // namespace tvmscript::json
