#pragma once

#include <algorithm>
#include <memory_resource>
#include <vector>

#include "syntax/symbol_table.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

struct Tree::Storage {
  explicit Storage(const Source& file) : source(file), arena(FirstChunkBytes(file)) {}

  /// Enough for the usual tree. Pages that stay untouched cost nothing.
  static size_t FirstChunkBytes(const Source& file) {
    return std::clamp(8 * file.text().size(), size_t{1} << 10, size_t{64} << 20);
  }

  const Source& source;
  /// Nodes, and the strings whose value differs from their text.
  std::pmr::monotonic_buffer_resource arena;
  Node root;
  SymbolTable symbols;
  std::vector<Span> comments;
  Diagnostics diagnostics;
};

}  // namespace tvmscript::syntax
