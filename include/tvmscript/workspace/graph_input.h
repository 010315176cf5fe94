#pragma once

#include "tvmscript/base/source.h"
#include "tvmscript/eval/evaluate.h"

/// A JSON graph in place of a script.
namespace tvmscript::workspace {

/// Whether the file is named `*.json`, or starts as a graph does and its name tells nothing else.
bool IsGraph(const Source& source);

/// The graph's root as the one definition, or the function of it that `options` name.
eval::Result ReadGraph(const Source& source, const eval::Options& options);

}  // namespace tvmscript::workspace
