#include "outline.h"

#include <algorithm>
#include <utility>

#include "tvmscript/eval/detect_version.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {

using syntax::Kind;
using syntax::Node;

namespace {

constexpr size_t kUsualNames = 32;

uint8_t Sketch(std::string_view path) {
  return path.empty() ? 0 : static_cast<uint8_t>(path.size() * 29 + path.back());
}

}  // namespace

Outline::Outline(const syntax::Tree& tree, const eval::EditFacts& facts)
    : tree_(tree), facts_(facts), words_(tree.spellings().size()) {
  by_path_.reserve(kUsualNames);
  meanings_.reserve(facts.meanings.size() + 1);
  for (const eval::EditFacts::Meaning& meaning : facts.meanings)
    Mean(meaning.symbol, meaning.scope, meaning.path.empty() ? nullptr : &Intern(meaning.path));
  for (const eval::EditFacts::Expansion& expansion : facts.expansions)
    helpers_.push_back(expansion.definition);
  std::ranges::sort(helpers_);
  Visit(tree.root(), {});
}

std::span<const Use> Outline::Uses(std::string_view path) const {
  const auto found = sketches_[Sketch(path)] ? by_path_.find(path) : by_path_.end();
  return found == by_path_.end() ? std::span<const Use>() : found->second->uses;
}

std::string_view Outline::PathOf(const Node& expression) {
  const Name* name = Resolve(expression.kind == Kind::kCall ? expression[0] : expression);
  return name != nullptr ? std::string_view(name->path) : "";
}

std::string_view Outline::AliasOf(std::string_view dialect, uint32_t offset) const {
  for (const eval::EditFacts::Meaning& meaning : facts_.meanings) {
    if (meaning.path != dialect) continue;
    if (const Name* name = MeaningOf(meaning.symbol, offset);
        name != nullptr && name->path == dialect)
      return tree_.Spelling(meaning.symbol);
  }
  return {};
}

std::span<const Node* const> Outline::Mentions(syntax::Symbol name, Span span) {
  if (mentions_.empty()) {
    mentions_.resize(words_.size());
    syntax::ForEachMention(tree_.root(),
                           [&](const Node& each) { mentions_[each.symbol()].push_back(&each); });
  }
  const std::vector<const Node*>& all = mentions_[name];
  const auto begin = [](const Node* mention) { return mention->span.begin; };
  return {std::ranges::lower_bound(all, span.begin, {}, begin),
          std::ranges::lower_bound(all, span.end, {}, begin)};
}

const Node* Outline::TakeNextWith(syntax::Symbol name, std::span<const Node>& statements) {
  if (statements.empty()) return nullptr;
  const auto mentions = Mentions(name, {statements.front().span.begin, statements.back().span.end});
  if (mentions.empty()) return nullptr;
  const auto holder =
      std::ranges::upper_bound(statements, mentions.front()->span.begin, {},
                               [](const Node& statement) { return statement.span.end; });
  statements = {holder + 1, statements.end()};
  return &*holder;
}

void Outline::Mean(syntax::Symbol symbol, Span scope, Name* name) {
  uint32_t& last = words_[symbol].meaning;
  meanings_.push_back({scope, name, last});
  last = static_cast<uint32_t>(meanings_.size() - 1);
}

void Outline::Hide(const Node& target, Span scope) {
  syntax::ForEachMention(target, [&](const Node& name) {
    if (words_[name.symbol()].meaning != 0) Mean(name.symbol(), scope, nullptr);
  });
}

/// Only the first iterable is read outside.
void Outline::HideComprehension(const Node& comprehension) {
  const Span outside = comprehension[1][1].span;
  for (const Node& clause : comprehension.children().subspan(1)) {
    Hide(clause[0], {comprehension.span.begin, outside.begin - 1});
    Hide(clause[0], {outside.end, comprehension.span.end});
  }
}

Outline::Name* Outline::MeaningOf(syntax::Symbol symbol, uint32_t offset) const {
  for (uint32_t i = words_[symbol].meaning; i != 0; i = meanings_[i].earlier) {
    if (meanings_[i].scope.Contains({offset, offset})) return meanings_[i].name;
  }
  return nullptr;
}

Outline::Name& Outline::Intern(std::string_view path) {
  if (const auto found = by_path_.find(path); found != by_path_.end()) return *found->second;
  Name& name = names_.emplace_back(Name{std::string(path), {}});
  by_path_.emplace(name.path, &name);
  sketches_[Sketch(path)] = true;
  return name;
}

Outline::Name& Outline::Member(const Name& owner, std::string_view member) {
  const std::string path = (owner.path + ".").append(member);
  if (!path.starts_with("tvm.script.")) return Intern(path);
  if (path == "tvm.script.ir_module") return Intern("I.ir_module");
  if (path == "tvm.script.parser" || path == "tvm.script.ir_builder") return Intern("tvm.script");
  const std::string_view dialect = eval::DialectOf(path);
  return Intern(dialect.empty() ? std::string_view(path) : dialect);
}

Outline::Name* Outline::Resolve(const Node& expression) {
  if (expression.kind == Kind::kName) return MeaningOf(expression.symbol(), expression.span.begin);
  const Name* owner = expression.kind == Kind::kAttribute ? Resolve(expression[0]) : nullptr;
  if (owner == nullptr) return nullptr;
  Word& word = words_[expression[1].symbol()];
  if (std::exchange(word.owner, owner) != owner)
    word.member = &Member(*owner, tree_.Spelling(expression[1].symbol()));
  return word.member;
}

void Outline::VisitFunction(const Node& function, const Place& place) {
  Place inside = place;
  inside.function = &function;
  inside.is_nested = place.function != nullptr;
  const bool is_helper =
      place.reader != Reader::kHost || std::ranges::binary_search(helpers_, &function);
  inside.reader = is_helper ? Reader::kHelper : Reader::kHost;
  for (const Node& decorator : function[syntax::kDecoratorsPart].children()) {
    const std::string_view path = PathOf(decorator);
    if (path == "T.prim_func" || path == "T.jit") inside.reader = Reader::kPrimFunc;
    if (path == "T.macro" || path == "T.inline") inside.reader = Reader::kTirMacro;
    if (path == "R.function" || path == "R.macro") inside.reader = Reader::kRelax;
  }
  for (const Node& part : function.children()) Visit(part, inside);
}

void Outline::Visit(const Node& node, const Place& place, const Node* call) {
  switch (node.kind) {
    case Kind::kName:
    case Kind::kAttribute:
      if (Name* name = Resolve(node)) return name->uses.push_back({&node, call, place});
      return node.kind == Kind::kAttribute ? Visit(node[0], place) : void();
    case Kind::kKeyword:
      return Visit(node[1], place);
    case Kind::kFunction:
      return VisitFunction(node, place);
    case Kind::kImport:
    case Kind::kImportFrom:
      return imports.push_back(&node);
    case Kind::kModule:
    case Kind::kBlock:
      for (const Node& statement : node.children())
        Visit(statement, {&statement, &node, place.function, place.reader, place.is_nested});
      return;
    case Kind::kAssign:
    case Kind::kAnnotated:
    case Kind::kAugmented:
      if (place.reader > Reader::kHelper && node[0].kind != Kind::kSubscript)
        assignments.push_back(place);
      break;
    case Kind::kLambda:
      for (const Node& parameter : node[0].children()) Hide(parameter[0], node[1].span);
      break;
    case Kind::kListComprehension:
    case Kind::kSetComprehension:
    case Kind::kDictComprehension:
    case Kind::kGenerator:
      HideComprehension(node);
      break;
    default:
      break;
  }
  for (const Node& child : node.children()) {
    if (child.kind == Kind::kName ? words_[child.symbol()].meaning != 0 : !child.children().empty())
      Visit(child, place, node.kind == Kind::kCall && &child == &node[0] ? &node : nullptr);
  }
}

}  // namespace tvmscript::migrate
