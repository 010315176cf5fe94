#include "rebinding.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "editing.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::migrate {
namespace {

/// Follows the variables of one function, in the order of its text.
class RebindingSearch {
 public:
  /// The first binding that collides with another mention of its variable, or null.
  const ir::Bind* In(const ir::PrimFunc& function) && {
    Visit(function);
    return found_;
  }

 private:
  struct State {
    /// Null for a variable that is used without one.
    const ir::Bind* binding = nullptr;
    /// The binding's body has ended, but not the block around it.
    bool has_ended = false;
  };

  void Visit(const ir::Object& node) {
    if (found_ != nullptr) return;
    if (const auto* var = node.As<ir::Var>()) {
      if (const State& state = states_[var]; state.has_ended) found_ = state.binding;
    } else if (const auto* bind = node.As<ir::Bind>()) {
      Visit(*bind->value);
      if (!states_.try_emplace(bind->var.get(), State{bind}).second) found_ = bind;
      bound_.push_back(bind->var.get());
    } else {
      VisitChildren(node);
    }
  }

  void VisitChildren(const ir::Object& node) {
    const bool is_flattened = node.Is<ir::SeqStmt>() || node.Is<ir::Scope>();
    const size_t outer = bound_.size();
    ir::ForEachChild(node, [&](const ir::Object& child) {
      Visit(child);
      for (; !is_flattened && bound_.size() > outer; bound_.pop_back())
        states_.erase(bound_.back());
    });
    if (!node.Is<ir::Scope>()) return;
    for (size_t i = outer; i < bound_.size(); ++i) states_[bound_[i]].has_ended = true;
  }

  std::unordered_map<const ir::Var*, State> states_;
  /// The variables of the bindings in the open blocks.
  std::vector<const ir::Var*> bound_;
  const ir::Bind* found_ = nullptr;
};

/// Otherwise each binding makes a variable of its own.
bool BindsGivenVariable(const Subject& subject) {
  const auto is_called = [](const Use& use) { return use.call != nullptr; };
  const auto has_var = [&](const Use& use) {
    return is_called(use) && Keyword(subject, *use.call, "var") != nullptr;
  };
  return std::ranges::any_of(subject.outline.Uses("T.LetStmt"), has_var) ||
         std::ranges::any_of(subject.outline.Uses("T.let"), is_called);
}

}  // namespace

void RefuseRebindings(Subject& subject) {
  if (!BindsGivenVariable(subject)) return;
  for (const auto& [built, statement] : subject.facts.built) {
    const auto* function = built.As<ir::PrimFunc>();
    const ir::Bind* bind = function != nullptr ? RebindingSearch().In(*function) : nullptr;
    if (bind == nullptr) continue;
    const bool is_own = !bind->span().empty() && statement->span.Contains(bind->span());
    subject.Refuse(is_own ? bind->span() : (*statement)[syntax::kNamePart].span,
                   fmt::format("`{}` is also bound or used outside this binding, which has no body "
                               "from TVM 0.24 on; give it a variable of its own",
                               bind->var->name));
  }
}

}  // namespace tvmscript::migrate
