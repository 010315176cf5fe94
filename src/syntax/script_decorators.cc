#include "tvmscript/syntax/script_decorators.h"

#include <algorithm>

#include "tvmscript/syntax/search.h"

namespace tvmscript::syntax {

bool LooksLikeScript(const Tree& tree, const Node& statement,
                     std::span<const std::string_view> decorators) {
  if (!IsDefinition(statement)) return false;
  return std::ranges::any_of(statement[kDecoratorsPart].children(), [&](const Node& used) {
    const Node* name = LastName(used);
    return name != nullptr && std::ranges::count(decorators, tree.Spelling(name->symbol())) > 0;
  });
}

}  // namespace tvmscript::syntax
