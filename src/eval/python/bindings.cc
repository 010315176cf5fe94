#include "bindings.h"

#include <algorithm>
#include <array>

#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;
using syntax::Symbol;

constexpr auto kChangingMethods = std::to_array<std::string_view>(
    {"add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove", "reverse",
     "setdefault", "sort", "update"});
/// The functions of the standard library that change an argument and have a result too.
constexpr auto kChangingFunctions =
    std::to_array<std::string_view>({"heappop", "heappushpop", "heapreplace", "iadd", "next"});

bool IsOneOf(std::string_view name, std::span<const std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool IsDefinition(const Node& node) {
  return node.kind == Kind::kFunction || node.kind == Kind::kClass;
}

/// Calls `visit` with each name whose object `expression` gives, or gives a part of, or holds.
void ForEachRoot(const Node& expression, FunctionRef<void(Symbol)> visit) {
  switch (expression.kind) {
    case Kind::kName:
      return visit(expression.symbol());
    case Kind::kAttribute:
    case Kind::kSubscript:
    case Kind::kStarred:
      return ForEachRoot(expression[0], visit);
    case Kind::kKeyword:
    case Kind::kPair:
      return ForEachRoot(expression[1], visit);
    case Kind::kTuple:
    case Kind::kList:
    case Kind::kDict:
    case Kind::kBoolean:
    case Kind::kConditional:
      for (const Node& item : expression.children()) ForEachRoot(item, visit);
      return;
    default:
      return;
  }
}

}  // namespace

void ForEachBlock(const Node& statement, FunctionRef<void(const Node&)> visit) {
  for (const Node& child : statement.children()) {
    if (child.kind == Kind::kBlock) visit(child);
    if (child.kind == Kind::kHandler || child.kind == Kind::kCase) visit(child.back());
  }
}

bool HasOwn(const Node& code, std::initializer_list<Kind> kinds) {
  bool found = false;
  Walk(code, [&](const Node& node) {
    found = found || std::ranges::count(kinds, node.kind) != 0;
    return !found && node.kind != Kind::kFunction && node.kind != Kind::kLambda;
  });
  return found;
}

bool LooksLikeScript(const syntax::Tree& tree, const Node& statement) {
  if (!IsDefinition(statement)) return false;
  return std::ranges::any_of(statement[syntax::kDecoratorsPart].children(), [&](const Node& used) {
    const Node* name = LastName(used);
    return name != nullptr && IsOneOf(tree.Spelling(name->symbol()), syntax::kScriptDecorators);
  });
}

Bindings::Bindings(const syntax::Tree& tree, const Node* parameters,
                   std::span<const Node> statements, Kind outer_kind)
    : tree_(tree), outer_kind_(outer_kind) {
  if (parameters != nullptr) {
    for (const Node& parameter : parameters->children())
      AddTarget(parameter[0], parameter, parameter, 0);
  }
  for (const Node& statement : statements) AddStatement(statement);
  std::ranges::stable_sort(named, {}, &Binding::position);
}

const Binding* Bindings::First(Symbol name) const {
  const auto found =
      std::ranges::find(named, name, [](const Binding& binding) { return binding.name->symbol(); });
  return found != named.end() ? &*found : nullptr;
}

void Bindings::AddStatement(const Node& statement) {
  if (IsDefinition(statement)) {
    AddTarget(statement[syntax::kNamePart], statement, statement, statement.span.end);
    return AddRebound(statement);
  }
  AddOwnNames(statement);
  ForEachBlock(statement, [&](const Node& block) {
    const Guard* outer = guard_;
    if (statement.kind != Kind::kWith)
      guard_ = &guards_.emplace_back(Guard{outer, &statement, &block});
    for (const Node& inner : block.children()) AddStatement(inner);
    guard_ = outer;
  });
}

void Bindings::AddOwnNames(const Node& statement) {
  const std::span<const Node> parts = statement.children();
  const auto add = [&](const Node& target, uint32_t position) {
    AddTarget(target, statement, target, position);
  };
  const Kind kind = statement.kind;
  if (kind == Kind::kAssign || kind == Kind::kDelete) {
    for (const Node& target : parts.first(parts.size() - (kind == Kind::kAssign ? 1 : 0)))
      add(target, statement.span.end);
  } else if (kind == Kind::kAugmented || kind == Kind::kTypeAlias ||
             (kind == Kind::kAnnotated && statement[2].present())) {
    add(statement[0], statement.span.end);
  } else if (kind == Kind::kFor) {
    add(statement[0], statement[1].span.end);
  }
  for (const Node& part : parts) {
    if (part.kind == Kind::kWithItem) add(part[1], part.span.end);
    if (part.kind == Kind::kHandler) add(part[1], part[1].span.end);
    if (part.kind == Kind::kCase) add(part[0], part[0].span.end);
    if (part.kind == Kind::kAlias && part[0].count == 0) {
      stars.push_back({nullptr, &statement, &part, guard_, statement.span.end});
    } else if (part.kind == Kind::kAlias) {
      AddTarget(part[1].present() ? part[1] : part[0][0], statement, part, statement.span.end);
    }
    AddNamedExpressions(part);
  }
}

void Bindings::AddTarget(const Node& target, const Node& binder, const Node& part,
                         uint32_t position) {
  if (target.kind == Kind::kName) named.push_back({&target, &binder, &part, guard_, position});
  if (target.kind == Kind::kAttribute || target.kind == Kind::kSubscript) return;
  // The class and the keywords of a pattern bind nothing.
  const bool skips_first = target.kind == Kind::kCall || target.kind == Kind::kKeyword;
  for (const Node& item : target.children().subspan(skips_first ? 1 : 0))
    AddTarget(item, binder, part, position);
}

void Bindings::AddNamedExpressions(const Node& expression) {
  if (expression.kind == Kind::kBlock || expression.kind == Kind::kLambda) return;
  if (expression.kind == Kind::kNamed)
    AddTarget(expression[0], expression, expression[0], expression.span.end);
  for (const Node& child : expression.children()) AddNamedExpressions(child);
}

void Bindings::AddRebound(const Node& statement) {
  if (statement.kind == outer_kind_) AddTarget(statement, statement, statement, 0);
  if (LooksLikeScript(tree_, statement)) return;
  ForEachBlock(statement, [&](const Node& block) {
    for (const Node& inner : block.children()) AddRebound(inner);
  });
}

Changes::Changes(const syntax::Tree& tree, std::span<const Node> statements) : tree_(tree) {
  for (const Node& statement : statements) {
    period_ = statement.span;
    Scan(statement);
  }
}

void Changes::Scan(const Node& node) {
  if (LooksLikeScript(tree_, node)) return;
  if (node.kind == Kind::kFunction) return ScanFunction(node);
  if (node.kind == Kind::kCall) ScanCall(node, false);
  if (node.kind == Kind::kExpression && node[0].kind == Kind::kCall) ScanCall(node[0], true);
  if (node.kind == Kind::kAugmented) Add(node[0]);
  if (node.kind == Kind::kFor || node.kind == Kind::kForClause) Alias(node[0], node[1]);
  if (node.kind == Kind::kAssign || node.kind == Kind::kAnnotated || node.kind == Kind::kDelete) {
    const bool has_value = node.kind != Kind::kDelete;
    for (const Node& target : node.children().first(node.count - (has_value ? 1 : 0))) {
      if (node.kind == Kind::kAnnotated && &target != &node[0]) continue;
      AddStore(target);
      if (has_value) Alias(target, node.back());
      if (has_value && &target != &node[0]) Alias(target, node[0]);
    }
  }
  for (const Node& child : node.children()) Scan(child);
}

void Changes::ScanCall(const Node& call, bool is_statement) {
  const Node& callee = call[0];
  if (callee.kind == Kind::kAttribute &&
      IsOneOf(tree_.Spelling(callee[1].symbol()), kChangingMethods)) {
    for (const Node& argument : call.children().subspan(1)) Alias(callee[0], argument);
    return Add(callee[0]);
  }
  // A call whose result is dropped is there for what it changes.
  const Node* last = LastName(call);
  bool changes = is_statement ||
                 (last != nullptr && IsOneOf(tree_.Spelling(last->symbol()), kChangingFunctions));
  if (callee.kind == Kind::kName) {
    const auto known = functions_.find(callee.symbol());
    if (known != functions_.end()) changes = known->second;
    if (tree_.Spelling(callee.symbol()) == "print") changes = false;
  }
  for (const Node& argument : call.children().subspan(1)) {
    if (changes) {
      Add(argument);
    } else {
      ForEachRoot(argument, [&](Symbol name) { loans_[name].push_back({&callee, period_}); });
    }
  }
}

void Changes::ScanFunction(const Node& function) {
  const std::span<const Node> body = function.back().children();
  const Bindings locals(tree_, &function[syntax::kParametersPart], body);
  const Changes inner(tree_, body);
  const Span from_now_on{period_.begin, UINT32_MAX};
  bool changes_argument = false;
  // Its own loans are judged later, where their callees can be looked up.
  for (const Symbol name : inner.Names([](const Node& /*callee*/) { return false; })) {
    const Binding* local = locals.First(name);
    if (local == nullptr) {
      periods_[name].push_back(from_now_on);
    } else if (local->binder->kind == Kind::kParameter) {
      changes_argument = true;
    }
  }
  for (const auto& [name, loans] : inner.loans_) {
    if (locals.First(name) != nullptr) continue;
    for (const Loan& loan : loans) loans_[name].push_back({loan.callee, from_now_on});
  }
  functions_[function[syntax::kNamePart].symbol()] = changes_argument;
}

void Changes::AddStore(const Node& target) {
  if (target.kind == Kind::kAttribute || target.kind == Kind::kSubscript) return Add(target);
  for (const Node& item : target.children()) AddStore(item);
}

void Changes::Add(const Node& expression) {
  ForEachRoot(expression, [&](Symbol name) { periods_[name].push_back(period_); });
}

void Changes::Alias(const Node& target, const Node& value) {
  // Linking every name to the first keeps this linear.
  std::optional<Symbol> first;
  const auto link = [&](Symbol name) {
    if (!first) first = name;
    aliases_[*first].push_back(name);
    aliases_[name].push_back(*first);
  };
  ForEachRoot(value, link);
  if (first) ForEachRoot(target, link);
}

std::vector<Symbol> Changes::WithAliases(std::vector<Symbol> names) const {
  std::unordered_set<Symbol> seen(names.begin(), names.end());
  for (size_t i = 0; i < names.size(); ++i) {
    const auto found = aliases_.find(names[i]);
    if (found == aliases_.end()) continue;
    for (const Symbol alias : found->second) {
      if (seen.insert(alias).second) names.push_back(alias);
    }
  }
  return names;
}

bool Changes::Touch(Symbol name, Span period, Judge changes_arguments) const {
  const auto overlaps = [&](Span change) {
    return change.begin <= period.end && change.end > period.begin;
  };
  return std::ranges::any_of(WithAliases({name}), [&](Symbol alias) {
    const auto changes = periods_.find(alias);
    if (changes != periods_.end() && std::ranges::any_of(changes->second, overlaps)) return true;
    const auto loans = loans_.find(alias);
    return loans != loans_.end() && std::ranges::any_of(loans->second, [&](const Loan& loan) {
             return overlaps(loan.period) && changes_arguments(*loan.callee);
           });
  });
}

std::vector<Symbol> Changes::Names(Judge changes_arguments) const {
  std::vector<Symbol> names;
  names.reserve(periods_.size());
  for (const auto& entry : periods_) names.push_back(entry.first);
  for (const auto& [name, loans] : loans_) {
    if (!periods_.contains(name) && std::ranges::any_of(loans, [&](const Loan& loan) {
          return changes_arguments(*loan.callee);
        }))
      names.push_back(name);
  }
  return WithAliases(std::move(names));
}

}  // namespace tvmscript::eval
