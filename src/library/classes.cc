// The classes of nodes, from the list of kinds.

#include <algorithm>
#include <array>

#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/library/node.h"

namespace tvmscript {
namespace {

using ir::Kind;

#define TVMSCRIPT_STRUCT_NAME(name, node, key) std::string_view(#node),
constexpr std::array kStructs{TVMSCRIPT_NODE_KINDS(TVMSCRIPT_STRUCT_NAME)};
#undef TVMSCRIPT_STRUCT_NAME

/// The bases whose kinds have structs of their own.
constexpr auto kBases = std::to_array<NodeClass>({
    {"Object", ir::Object::kKinds, false},
    {"Type", ir::Type::kKinds, false},
    {"Expr", ir::Expr::kKinds, false},
    {"BaseFunc", ir::BaseFunc::kKinds, false},
    {"Stmt", ir::Stmt::kKinds, false},
    {"Binding", ir::Binding::kKinds, false},
});

std::vector<NodeClass> ListClasses() {
  std::vector<NodeClass> classes(kBases.begin(), kBases.end());
  for (size_t first = 0; first < kStructs.size(); ++first) {
    const auto kind = static_cast<Kind>(first);
    const std::string_view shared = kStructs[first];
    size_t last = first;
    if (first == 0 || kStructs[first - 1] != shared) {
      while (last + 1 < kStructs.size() && kStructs[last + 1] == shared) ++last;
    }
    if (kind == Kind::kMap) last = static_cast<size_t>(Kind::kObjectMap);
    const ir::KindRange run{kind, static_cast<Kind>(last)};
    const bool names_struct = ir::KindName(kind) == shared;
    if (!names_struct && last > first) classes.push_back({shared, run, false});
    classes.push_back({ir::KindName(kind), names_struct ? run : ir::KindRange{kind}});
  }
  std::ranges::stable_sort(classes, {}, [](const NodeClass& row) {
    return std::pair(row.kinds.first, -static_cast<int>(row.kinds.last));
  });
  return classes;
}

}  // namespace

std::span<const NodeClass> NodeClasses() {
  static const auto& classes = *new std::vector(ListClasses());
  return classes;
}

const NodeClass& ClassOf(ir::KindRange kinds) {
  const NodeClass* narrowest = NodeClasses().data();
  for (const NodeClass& row : NodeClasses()) {
    if (row.kinds.Contains(kinds.first) && row.kinds.Contains(kinds.last)) narrowest = &row;
  }
  return *narrowest;
}

std::string Describe(const ir::Object* node) {
  constexpr std::array kPlain{"a bool", "an int", "a float", "a string", "a dtype"};
  if (node == nullptr) return "`None`";
  if (IsPlain(*node)) return kPlain[static_cast<size_t>(node->kind())];
  return "`" + std::string(ir::KindName(node->kind())) + "`";
}

}  // namespace tvmscript
