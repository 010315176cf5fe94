#include "own_state.h"

#include <algorithm>
#include <array>

#include "../contexts.h"
#include "borrowing.h"
#include "data.h"
#include "objects.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

constexpr auto kClassMethod = std::to_array<std::string_view>({"classmethod"});

bool HasNode(Interpreter& in, const Node& code, FunctionRef<bool(const Node&)> test) {
  size_t count = 0;
  bool is_found = false;
  syntax::Walk(code, [&](const Node& node) {
    ++count;
    is_found = is_found || test(node);
    return !is_found;
  });
  CountSearch(in, count);
  return is_found;
}

/// With `is_self`, the parameter's own attributes may be set without that counting.
bool ChangesParameter(Interpreter& in, const Node& body, const Node& parameter, bool is_self) {
  CountSearch(in, body.span.end - body.span.begin);
  const syntax::Symbol name = parameter[0].symbol();
  const auto judge = [&](const Node& callee, Changes::Question question) {
    return question != Changes::Question::kChangesReceiver && CalleeMay(in, callee, question);
  };
  return Changes(*in.context.file->tree, {&body, 1}, is_self ? std::optional(name) : std::nullopt)
      .Touch(name, body.span, judge);
}

bool AnyMethod(const syntax::Tree& tree, const Node& statement,
               FunctionRef<bool(const Node& method, const Node& receiver)> test) {
  return std::ranges::any_of(statement.back().children(), [&](const Node& member) {
    return member.kind == Kind::kFunction && member[syntax::kParametersPart].count > 0 &&
           !LooksLikeScript(tree, member) && test(member, member[syntax::kParametersPart][0]);
  });
}

/// `type(x).n = 1`, `x.__class__.n += 1` or the like.
bool SetsOnType(const syntax::Tree& tree, const Node& node) {
  if (node.kind != Kind::kAssign && node.kind != Kind::kAugmented) return false;
  if (node[0].kind != Kind::kAttribute) return false;
  const Node& owner = node[0][0];
  const Node* name = LastName(owner);
  return name != nullptr &&
         tree.Spelling(name->symbol()) == (owner.kind == Kind::kCall ? "type" : "__class__");
}

bool ClassChangesItself(Interpreter& in, const Class& type) {
  const syntax::Tree& tree = *type.file->tree;
  // One from another file was judged there.
  if (type.file != in.context.file) return false;
  return AnyMethod(tree, type.statement, [&](const Node& method, const Node& receiver) {
    return HasDecorator(tree, method, kClassMethod)
               ? ChangesParameter(in, method.back(), receiver, /*is_self=*/false)
               : HasNode(in, method, [&](const Node& node) { return SetsOnType(tree, node); });
  });
}

bool FunctionChangesItself(Interpreter& in, const Closure& closure) {
  const Interpreter::Enter enter(in, Around(in, closure));
  for (size_t i = 0; i < closure.defaults.size(); ++i) {
    if (IsMutable(closure.defaults[i]) &&
        ChangesParameter(in, closure.definition.back(), closure.parameters()[i], /*is_self=*/false))
      return true;
  }
  return !closure.scope->lazy && !ObjectsChangedBy(in, closure.definition).empty();
}

}  // namespace

bool MayChangeItself(Interpreter& in, const Value& value) {
  return AnyPart(value, [&](const Value& part) {
    if (const auto* type = part.As<Class>()) return ClassChangesItself(in, *type);
    const auto* closure = part.As<Closure>();
    return closure != nullptr && FunctionChangesItself(in, *closure);
  });
}

bool MethodMayChange(Interpreter& in, const Node& statement, syntax::Symbol attribute) {
  const auto names_it = [&](const Node& node) {
    return node.kind == Kind::kAttribute && node[1].symbol() == attribute;
  };
  return AnyMethod(*in.context.file->tree, statement, [&](const Node& method, const Node& self) {
    return HasNode(in, method, names_it) &&
           ChangesParameter(in, method.back(), self, /*is_self=*/true);
  });
}

}  // namespace tvmscript::eval
