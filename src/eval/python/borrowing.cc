#include "borrowing.h"

#include <algorithm>
#include <unordered_set>

#include "bindings.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using Seen = std::unordered_set<const Node*>;

bool IsDottedName(const Node& node) {
  return node.kind == Kind::kName || (node.kind == Kind::kAttribute && IsDottedName(node[0]));
}

/// Unbound if it takes more than a look-up to tell.
Value FindCallee(Interpreter& in, const Node& callee) {
  try {
    return IsDottedName(callee) ? Eval(in, callee) : Value();
  } catch (const Error&) {
    return {};
  }
}

bool MayChange(Interpreter& in, const Node& callee, Seen& seen) {
  const Value function = FindCallee(in, callee);
  const auto* closure = function.As<Closure>();
  if (closure == nullptr || !seen.insert(&closure->definition).second) return false;

  const Interpreter::Nested nested(in, 0);
  const Interpreter::Enter enter(in,
                                 {.file = closure->file, .scope = closure->scope, .is_host = true});
  const syntax::Tree& tree = *closure->file->tree;
  const Node& body = closure->definition.back();
  in.Step(body.count);
  const Changes changes(tree, {&body, 1});
  const Bindings parameters(tree, &closure->parameters(), {});
  return std::ranges::any_of(parameters.named, [&](const Binding& parameter) {
    return changes.Touch(parameter.name->symbol(), body.span,
                         [&](const Node& inner) { return MayChange(in, inner, seen); });
  });
}

}  // namespace

bool MayChangeArguments(Interpreter& in, const Node& callee) {
  Seen seen;
  return MayChange(in, callee, seen);
}

}  // namespace tvmscript::eval
