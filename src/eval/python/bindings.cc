#include "bindings.h"

#include <algorithm>

#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {

using syntax::Kind;
using syntax::Symbol;

void ForEachBlock(const Node& statement, FunctionRef<void(const Node&)> visit) {
  for (const Node& child : statement.children()) {
    if (child.kind == Kind::kBlock) visit(child);
    if (child.kind == Kind::kHandler || child.kind == Kind::kCase) visit(child.back());
  }
}

bool HasOwn(const Node& code, std::initializer_list<Kind> kinds) {
  bool found = false;
  Walk(code, [&](const Node& node) {
    found = found || std::ranges::count(kinds, node.kind) != 0;
    return !found && node.kind != Kind::kFunction && node.kind != Kind::kLambda;
  });
  return found;
}

Bindings::Bindings(const syntax::Tree& tree, const Node* parameters,
                   std::span<const Node> statements, Kind outer_kind)
    : tree_(tree), outer_kind_(outer_kind) {
  if (parameters != nullptr) {
    for (const Node& parameter : parameters->children())
      AddTarget(parameter[0], parameter, parameter, 0);
  }
  for (const Node& statement : statements) AddStatement(statement);
  std::ranges::stable_sort(named, {}, &Binding::position);
}

const Binding* Bindings::First(Symbol name) const {
  const auto found =
      std::ranges::find(named, name, [](const Binding& binding) { return binding.name->symbol(); });
  return found != named.end() ? &*found : nullptr;
}

void Bindings::AddStatement(const Node& statement) {
  if (IsDefinition(statement)) {
    AddTarget(statement[syntax::kNamePart], statement, statement, statement.span.end);
    return AddRebound(statement);
  }
  AddOwnNames(statement);
  ForEachBlock(statement, [&](const Node& block) {
    const Guard* outer = guard_;
    if (statement.kind != Kind::kWith)
      guard_ = &guards_.emplace_back(Guard{outer, &statement, &block});
    for (const Node& inner : block.children()) AddStatement(inner);
    guard_ = outer;
  });
}

void Bindings::AddOwnNames(const Node& statement) {
  const std::span<const Node> parts = statement.children();
  const auto add = [&](const Node& target, uint32_t position) {
    AddTarget(target, statement, target, position);
  };
  const Kind kind = statement.kind;
  if (kind == Kind::kAssign || kind == Kind::kDelete) {
    for (const Node& target : parts.first(parts.size() - (kind == Kind::kAssign ? 1 : 0)))
      add(target, statement.span.end);
  } else if (kind == Kind::kAugmented || kind == Kind::kTypeAlias ||
             (kind == Kind::kAnnotated && statement[2].present())) {
    add(statement[0], statement.span.end);
  } else if (kind == Kind::kFor) {
    add(statement[0], statement[1].span.end);
  }
  for (const Node& part : parts) {
    if (part.kind == Kind::kWithItem) add(part[1], part.span.end);
    if (part.kind == Kind::kHandler) add(part[1], part[1].span.end);
    if (part.kind == Kind::kCase) add(part[0], part[0].span.end);
    if (part.kind == Kind::kAlias && part[0].count == 0) {
      stars.push_back({nullptr, &statement, &part, guard_, statement.span.end});
    } else if (part.kind == Kind::kAlias) {
      AddTarget(part[1].present() ? part[1] : part[0][0], statement, part, statement.span.end);
    }
    AddNamedExpressions(part);
  }
}

void Bindings::AddTarget(const Node& target, const Node& binder, const Node& part,
                         uint32_t position) {
  if (target.kind == Kind::kName) named.push_back({&target, &binder, &part, guard_, position});
  if (target.kind == Kind::kAttribute || target.kind == Kind::kSubscript) return;
  // The class and the keywords of a pattern bind nothing.
  const bool skips_first = target.kind == Kind::kCall || target.kind == Kind::kKeyword;
  for (const Node& item : target.children().subspan(skips_first ? 1 : 0))
    AddTarget(item, binder, part, position);
}

void Bindings::AddNamedExpressions(const Node& expression) {
  if (expression.kind == Kind::kBlock || expression.kind == Kind::kLambda) return;
  if (expression.kind == Kind::kNamed)
    AddTarget(expression[0], expression, expression[0], expression.span.end);
  for (const Node& child : expression.children()) AddNamedExpressions(child);
}

void Bindings::AddRebound(const Node& statement) {
  if (statement.kind == outer_kind_) AddTarget(statement, statement, statement, 0);
  if (LooksLikeScript(tree_, statement)) return;
  ForEachBlock(statement, [&](const Node& block) {
    for (const Node& inner : block.children()) AddRebound(inner);
  });
}

}  // namespace tvmscript::eval
