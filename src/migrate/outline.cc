#include "outline.h"

#include <algorithm>

#include "tvmscript/eval/detect_version.h"

namespace tvmscript::migrate {

using syntax::Kind;
using syntax::Node;

Outline::Outline(const syntax::Tree& tree, const eval::EditFacts& facts)
    : tree_(tree), facts_(facts), is_imported_(tree.spellings().size()) {
  for (const eval::EditFacts::Meaning& meaning : facts.meanings)
    is_imported_[meaning.symbol] = true;
  for (const eval::EditFacts::Expansion& expansion : facts.expansions)
    helpers_.push_back(expansion.definition);
  std::ranges::sort(helpers_);
  Visit(tree.root(), {});
}

std::span<const Use> Outline::Uses(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? std::span<const Use>() : found->second->uses;
}

std::string_view Outline::PathOf(const Node& expression) {
  const Name* name = Resolve(expression.kind == Kind::kCall ? expression[0] : expression);
  return name != nullptr ? std::string_view(name->path) : "";
}

std::string_view Outline::AliasOf(std::string_view dialect, uint32_t offset) const {
  for (const eval::EditFacts::Meaning& meaning : facts_.meanings) {
    if (meaning.path == dialect && MeaningOf(meaning.symbol, offset) == dialect)
      return tree_.Spelling(meaning.symbol);
  }
  return {};
}

std::string_view Outline::MeaningOf(syntax::Symbol symbol, uint32_t offset) const {
  for (auto meaning = facts_.meanings.rbegin(); meaning != facts_.meanings.rend(); ++meaning) {
    if (meaning->symbol == symbol && meaning->scope.Contains({offset, offset}))
      return meaning->path;
  }
  return {};
}

Outline::Name& Outline::Intern(std::string_view path) {
  if (const auto found = by_path_.find(path); found != by_path_.end()) return *found->second;
  Name& name = names_.emplace_back(Name{std::string(path), {}});
  by_path_.emplace(name.path, &name);
  return name;
}

Outline::Name* Outline::Resolve(const Node& expression) {
  if (expression.kind == Kind::kName) {
    if (!is_imported_[expression.symbol()]) return nullptr;
    const std::string_view path = MeaningOf(expression.symbol(), expression.span.begin);
    return path.empty() ? nullptr : &Intern(path);
  }
  const Name* owner = expression.kind == Kind::kAttribute ? Resolve(expression[0]) : nullptr;
  if (owner == nullptr) return nullptr;
  scratch_.assign(owner->path).append(".").append(tree_.Spelling(expression[1].symbol()));
  if (!scratch_.starts_with("tvm.script.")) return &Intern(scratch_);
  if (scratch_ == "tvm.script.ir_module") return &Intern("I.ir_module");
  if (scratch_ == "tvm.script.parser" || scratch_ == "tvm.script.ir_builder")
    return &Intern("tvm.script");
  const std::string_view dialect = eval::DialectOf(scratch_);
  return &Intern(dialect.empty() ? std::string_view(scratch_) : dialect);
}

void Outline::VisitFunction(const Node& function, const Place& place) {
  Place inside = place;
  inside.function = &function;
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
        Visit(statement, {&statement, &node, place.function, place.reader});
      return;
    case Kind::kAssign:
    case Kind::kAnnotated:
    case Kind::kAugmented:
      if (place.reader > Reader::kHelper && node[0].kind != Kind::kSubscript)
        assignments.push_back(place);
      break;
    default:
      break;
  }
  for (const Node& child : node.children())
    Visit(child, place, node.kind == Kind::kCall && &child == &node[0] ? &node : nullptr);
}

}  // namespace tvmscript::migrate
