#include "captures.h"

#include <fmt/core.h>

#include <algorithm>

#include "eval/python/bindings.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

bool Binds(const syntax::Tree& tree, const Node& scope, const Node& name) {
  const bool is_function = scope.kind == Kind::kFunction;
  const Bindings bindings(tree, is_function ? &scope[syntax::kParametersPart] : nullptr,
                          (is_function ? scope.back() : scope).children());
  return bindings.First(name.symbol()) != nullptr || !bindings.stars.empty();
}

/// They see all the variables of the enclosing functions.
bool UsesOurDecorators(const syntax::Tree& tree) {
  const std::string& text = tree.source().text();
  return tree.Find("tvmscript") && (text.find("tvmscript.script") != std::string::npos ||
                                    text.find("from tvmscript import script") != std::string::npos);
}

}  // namespace

void CheckCaptures(Interpreter& in, const Node& definition) {
  const syntax::Tree& tree = *in.context.file->tree;
  const bool is_member = in.context.module != nullptr;
  // With postponed annotations, a module's decorator looks in the factory itself.
  if (in.is_dump || (is_member && tree.Find("__future__"))) return;
  const std::vector<const Node*> path = PathTo(tree.root(), definition.span);
  std::vector<const Node*> factories;
  std::ranges::copy_if(path, std::back_inserter(factories), [&](const Node* node) {
    return node->kind == Kind::kFunction && node != &definition;
  });
  if (factories.empty() || UsesOurDecorators(tree)) return;
  const std::span<const Node> functions =
      is_member ? path.end()[-2]->children() : std::span(&definition, 1);

  std::unordered_set<syntax::Symbol> seen;
  const auto check = [&](const Node& name) {
    const Value value = seen.insert(name.symbol()).second ? in.Lookup(in.Id(name)) : Value();
    if (!value.is_bound() || value.tag() == Value::Tag::kNamespace ||
        value.As<TypeVar>() != nullptr)
      return;
    const auto binds = [&](const Node* scope) { return Binds(tree, *scope, name); };
    const auto uses = [&](const Node& function) {
      return function.kind == Kind::kFunction && !Mentions(function.back(), name.symbol()).empty();
    };
    if (std::ranges::none_of(factories, binds) || std::ranges::any_of(functions, uses) ||
        binds(&definition) || binds(&tree.root()))
      return;
    in.Report(codes::kUndefinedName, name.span,
              fmt::format("TVM does not see the factory's `{}` in this signature, because Python "
                          "captures only what a body uses",
                          in.Spelling(name)));
  };
  for (const Node& parameter : definition[syntax::kParametersPart].children())
    ForEachMention(parameter[1], check);
  ForEachMention(definition[syntax::kReturnsPart], check);
}

}  // namespace tvmscript::eval
