#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/base/source.h"
#include "tvmscript/syntax/node.h"

namespace tvmscript::syntax {

/// A parsed Python file. It owns its nodes, and borrows the source, which must outlive it.
/// No tree is higher than `limits::kTreeHeight`.
class Tree {
 public:
  struct Storage;
  explicit Tree(std::unique_ptr<Storage> storage);
  Tree(Tree&&) noexcept;
  Tree& operator=(Tree&&) noexcept;
  ~Tree();

  [[nodiscard]] const Source& source() const;
  /// A `kModule`, even for bad input.
  [[nodiscard]] const Node& root() const;
  /// Each comment, from its `#` to the end of its line, in order.
  [[nodiscard]] std::span<const Span> comments() const;
  [[nodiscard]] const Diagnostics& diagnostics() const;

  /// The text of every symbol, indexed by it.
  [[nodiscard]] std::span<const std::string_view> spellings() const;
  [[nodiscard]] std::string_view Spelling(Symbol symbol) const { return spellings()[symbol]; }
  /// Nothing if the file has no such identifier.
  [[nodiscard]] std::optional<Symbol> Find(std::string_view spelling) const;

 private:
  std::unique_ptr<Storage> storage_;
};

/// Parses Python 3.8 to 3.13. A statement with a mistake gives one diagnostic and a `kError` node.
/// A large module is shared among at most `threads` (0 for one a core), which gives the same tree.
Tree Parse(const Source& source, size_t threads = 1);

}  // namespace tvmscript::syntax
