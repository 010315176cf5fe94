#include "tvmscript/graph/graph.h"

#include <fmt/core.h>

#include "commands.h"
#include "input.h"
#include "tvmscript/base/error.h"

namespace tvmscript::cli {
namespace {

struct GraphArguments {
  std::string path;
  InputOptions input;
  graph::Options graph;
  graph::Format format = graph::Format::kDot;
};

void Declare(Options& options, GraphArguments& arguments) {
  AddInput(options, arguments.path, arguments.input);
  options.AddChoice("--format", arguments.format,
                    {{"dot", graph::Format::kDot}, {"mermaid", graph::Format::kMermaid}},
                    "For Graphviz or for Mermaid [default: dot]");
  options.AddText("--from", "NAME", arguments.graph.from,
                  "Only what this function calls, or this variable feeds");
  options.AddNumber("--depth", arguments.graph.depth, 0, UINT32_MAX,
                    "Only this many calls or operators deep");
}

Status Run(const GraphArguments& arguments, const Console& console) {
  std::unique_ptr<Input> input = ReadOperand(arguments.path, arguments.input);
  graph::Graph picture;
  if (RequireWholeDefinitions(*input) && RequireOneDefinition(*input)) {
    const eval::Definition& definition = input->result.definitions.front();
    graph::Options options = arguments.graph;
    options.version = input->result.version;
    try {
      picture = graph::Draw(*definition.ir, options);
    } catch (const Error& error) {
      input->Refuse(definition, error.code(), error.what());
      input->readable = false;
    }
  }
  if (const Status status = ReportBeforeOutput(*input, console); status != Status::kClean)
    return status;
  console.out.Write(graph::Write(picture, arguments.format));
  // More boxes than fit a screen.
  constexpr size_t kManyVertices = 120;
  if (picture.vertices.size() > kManyVertices && !arguments.graph.depth) {
    console.err.Write(
        fmt::format("note: the graph has {} boxes; `--from` and `--depth` draw a part\n",
                    picture.vertices.size()));
  }
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace

const Command kGraph =
    CommandOf<GraphArguments>("graph", "Draw a module's calls or a Relax function's dataflow");

}  // namespace tvmscript::cli
