#include "uri.h"

#include <charconv>
#include <cstdint>

#include "tvmscript/base/strings.h"

namespace tvmscript::server {

std::optional<std::string> PathOf(std::string_view uri) {
  if (!TakePrefix(uri, "file:")) return std::nullopt;
  if (TakePrefix(uri, "//")) TakePrefix(uri, "localhost");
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

}  // namespace tvmscript::server
