#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tvmscript::ir {

/// A scalar or vector element type, such as `float32` or `int8x4`. The codes are DLPack's.
struct DataType {
  enum class Code : uint8_t {
    kInt = 0,
    kUInt = 1,
    kFloat = 2,
    kHandle = 3,
    kBFloat = 4,
    kBool = 6,
    kFloat8E3M4,
    kFloat8E4M3,
    kFloat8E4M3B11Fnuz,
    kFloat8E4M3Fn,
    kFloat8E4M3Fnuz,
    kFloat8E5M2,
    kFloat8E5M2Fnuz,
    kFloat8E8M0Fnu,
    kFloat6E2M3Fn,
    kFloat6E3M2Fn,
    kFloat4E2M1Fn,
    kUnknown,  ///< A dtype that the script does not tell. It agrees with every other.
  };

  Code code = Code::kHandle;
  uint8_t bits = 0;
  /// `-n` stands for `n * vscale`. Void has no lanes.
  int16_t lanes = 0;

  static constexpr DataType Int(uint8_t bits) { return {Code::kInt, bits, 1}; }
  static constexpr DataType UInt(uint8_t bits) { return {Code::kUInt, bits, 1}; }
  static constexpr DataType Float(uint8_t bits) { return {Code::kFloat, bits, 1}; }
  static constexpr DataType Bool() { return {Code::kBool, 8, 1}; }
  static constexpr DataType Handle() { return {Code::kHandle, 64, 1}; }
  static constexpr DataType Void() { return {}; }
  static constexpr DataType Unknown() { return {Code::kUnknown, 0, 1}; }

  /// Nothing if `name` is no dtype. The empty string is void.
  static std::optional<DataType> Parse(std::string_view name);
  [[nodiscard]] std::string Name() const;

  [[nodiscard]] constexpr bool is_int() const { return code == Code::kInt; }
  [[nodiscard]] constexpr bool is_uint() const { return code == Code::kUInt; }
  [[nodiscard]] constexpr bool is_integer() const { return is_int() || is_uint(); }
  [[nodiscard]] constexpr bool is_bool() const { return code == Code::kBool; }
  /// IEEE floats only.
  [[nodiscard]] constexpr bool is_float() const { return code == Code::kFloat; }
  /// Floats of every format.
  [[nodiscard]] constexpr bool is_floating() const {
    return is_float() || code == Code::kBFloat || (code > Code::kBool && code < Code::kUnknown);
  }
  [[nodiscard]] constexpr bool is_handle() const { return code == Code::kHandle && bits != 0; }
  [[nodiscard]] constexpr bool is_void() const { return code == Code::kHandle && bits == 0; }
  [[nodiscard]] constexpr bool is_unknown() const { return code == Code::kUnknown; }
  [[nodiscard]] constexpr bool is_scalar() const { return lanes == 1; }
  [[nodiscard]] constexpr bool is_scalable() const { return lanes < 0; }
  [[nodiscard]] constexpr bool is_vector() const { return lanes > 1 || lanes < 0; }

  [[nodiscard]] constexpr DataType WithLanes(int16_t count) const { return {code, bits, count}; }
  [[nodiscard]] constexpr DataType element() const { return is_void() ? *this : WithLanes(1); }
  /// Equal, or not known to differ.
  [[nodiscard]] constexpr bool Agrees(DataType other) const {
    return *this == other || is_unknown() || other.is_unknown();
  }
  friend constexpr bool operator==(DataType, DataType) = default;
};

inline constexpr DataType kInt32 = DataType::Int(32);
inline constexpr DataType kInt64 = DataType::Int(64);
inline constexpr DataType kFloat32 = DataType::Float(32);
inline constexpr DataType kFloat64 = DataType::Float(64);
inline constexpr DataType kBool = DataType::Bool();

}  // namespace tvmscript::ir
