#include "tvmscript/base/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tvmscript {

std::span<char> PreferHugePages(std::span<char> block) {
#ifdef MADV_HUGEPAGE
  void* start = block.data();
  size_t bytes = block.size();
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
    return block.last(bytes);
  }
#endif
  return block;
}

void PreferHugeHeap([[maybe_unused]] size_t bytes) {
#if defined(__GLIBC__) && !defined(TVMSCRIPT_SANITIZED)
  // Larger blocks never come from the heap.
  constexpr int kLargestBlock = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestBlock);
  bytes = std::min<size_t>(bytes + 2 * kHugePageBytes, kLargestBlock - kHugePageBytes);
  // Freed, the block becomes the top of the heap, and keeps the advice.
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  const auto block = std::make_unique_for_overwrite<char[]>(bytes);
  PreferHugePages({block.get(), bytes});
#endif
}

}  // namespace tvmscript
