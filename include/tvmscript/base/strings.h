#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/function_ref.h"

/// Taking short texts apart, and putting them into URIs.
namespace tvmscript {

/// Removes `prefix`, if `text` starts with it.
constexpr bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes and returns what precedes the next `separator`, or else all. The separator goes too.
constexpr std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// Without any of `bytes` at either end.
constexpr std::string_view Trim(std::string_view text, std::string_view bytes = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(bytes), text.size()));
  return text.substr(0, text.find_last_not_of(bytes) + 1);
}

/// The parts of `text` between separators, without the empty ones.
std::vector<std::string_view> Split(std::string_view text, char separator);

/// Nothing unless all of `text` is a decimal number.
std::optional<int64_t> ParseInteger(std::string_view text);

/// With `%2C` and the like for each byte that `is_special`.
std::string PercentEncoded(std::string_view text, FunctionRef<bool(char)> is_special);
/// A `file:` URI for an absolute path, and a relative reference for any other.
std::string UriOf(std::string_view path);

}  // namespace tvmscript
