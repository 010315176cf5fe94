#include "declaration.h"

#include "tvmscript/syntax/search.h"

namespace tvmscript::lint {

using syntax::Kind;
using syntax::Node;

std::optional<Declaration> FindDeclaration(Subject& subject, const ir::Var& buffer) {
  const syntax::Tree& tree = subject.tree;
  if (buffer.span().empty()) return std::nullopt;
  const std::vector<const Node*> path = PathTo(tree.root(), buffer.span());
  if (path.size() < 2) return std::nullopt;
  const Node& statement = *path[path.size() - 2];
  if (statement.kind != Kind::kAssign && statement.kind != Kind::kAnnotated) return std::nullopt;
  const Node& name = statement[0];
  if (name.kind != Kind::kName || tree.Spelling(name.symbol()) != buffer.name) return std::nullopt;
  for (auto node = path.rbegin(); node != path.rend(); ++node) {
    if ((*node)->kind == Kind::kFunction)
      return Declaration{&name, subject.MentionsIn(**node, name.symbol())};
  }
  return std::nullopt;
}

}  // namespace tvmscript::lint
