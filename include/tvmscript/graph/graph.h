#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/object.h"

/// Pictures of the IR: who calls whom in a module, and where values flow in a Relax function.
namespace tvmscript::graph {

enum class Look : uint8_t {
  kRelax,     ///< A Relax function, or an operator.
  kKernel,    ///< A prim_func, or a call of a function of the module.
  kExternal,  ///< What the module does not define.
  kTerminal,  ///< A parameter, a constant or the result.
  kOmitted,   ///< Stands for what lies outside the picture.
};

struct Vertex {
  /// The lines of its label.
  std::vector<std::string> lines;
  Look look = Look::kRelax;
};

struct Edge {
  size_t from = 0;
  size_t to = 0;
  std::string label;
};

struct Graph {
  bool flows_down = false;
  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
};

struct Options {
  /// The function or the variable to start from; empty for all.
  std::string from;
  /// How many calls or operators to follow.
  std::optional<uint32_t> depth;
  dialect::Version version = dialect::kNewest;
};

/// The call graph of a module, or the dataflow of a Relax function. Throws `Error` for any other
/// root, and if it has nothing called `options.from`.
Graph Draw(const ir::Object& root, const Options& options = {});

enum class Format : uint8_t { kDot, kMermaid };

/// Labels stay text, whatever they hold.
std::string Write(const Graph& graph, Format format);

}  // namespace tvmscript::graph
