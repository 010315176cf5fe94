#include "tvmscript/syntax/search.h"

#include <algorithm>

#include "tvmscript/syntax/tree.h"

namespace tvmscript::syntax {
namespace {

const Node* ChildHolding(const Node& node, Span span) {
  std::span<const Node> children = node.children();
  // These children come in their thousands, and none of them is absent.
  if (node.kind == Kind::kModule || node.kind == Kind::kBlock || node.kind == Kind::kCall ||
      node.kind == Kind::kTuple || node.kind == Kind::kList || node.kind == Kind::kDict) {
    const auto first = std::ranges::partition_point(
        children, [&](const Node& child) { return child.span.end < span.end; });
    children = {first, first == children.end() ? first : first + 1};
  }
  const auto found = std::ranges::find_if(
      children, [&](const Node& child) { return child.present() && child.span.Contains(span); });
  return found != children.end() ? &*found : nullptr;
}

}  // namespace

void Walk(const Node& root, FunctionRef<bool(const Node&)> visit) {
  if (!visit(root)) return;
  for (const Node& child : root.children()) Walk(child, visit);
}

void ForEachDefinition(const Node& code, FunctionRef<bool(const Node&)> visit) {
  for (const Node& child : code.children()) {
    if (child.kind >= Kind::kBlock && (!IsDefinition(child) || visit(child)))
      ForEachDefinition(child, visit);
  }
}

std::vector<const Node*> PathTo(const Node& root, Span span) {
  std::vector<const Node*> path;
  for (const Node* node = &root; node != nullptr; node = ChildHolding(*node, span))
    path.push_back(node);
  return path;
}

const Node& StatementAt(const Node& root, Span span) {
  const Node* statement = &root;
  for (const Node* node : PathTo(root, span)) {
    if (node->kind > Kind::kModule || node->kind == Kind::kError) statement = node;
  }
  return *statement;
}

const Node* LastName(const Node& expression) {
  const Node& callee = expression.kind == Kind::kCall ? expression[0] : expression;
  const Node& name = callee.kind == Kind::kAttribute ? callee[1] : callee;
  return name.kind == Kind::kName ? &name : nullptr;
}

bool HasDecorator(const Tree& tree, const Node& definition,
                  std::span<const std::string_view> names) {
  return std::ranges::any_of(definition[kDecoratorsPart].children(), [&](const Node& decorator) {
    const Node* name = LastName(decorator);
    return name != nullptr && std::ranges::count(names, tree.Spelling(name->symbol())) > 0;
  });
}

void ForEachMention(const Node& root, FunctionRef<void(const Node&)> visit) {
  if (root.kind == Kind::kName) return visit(root);
  if (root.kind == Kind::kAttribute) return ForEachMention(root[0], visit);
  if (root.kind == Kind::kKeyword) return ForEachMention(root[1], visit);
  for (const Node& child : root.children()) ForEachMention(child, visit);
}

std::vector<const Node*> Mentions(const Node& root, Symbol name) {
  std::vector<const Node*> mentions;
  ForEachMention(root, [&](const Node& mention) {
    if (mention.symbol() == name) mentions.push_back(&mention);
  });
  return mentions;
}

const Node* FindKeyword(const Node& call, Symbol name) {
  for (const Node& argument : call.children()) {
    if (argument.kind == Kind::kKeyword && argument[0].symbol() == name) return &argument;
  }
  return nullptr;
}

}  // namespace tvmscript::syntax
