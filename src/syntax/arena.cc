#include "syntax/arena.h"

#include <algorithm>
#include <new>

#include "tvmscript/base/pages.h"

namespace tvmscript::syntax {

void* Arena::Grow(size_t bytes) {
  constexpr size_t kSmallChunk = size_t{64} << 10;
  constexpr size_t kMostPages = 16;
  // A tree takes three to five times its text, and seldom more than eight.
  const size_t usual = 4 * text_bytes_;
  const size_t to_come = std::max(usual - std::min(usual, chunk_bytes_), chunk_bytes_ / 8);
  // All of a huge page takes memory, so it is only for a tree that will fill most of it.
  const bool is_huge = to_come >= kHugePageBytes / 2 && bytes <= kSmallChunk && !HasHugeHeap();
  const size_t size =
      is_huge ? std::clamp<size_t>(to_come / kHugePageBytes / 2, 1, kMostPages) * kHugePageBytes
              : std::max(bytes, std::min(2 * usual, kSmallChunk));

  auto& owner = chunks_.emplace_back();
  owner.reset(is_huge ? std::aligned_alloc(kHugePageBytes, size) : std::malloc(size));
  if (!owner) throw std::bad_alloc();
  const std::span<char> chunk(static_cast<char*>(owner.get()), size);
  PreferHugePages(chunk);
  chunk_bytes_ += size;
  if (size - bytes > free_.size()) free_ = chunk.subspan(bytes);
  return chunk.data();
}

}  // namespace tvmscript::syntax
