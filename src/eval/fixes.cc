#include "fixes.h"

#include <fmt/core.h>

#include <algorithm>

#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

bool IsEditable(const Interpreter& in) {
  return in.context.file == &in.main_file() && in.call_sites.empty();
}

const Node& Root(const Interpreter& in) { return in.main_file().tree->root(); }

Edit Insert(uint32_t offset, std::string text) { return {{offset, offset}, std::move(text)}; }

/// The outermost `def` inside the innermost class on `path`, or null.
const Node* MemberFunction(const std::vector<const Node*>& path) {
  const Node* function = nullptr;
  for (auto node = path.rbegin(); node != path.rend() && (*node)->kind != Kind::kClass; ++node) {
    if ((*node)->kind == Kind::kFunction) function = *node;
  }
  return function;
}

/// The name by which `function` calls the TIR dialect in its decorator, or empty.
std::string_view TirPrefix(const Interpreter& in, const Node& function) {
  for (const Node& decorator : function[syntax::kDecoratorsPart].children()) {
    const Node& callee = decorator.kind == Kind::kCall ? decorator[0] : decorator;
    if (callee.kind == Kind::kAttribute && in.Spelling(callee[1]) == "prim_func")
      return in.main_file().tree->source().Text(callee[0].span);
  }
  return "";
}

/// Whether the mention is only read: no target, and nothing that needs the scalar's storage.
bool IsPlainRead(const Interpreter& in, const Node& block, const Node& mention) {
  const std::vector<const Node*> path = syntax::PathTo(block, mention.span);
  const Node& parent = *path[path.size() - 2];
  if (parent.kind == Kind::kAttribute) return false;
  if (parent.kind == Kind::kSubscript && &parent[0] == &mention) return false;
  if (parent.kind == Kind::kCall) {
    // A macro or an instruction may write to its argument.
    const bool is_builtin = parent[0].kind == Kind::kAttribute && parent[0][0].kind == Kind::kName;
    return is_builtin ? in.Spelling(parent[0][1]) != "address_of"
                      : parent[0].kind == Kind::kName && in.Spelling(parent[0]) == "range";
  }
  const Node& target = parent.kind == Kind::kTuple ? parent : mention;
  return std::ranges::none_of(path, [&](const Node* node) {
    const bool assigns = node->kind >= Kind::kAssign && node->kind <= Kind::kAugmented;
    return assigns && &(*node)[0] == &target;
  });
}

}  // namespace

Fix QualifyName(const Interpreter& in, const Node& name, std::string_view module) {
  if (!IsEditable(in)) return {};
  return {fmt::format("write `{}.{}`", module, in.Spelling(name)),
          {Insert(name.span.begin, fmt::format("{}.", module))}};
}

Fix BindModuleAlias(const Interpreter& in, const Node& alias, std::string_view module) {
  const Node* function = IsEditable(in) ? MemberFunction(PathTo(Root(in), alias.span)) : nullptr;
  if (function == nullptr || !function->back().span.Contains(alias.span)) return {};
  const Node& body = function->back();
  const std::vector<const Node*> mentions = syntax::Mentions(body, alias.symbol());
  const bool is_only_qualifier = std::ranges::all_of(mentions, [&](const Node* mention) {
    const std::vector<const Node*> path = PathTo(body, mention->span);
    return path[path.size() - 2]->kind == Kind::kAttribute;
  });
  if (!is_only_qualifier) return {};

  const Source& source = in.main_file().tree->source();
  const uint32_t line = source.Line(source.Locate(body[0].span.begin).row).begin;
  const std::string_view indent = source.Text({line, body[0].span.begin});
  const bool starts_line = indent.find_first_not_of(" \t") == std::string_view::npos;
  // A prim_func cannot bind a name to its module.
  if (in.context.relax != nullptr && starts_line) {
    return {fmt::format("add `cls = {}`", module),
            {Insert(line, fmt::format("{}cls = {}\n", indent, module))}};
  }
  Fix fix{fmt::format("write `{}` for `cls`", module), {}};
  for (const Node* mention : mentions) fix.edits.push_back({mention->span, std::string(module)});
  return fix;
}

Fix AddComma(const Interpreter& in, Span argument) {
  if (!IsEditable(in) || argument.empty()) return {};
  const Node* value = &NodeAt(Root(in), argument);
  if (value->span != argument) return {};
  if (value->kind == Kind::kKeyword) value = &(*value)[1];
  if (!value->Has(Node::kParenthesized)) return {};
  return {"add a comma", {Insert(value->span.end, ",")}};
}

Fix BindWithLet(const Interpreter& in, Span declaration) {
  if (!IsEditable(in)) return {};
  const Node* function = nullptr;
  const Node* block = nullptr;
  const Node* statement = nullptr;
  for (const Node* node : PathTo(Root(in), declaration)) {
    if (node->kind == Kind::kFunction) function = node;
    if (node->kind == Kind::kBlock) block = node;
    if (node->kind == Kind::kAssign || node->kind == Kind::kAnnotated) statement = node;
  }
  if (function == nullptr || statement == nullptr || !statement->back().present()) return {};
  const Node& name = (*statement)[0];
  const std::string_view prefix = TirPrefix(in, *function);
  if (name.kind != Kind::kName || name.span != declaration || prefix.empty()) return {};
  for (const Node* mention : Mentions(*block, name.symbol())) {
    if (mention != &name && !IsPlainRead(in, *block, *mention)) return {};
  }
  const std::string let = fmt::format("{}.let", prefix);
  Fix fix{fmt::format("bind `{}` with `{}`", in.Spelling(name), let), {}};
  if (statement->kind == Kind::kAssign) {
    fix.edits = {Insert(name.span.end, ": " + let)};
  } else {
    const Span type = (*statement)[1].span;
    fix.edits = {Insert(type.begin, let + "["), Insert(type.end, "]")};
  }
  return fix;
}

}  // namespace tvmscript::eval
