#include "tvmscript/syntax/search.h"

#include <algorithm>

namespace tvmscript::syntax {
namespace {

const Node* ChildHolding(const Node& node, Span span) {
  std::span<const Node> children = node.children();
  // Only statements come in their thousands, and none of them is absent.
  if (node.kind == Kind::kModule || node.kind == Kind::kBlock) {
    const auto first = std::ranges::partition_point(
        children, [&](const Node& child) { return child.span.end < span.end; });
    children = {first, first == children.end() ? first : first + 1};
  }
  const auto found = std::ranges::find_if(
      children, [&](const Node& child) { return child.present() && child.span.Contains(span); });
  return found != children.end() ? &*found : nullptr;
}

void AddMentions(const Node& node, Symbol name, std::vector<const Node*>& mentions) {
  if (node.kind == Kind::kName && node.symbol() == name) mentions.push_back(&node);
  if (node.kind == Kind::kAttribute) return AddMentions(node[0], name, mentions);
  if (node.kind == Kind::kKeyword) return AddMentions(node[1], name, mentions);
  for (const Node& child : node.children()) AddMentions(child, name, mentions);
}

}  // namespace

void Walk(const Node& root, FunctionRef<bool(const Node&)> visit) {
  if (!visit(root)) return;
  for (const Node& child : root.children()) Walk(child, visit);
}

std::vector<const Node*> PathTo(const Node& root, Span span) {
  std::vector<const Node*> path;
  for (const Node* node = &root; node != nullptr; node = ChildHolding(*node, span))
    path.push_back(node);
  return path;
}

std::vector<const Node*> Mentions(const Node& root, Symbol name) {
  std::vector<const Node*> mentions;
  AddMentions(root, name, mentions);
  return mentions;
}

const Node* FindKeyword(const Node& call, Symbol name) {
  for (const Node& argument : call.children()) {
    if (argument.kind == Kind::kKeyword && argument[0].symbol() == name) return &argument;
  }
  return nullptr;
}

}  // namespace tvmscript::syntax
