#include "tvmscript/syntax/tree.h"

#include "syntax/storage.h"

namespace tvmscript::syntax {

Tree::Tree(std::unique_ptr<Storage> storage) : storage_(std::move(storage)) {}
Tree::Tree(Tree&&) noexcept = default;
Tree& Tree::operator=(Tree&&) noexcept = default;
Tree::~Tree() = default;

const Source& Tree::source() const { return storage_->source; }
const Node& Tree::root() const { return storage_->root; }
std::span<const Span> Tree::comments() const { return storage_->comments; }
const Diagnostics& Tree::diagnostics() const { return storage_->diagnostics; }
std::span<const std::string_view> Tree::spellings() const { return storage_->symbols.spellings(); }

std::optional<Symbol> Tree::Find(std::string_view spelling) const {
  return storage_->symbols.Find(spelling);
}

}  // namespace tvmscript::syntax
