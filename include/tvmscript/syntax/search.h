#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/syntax/node.h"

namespace tvmscript::syntax {

class Tree;

/// Visits `root` and, wherever `visit` returns true, the nodes below, in the order of the text.
void Walk(const Node& root, FunctionRef<bool(const Node&)> visit);

/// Whether it is a `def` or a `class`.
inline bool IsDefinition(const Node& node) {
  return node.kind == Kind::kFunction || node.kind == Kind::kClass;
}

/// Visits each `def` and `class` below `code` and, wherever `visit` returns true, those inside.
void ForEachDefinition(const Node& code, FunctionRef<bool(const Node&)> visit);

/// The nodes that hold `span`, from `root` inwards.
std::vector<const Node*> PathTo(const Node& root, Span span);
/// The innermost node that holds `span`.
inline const Node& NodeAt(const Node& root, Span span) { return *PathTo(root, span).back(); }

/// The innermost statement that holds `span`, or else `root`.
const Node& StatementAt(const Node& root, Span span);

/// What a decorator or a call goes by: `c` for `a.b.c` and `a.b.c(x)`. Null if that is no name.
const Node* LastName(const Node& expression);
/// Whether a decorator of the `def` or `class` goes by one of `names`.
bool HasDecorator(const Tree& tree, const Node& definition,
                  std::span<const std::string_view> names);

/// Visits each place in `root` that spells a variable. Attributes and keywords are no variables.
void ForEachMention(const Node& root, FunctionRef<void(const Node& name)> visit);
/// Those that spell `name`.
std::vector<const Node*> Mentions(const Node& root, Symbol name);

/// The call's `kKeyword` for `name`, or null.
const Node* FindKeyword(const Node& call, Symbol name);

}  // namespace tvmscript::syntax
