#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <span>

#include "tvmscript/base/pages.h"

namespace tvmscript::syntax {

/// Memory for the tree of one file, which is freed all at once.
class Arena {
 public:
  explicit Arena(size_t file_bytes)
      : first_chunk_(Reserve(file_bytes)),
        usable_(PreferHugePages(first_chunk_)),
        resource_(usable_.data(), usable_.size()) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { std::allocator<char>().deallocate(first_chunk_.data(), first_chunk_.size()); }

  /// Uninitialised.
  template <class T>
  T* Allocate(size_t count) {
    return static_cast<T*>(resource_.allocate(count * sizeof(T), alignof(T)));
  }

 private:
  /// Far more than the usual tree needs, since pages that stay untouched cost nothing.
  static std::span<char> Reserve(size_t file_bytes) {
    const size_t bytes = std::clamp(16 * file_bytes, size_t{1} << 10, size_t{64} << 20);
    return {std::allocator<char>().allocate(bytes), bytes};
  }

  std::span<char> first_chunk_;
  std::span<char> usable_;
  std::pmr::monotonic_buffer_resource resource_;
};

}  // namespace tvmscript::syntax
