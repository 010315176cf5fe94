#include "tvmscript/base/pages.h"

#include <sys/mman.h>

#include <memory>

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

}  // namespace tvmscript
