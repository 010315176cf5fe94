#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace tvmscript::syntax {

/// Memory for the tree of one text, which is freed all at once.
class Arena {
 public:
  explicit Arena(size_t text_bytes) : text_bytes_(text_bytes) {}

  /// Uninitialised.
  template <class T>
  T* Allocate(size_t count) {
    static_assert(alignof(T) <= kAlignment);
    const size_t bytes = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (bytes > free_.size()) return static_cast<T*>(Grow(bytes));
    void* start = free_.data();
    free_ = free_.subspan(bytes);
    return static_cast<T*>(start);
  }

 private:
  static constexpr size_t kAlignment = 8;

  struct Free {
    void operator()(void* chunk) const { std::free(chunk); }
  };

  /// Takes `bytes` from a new chunk.
  void* Grow(size_t bytes);

  size_t text_bytes_;
  size_t chunk_bytes_ = 0;
  std::span<char> free_;
  std::vector<std::unique_ptr<void, Free>> chunks_;
};

}  // namespace tvmscript::syntax
