#pragma once

#include <cstddef>
#include <span>

namespace tvmscript {

inline constexpr size_t kHugePageBytes = size_t{2} << 20;

/// Asks the system for huge pages in a block that is about to be filled, since faulting in small
/// ones can cost as much as the work that fills them. Returns the block from its first huge page
/// on, or all of it if it holds none.
std::span<char> PreferHugePages(std::span<char> block);

/// Likewise for the next `bytes` by which the heap grows, or as many as the allocator allows. It
/// changes the allocator's settings for the whole process, so it is for programs, not libraries.
void PreferHugeHeap(size_t bytes);

}  // namespace tvmscript
