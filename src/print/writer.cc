#include "writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>

#include "tvmscript/base/shown.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript::print {
namespace {

template <size_t kCapacity>
Writer& WriteNumber(Writer& out, auto... number_and_format) {
  std::array<char, kCapacity> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), number_and_format...).ptr;
  return out << std::string_view(digits.data(), end);
}

/// Writes the first character of `text`, which is not printable ASCII, and returns its bytes.
size_t WriteUnusual(Writer& out, std::string_view text) {
  const auto [code_point, bytes] = utf8::Decode(text);
  const std::string_view character = text.substr(0, std::max(bytes, uint32_t{1}));
  if (bytes == 0 || !IsUnsafe(code_point)) {
    out << character;
  } else if (const size_t named = std::string_view("\n\t\r").find(text[0]);
             named != std::string_view::npos) {
    out << '\\' << "ntr"[named];
  } else {
    const auto number = static_cast<uint32_t>(code_point);
    out << (bytes == 1 ? fmt::format("\\x{:02X}", number) : fmt::format("\\u{:04X}", number));
  }
  return character.size();
}

}  // namespace

Writer& Writer::operator<<(int64_t number) { return WriteNumber<24>(*this, number); }
Writer& Writer::operator<<(uint64_t number) { return WriteNumber<24>(*this, number); }

Writer& Writer::operator<<(double number) {
  if (std::isnan(number)) return Quoted("nan");
  if (std::isinf(number)) return Quoted(number > 0 ? "inf" : "-inf");
  if (std::nearbyint(number) == number)
    return WriteNumber<320>(*this, number, std::chars_format::fixed, 1);
  return WriteNumber<32>(*this, number, std::chars_format::general, 17);
}

Writer& Writer::Quoted(std::string_view text) {
  *this << '"';
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\\') {
      *this << '\\' << c;
    } else if (c >= ' ' && c <= '~') {
      *this << c;
    } else {
      at += WriteUnusual(*this, text.substr(at)) - 1;
    }
  }
  return *this << '"';
}

std::string Writer::Cut(size_t position) {
  std::string tail = text_.substr(position, size_ - position);
  size_ = position;
  return tail;
}

std::string Writer::Capture(FunctionRef<void()> write) {
  const size_t start = size_;
  write();
  return Cut(start);
}

void Writer::Swap(size_t start, size_t middle) {
  const size_t end = size_;
  Extend(middle - start);
  char* text = text_.data();
  std::memcpy(text + end, text + start, middle - start);
  std::memmove(text + start, text + middle, size_ - middle);
  size_ = end;
}

void Writer::Grow(size_t count) {
  // The string doubles its capacity itself; filling only a little ahead touches no spare pages.
  constexpr size_t kLookahead = 4096;
  text_.resize(size_ + count + kLookahead);
}

void Writer::Seal() {
  std::ranges::stable_sort(insertions_, {}, &Insertion::position);
  size_t total = size_;
  for (const Insertion& insertion : insertions_) total += insertion.text.size();
  if (total == 0) return;
  std::string& text = pieces_.emplace_back();
  text.reserve(total);
  size_t done = 0;
  for (const Insertion& insertion : insertions_) {
    text.append(text_, done, insertion.position - done).append(insertion.text);
    done = insertion.position;
  }
  text.append(text_, done, size_ - done);
  insertions_.clear();
  size_ = 0;
}

void Writer::Append(std::vector<std::string> pieces) {
  Seal();
  std::ranges::move(pieces, std::back_inserter(pieces_));
}

std::vector<std::string> Writer::FinishInPieces() {
  Seal();
  return std::exchange(pieces_, {});
}

std::string Writer::Finish() { return Concatenate(FinishInPieces()); }

std::string Concatenate(std::vector<std::string> pieces) {
  if (pieces.size() == 1) return std::move(pieces[0]);
  size_t total = 0;
  for (const std::string& piece : pieces) total += piece.size();
  std::string text;
  text.reserve(total);
  for (const std::string& piece : pieces) text += piece;
  return text;
}

}  // namespace tvmscript::print
