#pragma once

#include <vector>

#include "syntax/arena.h"
#include "syntax/symbol_table.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

struct Tree::Storage {
  explicit Storage(const Source& file) : source(file), arena(file.text().size()) {}

  const Source& source;
  /// Nodes, and the strings whose value differs from their text.
  Arena arena;
  Node root;
  SymbolTable symbols;
  std::vector<Span> comments;
  Diagnostics diagnostics;
};

}  // namespace tvmscript::syntax
