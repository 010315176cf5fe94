#include "tvmscript/syntax/script_decorators.h"

#include "tvmscript/syntax/search.h"

namespace tvmscript::syntax {

bool LooksLikeScript(const Tree& tree, const Node& statement) {
  return IsDefinition(statement) && HasDecorator(tree, statement, kScriptDecorators);
}

}  // namespace tvmscript::syntax
