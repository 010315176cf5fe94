#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "tvmscript/base/strings.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::extract {

using syntax::IsDigit;
using syntax::IsWordByte;

inline constexpr size_t kNowhere = std::string_view::npos;

constexpr bool Has(std::string_view text, std::string_view part) {
  return text.find(part) != kNowhere;
}

/// How many bytes at the start of `text` pass `test`.
template <class Test>
constexpr size_t Leading(std::string_view text, Test test) {
  return std::find_if_not(text.begin(), text.end(), test) - text.begin();
}
constexpr size_t Indentation(std::string_view line) {
  return Leading(line, [](char c) { return c == ' ' || c == '\t'; });
}
constexpr std::string_view Unindented(std::string_view line) {
  return line.substr(Indentation(line));
}
constexpr std::string_view FirstWord(std::string_view text) {
  return text.substr(0, Leading(text, IsWordByte));
}

/// Walks the lines of a text, which end in LF, CRLF or CR. A copy looks ahead.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text) {
    Load(text.starts_with(utf8::kByteOrderMark) ? utf8::kByteOrderMark.size() : 0);
  }

  [[nodiscard]] bool done() const { return begin_ == text_.size(); }
  /// Without its line end.
  [[nodiscard]] std::string_view line() const { return line_; }
  /// Also without the blanks that a copy from a terminal leaves at the end.
  [[nodiscard]] std::string_view visible() const {
    return line_.substr(0, line_.find_last_not_of(" \t") + 1);
  }
  [[nodiscard]] uint32_t offset() const { return static_cast<uint32_t>(begin_); }
  [[nodiscard]] uint32_t row() const { return row_; }
  void Next() { Load(next_); }

 private:
  void Load(size_t begin) {
    if (row_ == 0 || feed_ < begin) feed_ = std::min(text_.find('\n', begin), text_.size());
    line_ = text_.substr(begin, feed_ - begin);
    line_ = line_.substr(0, line_.find('\r'));
    const size_t end = begin + line_.size();
    begin_ = begin;
    next_ = std::min((end + 1 == feed_ ? feed_ : end) + 1, text_.size());
    ++row_;
  }

  std::string_view text_;
  std::string_view line_;
  size_t begin_ = 0;
  size_t next_ = 0;
  /// The first LF from `begin_` on.
  size_t feed_ = 0;
  uint32_t row_ = 0;
};

}  // namespace tvmscript::extract
