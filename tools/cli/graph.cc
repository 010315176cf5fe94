#include <fmt/core.h>

#include "allocation.h"
#include "commands.h"
#include "tvmscript/base/error.h"
#include "tvmscript/workspace/diff.h"

namespace tvmscript::cli {
namespace {

/// More boxes than fit a screen.
constexpr size_t kManyVertices = 120;

}  // namespace

Status Run(const GraphCommand& command, const Console& console) {
  const workspace::Operand operand(command.path, command.input);
  AllocateForOneFile(operand.path);
  std::unique_ptr<Input> input = ReadInput(operand.path, operand.options);
  graph::Graph picture;
  if (RequireWholeDefinitions(*input) && RequireOneDefinition(*input)) {
    const eval::Definition& definition = input->result.definitions.front();
    graph::Options options = command.graph;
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
  console.out.Write(graph::Write(picture, command.format));
  if (picture.vertices.size() > kManyVertices && !command.graph.depth) {
    console.err.Write(
        fmt::format("note: the graph has {} boxes; `--from` and `--depth` draw a part\n",
                    picture.vertices.size()));
  }
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace tvmscript::cli
