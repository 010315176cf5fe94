#include "fixes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/eval/facts.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/walk.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::eval {
namespace {

using syntax::Kind;

constexpr auto kTakeStorage = std::to_array<std::string_view>(
    {"T.address_of", "T.buffer_store", "T.match_buffer", "T.meta_var", "T.reads",
     "T.tvm_thread_allreduce", "T.writes"});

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

/// Whether the call only reads its arguments. A macro or an instruction may write to them.
bool OnlyReads(const Interpreter& in, const Node& call) {
  const Node* name = LastName(call);
  if (name == nullptr) return false;
  if (in.Spelling(*name) == "range" || ir::DataType::Parse(in.Spelling(*name))) return true;
  if (in.options.facts == nullptr) return false;
  const std::vector<Facts::Call>& calls = in.options.facts->calls;
  const auto found = std::ranges::find(calls, &call, &Facts::Call::node);
  const std::string_view callee = found != calls.end() ? found->callee : "";
  return callee.starts_with("T.") && (callee.rfind('.') == 1 || callee.starts_with("T.axis.")) &&
         std::ranges::count(kTakeStorage, callee) == 0;
}

/// Whether the mention is only read: no target, and nothing that needs the scalar's storage.
bool IsPlainRead(const Interpreter& in, const Node& block, const Node& mention) {
  const std::vector<const Node*> path = syntax::PathTo(block, mention.span);
  // The whole that the scalar is handed on in, as it is.
  auto whole = path.rbegin();
  while (whole[1]->kind == Kind::kTuple || whole[1]->kind == Kind::kList ||
         whole[1]->kind == Kind::kKeyword || whole[1]->kind == Kind::kStarred)
    ++whole;
  const Node& user = *whole[1];
  if (user.kind == Kind::kCall) return OnlyReads(in, user);
  if (user.kind == Kind::kAttribute) return in.Spelling(user[1]) == "astype";
  const bool is_assignment = user.kind >= Kind::kAssign && user.kind <= Kind::kAugmented;
  if (is_assignment) return &user[0] != *whole && *whole == &mention;
  return user.kind == Kind::kSubscript ? &user[0] != *whole
                                       : user.kind != Kind::kPair && user.kind != Kind::kLambda;
}

/// `T.let[...]` converts nothing, whereas a store does.
bool IsStoredAsWritten(const ir::Object& function, const Node& statement) {
  bool is_as_written = false;
  ir::Walk(function, [&](const ir::Object& node) {
    if (const auto* store = node.As<ir::BufferStore>();
        store != nullptr && store->span() == statement.span) {
      const ir::Expr& value = *store->value;
      is_as_written = value.dtype() == store->buffer->buffer().dtype->dtype &&
                      (value.span() == statement.back().span || value.Is<ir::Var>());
    }
    return !node.Is<ir::Expr>() || node.Is<ir::PrimFunc>();
  });
  return is_as_written;
}

/// The start of the line of `statement`, or of the comments just above it, which may be about it.
uint32_t StartWithComments(const Source& source, const Node& statement) {
  uint32_t row = source.Locate(statement.span.begin).row;
  for (; row > 1; --row) {
    const std::string_view above = source.Text(source.Line(row - 1));
    const size_t first = above.find_first_not_of(" \t");
    if (first != above.npos && above[first] != '#') break;
  }
  return source.Line(row).begin;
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
    return {
        fmt::format("add `cls = {}`", module),
        {Insert(StartWithComments(source, body[0]), fmt::format("{}cls = {}\n", indent, module))}};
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

Fix BindWithLet(const Interpreter& in, const ir::Object& built, Span declaration) {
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
    if (!IsStoredAsWritten(built, *statement)) return {};
    const Span type = (*statement)[1].span;
    fix.edits = {Insert(type.begin, let + "["), Insert(type.end, "]")};
  }
  return fix;
}

}  // namespace tvmscript::eval
