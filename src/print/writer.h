#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tvmscript/base/function_ref.h"

namespace tvmscript::print {

/// Python text under construction: lines, indentation and literals.
class Writer {
 public:
  explicit Writer(int indent_width) : indent_width_(static_cast<size_t>(indent_width)) {}

  Writer& operator<<(std::string_view text) {
    if (!text.empty()) std::memcpy(Extend(text.size()), text.data(), text.size());
    return *this;
  }
  Writer& operator<<(char c) {
    *Extend(1) = c;
    return *this;
  }
  Writer& operator<<(int64_t number);
  Writer& operator<<(uint64_t number);
  /// As TVM spells floats: one decimal or 17 digits, with `inf` and `nan` in quotes.
  Writer& operator<<(double number);
  /// A string literal that Python reads back as the same bytes.
  Writer& Quoted(std::string_view text);
  Writer& Boolean(bool value) { return *this << (value ? "True" : "False"); }

  /// Starts a line at the current depth.
  Writer& Line() {
    *this << '\n';
    std::memset(Extend(depth_ * indent_width_), ' ', depth_ * indent_width_);
    return *this;
  }
  [[nodiscard]] size_t depth() const { return depth_; }
  void set_depth(size_t depth) { depth_ = depth; }

  [[nodiscard]] size_t position() const { return size_; }
  /// Removes and returns what was written since `position`, which no insertion may follow.
  std::string Cut(size_t position);
  /// The text that `write` writes, taken back out.
  std::string Capture(FunctionRef<void()> write);
  /// Moves what was written since `middle` in front of what lies between `start` and it.
  void Swap(size_t start, size_t middle);
  /// Puts `text` at an earlier position, after what was inserted there before. Positions stay
  /// valid.
  void Insert(size_t position, std::string text) {
    insertions_.push_back({position, std::move(text)});
  }

  /// Sets the text so far aside as a piece. Positions then start from zero again.
  void Seal();
  /// Seals the text, and goes on after `pieces`.
  void Append(std::vector<std::string> pieces);
  /// Each gives the whole text, and leaves none.
  std::vector<std::string> FinishInPieces();
  std::string Finish();

 private:
  struct Insertion {
    size_t position;
    std::string text;
  };

  char* Extend(size_t count) {
    if (size_ + count > text_.size()) Grow(count);
    size_ += count;
    return text_.data() + size_ - count;
  }
  void Grow(size_t count);

  std::vector<std::string> pieces_;
  std::string text_;  // Longer than `size_`, so that writing is a bare copy.
  size_t size_ = 0;
  size_t depth_ = 0;
  size_t indent_width_;
  std::vector<Insertion> insertions_;
};

std::string Concatenate(std::vector<std::string> pieces);

/// Writes nothing the first time, and a comma from then on.
class Comma {
 public:
  friend Writer& operator<<(Writer& out, Comma& comma) {
    return std::exchange(comma.needed_, true) ? out << ", " : out;
  }

 private:
  bool needed_ = false;
};

}  // namespace tvmscript::print
