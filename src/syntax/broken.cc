#include "tvmscript/syntax/broken.h"

#include <algorithm>

#include "tvmscript/base/words.h"

namespace tvmscript::syntax {

bool BrokenStatementMentions(const Tree& tree, const Node& root, std::string_view name) {
  if (tree.diagnostics().empty()) return false;
  if (root.kind == Kind::kError) return HasWord(tree.source().Text(root.span), name);
  const bool holds_statements = root.kind >= Kind::kBlock;
  return holds_statements && std::ranges::any_of(root.children(), [&](const Node& child) {
           return BrokenStatementMentions(tree, child, name);
         });
}

}  // namespace tvmscript::syntax
