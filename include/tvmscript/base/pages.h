#pragma once

#include <cstddef>
#include <span>

namespace tvmscript {

inline constexpr size_t kHugePageBytes = size_t{2} << 20;

/// Asks the system for huge pages in a block that is about to be filled, since faulting in small
/// ones can cost as much as the work that fills them. Returns the block from its first huge page
/// on, or all of it if it holds none.
std::span<char> PreferHugePages(std::span<char> block);

/// Likewise for the next `bytes` by which the heap grows, from which all threads then take all
/// their blocks. It changes the allocator's settings for good, so it is for programs, not
/// libraries.
void PreferHugeHeap(size_t bytes);
/// Whether that has succeeded, so that no block needs to ask for itself.
bool HasHugeHeap();

}  // namespace tvmscript
