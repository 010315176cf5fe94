// Relax's rules for a finished function. Those of types are the builder's, which has the context.

#include <fmt/core.h>

#include <unordered_set>

#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/verify/well_formed.h"

namespace tvmscript::verify {
namespace {

using ir::Ref;
using ir::Var;

constexpr std::string_view kForcePure = "relax.force_pure";

bool ForcesPurity(const ir::Function& function) {
  const ir::Object* flag = function.attrs ? function.attrs->Get<ir::Object>(kForcePure) : nullptr;
  if (flag == nullptr) return false;
  if (const auto* constant = flag->As<ir::IntImm>()) return constant->value != 0;
  return !flag->Is<ir::Bool>() || flag->To<ir::Bool>().value;
}

std::string CalleeOf(const ir::Call& call) {
  if (const auto* op = call.op.As<ir::Op>()) return fmt::format("`R.{}`", op->name);
  if (const auto* global = call.op.As<ir::GlobalVar>())
    return fmt::format("`{}`", global->name_hint);
  return call.op->Is<ir::ExternFunc>() ? "`R.call_packed`" : "this call";
}

class Verifier {
 public:
  explicit Verifier(const ir::Function& function) : is_whole_(!function.partial()) {
    VisitFunction(function);
  }

  std::vector<Violation> TakeViolations() && { return std::move(violations_); }

 private:
  /// What holds in the function being visited.
  struct Setting {
    bool must_be_pure = false;
    bool in_dataflow = false;
    /// The variables of its open dataflow block.
    std::unordered_set<const Var*> dataflow;
    /// That of the function around it, or null.
    const Setting* outer = nullptr;
  };

  void Define(const Var& var) {
    defined_.insert(&var);
    if (var.kind() == ir::Kind::kDataflowVar) setting_.dataflow.insert(&var);
  }

  /// Matching a value against `type` tells the symbols that stand alone in it.
  void DefineSymbols(const ir::Type& type) {
    dialect::ForEachSize(type, [&](const ir::Expr& size) {
      if (const auto* symbol = size.As<Var>()) defined_.insert(symbol);
    });
  }

  void Use(const Var& var) {
    const bool is_defined = defined_.contains(&var);
    bool is_hidden = false;
    for (const Setting* outer = setting_.outer; outer != nullptr; outer = outer->outer)
      is_hidden = is_hidden || outer->dataflow.contains(&var);
    if ((is_defined && !is_hidden) || !is_whole_ || !reported_.insert(&var).second) return;
    if (is_hidden) {
      violations_.push_back(
          {place_,
           fmt::format("a local function cannot capture `{}`, which belongs to a dataflow block",
                       var.name),
           var.span(), codes::kScopeEscape});
    } else {
      const std::string name =
          var.name.empty() ? "this new variable" : fmt::format("`{}`", var.name);
      violations_.push_back({var.name.empty() && !var.span().empty() ? var.span() : place_,
                             name + " is used, but no parameter or `R.match_cast` gives it a value",
                             var.name.empty() ? Span() : var.span()});
    }
  }

  void CheckPurity(const ir::Call& call) {
    if ((!setting_.in_dataflow && !setting_.must_be_pure) || !dialect::IsImpure(call)) return;
    const std::string_view cure = setting_.in_dataflow
                                      ? "a dataflow block; move it out, or use `R.call_pure_packed`"
                                      : "a pure function; write `@R.function(pure=False)`";
    violations_.push_back(
        {place_,
         fmt::format("{} has side effects, and cannot stand in {}", CalleeOf(call), cure),
         {},
         codes::kImpureCall});
    // One cure serves the whole function.
    if (!setting_.in_dataflow) setting_.must_be_pure = false;
  }

  void VisitFunction(const ir::Function& function) {
    const bool forced = ForcesPurity(function);
    if (forced && !function.is_pure) {
      violations_.push_back(
          {{}, fmt::format("a function with `{}` cannot have `pure=False`", kForcePure), {}});
    }
    Setting outer = std::exchange(setting_, {.must_be_pure = function.is_pure && !forced});
    setting_.outer = &outer;
    for (const Ref<Var>& param : function.params) {
      Define(*param);
      DefineSymbols(*param->ty);
    }
    for (const Ref<Var>& param : function.params) VisitAt(*param, *param->ty);
    Visit(*function.body);
    setting_ = std::move(outer);
  }

  void VisitBlock(const ir::BindingBlock& block) {
    const bool outer =
        std::exchange(setting_.in_dataflow, block.kind() == ir::Kind::kDataflowBlock);
    for (const Ref<ir::Binding>& binding : block.bindings) {
      // A local function may call itself.
      if (binding->value->Is<ir::Function>()) Define(*binding->var);
      VisitAt(*binding, *binding->value);
      if (const auto* cast = binding.As<ir::MatchCast>()) DefineSymbols(*cast->ty);
      VisitAt(*binding, *binding->var->ty);
      Define(*binding->var);
    }
    if (std::exchange(setting_.in_dataflow, outer)) setting_.dataflow.clear();
  }

  void VisitAt(const ir::Object& owner, const ir::Object& node) {
    const Span outer = owner.span().empty() ? place_ : std::exchange(place_, owner.span());
    Visit(node);
    place_ = outer;
  }

  void Visit(const ir::Object& node) {
    if (const auto* var = node.As<Var>()) return Use(*var);
    if (const auto* function = node.As<ir::Function>()) return VisitFunction(*function);
    if (const auto* block = node.As<ir::BindingBlock>()) return VisitBlock(*block);
    // These have variables of their own.
    if (node.Is<ir::FuncType>() || node.Is<ir::Attrs>() || node.Is<ir::Let>()) return;
    const Span outer = node.span().empty() ? place_ : std::exchange(place_, node.span());
    if (const auto* call = node.As<ir::Call>()) CheckPurity(*call);
    ir::ForEachChild(node, [&](const ir::Object& child) { Visit(child); });
    place_ = outer;
  }

  bool is_whole_;
  Setting setting_;
  Span place_;
  std::unordered_set<const Var*> defined_;
  std::unordered_set<const Var*> reported_;
  std::vector<Violation> violations_;
};

}  // namespace

std::vector<Violation> Verify(const ir::Function& function, std::string_view global_name) {
  std::vector<Violation> violations = Verifier(function).TakeViolations();
  const auto* symbol = function.attrs ? function.attrs->Get<ir::String>("global_symbol") : nullptr;
  if (symbol != nullptr && !global_name.empty() && symbol->value != global_name) {
    violations.push_back(
        {{},
         fmt::format("the module calls this function `{}`, but its `global_symbol` is `{}`",
                     global_name, symbol->value),
         {}});
  }
  return violations;
}

}  // namespace tvmscript::verify
