#include "positions.h"

#include <algorithm>
#include <unordered_map>

#include "tvmscript/base/align.h"
#include "tvmscript/base/utf8.h"

namespace tvmscript::server {
namespace {

Span LineOf(const Source& source, uint32_t line) {
  const Span span = source.Line(line + 1);
  return {line == 0 ? 0 : span.begin, span.end};
}

/// With their ends.
std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    lines.push_back(text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace

uint32_t CountUnits(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::kUtf8) return text.size();
  // Four bytes make a surrogate pair.
  const auto pairs = std::ranges::count_if(text, [](uint8_t byte) { return byte >= 0xF0; });
  return utf8::Length(text) + (encoding == Encoding::kUtf16 ? pairs : 0);
}

Point PointAt(const Source& source, uint32_t offset, Encoding encoding) {
  const uint32_t line = source.Locate(offset).row - 1;
  const Span span = LineOf(source, line);
  return {line, CountUnits(source.Text({span.begin, std::min(offset, span.end)}), encoding)};
}

uint32_t OffsetOf(const Source& source, Point point, Encoding encoding) {
  const Span line = LineOf(source, point.line);
  uint32_t offset = line.begin;
  for (uint32_t units = 0; offset < line.end;) {
    uint32_t next = offset + 1;
    while (next < line.end && utf8::IsContinuation(source.text()[next])) ++next;
    units += CountUnits(source.Text({offset, next}), encoding);
    if (units > point.character) break;
    offset = next;
  }
  return offset;
}

std::vector<Edit> LineEdits(std::string_view before, std::string_view after) {
  std::unordered_map<std::string_view, uint64_t> known;
  const auto number = [&](const std::vector<std::string_view>& lines) {
    std::vector<uint64_t> numbers;
    numbers.reserve(lines.size());
    for (const std::string_view line : lines)
      numbers.push_back(known.try_emplace(line, known.size()).first->second);
    return numbers;
  };
  const std::vector<std::string_view> old_lines = SplitLines(before);
  const std::vector<std::string_view> new_lines = SplitLines(after);
  auto old_line = old_lines.begin();
  auto new_line = new_lines.begin();
  std::vector<Edit> edits;
  uint32_t offset = 0;
  for (const char mark : Align(number(old_lines), number(new_lines))) {
    if (mark != ' ' && (edits.empty() || edits.back().span.end != offset))
      edits.push_back({{offset, offset}, ""});
    if (mark != '+') offset += old_line++->size();
    if (mark == '-') edits.back().span.end = offset;
    if (mark == '+') edits.back().text += *new_line;
    if (mark != '-') ++new_line;
  }
  return edits;
}

}  // namespace tvmscript::server
