#pragma once

#include <string>

#include "tvmscript/base/source.h"
#include "tvmscript/ir/object.h"
#include "tvmscript/json/sink.h"

/// The IR as nested objects with their places in the script. docs/json.md describes it.
namespace tvmscript::json {

inline constexpr int kTreeFormat = 1;

/// The tree of `root`, on one line. `source` is the script that built it; without one there are no
/// spans.
std::string SaveTree(const ir::Object& root, const Source* source);
/// The same text, piece by piece.
void WriteTree(const ir::Object& root, const Source* source, Sink sink);

}  // namespace tvmscript::json
