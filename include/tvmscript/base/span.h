#pragma once

#include <cstdint>

namespace tvmscript {

/// The bytes `[begin, end)` of one source file. The default span means "no place".
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] constexpr bool empty() const { return begin == end; }
  [[nodiscard]] constexpr bool Contains(Span inner) const {
    return begin <= inner.begin && inner.end <= end;
  }
  friend constexpr bool operator==(Span, Span) = default;
};

}  // namespace tvmscript
