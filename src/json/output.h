#pragma once

#include <charconv>
#include <concepts>
#include <cstring>
#include <string_view>
#include <vector>

#include "tvmscript/json/sink.h"

namespace tvmscript::json {

/// Gathers text in a buffer that fits the cache, and hands it to a sink whenever that is full.
class Output {
 public:
  explicit Output(Sink sink) : sink_(sink), buffer_(kCapacity), cursor_(buffer_.data()) {}

  Output& operator<<(std::string_view text) {
    if (text.size() > room()) return Overflow(text);
    std::memcpy(cursor_, text.data(), text.size());
    cursor_ += text.size();
    return *this;
  }
  Output& operator<<(char letter) {
    if (room() == 0) Flush();
    *cursor_++ = letter;
    return *this;
  }
  template <std::integral Integer>
  requires(sizeof(Integer) > 1) Output& operator<<(Integer number) {
    if (room() < kNumberBytes) Flush();
    cursor_ = std::to_chars(cursor_, cursor_ + kNumberBytes, number).ptr;
    return *this;
  }

  void Bool(bool value) { *this << (value ? "true" : "false"); }
  /// With a point or an exponent; `NaN`, `Infinity` and `-Infinity` as Python writes them.
  void Float(double value);
  /// `text` must be UTF-8.
  void Quoted(std::string_view text);
  void Flush();

 private:
  static constexpr size_t kCapacity = size_t{64} << 10;
  static constexpr size_t kNumberBytes = 32;

  [[nodiscard]] size_t room() const { return kCapacity - (cursor_ - buffer_.data()); }
  Output& Overflow(std::string_view text);

  Sink sink_;
  std::vector<char> buffer_;
  char* cursor_;
};

}  // namespace tvmscript::json
