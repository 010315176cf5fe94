// Bindings, blocks and branches of a Relax function.

#include "tvmscript/build/relax_builder.h"

#include <algorithm>

#include "tvmscript/arith/analyzer.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::build {
namespace {

using ir::Expr;
using ir::Kind;
using ir::Ref;
using ir::Type;
using ir::Var;

constexpr std::string_view kGlobalSymbol = "global_symbol";

/// Joins neighbours of one kind, and drops blocks that are empty.
ir::List<ir::BindingBlock> Merged(ir::List<ir::BindingBlock> blocks) {
  std::erase_if(blocks, [](const auto& block) { return block->bindings.empty(); });
  ir::List<ir::BindingBlock> merged;
  for (auto first = blocks.begin(); first != blocks.end();) {
    const Kind kind = (*first)->kind();
    ir::List<ir::Binding> bindings;
    for (; first != blocks.end() && (*first)->kind() == kind; ++first) {
      bindings.insert(bindings.end(), (*first)->bindings.begin(), (*first)->bindings.end());
    }
    merged.push_back(ir::MakeKind<ir::BindingBlock>(kind, std::move(bindings)));
  }
  return merged;
}

bool IsLeafBinding(const ir::Binding& binding) {
  return binding.kind() == Kind::kVarBinding && IsRelaxLeaf(*binding.value);
}

}  // namespace

RelaxBuilder::RelaxBuilder(const Options& options, std::string_view name, ir::List<Var> params)
    : RelaxTypeContext(options.version),
      options_(options),
      name_(name),
      params_(std::move(params)) {
  for (const Ref<Var>& param : params_) DefineSymbols(*param->ty);
  param_symbols_ = symbols_.size();
  BeginSequence();
}

RelaxBuilder::~RelaxBuilder() = default;

const Expr* RelaxBuilder::BoundValue(const Var& var) const {
  for (; indexed_ < history_.size(); ++indexed_) {
    bound_values_.emplace(history_[indexed_]->var.get(), history_[indexed_]->value.get());
  }
  const auto found = bound_values_.find(&var);
  return found != bound_values_.end() ? found->second : nullptr;
}

arith::Analyzer* RelaxBuilder::analyzer() const {
  if (analyzer_ == nullptr) {
    analyzer_ = std::make_unique<arith::Analyzer>();
    for (const Ref<Var>& symbol : symbols_) analyzer_->MarkNonNegative(*symbol);
  }
  return analyzer_.get();
}

void RelaxBuilder::DefineSymbols(const Type& type) {
  dialect::ForEachSize(type, [&](const Expr& size) {
    const auto* symbol = size.As<Var>();
    if (symbol == nullptr || symbol_index_.Contains(symbols_, symbol, &Ref<Var>::get)) return;
    symbols_.emplace_back(symbol);
    if (analyzer_ != nullptr) analyzer_->MarkNonNegative(*symbol);
  });
}

Ref<Type> RelaxBuilder::Erase(const Type& type, size_t count) const {
  return dialect::EraseToWellDefined(
      type,
      [&](const Var& var) -> Ref<Expr> {
        return symbol_index_.Find(symbols_, &var, &Ref<Var>::get) < count ? &var : nullptr;
      },
      *this);
}

void RelaxBuilder::AddAttributes(const ir::Map& attrs) {
  for (size_t i = 0; i < attrs.size(); ++i) {
    const std::string& key = attrs.keys[i]->value;
    if (key == kGlobalSymbol && options_.is_private && !options_.verbatim) {
      Fail(codes::kInvalidCall, "a private function cannot have a `global_symbol`");
    }
    attrs_.Add(key, attrs.values[i]);
  }
}

Ref<Var> RelaxBuilder::NewVar(Ref<Type> type, const Target& target) {
  const bool is_dataflow = in_dataflow();
  // A variable that the script names uses up a number too.
  const uint32_t number = is_dataflow ? dataflow_names_++ : plain_names_++;
  std::string name(target.name);
  if (name.empty()) {
    name = is_dataflow ? "lv" : "gv";
    if (number != 0) name += std::to_string(number);
  }
  auto var = ir::MakeKind<Var>(is_dataflow ? Kind::kDataflowVar : Kind::kVar, std::move(type),
                               std::move(name));
  var->Place(target.span);
  return var;
}

void RelaxBuilder::CheckOpen() const {
  if (has_outputs()) Fail(codes::kInvalidStatement, "nothing can be bound after `R.output`");
}

void RelaxBuilder::Append(Ref<ir::Binding> binding) {
  binding->Place(binding->var->span());
  history_.push_back(binding);
  sequences_.back().bindings.push_back(std::move(binding));
}

Ref<Var> RelaxBuilder::Emit(Ref<Expr> value, const Target& target) {
  CheckOpen();
  value = Normalize(std::move(value), target.annotation ? &target : nullptr);
  Ref<Var> var = NewVar(TypeOfBinding(*value, target), target);
  Append(ir::Make<ir::Binding>(var, std::move(value)));
  return var;
}

Ref<Var> RelaxBuilder::EmitMatchCast(Ref<Expr> value, Ref<Type> type, const Target& target) {
  CheckOpen();
  value = Normalize(std::move(value));
  if ((!options_.verbatim || options_.verify) &&
      CheckSubtype(*value->ty, *type, *this) == dialect::Subtyping::kDisjoint) {
    Fail(codes::kTypeMismatch, "a value of type `{}` can never match `{}`",
         dialect::Describe(*value->ty), dialect::Describe(*type));
  }
  DefineSymbols(*type);
  Ref<Var> var = NewVar(target.annotation && options_.verbatim ? target.annotation : type, target);
  Append(ir::Make<ir::MatchCast>(var, std::move(value), std::move(type)));
  return var;
}

void RelaxBuilder::EmitRecursive(Ref<Var> var, Ref<ir::Function> function) {
  CheckOpen();
  if (in_dataflow()) ir::Factory::ChangeKind(*var, Kind::kDataflowVar);
  Append(ir::Make<ir::Binding>(std::move(var), std::move(function)));
}

Ref<Var> RelaxBuilder::DeclareFree(const Target& target) {
  // A printer puts the declaration before the block that needs it.
  if (!in_dataflow()) CloseBlock();
  auto var = ir::Make<Var>(target.annotation, std::string(target.name));
  var->Place(target.span);
  return var;
}

void RelaxBuilder::CloseBlock() {
  Sequence& open = sequences_.back();
  if (open.bindings.empty() && !open.in_dataflow) return;
  const Kind kind = open.in_dataflow ? Kind::kDataflowBlock : Kind::kBindingBlock;
  open.blocks.push_back(ir::MakeKind<ir::BindingBlock>(kind, std::exchange(open.bindings, {})));
}

void RelaxBuilder::BeginDataflow() {
  if (in_dataflow()) Fail(codes::kInvalidStatement, "dataflow blocks cannot be nested");
  CloseBlock();
  Sequence& open = sequences_.back();
  open.hoisted.clear();
  open.in_dataflow = true;
  open.first_dataflow_block = open.blocks.size();
}

void RelaxBuilder::BeginOutputs() {
  if (!in_dataflow()) Fail(codes::kInvalidStatement, "`R.output` belongs in a dataflow block");
  if (std::exchange(sequences_.back().has_outputs, true)) {
    Fail(codes::kInvalidStatement, "a dataflow block has only one `R.output`");
  }
}

/// A printer writes a binding of no value as a bare statement, yet names it among the outputs.
void RelaxBuilder::AdoptVoidOutput(const Var& var) {
  ir::List<ir::Binding>& bindings = sequences_.back().bindings;
  const auto found = std::ranges::find_if(bindings, [](const Ref<ir::Binding>& binding) {
    return binding->kind() == Kind::kVarBinding && binding->var->kind() == Kind::kDataflowVar &&
           ir::IsVoid(*binding->var->ty);
  });
  if (found != bindings.end()) *found = ir::Make<ir::Binding>(&var, (*found)->value);
}

void RelaxBuilder::Output(const Var& var) {
  if (var.kind() == Kind::kDataflowVar) return ir::Factory::ChangeKind(var, Kind::kVar);
  const auto binds = [&](const Ref<ir::Binding>& binding) { return binding->var.get() == &var; };
  if (std::ranges::any_of(sequences_.back().bindings, binds)) return;
  if (options_.verbatim && ir::IsVoid(*var.ty)) return AdoptVoidOutput(var);
  Fail(codes::kInvalidCall, "`{}` is not bound in this dataflow block", var.name);
}

ir::List<Var> RelaxBuilder::EndDataflow() {
  CloseBlock();
  Sequence& open = sequences_.back();
  open.hoisted.clear();
  open.in_dataflow = false;
  open.has_outputs = false;
  ir::List<Var> outputs;
  for (const auto& block : std::span(open.blocks).subspan(open.first_dataflow_block)) {
    if (block->kind() != Kind::kDataflowBlock) continue;
    for (const Ref<ir::Binding>& binding : block->bindings) {
      if (binding->var->kind() == Kind::kVar) outputs.push_back(binding->var);
    }
  }
  return outputs;
}

void RelaxBuilder::BeginSequence() { sequences_.emplace_back().outer_symbols = symbols_.size(); }

Ref<ir::SeqExpr> RelaxBuilder::EndSequence(Ref<Expr> result) {
  CloseBlock();
  ir::List<ir::BindingBlock> blocks = std::move(sequences_.back().blocks);
  sequences_.pop_back();
  Ref<Type> type = result->ty ? Erase(*RelaxTypeOf(*result), symbols_.size()) : nullptr;
  if (!options_.verbatim) blocks = Merged(std::move(blocks));
  return ir::Make<ir::SeqExpr>(std::move(type), std::move(blocks), std::move(result));
}

Ref<ir::SeqExpr> RelaxBuilder::EndMacro(Ref<Expr> result) { return EndSequence(std::move(result)); }

RelaxBuilder::Branch RelaxBuilder::EndBranch(std::string_view suffix) {
  const size_t outer_symbols = sequences_.back().outer_symbols;
  ir::List<ir::Binding>& bindings = sequences_.back().bindings;
  const ir::List<ir::BindingBlock>& blocks = sequences_.back().blocks;
  Ref<ir::Binding> last = bindings.empty() ? nullptr : bindings.back();
  if (!last && !blocks.empty() && !blocks.back()->bindings.empty()) {
    last = blocks.back()->bindings.back();
  }
  Branch branch;
  if (!last || (last->var->kind() == Kind::kDataflowVar && !last->partial())) {
    sequences_.pop_back();
  } else {
    branch.result = ir::Finish(Var(*last->var));
    Ref<Expr> value = last->var;
    if (IsLeafBinding(*last) && !bindings.empty()) {
      value = last->value;
      bindings.pop_back();
    } else {
      ir::Unfinished(*last->var).name += suffix;
    }
    branch.body = EndSequence(Normalize(std::move(value)));
  }
  symbols_.resize(outer_symbols);
  symbol_index_.ChangedFrom(outer_symbols);
  return branch;
}

Ref<Var> RelaxBuilder::EmitIf(Ref<Expr> condition, const Branch& then, const Branch& otherwise) {
  if (in_dataflow()) Fail(codes::kInvalidStatement, "an `if` cannot stand in a dataflow block");
  if (!then.result || !otherwise.result) {
    Fail(codes::kInvalidStatement, "each branch of an `if` must end by binding a variable");
  }
  const bool is_whole = !then.body->partial() && !otherwise.body->partial();
  if (then.result->name != otherwise.result->name && is_whole) {
    Fail(codes::kInvalidStatement,
         "both branches must end by binding one variable, not `{}` and `{}`", then.result->name,
         otherwise.result->name);
  }
  condition = NormalizeArgument(std::move(condition));
  const auto outside = [&](const Branch& branch) {
    return Erase(options_.verbatim ? *branch.result->ty : *branch.body->ty, symbols_.size());
  };
  // A printer annotates both arms with the type of the whole.
  Ref<Type> type = options_.verbatim && ir::StructuralEqual(*then.result->ty, *otherwise.result->ty)
                       ? then.result->ty
                       : CommonAncestor(*outside(then), *outside(otherwise), *this);
  return Emit(ir::Make<ir::If>(std::move(type), std::move(condition), then.body, otherwise.body),
              {then.result->name, then.result->span()});
}

void RelaxBuilder::Return(Ref<Expr> value) {
  if (sequences_.size() > 1) {
    Fail(codes::kInvalidStatement, "a branch cannot return; bind one variable in both branches");
  }
  if (has_returned()) Fail(codes::kInvalidStatement, "a Relax function has only one `return`");
  if (!in_dataflow()) {
    result_ = NormalizeArgument(std::move(value));
    return;
  }
  result_ = Normalize(std::move(value));
  ir::UsesVar(*result_, [](const Var& var) {
    ir::Factory::ChangeKind(var, Kind::kVar);
    return false;
  });
}

Ref<ir::Function> RelaxBuilder::Finish(Ref<Type> declared) {
  Ref<ir::SeqExpr> body = EndSequence(NormalizeArgument(result_));
  const bool infers =
      !declared || (!options_.verbatim && !declared->partial() && !body->ty->partial() &&
                    CheckSubtype(*declared, *body->ty, *this) == dialect::Subtyping::kAlways);
  Ref<Type> result = infers ? Erase(*body->ty, param_symbols_) : std::move(declared);
  if (!options_.is_private && !attrs_.Has(kGlobalSymbol)) {
    attrs_.Add(kGlobalSymbol, ir::Make<ir::String>(name_));
  }
  Ref<ir::Map> attrs = std::move(attrs_).Finish();
  Ref<Type> type = dialect::FunctionType(params_, result, options_.is_pure);
  return ir::Make<ir::Function>(std::move(type), std::move(attrs), std::move(params_),
                                std::move(body), std::move(result), options_.is_pure);
}

}  // namespace tvmscript::build
