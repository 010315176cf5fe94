#pragma once

#include <vector>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/syntax/node.h"

namespace tvmscript::syntax {

/// Visits `root` and, wherever `visit` returns true, the nodes below, in the order of the text.
void Walk(const Node& root, FunctionRef<bool(const Node&)> visit);

/// The nodes that hold `span`, from `root` inwards.
std::vector<const Node*> PathTo(const Node& root, Span span);
/// The innermost node that holds `span`.
inline const Node& NodeAt(const Node& root, Span span) { return *PathTo(root, span).back(); }

/// Each place in `root` that spells the variable `name`. Attributes and keywords are no variables.
std::vector<const Node*> Mentions(const Node& root, Symbol name);

/// The call's `kKeyword` for `name`, or null.
const Node* FindKeyword(const Node& call, Symbol name);

}  // namespace tvmscript::syntax
