#pragma once

#include <unordered_map>
#include <vector>

#include "tvmscript/library/convert.h"

/// Visitors and mutators. None recurses, so the callbacks run on the caller's stack at any depth.
/// Plain data, such as an attribute's number, is not visited.
namespace tvmscript {

/// Calls `enter` at each occurrence of a node, parents first, and goes below where it returns true.
/// A variable is a leaf.
void Visit(const Node& root, FunctionRef<bool(const ir::Object&)> enter);
/// Calls `visit` once for each distinct node, children first.
void PostOrderVisit(const Node& root, FunctionRef<void(const ir::Object&)> visit);

/// Each occurrence of a `T`, parents first.
template <class T = ir::Object>
std::vector<Node> Walk(const Node& root) {
  std::vector<Node> found;
  Visit(root, [&](const ir::Object& node) {
    if (node.Is<T>()) found.push_back(root.Part(&node));
    return true;
  });
  return found;
}

/// Rewrites a tree. What does not change is shared with the original, and a node that has no other
/// holder is updated in place. A variable whose type changes, such as a buffer whose shape does, is
/// replaced by one new variable everywhere, before the hooks see it.
class Mutator {
 public:
  virtual ~Mutator() = default;
  Node Visit(Node root) { return Run(std::move(root), true); }
  /// The same without the hooks on `node` itself. A hook may call either.
  Node VisitChildren(Node node) { return Run(std::move(node), false); }
  /// Decides beforehand what becomes of a buffer, a tensor or an axis in the next visit.
  void Settle(const Node& original, Node replacement) {
    settled_[original.get()] = {original, std::move(replacement)};
  }

 protected:
  /// May replace `node`. Returning false skips its children and `After`.
  virtual bool Before(Node& /*node*/) { return true; }
  /// May replace `node`, whose children have been rewritten.
  virtual void After(Node& /*node*/) {}

 private:
  class Pass;
  Node Run(Node root, bool with_hooks);

  /// For nodes whose identity matters: the original, and what has become of it.
  std::unordered_map<const ir::Object*, std::pair<Node, Node>> settled_;
  int depth_ = 0;
};

/// Replaces each node, children first, by what `replace` gives for it.
Node Mutate(Node root, FunctionRef<Node(Node)> replace);

/// Replaces variables, also in the shapes of buffers and tensors. A bare number takes its
/// variable's dtype. Nothing is folded.
Node Substitute(Node root, const Entries& replacements);

}  // namespace tvmscript
