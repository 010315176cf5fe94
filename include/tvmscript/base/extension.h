#pragma once

#include <algorithm>
#include <string_view>

namespace tvmscript {

/// Whether a file's name ends so, in any case. `extension` is in lower case.
constexpr bool HasExtension(std::string_view name, std::string_view extension) {
  const auto matches = [](char lower, char c) {
    return c == lower || (c >= 'A' && c - 'A' + 'a' == lower);
  };
  return name.size() >= extension.size() &&
         std::equal(extension.rbegin(), extension.rend(), name.rbegin(), matches);
}

}  // namespace tvmscript
