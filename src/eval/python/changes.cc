#include "changes.h"

#include <algorithm>
#include <array>

#include "bindings.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using syntax::Symbol;
using enum ObjectSource::Way;
using enum Changes::Question;

/// The methods that change a container. Other things have members like the second kind too, as
/// `R.add` is, so those only count where they are called.
constexpr auto kChangingMethods =
    std::to_array<std::string_view>({"__delitem__", "__iadd__", "__setitem__", "append", "discard",
                                     "extend", "insert", "pop", "popitem", "setdefault"});
constexpr auto kChangingIfCalled =
    std::to_array<std::string_view>({"add", "clear", "remove", "reverse", "sort", "update"});
/// The functions of the standard library that change an argument.
constexpr auto kChangingFunctions = std::to_array<std::string_view>(
    {"delitem", "heapify", "heappop", "heappush", "heappushpop", "heapreplace", "iadd", "insort",
     "next", "setitem", "shuffle"});

bool IsOneOf(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// Past this many, the targets of one assignment count as names of one object.
constexpr size_t kMostTargets = 8;

constexpr auto kNo = [](const Node& /*callee*/, Changes::Question /*question*/) { return false; };

/// The methods of a dict whose results follow its later changes.
constexpr auto kViews = std::to_array<std::string_view>({"items", "keys", "values"});

bool IsDisplay(const syntax::Node& node) {
  return node.kind == Kind::kList || node.kind == Kind::kDict || node.kind == Kind::kSet;
}

}  // namespace

bool IsCached(const syntax::Tree& tree, const syntax::Node& function) {
  static constexpr auto kCaches = std::to_array<std::string_view>({"cache", "lru_cache"});
  return function.kind == Kind::kFunction && HasDecorator(tree, function, kCaches);
}

Changes::Changes(const syntax::Tree& tree, std::span<const Node> statements,
                 std::optional<Symbol> self)
    : tree_(tree), self_(self) {
  for (const Node& statement : statements) {
    period_ = statement.span;
    Scan(statement);
  }
  if (!returns_.empty()) LinkResults();
  if (!derivations_.empty()) LinkDerivations();
}

void Changes::Scan(const Node& node) {
  if (LooksLikeScript(tree_, node)) return;
  switch (node.kind) {
    case Kind::kFunction:
      return ScanFunction(node);
    case Kind::kClass:
      ScanClass(node);
      break;
    case Kind::kCall:
      ScanCall(node, false);
      break;
    case Kind::kExpression:
      ScanDropped(node[0]);
      break;
    case Kind::kAttribute:
      if (IsOneOf(tree_.Spelling(node[1].symbol()), kChangingMethods)) Add(node[0], true);
      break;
    case Kind::kFor:
    case Kind::kForClause:
    case Kind::kNamed:
      Alias(node[0], node[1], node.kind != Kind::kNamed);
      break;
    case Kind::kWithItem:
      Alias(node[1], node[0]);
      break;
    case Kind::kAugmented:
      Add(node[0], false);
      break;
    case Kind::kDelete:
      AddStore(node);
      break;
    case Kind::kAssign:
    case Kind::kAnnotated:
      ScanAssignment(node);
      break;
    case Kind::kReturn:
    case Kind::kYield:
    case Kind::kYieldFrom:
      ForEachSource(tree_, node[0], [&](const ObjectSource& from) { returned_.push_back(from); });
      break;
    default:
      break;
  }
  for (const Node& child : node.children()) Scan(child);
}

void Changes::ScanAssignment(const Node& statement) {
  const size_t targets = statement.kind == Kind::kAssign ? statement.count - 1 : 1;
  const Node& first = statement[0];
  for (const Node& target : statement.children().first(targets)) {
    AddStore(target);
    if (&target != &first) Alias(target, first);
  }
  if (const Node& value = statement.back(); value.kind == Kind::kCall &&
                                            value[0].kind == Kind::kAttribute &&
                                            IsOneOf(tree_.Spelling(value[0][1].symbol()), kViews))
    Alias(first, value[0][0]);
  Alias(first, statement.back(), first.kind == Kind::kTuple || first.kind == Kind::kList);
  if (first.kind == Kind::kName && tree_.Spelling(first.symbol()) == "_")
    ScanDropped(statement.back());
}

/// A call whose result is dropped is there for what it changes.
void Changes::ScanDropped(const Node& expression) {
  switch (expression.kind) {
    case Kind::kCall:
      return ScanCall(expression, true);
    case Kind::kListComprehension:
    case Kind::kSetComprehension:
    case Kind::kAwait:
      return ScanDropped(expression[0]);
    case Kind::kBoolean:
      return ScanDropped(expression.back());
    case Kind::kConditional:
      ScanDropped(expression[0]);
      return ScanDropped(expression[2]);
    case Kind::kTuple:
    case Kind::kList:
      for (const Node& item : expression.children()) ScanDropped(item);
      return;
    default:
      return;
  }
}

void Changes::ScanCall(const Node& call, bool is_dropped) {
  const Node* callee = &call[0];
  std::span<const Node> arguments = call.children().subspan(1);
  const Node* last = LastName(call);
  const std::string_view name = last != nullptr ? tree_.Spelling(last->symbol()) : "";
  if (callee->kind == Kind::kAttribute) {
    const Node& receiver = (*callee)[0];
    if (IsOneOf(name, kChangingMethods) || IsOneOf(name, kChangingIfCalled)) {
      for (const Node& argument : arguments) Alias(receiver, argument);
      // The project's classes may have a method of that name too.
      for (const Node& argument : arguments) Lend(argument, *callee, kChangesArgument);
      return Add(receiver, true);
    }
    const bool is_new = receiver.kind == Kind::kCall && receiver[0].kind == Kind::kName;
    Lend(is_new ? receiver[0] : receiver, *callee, kChangesReceiver);
  }
  const bool edits = IsOneOf(name, kChangingFunctions);
  bool changes = is_dropped || edits;
  if (callee->kind == Kind::kName) {
    const auto known = functions_.find(callee->symbol());
    if (known != functions_.end()) changes = known->second;
    if (name == "print") changes = false;
  }
  // These hand their other arguments to the first.
  if ((name == "partial" || name == "map") && !arguments.empty()) {
    callee = &arguments.front();
    arguments = arguments.subspan(1);
  }
  for (const Node& argument : arguments)
    changes ? Add(argument, edits) : Lend(argument, *callee, kChangesArgument);
}

void Changes::ScanFunction(const Node& function) {
  const std::span<const Node> body = function.back().children();
  const Bindings locals(tree_, &function[syntax::kParametersPart], body);
  const Changes inner(tree_, body);
  const Span from_now_on{period_.begin, UINT32_MAX};
  const Span outer = std::exchange(period_, from_now_on);
  const auto is_local = [&](Symbol name) { return locals.First(name) != nullptr; };
  bool changes_argument = false;
  // Its own loans are judged later, where their callees can be looked up.
  const std::vector<Symbol> changed = inner.Names(kNo);
  for (const Symbol name : changed) {
    const Binding* local = locals.First(name);
    if (local == nullptr) {
      periods_[name].push_back(from_now_on);
    } else if (local->binder->kind == Kind::kParameter) {
      changes_argument = true;
      Add((*local->binder)[2], false);
    }
  }
  period_ = outer;
  for (const auto& [name, is_to_part] : inner.edits_) {
    if (!is_local(name)) edits_[name] |= is_to_part;
  }
  for (const auto& [name, loans] : inner.loans_) {
    if (is_local(name)) continue;
    for (const Loan& loan : loans)
      loans_[name].push_back({loan.callee, loan.question, from_now_on});
  }
  const Symbol own_name = function[syntax::kNamePart].symbol();
  functions_[own_name] = changes_argument;
  if (IsCached(tree_, function)) returns_.emplace_back(own_name, own_name);

  for (const Symbol callee : inner.CalleesOf(changed))
    changed_results_.emplace_back(callee, Loan{.period = from_now_on});
  for (const auto& [callee, loan] : inner.changed_results_)
    changed_results_.emplace_back(callee, Loan{loan.callee, loan.question, from_now_on});
  const std::vector<Symbol> returned = inner.Returned(kNo);
  for (const Symbol name : returned) AddReturn(own_name, {.name = name}, locals);
  for (const Symbol callee : inner.CalleesOf(returned)) results_.emplace_back(own_name, callee);
  for (const ObjectSource& source : inner.returned_) {
    if (source.way > kCopy) AddReturn(own_name, source, locals);
  }
}

void Changes::AddReturn(Symbol function, const ObjectSource& source, const Bindings& locals) {
  const Binding* local = locals.First(source.name);
  if (source.way == kCalled) {
    results_.emplace_back(function, source.name);
  } else if (local != nullptr) {
    if (local->binder->kind != Kind::kParameter) return;
    const Node& fallback = (*local->binder)[2];
    if (IsDisplay(fallback)) returns_.emplace_back(function, function);
    ForEachSource(tree_, fallback, [&](const ObjectSource& preset) {
      if (preset.way == kSame) returns_.emplace_back(function, preset.name);
    });
  } else if (source.way == kResult) {
    derivations_.push_back({function, source, period_.begin});
    returns_.emplace_back(function, function);
  } else if (source.way != kCopy) {
    returns_.emplace_back(function, source.name);
  }
}

/// A class holds what its body assigns, and its objects share the containers among that.
void Changes::ScanClass(const Node& statement) {
  const Node& name = statement[syntax::kNamePart];
  for (const Node& base : statement[syntax::kParametersPart].children()) {
    if (base.kind == Kind::kName) bases_[name.symbol()].push_back(base.symbol());
  }
  for (const Node& member : statement.back().children()) {
    if (member.kind != Kind::kAssign && member.kind != Kind::kAnnotated) continue;
    Alias(name, member.back());
    if (IsDisplay(member.back())) returns_.emplace_back(name.symbol(), name.symbol());
  }
}

void Changes::AddStore(const Node& target) {
  if (target.kind != Kind::kAttribute && target.kind != Kind::kSubscript) {
    for (const Node& item : target.children()) AddStore(item);
  } else if (target.kind == Kind::kSubscript || target[0].kind != Kind::kName ||
             target[0].symbol() != self_) {
    Add(target[0], true);
  }
}

void Changes::Add(const Node& expression, bool is_edit) {
  ForEachSource(tree_, expression, [&](const ObjectSource& source) {
    if (source.way == kResult) {
      loans_[source.name].push_back({source.callee, kReturnsArgument, period_});
    } else if (source.way == kCalled) {
      changed_results_.emplace_back(source.name, Loan{.period = period_});
    } else if (source.way == kSame || (source.way == kItem && is_edit)) {
      periods_[source.name].push_back(period_);
      if (is_edit) edits_[source.name] |= source.is_part || source.way == kItem;
    }
  });
}

void Changes::Lend(const Node& expression, const Node& callee, Question question) {
  ForEachSource(tree_, expression, [&](const ObjectSource& source) {
    const Loan loan{&callee, question, period_};
    if (source.way == kSame || source.way == kItem) loans_[source.name].push_back(loan);
    if (source.way == kCalled) changed_results_.emplace_back(source.name, loan);
  });
}

void Changes::Alias(const Node& target, const Node& value, bool of_items) {
  std::vector<Symbol> targets;
  ForEachSource(tree_, target, [&](const ObjectSource& source) {
    if (source.way == kSame) targets.push_back(source.name);
  });
  if (targets.empty()) return;
  bool is_linked = value.kind == Kind::kLambda;
  const auto read = [&](const ObjectSource& source) {
    if (source.way == kSame) {
      Link(targets.front(), source.name);
      if (source.is_part) wholes_[targets.front()].push_back(source.name);
      is_linked = true;
      return;
    }
    for (size_t i = 0; i < std::min(targets.size(), kMostTargets); ++i) {
      if (source.way == kCalled) {
        results_.emplace_back(targets[i], source.name);
      } else {
        derivations_.push_back({targets[i], source, period_.begin});
      }
    }
  };
  ForEachSource(tree_, value, read, of_items);
  if (value.kind == Kind::kLambda) {
    const Bindings parameters(tree_, &value[0], {});
    ForEachSource(tree_, value[1], [&](const ObjectSource& source) {
      AddReturn(targets.front(), source, parameters);
    });
  }
  // Linking every name to the first keeps this linear.
  if (!is_linked && targets.size() <= kMostTargets) return;
  for (const Symbol other : targets) Link(targets.front(), other);
}

void Changes::Link(Symbol one, Symbol other) {
  if (one == other) return;
  aliases_[one].push_back(other);
  aliases_[other].push_back(one);
}

/// A function counts as holding what it may return, if its result is kept or changed. The results
/// of any other callee are new objects, and stay apart.
void Changes::LinkResults() {
  std::unordered_map<Symbol, std::vector<Symbol>> waiting;
  for (const auto& [name, callee] : results_) waiting[callee].push_back(name);
  std::vector<Symbol> holders;
  holders.reserve(returns_.size());
  for (const auto& entry : returns_) holders.push_back(entry.first);
  holders = WithAliases(std::move(holders));
  for (size_t i = 0; i < holders.size(); ++i) {
    const auto found = waiting.extract(holders[i]);
    if (found.empty()) continue;
    for (const Symbol name : found.mapped()) {
      Link(name, found.key());
      holders.push_back(name);
    }
  }
  const std::unordered_set<Symbol> is_holder(holders.begin(), holders.end());
  for (const auto& [callee, loan] : changed_results_) {
    if (!is_holder.contains(callee)) continue;
    loan.callee == nullptr ? periods_[callee].push_back(loan.period)
                           : loans_[callee].push_back(loan);
  }
  // From the last, since a function may return an earlier one.
  for (size_t i = returns_.size(); i-- > 0;) {
    const auto& [function, name] = returns_[i];
    if (aliases_.contains(function) || periods_.contains(function) || loans_.contains(function))
      Link(function, name);
  }
}

std::vector<Symbol> Changes::CalleesOf(std::span<const Symbol> names) const {
  std::vector<Symbol> callees;
  if (results_.empty()) return callees;
  const std::unordered_set<Symbol> wanted(names.begin(), names.end());
  for (const auto& [name, callee] : results_) {
    if (wanted.contains(name)) callees.push_back(callee);
  }
  return callees;
}

void Changes::LinkDerivations() {
  std::unordered_set<Symbol> has_edited_part;
  for (const auto& [name, is_to_part] : edits_) {
    if (is_to_part) has_edited_part.insert(name);
    const std::vector<Symbol>& others = (is_to_part ? aliases_ : wholes_)[name];
    has_edited_part.insert(others.begin(), others.end());
  }
  const std::vector<Symbol> names = Names(kNo);
  const std::unordered_set<Symbol> changed(names.begin(), names.end());
  // A change may reach back through a chain of calls.
  std::unordered_set<Symbol> reached = changed;
  for (size_t i = derivations_.size(); i-- > 0;) {
    const auto& [name, source, offset] = derivations_[i];
    if (source.way == kResult && reached.contains(name)) reached.insert(source.name);
  }
  for (const auto& [name, source, offset] : derivations_) {
    if (source.way == kResult) {
      const Loan loan{source.callee, kReturnsArgument, {offset, UINT32_MAX}};
      if (reached.contains(name)) loans_[source.name].push_back(loan);
      if (changed.contains(source.name)) loans_[name].push_back(loan);
    } else if (has_edited_part.contains(name) || has_edited_part.contains(source.name) ||
               (source.way != kCopy && edits_.contains(name))) {
      Link(name, source.name);
    }
  }
}

std::vector<Symbol> Changes::WithAliases(std::vector<Symbol> names, bool with_bases) const {
  std::unordered_set<Symbol> seen(names.begin(), names.end());
  const auto follow = [&](const auto& links, Symbol name) {
    const auto found = links.find(name);
    if (found == links.end()) return;
    for (const Symbol other : found->second) {
      if (seen.insert(other).second) names.push_back(other);
    }
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the vector grows.
  for (size_t i = 0; i < names.size(); ++i) {
    follow(aliases_, names[i]);
    if (with_bases) follow(bases_, names[i]);
  }
  return names;
}

bool Changes::Touch(Symbol name, Span period, Judge judge) const {
  const auto overlaps = [&](Span change) {
    return change.begin <= period.end && change.end > period.begin;
  };
  return std::ranges::any_of(WithAliases({name}, /*with_bases=*/true), [&](Symbol alias) {
    const auto changes = periods_.find(alias);
    if (changes != periods_.end() && std::ranges::any_of(changes->second, overlaps)) return true;
    const auto loans = loans_.find(alias);
    return loans != loans_.end() && std::ranges::any_of(loans->second, [&](const Loan& loan) {
             return overlaps(loan.period) && judge(*loan.callee, loan.question);
           });
  });
}

std::vector<Symbol> Changes::Names(Judge judge) const {
  std::vector<Symbol> names;
  names.reserve(periods_.size());
  for (const auto& entry : periods_) names.push_back(entry.first);
  const auto applies = [&](const Loan& loan) { return judge(*loan.callee, loan.question); };
  for (const auto& [name, loans] : loans_) {
    if (!periods_.contains(name) && std::ranges::any_of(loans, applies)) names.push_back(name);
  }
  return WithAliases(std::move(names));
}

std::vector<Symbol> Changes::Returned(Judge judge) const {
  std::vector<Symbol> names;
  for (const ObjectSource& source : returned_) {
    if (source.way == kResult ? judge(*source.callee, kReturnsArgument) : source.way <= kItem)
      names.push_back(source.name);
  }
  return WithAliases(std::move(names));
}

}  // namespace tvmscript::eval
