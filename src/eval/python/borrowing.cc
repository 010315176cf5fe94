#include "borrowing.h"

#include <algorithm>
#include <unordered_set>

#include "../contexts.h"
#include "../override.h"
#include "bindings.h"
#include "data.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/syntax/search.h"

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
  const Interpreter::Enter enter(in, Around(in, *closure));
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

/// The value of a name that running code has bound, and not the host; else null.
const Value* FindLocal(const Interpreter& in, const Node& name) {
  for (const Scope* scope = in.context.scope.get(); scope != nullptr && !scope->lazy;
       scope = scope->parent.get()) {
    if (const Value* value = scope->Find(in.Id(name))) return value;
  }
  return nullptr;
}

void AddChanged(Interpreter& in, const Node& code, Seen& seen, std::vector<NamedObject>& changed) {
  const Interpreter::Nested nested(in, 0);
  const File& file = *in.context.file;
  CountSearch(in, code.span.end - code.span.begin);
  const auto judge = [&](const Node& callee) { return MayChangeArguments(in, callee); };
  for (const syntax::Symbol symbol : Changes(*file.tree, {&code, 1}).Names(judge)) {
    if (Value object = in.Lookup(file.ids[symbol]); IsMutable(object))
      changed.push_back({in.context.scope, file.ids[symbol], std::move(object)});
  }
  ForEachMention(code, [&](const Node& name) {
    const Value* value = FindLocal(in, name);
    const auto* closure = value != nullptr ? value->As<Closure>() : nullptr;
    // The host has already given up the objects that its own functions change.
    if (closure == nullptr || closure->scope->lazy || !seen.insert(&closure->definition).second)
      return;
    const Interpreter::Enter enter(in, Around(in, *closure));
    AddChanged(in, closure->definition, seen, changed);
  });
}

}  // namespace

std::vector<NamedObject> ObjectsChangedBy(Interpreter& in, const Node& code) {
  Seen seen;
  std::vector<NamedObject> changed;
  AddChanged(in, code, seen, changed);
  return changed;
}

bool MayChangeArguments(Interpreter& in, const Node& callee) {
  const Interpreter::Enter quietly(in, Quiet(in));
  // What the callee's name needs is no gap of the code that asks.
  const Override gaps(in.host_gaps, Value());
  Seen seen;
  return MayChange(in, callee, seen);
}

}  // namespace tvmscript::eval
