#include "uri.h"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <cstdint>

namespace tvmscript::server {

std::optional<std::string> PathOf(std::string_view uri) {
  const auto skip = [&](std::string_view prefix) {
    const bool is_there = uri.starts_with(prefix);
    if (is_there) uri.remove_prefix(prefix.size());
    return is_there;
  };
  if (!skip("file:")) return std::nullopt;
  if (skip("//")) skip("localhost");
  if (!uri.starts_with('/')) return std::nullopt;

  std::string path;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    auto byte = static_cast<uint8_t>(uri[0]);
    if (byte == '%') {
      if (uri.size() < 3 ||
          std::from_chars(&uri[1], uri.data() + 3, byte, 16).ptr != uri.data() + 3)
        return std::nullopt;
      uri.remove_prefix(2);
    }
    if (byte == 0) return std::nullopt;
    path += static_cast<char>(byte);
  }
  return path;
}

std::string UriOf(std::string_view absolute_path) {
  std::string uri = "file://";
  for (const char c : absolute_path) {
    const auto byte = static_cast<uint8_t>(c);
    const bool is_plain = std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != uri.npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace tvmscript::server
