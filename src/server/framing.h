#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tvmscript::server {

/// `content` behind its header.
std::string Framed(std::string_view content);

/// Cuts a stream into the contents of its frames. After a bad frame it finds the next header.
class FrameReader {
 public:
  void Append(std::string_view bytes);
  /// Nothing until more has arrived. A header without a usable length gives an empty content. The
  /// result is valid until `Append`.
  std::optional<std::string_view> Next();

 private:
  std::string buffer_;
  /// What stands before this has been handed out.
  size_t start_ = 0;
  /// Of the content whose header has been read.
  std::optional<size_t> length_;
};

}  // namespace tvmscript::server
