#pragma once

#include <cstddef>
#include <span>

namespace tvmscript {

inline constexpr size_t kHugePageBytes = size_t{2} << 20;

/// Asks the system for huge pages in a block that is about to be filled, since faulting in small
/// ones can cost as much as the work that fills them. Returns the block from its first huge page
/// on, or all of it if it holds none.
std::span<char> PreferHugePages(std::span<char> block);

}  // namespace tvmscript
