#include "framing.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "tvmscript/base/limits.h"

namespace tvmscript::server {
namespace {

constexpr std::string_view kLengthField = "content-length:";
constexpr std::string_view kHeaderEnd = "\r\n\r\n";
constexpr size_t kLongestHeader = 4096;

/// The last length counts, since what is left of a bad frame may stand before it. 0 for none.
size_t LengthIn(std::string_view header) {
  const auto* field =
      std::find_end(header.begin(), header.end(), kLengthField.begin(), kLengthField.end(),
                    [](unsigned char have, char wanted) { return std::tolower(have) == wanted; });
  if (field == header.end()) return 0;
  std::string_view value = header.substr(field - header.begin() + kLengthField.size());
  value = value.substr(0, value.find('\r'));
  value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
  value = value.substr(0, value.find_last_not_of(" \t") + 1);
  size_t length = 0;
  const bool is_number = std::from_chars(value.begin(), value.end(), length).ptr == value.end();
  return is_number && length <= limits::kFileBytes ? length : 0;
}

}  // namespace

std::string Framed(std::string_view content) {
  return ("Content-Length: " + std::to_string(content.size())).append(kHeaderEnd).append(content);
}

void FrameReader::Append(std::string_view bytes) {
  buffer_.erase(0, std::exchange(start_, 0));
  buffer_ += bytes;
}

std::optional<std::string_view> FrameReader::Next() {
  const std::string_view buffer = buffer_;
  if (!length_) {
    const size_t end = buffer.find(kHeaderEnd, start_);
    if (end == buffer.npos) {
      start_ = buffer.size() - std::min(buffer.size() - start_, kLongestHeader);
      return std::nullopt;
    }
    length_ = LengthIn(buffer.substr(start_, end - start_));
    start_ = end + kHeaderEnd.size();
  }
  if (buffer.size() - start_ < *length_) return std::nullopt;
  const std::string_view content = buffer.substr(start_, *std::exchange(length_, std::nullopt));
  start_ += content.size();
  return content;
}

}  // namespace tvmscript::server
