// The program's `new` and `delete`, which keep freed small blocks for reuse by their thread.
//
// glibc does the same for only seven blocks of a size, and a file's IR is thousands that are freed
// at once. Every block still comes from `malloc`, so any thread may cache or `free` any of them.
// An allocator such as mimalloc would serve, but Debian has no archive of it to link statically.

#include <array>
#include <cstdlib>
#include <new>

#if defined(__GLIBC__) && !defined(TVMSCRIPT_SANITIZED)

namespace {

constexpr size_t kStep = 16;
constexpr size_t kLargestBlock = 1024;
constexpr size_t kMostCachedBytes = size_t{4} << 20;

/// The classes are the sizes that glibc gives anyway: 8 more than a multiple of 16.
constexpr size_t ClassOf(size_t bytes) { return (bytes + kStep / 2 - 1) / kStep; }
constexpr size_t BytesOf(size_t size_class) { return size_class * kStep + kStep / 2; }

struct FreeBlock {
  FreeBlock* next;
};

struct Cache {
  std::array<FreeBlock*, ClassOf(kLargestBlock) + 1> blocks{};
  size_t bytes = 0;
};

[[gnu::tls_model("local-exec")]] constinit thread_local Cache cache;

}  // namespace

void* operator new(size_t bytes) {
  if (bytes <= kLargestBlock) {
    FreeBlock*& first = cache.blocks[ClassOf(bytes)];
    bytes = BytesOf(ClassOf(bytes));
    if (FreeBlock* block = first) {
      first = block->next;
      __builtin_prefetch(first);
      cache.bytes -= bytes;
      return block;
    }
  }
  if (void* block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept { std::free(block); }

void operator delete(void* block, size_t bytes) noexcept {
  if (block == nullptr || bytes > kLargestBlock || cache.bytes > kMostCachedBytes)
    return std::free(block);
  FreeBlock*& first = cache.blocks[ClassOf(bytes)];
  first = new (block) FreeBlock{first};
  cache.bytes += BytesOf(ClassOf(bytes));
}

#endif
