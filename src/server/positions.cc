#include "positions.h"

#include <algorithm>

#include "tvmscript/base/utf8.h"

namespace tvmscript::server {
namespace {

Span LineOf(const Source& source, uint32_t line) {
  const Span span = source.Line(line + 1);
  return {line == 0 ? 0 : span.begin, span.end};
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

}  // namespace tvmscript::server
