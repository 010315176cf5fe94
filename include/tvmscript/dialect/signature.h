#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tvmscript::dialect {

/// One parameter of a built-in. Its text points into the signature.
struct Parameter {
  enum class Passing : uint8_t { kPositional, kKeywordOnly, kVariadic, kKeywords };

  std::string_view name;
  /// What follows the colon, or empty. The table that holds the row gives it a meaning.
  std::string_view type;
  /// What follows the equals sign, or empty.
  std::string_view fallback;
  Passing passing = Passing::kPositional;

  [[nodiscard]] bool required() const { return fallback.empty() && passing < Passing::kVariadic; }
};

/// Reads a parameter list as Python writes it: `x: expr, axes: ints = (0, 1), *rest, **more`.
std::vector<Parameter> ParseSignature(std::string_view signature);

}  // namespace tvmscript::dialect
