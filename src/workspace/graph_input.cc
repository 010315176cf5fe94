#include "tvmscript/workspace/graph_input.h"

#include <algorithm>
#include <array>

#include "tvmscript/base/encoding.h"
#include "tvmscript/base/extension.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/json/graph.h"

namespace tvmscript::workspace {
namespace {

constexpr std::string_view kModuleName = "Module";

/// `f` and `Module.f` name a module's function, and a lone function goes by its `global_symbol`.
eval::Definition Select(const ir::Ref<ir::Object>& root, std::string_view name) {
  const auto* module = root.As<ir::IRModule>();
  const auto* function = root.As<ir::BaseFunc>();
  if (module == nullptr && function == nullptr) {
    Fail(codes::kNoDefinition, "the graph holds neither a module nor a function");
  }
  const auto* symbol = function != nullptr && function->attrs
                           ? function->attrs->Get<ir::String>("global_symbol")
                           : nullptr;
  std::string own_name(module != nullptr ? kModuleName : "main");
  if (symbol != nullptr) own_name = symbol->value;
  if (name.empty() || name == own_name) return {.name = own_name, .ir = root};

  const std::string_view member =
      name.starts_with(own_name + ".") ? name.substr(own_name.size() + 1) : name;
  const ir::BaseFunc* found = module != nullptr ? module->Find(member) : nullptr;
  if (found == nullptr) Fail(codes::kNoDefinition, "the graph has no definition `{}`", name);
  return {.name = std::string(name), .ir = found};
}

/// Whether it opens a JSON object with a key that `dump` or some release of TVM writes there. The
/// start decides, so that a graph that is cut off is still one.
bool StartsAsGraph(std::string_view text) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {R"("root_index")", R"("nodes")", R"("metadata")", R"("root")", R"("format")"});
  const auto take = [&](std::string_view token) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const bool is_next = text.starts_with(token);
    if (is_next) text.remove_prefix(token.size());
    return is_next;
  };
  take(utf8::kByteOrderMark);
  return take("{") && std::ranges::any_of(kKeys, take);
}

}  // namespace

bool IsGraph(const Source& source) {
  const std::string& name = source.name();
  if (HasExtension(name, ".json")) return true;
  const bool names_another_kind = name.ends_with(".py") || name.ends_with(".pyi") ||
                                  HasExtension(name, ".log") || extract::NamesDocument(name);
  return !names_another_kind && source.origins().empty() && StartsAsGraph(source.text());
}

eval::Result ReadGraph(const Source& source, const eval::Options& options) {
  eval::Result result;
  if (const std::optional<EncodingMistake> mistake = FindEncodingMistake(source.text())) {
    result.diagnostics.push_back(
        Diagnostic::At(codes::kInvalidGraph, source, mistake->span, mistake->message));
    return result;
  }
  try {
    const json::Graph graph = json::LoadGraph(source.text());
    if (options.version && options.version != graph.version) {
      Fail(codes::kInvalidGraph, "the graph is IR of TVM {}, not of {}", Name(graph.version),
           Name(*options.version));
    }
    if (graph.root->partial()) Fail(codes::kUnknownValue, "the graph holds unknown values");
    result.version = graph.version;
    result.definitions.push_back(Select(graph.root, options.name));
  } catch (const Error& error) {
    result.diagnostics.push_back(Diagnostic::At(error.code(), source, {}, error.what()));
    // What is not supported is only a note in a script, of which the rest can still be read.
    result.diagnostics.back().severity = Severity::kError;
  }
  return result;
}

}  // namespace tvmscript::workspace
