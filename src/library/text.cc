#include "tvmscript/library/text.h"

#include "library/depth.h"
#include "library/entries.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/json/graph.h"

namespace tvmscript {
namespace {

std::string Shown(const Node& node, int levels);

bool IsStatement(const ir::Object& node) {
  return node.Is<ir::Stmt>() || node.Is<ir::Binding>() || node.Is<ir::BindingBlock>() ||
         node.Is<ir::SeqExpr>() || node.Is<ir::BaseFunc>() || node.Is<ir::IRModule>();
}

/// `Kind(field=..., ...)`, down to a few levels.
std::string ByFields(const Node& node, int levels) {
  const ir::Object& head = *node.get();
  if (levels == 0) return fmt::format("{}(...)", ir::KindName(head.kind()));
  std::string parts;
  const auto add = [&](const std::string& part) { parts += (parts.empty() ? "" : ", ") + part; };
  if (head.Is<ir::Array>()) {
    for (size_t i = 0; i < node.size(); ++i) add(Shown(node.At(i), levels - 1));
    return "[" + parts + "]";
  }
  if (IsMap(head)) {
    for (const auto& [key, value] : node.items())
      add(Shown(key, levels - 1) + ": " + Shown(value, levels - 1));
    return "{" + parts + "}";
  }
  for (const ir::FieldInfo& field : ir::FieldsOf(head.kind())) {
    if (field.role == ir::FieldRole::kDerived || field.role == ir::FieldRole::kLegacy) continue;
    if (head.Is<ir::Tensor>() && field.name == "bytes") continue;
    add(fmt::format("{}={}", field.name, Shown(node.Field(field), levels - 1)));
  }
  return fmt::format("{}({})", ir::KindName(head.kind()), parts);
}

std::string Shown(const Node& node, int levels) {
  if (!node) return "None";
  const ir::Object& head = *node.get();
  if (const auto* var = head.As<ir::Var>(); var != nullptr && !var->name.empty()) return var->name;
  if (const auto* op = head.As<ir::Op>())
    return fmt::format("{}.{}", op->family == ir::Op::Family::kTir ? "T" : "R", op->name);
  try {
    std::string text = print::Print(head, {.version = node.version()});
    if (IsStatement(head)) return text;
    // One line, between the declarations and a note on metadata.
    text.resize(std::min(text.size(), text.find("\n\n#")));
    return text.substr(text.rfind('\n') + 1);
  } catch (const Error&) {
    return ByFields(node, levels);
  }
}

}  // namespace

std::string Script(const Node& node, print::Options options) {
  options.version = node.version();
  return OnStackFor(node.get(), [&] { return print::Print(node.To(), options); });
}

std::string Repr(const Node& node) {
  constexpr int kLevels = 3;
  return OnStackFor(node.get(), [&] { return Shown(node, kLevels); });
}

std::string SaveJson(const Node& node) {
  return OnStackFor(node.get(), [&] { return json::SaveGraph(node.To(), node.version()); });
}

Node LoadJson(std::string_view text) {
  json::Graph graph = OnLargeStack([&] { return json::LoadGraph(text); });
  return {std::move(graph.root), {.version = graph.version}};
}

}  // namespace tvmscript
