// Equality, differences, graphs, walks, mutators and the simplifier.

#include <bitset>

#include "bridge.h"
#include "tvmscript/library/analysis.h"
#include "tvmscript/library/debug.h"
#include "tvmscript/library/traverse.h"

namespace tvmscript::python {
namespace {

using ir::Object;

/// By kind, from a list of `(first, last)`.
std::bitset<UINT8_MAX + 1> ToKinds(const nb::list& ranges) {
  std::bitset<UINT8_MAX + 1> kinds;
  for (const nb::handle range : ranges) {
    for (size_t kind = nb::cast<uint8_t>(range[0]); kind <= nb::cast<uint8_t>(range[1]); ++kind)
      kinds.set(kind);
  }
  return kinds;
}

nb::list WalkOf(const Node& root, const nb::list& ranges) {
  const auto kinds = ToKinds(ranges);
  nb::list found;
  Visit(root, [&](const Object& node) {
    if (kinds[static_cast<size_t>(node.kind())]) found.append(ToPython(root.Part(&node)));
    return true;
  });
  return found;
}

/// The method for a node's kind, from a dict by kind, or null.
nb::handle MethodFor(const nb::dict& methods, const Object& node) {
  return PyDict_GetItem(methods.ptr(), nb::int_(static_cast<int>(node.kind())).ptr());
}

void VisitWith(nb::handle visitor, const nb::dict& methods, const Node& root, bool with_root) {
  bool is_root = !with_root;
  Visit(root, [&](const Object& node) {
    const nb::handle method =
        std::exchange(is_root, false) ? nb::handle() : MethodFor(methods, node);
    if (method) Call(method, visitor, ToPython(root.Part(&node)));
    return !method;
  });
}

/// What `callback` makes of the node, which it may take with `_move()`. None keeps the node.
Node Offer(Node node, FunctionRef<nb::object(nb::handle)> callback) {
  const nb::object given = ToPython(std::move(node));
  const nb::object result = callback(given);
  return TakeNode(result.is_none() ? given : result);
}

/// The state of one outermost call of a `tvmscript.Mutator`.
class Dispatcher final : public Mutator {
 public:
  Node Run(nb::handle mutator, const nb::dict& methods, nb::handle node, bool with_root) {
    mutator_ = mutator;
    methods_ = methods;
    return with_root ? Visit(TakeNode(node)) : VisitChildren(TakeNode(node));
  }

 private:
  bool Before(Node& node) override {
    const nb::handle method = MethodFor(methods_, node.To());
    if (!method) return true;
    node = Offer(std::move(node), [&](nb::handle given) { return Call(method, mutator_, given); });
    return false;
  }

  nb::handle mutator_;
  nb::dict methods_;
};

ir::FreeVars ToFreeVars(bool map_free_vars) {
  return map_free_vars ? ir::FreeVars::kByPosition : ir::FreeVars::kByIdentity;
}

nb::object MismatchOf(const Node& left, const Node& right, bool map_free_vars) {
  const std::optional<ir::Mismatch> found = FirstMismatch(left, right, ToFreeVars(map_free_vars));
  if (!found) return nb::none();
  return nb::make_tuple(ToString(found->path), ToString(found->difference),
                        ToPython(left.Part(found->left)), ToPython(right.Part(found->right)));
}

/// The text and the JSON, or None if they are equal.
nb::object DiffOf(const Node& left, const Node& right, bool map_free_vars) {
  const compare::Comparison found = Diff(left, right, ToFreeVars(map_free_vars));
  if (found.empty()) return nb::none();
  return nb::make_tuple(ToString(RenderText(found)), ToString(RenderJson(found)));
}

nb::object GraphOf(const Node& node, bool as_mermaid, nb::handle from, nb::handle depth) {
  graph::Options options{.from = ToText(from)};
  if (!depth.is_none()) options.depth = nb::cast<uint32_t>(depth);
  return ToString(Write(Draw(node, std::move(options)),
                        as_mermaid ? graph::Format::kMermaid : graph::Format::kDot));
}

nb::tuple BoundsPair(const Node& index, const Node& within) {
  const arith::Bounds bounds = BoundsOf(index, within);
  const auto end = [](int64_t value) -> nb::object {
    if (value <= -arith::Bounds::kInfinity || value == arith::Bounds::kInfinity) return nb::none();
    return nb::int_(value);
  };
  return nb::make_tuple(end(bounds.min), end(bounds.max));
}

}  // namespace

void BindPasses(nb::module_& module) {
  Def(module, "structural_equal", [](const Node& left, const Node& right, bool map_free_vars) {
    return StructuralEqual(left, right, ToFreeVars(map_free_vars));
  });
  Def(module, "first_mismatch", MismatchOf);
  Def(module, "diff", DiffOf);
  Def(module, "graph", GraphOf);
  Def(module, "structural_hash", [](const Node& node) { return StructuralHash(node); });

  Def(module, "walk", WalkOf);
  Def(module, "visit", VisitWith);
  Def(module, "post_order_visit", [](const Node& root, nb::handle visit) {
    PostOrderVisit(root, [&](const Object& node) { Call(visit, ToPython(root.Part(&node))); });
  });
  nb::class_<Dispatcher>(module, "Dispatcher").def(nb::init<>()).def("run", &Dispatcher::Run);
  Def(module, "mutate", [](nb::handle root, nb::handle replace, const nb::list& ranges) {
    const auto kinds = ToKinds(ranges);
    return Mutate(TakeNode(root), [&](Node node) {
      if (!kinds[static_cast<size_t>(node.To().kind())]) return node;
      return Offer(std::move(node), [&](nb::handle given) { return Call(replace, given); });
    });
  });
  Def(module, "substitute", [](nb::handle root, const Node& replacements) {
    const Entries entries = replacements.items();
    return Substitute(TakeNode(root), entries);
  });

  Def(module, "simplify",
      [](nb::handle node, const Node& within) { return Simplify(TakeNode(node), within); });
  Def(module, "bounds", BoundsPair);
  Def(module, "can_prove", CanProve);
}

}  // namespace tvmscript::python
