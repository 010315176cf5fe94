#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tvmscript {

/// A short script that turns one sequence into the other, with a mark for each step: ` ` keeps an
/// item, `-` drops one of `before` and `+` takes one of `after`. The time is linear.
std::string Align(std::span<const uint64_t> before, std::span<const uint64_t> after);
/// The same for two lists of lines.
std::string AlignLines(std::span<const std::string_view> before,
                       std::span<const std::string_view> after);

}  // namespace tvmscript
