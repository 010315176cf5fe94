#include "var_uses.h"

#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::print {

bool VarUses::Encloses(const ir::Object& scope, const ir::Var& var) const {
  const auto outer = intervals_.find(&scope);
  const auto inner = intervals_.find(&var);
  return outer != intervals_.end() && inner != intervals_.end() &&
         outer->second.first <= inner->second.first && inner->second.last <= outer->second.last;
}

void VarUses::Visit(const ir::Object& node) {
  if (node.Is<ir::IntImm>()) return;
  if (const auto* var = node.As<ir::Var>()) {
    const auto [entry, is_new] = intervals_.try_emplace(var, Interval{++clock_, 0});
    entry->second.last = clock_;
    if (is_new && var->is_buffer()) Visit(*var->ty);
    return;
  }
  const uint32_t first = clock_ + 1;
  ir::ForEachChild(node, [&](const ir::Object& child) { Visit(child); });
  if (node.Is<ir::Stmt>()) intervals_.try_emplace(&node, Interval{first, clock_});
}

}  // namespace tvmscript::print
