#include "bindings.h"

#include <algorithm>

#include "moves.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate::host {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr int kLongestAliasChain = 16;

std::string DottedName(const syntax::Tree& tree, const Node& dotted) {
  std::string name;
  for (const Node& part : dotted.children())
    name.append(name.empty() ? "" : ".").append(tree.Spelling(part.symbol()));
  return name;
}

void AppendAttributes(const syntax::Tree& tree, const Node& chain, std::string& name) {
  if (chain.kind != Kind::kAttribute) return;
  AppendAttributes(tree, chain[0], name);
  name.append(".").append(tree.Spelling(chain[1].symbol()));
}

}  // namespace

std::string ImportedPath(const syntax::Tree& tree, const Node& statement, const Node& alias) {
  std::string name = DottedName(tree, alias[0]);
  if (statement.kind == Kind::kImport) return name;
  return (statement[0].integer() > 0 ? "." : "") + DottedName(tree, statement[1]) +
         (name.empty() ? "" : ".") + name;
}

bool Scope::Reaches(const Scope* inner) const {
  if (kind == Kind::kClass) return inner == this;
  while (inner != nullptr && inner != this) inner = inner->parent;
  return inner == this;
}

bool ImportsTvm(const syntax::Tree& tree, std::span<const Node* const> imports) {
  const auto is_tvm = [&](const Node& dotted) {
    return dotted.count > 0 && tree.Spelling(dotted[0].symbol()) == "tvm";
  };
  for (const Node* statement : imports) {
    const bool is_from = statement->kind == Kind::kImportFrom;
    for (const Node& alias : statement->children().subspan(is_from ? 2 : 0)) {
      if (!is_tvm(is_from ? (*statement)[1] : alias[0])) continue;
      const std::string path = ImportedPath(tree, *statement, alias);
      const bool binds_tvm = !is_from && !alias[1].present();
      if (IsUnder(path, "tvm") && (binds_tvm || !IsUnder(path, "tvm.script"))) return true;
    }
  }
  return false;
}

std::vector<Word> Bindings::Words(const Use& use) const {
  std::vector<Word> words;
  if (use.node->kind == Kind::kString) {
    const std::string_view text = tree_.source().Text(use.span);
    for (uint32_t begin = 0; begin < text.size();) {
      const auto end = static_cast<uint32_t>(std::min(text.find('.', begin), text.size()));
      words.push_back(
          {text.substr(begin, end - begin), {use.span.begin + begin, use.span.begin + end}});
      begin = end + 1;
    }
    return words;
  }
  const Node* node = use.node;
  for (; node->kind == Kind::kAttribute; node = &(*node)[0])
    words.push_back({tree_.Spelling((*node)[1].symbol()), (*node)[1].span});
  words.push_back({use.root, node->span});
  std::ranges::reverse(words);
  return words;
}

std::string Bindings::Meaning(const Variable* variable) const {
  if (Origin(variable) == nullptr) return {};
  if (variable->imports.empty()) return Meaning(*variable->aliased.front());
  for (const Import* import : variable->imports) {
    if (IsUnder(import->target, "tvm")) return import->target;
  }
  return {};
}

std::string Bindings::Meaning(const Use& use) const {
  std::string name = Meaning(use.variable);
  if (name.empty()) return name;
  if (use.node->kind == Kind::kString)
    return name.append(tree_.source().Text(use.span).substr(use.root.size()));
  AppendAttributes(tree_, *use.node, name);
  return name;
}

const Variable* Origin(const Variable* variable) {
  for (int step = 0; variable != nullptr && step < kLongestAliasChain; ++step) {
    if (!variable->imports.empty()) return variable;
    if (variable->aliased.size() != 1 || variable->is_rebound || !variable->constructors.empty())
      break;
    variable = variable->aliased.front()->variable;
  }
  return nullptr;
}

}  // namespace tvmscript::migrate::host
