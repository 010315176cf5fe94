#include "callable.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::assist {
namespace {

using syntax::Node;
using syntax::Op;

/// The types of the tables that tell a user something. The others are for the binder.
constexpr auto kTellingTypes =
    std::to_array<std::string_view>({"bool", "dict", "expr", "exprs", "int", "str", "tuple"});

std::string Declaration(std::string_view stars, std::string_view name, std::string_view type,
                        std::string_view fallback) {
  std::string text = fmt::format("{}{}", stars, name);
  if (!type.empty()) text += fmt::format(": {}", type);
  if (!fallback.empty()) text += fmt::format("{}{}", type.empty() ? "=" : " = ", fallback);
  return text;
}

Callable OfBuiltin(const Meaning& builtin) {
  using enum dialect::Parameter::Passing;
  Callable callable{builtin.text};
  for (const dialect::Parameter& row : builtin.parameters) {
    const bool tells = std::ranges::count(kTellingTypes, row.type) != 0;
    const bool takes_many = row.passing == kVariadic || row.passing == kKeywords;
    const std::string_view stars = !takes_many ? "" : row.passing == kVariadic ? "*" : "**";
    callable.parameters.push_back(
        {row.name, Declaration(stars, row.name, tells ? row.type : "", row.fallback),
         row.passing == kPositional || row.passing == kVariadic, row.passing != kVariadic,
         takes_many});
  }
  return callable;
}

std::string OnOneLine(std::string_view text) {
  std::string line;
  for (size_t end = 0; (end = text.find_first_of("\r\n")) != text.npos;) {
    line += text.substr(0, end);
    if (line.ends_with(',')) line += ' ';
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n", end), text.size()));
  }
  return line += text;
}

Callable OfDefinition(const syntax::Tree& tree, const Node& definition, bool takes_keywords) {
  const auto text = [&](const Node& node) {
    return node.present() ? OnOneLine(tree.source().Text(node.span)) : "";
  };
  Callable callable{tree.Spelling(definition[syntax::kNamePart].symbol()),
                    {},
                    text(definition[syntax::kReturnsPart])};
  for (const Node& parameter : definition[syntax::kParametersPart].children()) {
    const Op op = parameter.op;
    const std::string_view name = tree.Spelling(parameter[0].symbol());
    const bool takes_many = op == Op::kVariadic || op == Op::kKeywordVariadic;
    const std::string_view stars = !takes_many ? "" : op == Op::kVariadic ? "*" : "**";
    callable.parameters.push_back(
        {name, Declaration(stars, name, text(parameter[1]), text(parameter[2])),
         op != Op::kKeywordOnly && op != Op::kKeywordVariadic,
         takes_keywords && op != Op::kPositionalOnly && op != Op::kVariadic, takes_many});
  }
  return callable;
}

std::optional<Callable> OfGlobal(const syntax::Tree& tree, const ir::GlobalVar& global) {
  const Node& statement = StatementAt(tree.root(), global.span());
  if (statement.kind != syntax::Kind::kFunction ||
      statement[syntax::kNamePart].span != global.span())
    return std::nullopt;
  Callable callable = OfDefinition(tree, statement, /*takes_keywords=*/false);
  const auto* type = global.ty.As<ir::FuncType>();
  if (callable.result.empty() && type != nullptr && type->ret && !ir::IsVoid(*type->ret) &&
      !type->ret->Is<ir::UnknownType>())
    callable.result = dialect::Describe(*type->ret);
  return callable;
}

}  // namespace

Signature Callable::Spelt() const {
  Signature signature{fmt::format("{}(", name)};
  std::string& text = signature.text;
  bool has_star = false;
  for (const Parameter& parameter : parameters) {
    if (!signature.parameters.empty()) text += ", ";
    if (!parameter.takes_position && !parameter.takes_many && !has_star) text += "*, ";
    has_star = has_star || parameter.takes_many || !parameter.takes_position;
    const auto start = static_cast<uint32_t>(text.size());
    text += parameter.text;
    signature.parameters.push_back({start, static_cast<uint32_t>(text.size())});
  }
  text += result.empty() ? ")" : ") -> " + result;
  return signature;
}

std::optional<Callable> AsCallable(const Analysis& analysis, const Meaning& meaning) {
  if (meaning.kind == Meaning::Kind::kBuiltin) return OfBuiltin(meaning);
  if (meaning.kind == Meaning::Kind::kFunction) {
    Callable callable = OfDefinition(*meaning.tree, *meaning.definition, /*takes_keywords=*/true);
    std::vector<Callable::Parameter>& parameters = callable.parameters;
    if (meaning.is_method && !parameters.empty() && !parameters.front().takes_many)
      parameters.erase(parameters.begin());
    return callable;
  }
  const auto* global = meaning.node.As<ir::GlobalVar>();
  return global != nullptr ? OfGlobal(analysis.tree(), *global) : std::nullopt;
}

}  // namespace tvmscript::assist
