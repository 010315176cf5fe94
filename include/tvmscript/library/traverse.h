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

/// How often a node with several parents is rewritten. `kOnce` keeps it shared and the time linear,
/// and suits a rewrite that does not depend on where the node stands.
enum class Shared : uint8_t { kEachTime, kOnce };

/// Rewrites a tree. What does not change is shared with the original, and a node that has no other
/// holder is updated in place. A variable whose type changes, such as a buffer whose shape does, is
/// replaced by one new variable everywhere, before the hooks see it. If the hooks give a new
/// variable of one name and type for several occurrences of a variable, the first stands for them
/// all.
class Mutator {
 public:
  explicit Mutator(Shared shared = Shared::kEachTime) : shared_(shared) {}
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

  /// Each original, and what has become of it.
  using Outcomes = std::unordered_map<const ir::Object*, std::pair<Node, Node>>;

  Shared shared_;
  /// For nodes whose identity matters.
  Outcomes settled_;
  /// For variables that the hooks have replaced by new ones.
  Outcomes renewed_;
  int depth_ = 0;
};

/// Replaces each node, children first, by what `replace` gives for it.
Node Mutate(Node root, FunctionRef<Node(Node)> replace, Shared shared = Shared::kEachTime);

/// Replaces variables, also in the shapes of buffers and tensors. A bare number takes its
/// variable's dtype. Nothing is folded.
Node Substitute(Node root, const Entries& replacements);

}  // namespace tvmscript
