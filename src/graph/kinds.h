#pragma once

#include <span>
#include <string_view>

#include "tvmscript/base/function_ref.h"
#include "tvmscript/graph/graph.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"

/// The two kinds of graph.
namespace tvmscript::graph {

Graph DrawCalls(const ir::IRModule& module, const Options& options);
Graph DrawDataflow(const ir::Function& function, const Options& options);

/// The name of the external function that `call` calls, or null.
const std::string* ExternalCallee(const ir::Call& call);

/// Calls `visit` on the nodes under `root`, and on a shared one only once. Types are left out.
void VisitOnce(const ir::Object& root, FunctionRef<void(const ir::Object&)> visit);

/// The index of the first of `count` things that has `name`. Else it throws, with a message that
/// starts with `lack`: "the module has no function".
size_t IndexOfName(std::string_view name, size_t count,
                   FunctionRef<std::string_view(size_t)> name_at, std::string_view lack);

}  // namespace tvmscript::graph
