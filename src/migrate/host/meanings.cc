#include "meanings.h"

#include <algorithm>
#include <utility>

#include "bindings.h"
#include "moves.h"

namespace tvmscript::migrate::host {
namespace {

using syntax::Kind;
using syntax::Node;

const Node& RootOf(const Node& node) {
  return node.kind == Kind::kAttribute ? RootOf(node[0]) : node;
}

/// Whether it holds only what calls give, or what its annotation says.
bool IsConstructed(const Variable& variable) {
  return !variable.is_rebound && variable.imports.empty() && variable.aliased.empty() &&
         !variable.constructors.empty();
}

}  // namespace

Meanings::Meanings(const syntax::Tree& tree) : tree_(tree) {}
Meanings::~Meanings() = default;

const Bindings& Meanings::bindings() {
  if (!bindings_) bindings_ = std::make_unique<Bindings>(tree_);
  return *bindings_;
}

std::string Meanings::Of(const Node& expression) {
  const Use* use = Find(expression);
  return use == nullptr ? "" : bindings().Meaning(*use);
}

bool Meanings::IsSurelyTvm(const Node& expression) {
  if (Of(expression).empty()) return false;
  const Variable& origin = *Origin(Find(expression)->variable);
  return !origin.is_rebound && origin.aliased.empty() && origin.constructors.empty() &&
         std::ranges::all_of(origin.imports,
                             [](const Import* import) { return IsUnder(import->target, "tvm"); });
}

bool Meanings::IsInstance(const Node& expression, std::string_view name) {
  const std::string suffix = "." + std::string(name);
  if (expression.kind == Kind::kCall)
    return IsSurelyTvm(expression[0]) && Of(expression[0]).ends_with(suffix);
  const Variable* variable = expression.kind == Kind::kName ? VariableOf(expression) : nullptr;
  return variable != nullptr && IsConstructed(*variable) &&
         std::ranges::all_of(variable->constructors, [&](const Use* use) {
           return bindings().Meaning(*use).ends_with(suffix);
         });
}

bool Meanings::IsInModule(const Node& attribute) {
  return !bindings().Meaning(VariableOf(attribute)).empty();
}

bool Meanings::IsDefined(std::string_view name) {
  return std::ranges::count(bindings().variables(), name, &Variable::name) > 0;
}

const Use* Meanings::UseAround(const Node& expression) {
  if (!std::exchange(has_uses_, true)) {
    for (const Use& use : bindings().uses()) {
      if (use.node->kind == Kind::kString || use.variable == nullptr) continue;
      const Variable* maker =
          IsConstructed(*use.variable) ? use.variable->constructors[0]->variable : use.variable;
      if (Origin(maker) != nullptr) uses_[&RootOf(*use.node)] = &use;
    }
  }
  const auto found = uses_.find(&RootOf(expression));
  return found == uses_.end() ? nullptr : found->second;
}

const Use* Meanings::Find(const Node& expression) {
  const Use* use = UseAround(expression);
  return use != nullptr && use->node == &expression ? use : nullptr;
}

const Variable* Meanings::VariableOf(const Node& expression) {
  const Use* use = UseAround(expression);
  return use == nullptr ? nullptr : use->variable;
}

}  // namespace tvmscript::migrate::host
