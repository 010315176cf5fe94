#include "declaration.h"

#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {

using syntax::Kind;
using syntax::Node;

std::optional<Declaration> FindDeclaration(const syntax::Tree& tree, const ir::Var& buffer) {
  if (buffer.span().empty()) return std::nullopt;
  const std::vector<const Node*> path = PathTo(tree.root(), buffer.span());
  if (path.size() < 2) return std::nullopt;
  const Node& statement = *path[path.size() - 2];
  if (statement.kind != Kind::kAssign && statement.kind != Kind::kAnnotated) return std::nullopt;
  const Node& name = statement[0];
  if (name.kind != Kind::kName) return std::nullopt;
  for (auto node = path.rbegin(); node != path.rend(); ++node) {
    if ((*node)->kind != Kind::kFunction) continue;
    Declaration declaration{&name, Mentions((*node)->back(), name.symbol())};
    std::erase(declaration.mentions, &name);
    return declaration;
  }
  return std::nullopt;
}

}  // namespace tvmscript::lint
