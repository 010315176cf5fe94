#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace tvmscript {

/// A short script that turns one sequence into the other, with a mark for each step: ` ` keeps an
/// item, `-` drops one of `before` and `+` takes one of `after`. The time is linear.
std::string Align(std::span<const uint64_t> before, std::span<const uint64_t> after);

}  // namespace tvmscript
