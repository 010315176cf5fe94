#pragma once

#include <vector>

#include "syntax/arena.h"
#include "syntax/symbol_table.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

struct Tree::Storage {
  explicit Storage(const Source& file) : Storage(file, file.text().size()) {}
  /// For a piece of the file, of so many `bytes`.
  Storage(const Source& file, size_t bytes) : source(file), arena(bytes) {}

  const Source& source;
  /// Nodes, and the strings whose value differs from their text.
  Arena arena;
  Node root;
  SymbolTable symbols;
  std::vector<Span> comments;
  Diagnostics diagnostics;
  /// The nodes of the pieces after the first, if it was parsed in pieces.
  std::vector<Arena> other_arenas;
};

}  // namespace tvmscript::syntax
