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
  if (const auto* sequence = head.As<ir::SeqExpr>()) {
    std::string text;
    for (const auto& block : sequence->blocks) text += Shown(node.Part(block), levels) + "\n";
    return text + Shown(node.Field("body"), levels);
  }
  if (head.kind() == ir::Kind::kVarBinding)
    return Shown(node.Field("var"), levels) + " = " + Shown(node.Field("value"), levels);
  if (const auto* cast = head.As<ir::MatchCast>()) {
    return fmt::format("{} = R.match_cast({}, {})", cast->var->name,
                       Shown(node.Field("value"), levels), Shown(node.Field("ty"), levels));
  }
  if (const auto* block = head.As<ir::BindingBlock>()) {
    const bool is_dataflow = head.kind() == ir::Kind::kDataflowBlock;
    std::string text = is_dataflow ? "with R.dataflow():" : "";
    for (const auto& binding : block->bindings) {
      text += is_dataflow ? "\n    " : text.empty() ? "" : "\n";
      text += Shown(node.Part(binding), levels);
    }
    return text;
  }
  try {
    std::string text = print::Print(head, {.version = node.version()});
    if (head.Is<ir::Stmt>() || head.Is<ir::BaseFunc>() || head.Is<ir::IRModule>()) return text;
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
