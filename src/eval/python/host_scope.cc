#include "host_scope.h"

#include <algorithm>

#include "../operators.h"
#include "../override.h"
#include "../recording.h"
#include "borrowing.h"
#include "data.h"
#include "helper.h"
#include "hidden_gaps.h"
#include "own_state.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "world.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

HostScope::Moment At(const Node& node) { return {node.span.begin, node.span.begin}; }
bool Encloses(const Node& node, uint32_t offset) {
  return node.span.begin <= offset && offset < node.span.end;
}

bool IsLoop(const Node& statement) {
  return statement.kind == Kind::kFor || statement.kind == Kind::kWhile;
}

/// The start of the innermost loop around both the binding and `offset`.
std::optional<uint32_t> SharedLoop(const Binding& binding, uint32_t offset) {
  for (const Guard* guard = binding.guard; guard != nullptr; guard = guard->outer) {
    const Node& loop = *guard->statement;
    if (IsLoop(loop) && loop.span.begin < offset && offset < loop.span.end) return loop.span.begin;
  }
  return std::nullopt;
}

/// The outermost loop that holds the binding and has ended at `offset`, or null, and the guard
/// around that loop, or else around the binding.
std::pair<const Node*, const Guard*> EndedLoop(const Binding& binding, uint32_t offset) {
  const auto has_ended = [&](const Node& node) { return IsLoop(node) && node.span.end <= offset; };
  std::pair found(has_ended(*binding.binder) ? binding.binder : nullptr, binding.guard);
  for (const Guard* guard = binding.guard; guard != nullptr; guard = guard->outer) {
    if (has_ended(*guard->statement)) found = {guard->statement, guard->outer};
  }
  return found;
}

/// The first of the origins behind an unknown value that `-D` cannot set, or null.
const Origin* FindUnsettable(const Origin& origin) {
  std::vector<const Origin*> pending{&origin};
  std::unordered_set<const Origin*> seen;
  while (!pending.empty()) {
    const Origin* next = pending.back();
    pending.pop_back();
    if (next == nullptr || !seen.insert(next).second) continue;
    if (next->left == nullptr && next->name.empty() && !next->reported) return next;
    pending.insert(pending.end(), {next->right, next->left});
  }
  return nullptr;
}

/// Whether using a value can change what it gives later. A function keeps its defaults, the
/// variables of the call that has made it, and any cached results.
bool MayHoldState(const Value& value) {
  return IsMutable(value) || AnyPart(value, [](const Value& part) {
           const auto* closure = part.As<Closure>();
           return closure != nullptr &&
                  (!closure->scope->lazy || IsCached(*closure->file->tree, closure->definition) ||
                   std::ranges::any_of(closure->defaults, [](const Value& fallback) {
                     return fallback.cell() != nullptr;
                   }));
         });
}

}  // namespace

std::shared_ptr<Scope> HostScope::New(Interpreter& in, const File& file, const Node& owner,
                                      std::shared_ptr<Scope> parent) {
  auto scope = std::make_shared<Scope>(std::move(parent));
  scope->lazy = std::make_unique<HostScope>(in, file, owner, scope);
  return scope;
}

HostScope::Visit::Visit(HostScope& host, Moment moment) : host_(host), outer_(host.moment_) {
  const std::shared_ptr<Scope> scope = host.scope_.lock();
  auto* parent = dynamic_cast<HostScope*>(scope->parent->lazy.get());
  if (host.owner_.kind == Kind::kClass && parent != nullptr)
    around_ = std::make_unique<Visit>(*parent, At(host.owner_));
  host.MoveTo(moment);
  enter_.emplace(host.in_, Context{.file = &host.file_, .scope = scope, .is_host = true});
}

void HostScope::MoveTo(Moment moment) {
  if (std::exchange(moment_, moment) == moment) return;
  for (const NameId name : std::exchange(remembered_, {})) scope_.lock()->BindOutermost(name, {});
}

std::span<const Node> HostScope::statements() const {
  return (owner_.kind == Kind::kModule ? owner_ : owner_.back()).children();
}

void HostScope::Index() {
  const bool is_function = owner_.kind == Kind::kFunction;
  const Kind outer = owner_.kind == Kind::kModule ? Kind::kGlobal : Kind::kNonlocal;
  bindings_.emplace(*file_.tree, is_function ? &owner_[syntax::kParametersPart] : nullptr,
                    statements(), outer);
  in_.ClearAtEnd(scope_.lock());
  const Visit visit(*this, moment_);
  World& world = World::Of(in_);
  for (const Binding& binding : bindings_->named) {
    const NameId name = in_.Id(*binding.name);
    entries_[name].push_back({&binding});
    if (is_settable()) world.Offer(name, binding.binder->kind == Kind::kParameter);
  }
}

void HostScope::List(std::vector<NameId>& names) const {
  for (const auto& entry : entries_) names.push_back(entry.first);
}

Site HostScope::SiteOf(NameId name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end() || &file_ != &in_.main_file()) return kNoSite;
  const Binding* last = found->second.front().binding;
  for (const Entry& entry : found->second) {
    if (entry.binding->position <= moment_.begin) last = entry.binding;
  }
  return last->name->span.begin;
}

Value HostScope::Find(NameId name) {
  if (!bindings_) Index();
  const auto found = entries_.find(name);
  if (found == entries_.end() && bindings_->stars.empty()) return {};
  const std::shared_ptr<Scope> scope = scope_.lock();
  if (const Value* remembered = scope->Find(name)) return *remembered;

  // A long chain of bindings is no chain of calls, so only the stack bounds it.
  const Interpreter::Nested nested(in_, 0);
  const Visit visit(*this, moment_);
  Value value = found != entries_.end() ? Resolve(name, found->second) : Value();
  if (!value.is_bound()) value = FindInStars(name);
  if (value.is_bound()) {
    scope->BindOutermost(name, value);
    remembered_.push_back(name);
  }
  return value;
}

Value HostScope::FindInStars(NameId name) {
  const Scope& outermost = *scope_.lock()->parent;
  if (is_in_stars_ || bindings_->stars.empty()) return {};
  const Override searching(is_in_stars_, true);
  Value unknown;
  for (size_t i = bindings_->stars.size(); i-- > 0;) {
    Value value = EvalStarImport(in_, *bindings_->stars[i].binder, in_.Spelling(name));
    if (value.is_unknown()) unknown = std::exchange(value, {});
    if (value.is_bound()) return value;
  }
  const bool is_given = outermost.Find(name) != nullptr || World::Of(in_).Defined(name).is_bound();
  return is_given ? Value() : unknown;
}

Value HostScope::Resolve(NameId name, std::vector<Entry>& entries) {
  const Binding& first = *entries.front().binding;
  if (is_settable() && first.binder->kind != Kind::kParameter) {
    if (Value set = World::Of(in_).Defined(name); set.is_bound()) return set;
  }
  for (const Entry& entry : entries) {
    if (entry.binding->position != 0) break;
    if (entry.binding->binder->kind != Kind::kParameter)
      return Unknown(*entry.binding, "is rebound by an inner function");
  }
  Value result;
  const std::vector<Entry*> candidates = Candidates(entries);
  for (Entry* entry : candidates) {
    if (entry->binding->position > moment_.end)
      return Unknown(*entry->binding, "changes in a loop");
    const Value value = ValueOf(*entry);
    if (MayHoldState(value)) {
      World::Of(in_).mutable_scopes.insert(&owner_);
      if (MayHaveChanged(*entry->binding, value))
        return Unknown(*entry->binding, "may be changed by code that is not run");
    }
    if (!result.is_bound()) result = value;
    result = Merge(in_, result, value, [&] { return Undecided(candidates); });
  }
  return result.is_unknown() && candidates.size() > 1 ? Value::Unknown(result.origin()) : result;
}

Value HostScope::Undecided(const std::vector<Entry*>& candidates) {
  for (const Entry* entry : candidates) {
    for (const Guard* guard = entry->binding->guard; guard != nullptr; guard = guard->outer) {
      const auto condition = values_.find(&(*guard->statement)[0]);
      if (condition != values_.end() && condition->second.is_unknown() &&
          FindUnsettable(condition->second.origin()) == nullptr)
        return condition->second;
    }
  }
  return Unknown(*candidates.front()->binding, "may have several values");
}

std::vector<HostScope::Entry*> HostScope::Candidates(std::vector<Entry>& entries) {
  std::vector<Entry*> candidates;
  // A later binding that a loop brings round, unless one that surely runs comes after its start.
  Entry* carried = nullptr;
  uint32_t loop_start = 0;
  auto last = std::ranges::partition_point(
      entries, [&](const Entry& entry) { return entry.binding->position <= moment_.end; });
  while (last != entries.end() && SharedLoop(*last->binding, moment_.begin)) ++last;
  for (auto i = static_cast<size_t>(last - entries.begin()); i-- > 0;) {
    const Binding& binding = *entries[i].binding;
    if (binding.position > moment_.end) {
      const std::optional<uint32_t> start = SharedLoop(binding, moment_.begin);
      if (start >= loop_start) std::tie(carried, loop_start) = std::pair(&entries[i], *start);
      continue;
    }
    const Reach reach = Reaches(EndedLoop(binding, moment_.begin).second);
    if (reach != Reach::kNever) candidates.push_back(&entries[i]);
    if (reach == Reach::kSurely && binding.position <= moment_.begin) {
      if (binding.position > loop_start) carried = nullptr;
      break;
    }
  }
  return carried != nullptr ? std::vector{carried} : candidates;
}

HostScope::Reach HostScope::Reaches(const Guard* guard) {
  if (guard == nullptr || Encloses(*guard->block, moment_.begin)) return Reach::kSurely;
  const Reach outer = Reaches(guard->outer);
  if (outer == Reach::kNever) return outer;
  const std::optional<bool> runs = Runs(*guard);
  if (!runs) return Reach::kMaybe;
  return *runs ? outer : Reach::kNever;
}

/// Whether a block that the moment lies outside of has run on the way to it.
std::optional<bool> HostScope::Runs(const Guard& guard) {
  const Node& statement = *guard.statement;
  if (statement.kind == Kind::kTry) {
    // A script is only read where TVM is installed.
    const auto imports_tvm = [&](const Node& inner) { return IsTvmImport(*file_.tree, inner); };
    if (!std::ranges::all_of(statement[0].children(), imports_tvm)) return std::nullopt;
    return guard.block == &statement[0] || guard.block == &statement.back() ||
           guard.block == &statement[statement.count - 2];
  }
  if (statement.kind != Kind::kIf) return std::nullopt;
  const Kind last = guard.block->count > 0 ? guard.block->back().kind : Kind::kPass;
  if (Encloses(statement, moment_.begin) || last == Kind::kReturn || last == Kind::kRaise)
    return false;
  const Node& condition = statement[0];
  const auto [entry, is_new] = values_.try_emplace(&condition);
  Value& decided = entry->second;
  if (is_new) {
    const Visit visit(*this, At(statement));
    try {
      const Value value = Settled([&] { return Eval(in_, condition); });
      const std::optional<bool> truth = Truth(value);
      decided = truth ? Value::Bool(*truth) : value;
    } catch (const Error& error) {
      decided = in_.Report(error, condition.span);
    }
  }
  if (!decided.is_bool()) return std::nullopt;
  return (decided.integer() != 0) == (guard.block == &statement[1]);
}

bool HostScope::MayHaveChanged(const Binding& binding, const Value& value) {
  // What a function keeps may lead back to the function.
  if (!is_in_own_state_) {
    const Override judging(is_in_own_state_, true);
    if (MayChangeItself(in_, value) || (owner_.kind == Kind::kClass && IsMutable(value) &&
                                        MethodMayChange(in_, owner_, binding.name->symbol())))
      return true;
  }
  if (!changes_) changes_.emplace(*file_.tree, statements());
  const auto judge = [&](const Node& callee, Changes::Question question) {
    // The callee may lead back to the object, as in `xs.index(xs[0])`.
    if (is_in_callee_) return false;
    const Override judging(is_in_callee_, true);
    return CalleeMay(in_, callee, question);
  };
  return changes_->Touch(binding.name->symbol(), {binding.position, moment_.end}, judge);
}

Value HostScope::ValueOf(Entry& entry) {
  const Binding& binding = *entry.binding;
  const Node* loop = EndedLoop(binding, moment_.begin).first;
  if (loop == nullptr && entry.value.is_bound()) return entry.value;
  if (loop == nullptr && entry.is_evaluating) return Unknown(binding, "depends on itself");
  in_.Step();
  Value value;
  try {
    const Visit visit(*this, At(loop != nullptr ? *loop : *binding.binder));
    if (loop != nullptr) {
      value = ComputeAfterLoop(binding, *loop);
    } else {
      const Override evaluating(entry.is_evaluating, true);
      value = Settled([&] { return Compute(binding); });
    }
  } catch (const Error& error) {
    value = in_.Report(error, binding.name->span);
  }
  if (value.is_unknown() && is_settable() && binding.binder->kind != Kind::kImport) {
    if (const Origin* cause = FindUnsettable(value.origin()))
      value = Value::Unknown(Unknown(binding, "is not known: " + cause->label.message).origin(),
                             value.formula());
  }
  if (loop != nullptr) return value.is_unknown() ? Value::Unknown(value.origin()) : value;
  return entry.value =
             value.is_unknown() ? AsVariable(in_, value, in_.Spelling(*binding.name)) : value;
}

Value HostScope::ComputeAfterLoop(const Binding& binding, const Node& loop) {
  Value& names = values_[&loop];
  if (!names.is_bound()) names = Settled([&] { return RunLoop(in_, loop); });
  if (names.is_unknown()) return names;
  const Value* value = names.As<Dict>()->Find(Value::Int(in_.Id(*binding.name)));
  return value != nullptr ? *value : Unknown(binding, "is not bound by its loop");
}

Value HostScope::Settled(FunctionRef<Value()> compute) {
  const Override gaps(in_.host_gaps, Value());
  const Value value = compute();
  return in_.host_gaps.is_bound() && AnyPart(value, &MayHideGaps) ? in_.host_gaps : value;
}

Value HostScope::Compute(const Binding& binding) {
  const Node& binder = *binding.binder;
  switch (binder.kind) {
    case Kind::kParameter:
      return ComputeParameter(binding);
    case Kind::kAssign:
    case Kind::kAnnotated:
      return ComputeAssigned(binding);
    case Kind::kAugmented:
      return ApplyBinary(in_, binder.op, Eval(in_, binder[0]), Eval(in_, binder[1]));
    case Kind::kImport:
    case Kind::kImportFrom:
      return EvalImport(in_, binder, *binding.part);
    case Kind::kFunction:
    case Kind::kClass: {
      World::Of(in_).used_definitions.insert(&binder);
      Value value = EvalDefinitionStatement(in_, binder);
      // A method does not see the names of its class.
      if (auto* method = value.As<Closure>();
          method != nullptr && owner_.kind == Kind::kClass && method->scope == in_.context.scope)
        method->scope = method->scope->parent;
      return value;
    }
    case Kind::kFor:
      return Unknown(binding, "is the variable of a loop");
    default:
      return Unknown(binding, "is bound by code that is not run");
  }
}

Value HostScope::ComputeAssigned(const Binding& binding) {
  const Node& source = binding.binder->back();
  Value& whole = values_[&source];
  if (!whole.is_bound()) whole = Settled([&] { return Eval(in_, source); });
  Value result;
  Unpack(in_, *binding.part, whole, [&](const Node& target, Value part) {
    if (&target == binding.name) result = std::move(part);
  });
  return result;
}

Value HostScope::ComputeParameter(const Binding& binding) {
  if (Value set = World::Of(in_).Defined(in_.Id(*binding.name)); set.is_bound()) return set;
  // A check is for every call of the factory; a default is only one of them.
  const Node& fallback = (*binding.binder)[2];
  if (fallback.present() && (!in_.options.verify || !in_.options.defines.empty())) {
    auto& around = dynamic_cast<HostScope&>(*in_.context.scope->parent->lazy);
    const Visit visit(around, At(owner_));
    return Eval(in_, fallback);
  }
  return Unknown(binding,
                 fmt::format("is a parameter of `{}`", in_.Spelling(owner_[syntax::kNamePart])));
}

Value HostScope::Unknown(const Binding& binding, std::string_view why) {
  const std::string name(in_.Spelling(*binding.name));
  return in_.Unknown(binding.name->span, fmt::format("`{}` {}", name, why),
                     is_settable() ? name : "");
}

}  // namespace tvmscript::eval
