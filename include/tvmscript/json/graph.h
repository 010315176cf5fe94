#pragma once

#include <string>
#include <string_view>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/object.h"
#include "tvmscript/json/sink.h"

/// The IR as a list of nodes that refer to each other by index. docs/json.md describes it.
namespace tvmscript::json {

inline constexpr int kGraphFormat = 1;

/// The graph of `root`, which is IR of `version`; `LoadGraph` gives an equal IR back. For 0.27 it
/// is what `tvm.ir.load_json` reads. A `Map` is taken for a script's metadata table, and is written
/// as `version` reads that.
std::string SaveGraph(const ir::Object& root, dialect::Version version);
/// The same text, piece by piece.
void WriteGraph(const ir::Object& root, dialect::Version version, Sink sink);

struct Graph {
  ir::Ref<ir::Object> root;  ///< Never null, but it may be `partial`.
  dialect::Version version = dialect::kNewest;
};

/// Reads our graphs, those of TVM 0.27's `save_json`, and the metadata tables of older releases.
/// Throws `Error`: `kInvalidGraph`, `kLimitExceeded`, or `kUnsupported` for a node that we lack.
/// It recurses as deep as the IR is high (see base/stack.h).
Graph LoadGraph(std::string_view text);

}  // namespace tvmscript::json
