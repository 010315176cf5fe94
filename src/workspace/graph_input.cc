#include "tvmscript/workspace/graph_input.h"

#include "tvmscript/base/fail.h"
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

}  // namespace

bool IsGraph(const Source& source) {
  return source.name().ends_with(".json") ||
         (source.name() == "<stdin>" && source.text().starts_with('{') &&
          source.text().find(R"("root_index")") != std::string::npos);
}

eval::Result ReadGraph(const Source& source, const eval::Options& options) {
  eval::Result result;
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
