#pragma once

#include <cstdint>

#include "tvmscript/ir/expr.h"

/// Machine integers without undefined behaviour. A divisor is never zero.
namespace tvmscript::arith {

/// Holds every sum and product of two `int64_t`.
__extension__ using Wide = __int128;

inline constexpr int64_t WrappingAdd(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
inline constexpr int64_t WrappingSub(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}
inline constexpr int64_t WrappingMul(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}
inline constexpr int64_t TruncQuotient(int64_t a, int64_t b) {
  return b == -1 ? WrappingSub(0, a) : a / b;
}
inline constexpr int64_t TruncRemainder(int64_t a, int64_t b) { return b == -1 ? 0 : a % b; }
inline constexpr int64_t FloorRemainder(int64_t a, int64_t b) {
  const int64_t rest = TruncRemainder(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}
inline constexpr int64_t FloorQuotient(int64_t a, int64_t b) {
  return TruncQuotient(a, b) - (FloorRemainder(a, b) != TruncRemainder(a, b) ? 1 : 0);
}

/// `value` cut to the width of the integer type `dtype`.
inline constexpr int64_t Wrap(ir::DataType dtype, int64_t value) {
  if (dtype.bits >= 64 || dtype.bits == 0) return value;
  const int spare = 64 - dtype.bits;
  const uint64_t high = static_cast<uint64_t>(value) << spare;
  return dtype.is_int() ? static_cast<int64_t>(high) >> spare : static_cast<int64_t>(high >> spare);
}

/// The types of shapes and indices, which TVM folds and simplifies further than others.
inline constexpr bool IsIndexType(ir::DataType dtype) {
  return dtype == ir::kInt32 || dtype == ir::kInt64;
}

}  // namespace tvmscript::arith
