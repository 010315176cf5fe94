#include "tvmscript/base/strings.h"

#include <fmt/core.h>

#include <charconv>

namespace tvmscript {

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    if (const std::string_view part = TakeUntil(text, separator); !part.empty())
      parts.push_back(part);
  }
  return parts;
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string PercentEncoded(std::string_view text, FunctionRef<bool(char)> is_special) {
  std::string encoded;
  for (const char c : text)
    encoded += is_special(c) ? fmt::format("%{:02X}", static_cast<uint8_t>(c)) : std::string(1, c);
  return encoded;
}

std::string UriOf(std::string_view path) {
  const auto is_special = [](char c) {
    return !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') && !(c >= '0' && c <= '9') &&
           std::string_view("/-._~").find(c) == std::string_view::npos;
  };
  return (path.starts_with('/') ? "file://" : "") + PercentEncoded(path, is_special);
}

}  // namespace tvmscript
