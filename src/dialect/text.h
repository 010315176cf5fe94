#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// Reading the small notations of this layer's tables, and of targets.
namespace tvmscript::dialect {

/// The parts of `text` between separators, without the empty ones.
std::vector<std::string_view> Split(std::string_view text, char separator);
/// The value of decimal digits, or nothing.
std::optional<int64_t> ParseInteger(std::string_view text);

}  // namespace tvmscript::dialect
