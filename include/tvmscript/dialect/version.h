#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tvmscript::dialect {

/// A release of TVM, by its minor number.
enum class Version : uint8_t { k23 = 23, k24, k25, k26, k27 };

inline constexpr Version kOldest = Version::k23;
inline constexpr Version kNewest = Version::k27;

/// The releases that have something, both ends included.
struct Versions {
  Version first = kOldest;
  Version last = kNewest;
  [[nodiscard]] constexpr bool Contains(Version version) const {
    return first <= version && version <= last;
  }
};

constexpr Versions Since(Version first) { return {first, kNewest}; }
constexpr Versions Until(Version last) { return {kOldest, last}; }

/// `0.27`
std::string Name(Version version);
std::optional<Version> ParseVersion(std::string_view name);

/// The module is `tirx`, blocks are `T.sblock`, and no binding or allocation has a body.
constexpr bool HasFlatStatements(Version version) { return version >= Version::k24; }
/// `x = e` declares a mutable scalar, buffers have layouts, and blocks need `s_tir=True`.
constexpr bool HasMutableScalars(Version version) { return version >= Version::k25; }
/// TIR and Relax share variables and types; a buffer has no data variable and no handle.
constexpr bool HasUnifiedTypes(Version version) { return version >= Version::k26; }
/// A signature's `int64` symbols are declared with `TypeVar`.
constexpr bool HasTypeVars(Version version) { return version >= Version::k27; }
/// Bit operations print as Python's operators.
constexpr bool HasBitOperators(Version version) { return version >= Version::k27; }
/// A slice of a buffer can stand for a vector that is loaded.
constexpr bool HasSliceLoads(Version version) { return version <= Version::k26; }

}  // namespace tvmscript::dialect
