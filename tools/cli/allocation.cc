// The program's `new` and `delete`, which keep freed small blocks for reuse by their thread.
//
// glibc does the same for only seven blocks of a size, and a file's IR is thousands that are freed
// at once. Every block still comes from `malloc`, so any thread may cache or `free` any of them;
// but after `AllocateForOneFile`, small ones are cut from chunks, and none is given to `free`.
// An allocator such as mimalloc would serve, but Debian has no archive of it to link statically.

#include "allocation.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

#include "tvmscript/base/pages.h"

#if defined(__GLIBC__) && !defined(TVMSCRIPT_SANITIZED)

#include <malloc.h>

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
  /// What is left of the chunk.
  char* next = nullptr;
  size_t left = 0;
};

[[gnu::tls_model("local-exec")]] constinit thread_local Cache cache;

/// Set before any other thread starts.
constinit bool cuts_chunks = false;

void* Allocate(size_t bytes) {
  if (void* block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}

void* CutFromChunk(size_t bytes) {
  constexpr size_t kChunkBytes = size_t{32} << 10;
  if (cache.left < bytes) {
    cache.next = static_cast<char*>(Allocate(kChunkBytes));
    cache.left = kChunkBytes;
  }
  cache.left -= bytes;
  return std::exchange(cache.next, cache.next + bytes);
}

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
    if (cuts_chunks) return CutFromChunk(bytes + kStep / 2);
  }
  return Allocate(bytes);
}

// Without its size, a block cannot be told from a part of a chunk. Few are deleted so.
void operator delete(void* block) noexcept {
  if (!cuts_chunks) std::free(block);
}

void operator delete(void* block, size_t bytes) noexcept {
  if (block == nullptr || bytes > kLargestBlock || (cache.bytes > kMostCachedBytes && !cuts_chunks))
    return std::free(block);
  FreeBlock*& first = cache.blocks[ClassOf(bytes)];
  first = new (block) FreeBlock{first};
  cache.bytes += BytesOf(ClassOf(bytes));
}

void tvmscript::cli::AllocateForOneFile(const std::string& path) {
  // A smaller file fills no huge page. A pipe may hold any.
  constexpr size_t kLargeFile = size_t{128} << 10;
  constexpr size_t kGuessForPipe = size_t{4} << 20;
  cuts_chunks = true;
  struct stat status {};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return;
  const size_t bytes = S_ISREG(status.st_mode) ? status.st_size : kGuessForPipe;
  // The text, the tree, the IR and the output take 8 to 15 times the file. The last huge page takes
  // memory in full, so where one page matters, the end of the heap is left to small ones.
  const size_t heap = bytes < kHugePageBytes / 2 ? 12 * bytes + 3 * kHugePageBytes / 4 : 24 * bytes;
  if (bytes >= kLargeFile) PreferHugeHeap(heap);
}

void tvmscript::cli::AllocateForManyFiles() {
  constexpr int kLargestInHeap = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestInHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestInHeap);
  mallopt(M_TOP_PAD, kLargestInHeap / 4);
}

#else

void tvmscript::cli::AllocateForOneFile(const std::string& /*path*/) {}
void tvmscript::cli::AllocateForManyFiles() {}

#endif

void tvmscript::cli::AllocateFor(std::span<const std::string> paths) {
  struct stat status {};
  if (paths.size() == 1 && stat(paths[0].c_str(), &status) == 0 && S_ISREG(status.st_mode))
    return AllocateForOneFile(paths[0]);
  AllocateForManyFiles();
}
