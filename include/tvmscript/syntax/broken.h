#pragma once

#include <string_view>
#include <unordered_set>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {

/// The words of the statements in `root` that did not parse.
std::unordered_set<std::string_view> BrokenWords(const Tree& tree, const Node& root);

/// Whether a statement in `root` that did not parse spells `name`, which it may then bind or use.
bool BrokenStatementMentions(const Tree& tree, const Node& root, std::string_view name);

}  // namespace tvmscript::syntax
