#pragma once

#include <cstdint>
#include <string_view>

#include "tvmscript/base/source.h"

namespace tvmscript::server {

/// What a column counts: bytes, UTF-16 code units or code points.
enum class Encoding : uint8_t { kUtf8, kUtf16, kUtf32 };

/// A place as the protocol counts it, from 0. A byte-order mark is a character.
struct Point {
  uint32_t line = 0;
  uint32_t character = 0;
};

uint32_t CountUnits(std::string_view text, Encoding encoding);
Point PointAt(const Source& source, uint32_t offset, Encoding encoding);
/// A point beyond its line means the line's end, and one inside a character that character.
uint32_t OffsetOf(const Source& source, Point point, Encoding encoding);

}  // namespace tvmscript::server
