#include "tvmscript/base/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace tvmscript {
namespace {

std::atomic<bool> has_huge_heap = false;

}  // namespace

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
  constexpr size_t kMostBytes = size_t{1} << 30;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  // One page more, since the block starts anywhere.
  bytes = (std::min(bytes, kMostBytes) / kHugePageBytes + 1) * kHugePageBytes;
  void* block = std::malloc(bytes);
  if (block == nullptr) return;
  const size_t skipped = bytes - PreferHugePages({static_cast<char*>(block), bytes}).size();
  // The part before the first huge page stays taken. The rest becomes the top of the heap again,
  // and keeps the advice.
  [[maybe_unused]] static void* volatile const kSkipped = std::realloc(block, skipped + 1);
  has_huge_heap = true;
#endif
}

bool HasHugeHeap() { return has_huge_heap; }

}  // namespace tvmscript
