#include "tvmscript/library/debug.h"

#include "library/depth.h"

namespace tvmscript {
namespace {

/// A node that is the same in every release takes the other's.
compare::Side SideOf(const Node& node, const Node& other) {
  const Provenance& provenance = node.provenance();
  return {node.get(), provenance.version.value_or(other.version()),
          provenance.is_mixed ? nullptr : provenance.source.get()};
}

}  // namespace

compare::Comparison Diff(const Node& before, const Node& after, ir::FreeVars free) {
  return OnLargeStack(
      [&] { return compare::Compare(SideOf(before, after), SideOf(after, before), {free}); });
}

graph::Graph Draw(const Node& node, graph::Options options) {
  options.version = node.version();
  return OnStackFor(node.get(), [&] { return graph::Draw(node.To(), options); });
}

}  // namespace tvmscript
