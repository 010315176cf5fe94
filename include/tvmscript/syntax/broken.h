#pragma once

#include <string_view>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

/// Whether a statement in `root` that did not parse spells `name`, which it may then bind or use.
bool BrokenStatementMentions(const Tree& tree, const Node& root, std::string_view name);

}  // namespace tvmscript::syntax
