#pragma once

#include "tvmscript/compare/render.h"
#include "tvmscript/graph/graph.h"
#include "tvmscript/library/node.h"

/// What `tvmscript diff` and `tvmscript graph` show, for nodes.
namespace tvmscript {

/// Empty exactly if they are `StructuralEqual`. `compare::RenderText` gives the command's output.
compare::Comparison Diff(const Node& before, const Node& after,
                         ir::FreeVars free = ir::FreeVars::kByIdentity);

/// The graph of a module or a Relax function, for `graph::Write`, in the node's own release.
graph::Graph Draw(const Node& node, graph::Options options = {});

}  // namespace tvmscript
