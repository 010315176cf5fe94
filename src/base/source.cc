#include "tvmscript/base/source.h"

#include <algorithm>

#include "tvmscript/base/utf8.h"

namespace tvmscript {
namespace {

constexpr uint32_t kCountedBytes = 256;

}  // namespace

const std::vector<uint32_t>& Source::LineStarts() const {
  std::call_once(lines_built_, [this] {
    line_starts_.push_back(text_.starts_with(utf8::kByteOrderMark) ? utf8::kByteOrderMark.size()
                                                                   : 0);
    if (text_.find('\r') == text_.npos) {
      for (size_t i = text_.find('\n'); i != text_.npos; i = text_.find('\n', i + 1))
        line_starts_.push_back(i + 1);
      return;
    }
    for (uint32_t i = 0; i < text_.size(); ++i) {
      const bool ends_line = text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n');
      if (ends_line) line_starts_.push_back(i + 1);
    }
  });
  return line_starts_;
}

uint32_t Source::CharactersBefore(uint32_t offset) const {
  std::call_once(characters_counted_, [this] {
    characters_.assign(1, 0);
    for (uint32_t at = 0; at < text_.size(); at += kCountedBytes)
      characters_.push_back(characters_.back() + utf8::Length(Text({at, at + kCountedBytes})));
  });
  return characters_[offset / kCountedBytes] +
         utf8::Length(Text({offset - offset % kCountedBytes, offset}));
}

Position Source::Locate(uint32_t offset) const {
  const std::vector<uint32_t>& starts = LineStarts();
  offset = std::clamp(offset, starts.front(), static_cast<uint32_t>(text_.size()));
  const auto next = std::upper_bound(starts.begin(), starts.end(), offset);
  const size_t before = offset - next[-1] <= 2 * kCountedBytes
                            ? utf8::Length(Text({next[-1], offset}))
                            : CharactersBefore(offset) - CharactersBefore(next[-1]);
  return {static_cast<uint32_t>(next - starts.begin()), static_cast<uint32_t>(before + 1)};
}

Position Source::InFile(Position in_text) const {
  const auto next = std::ranges::upper_bound(origins_, in_text.row, {}, &RowOrigin::row);
  if (next == origins_.begin()) return in_text;
  const auto [row, place] = next[-1];
  return {place.row + in_text.row - row, place.column + in_text.column - 1, place.cell};
}

Span Source::Line(uint32_t row) const {
  const std::vector<uint32_t>& starts = LineStarts();
  const auto size = static_cast<uint32_t>(text_.size());
  if (row == 0 || row > starts.size()) return {size, size};
  Span line{starts[row - 1], row < starts.size() ? starts[row] : size};
  while (!line.empty() && (text_[line.end - 1] == '\n' || text_[line.end - 1] == '\r')) --line.end;
  return line;
}

}  // namespace tvmscript
