#include "writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>

namespace tvmscript::print {
namespace {

template <size_t kCapacity>
Writer& WriteNumber(Writer& out, auto... number_and_format) {
  std::array<char, kCapacity> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), number_and_format...).ptr;
  return out << std::string_view(digits.data(), end);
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
  constexpr std::string_view kHex = "0123456789ABCDEF";
  *this << '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      *this << '\\' << c;
    } else if (byte >= ' ' && byte != 0x7f) {
      *this << c;
    } else if (const size_t named = std::string_view("\n\t\r").find(c);
               named != std::string_view::npos) {
      *this << '\\' << "ntr"[named];
    } else {
      *this << "\\x" << kHex[byte / 16] << kHex[byte % 16];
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
