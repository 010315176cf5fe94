#include <fmt/core.h>

#include "commands.h"
#include "tvmscript/json/graph.h"
#include "tvmscript/json/tree.h"

namespace tvmscript::cli {
namespace {

/// A file of several graphs would be of no use to `tvm.ir.load_json`.
void RequireOneDefinition(Input& input) {
  const std::vector<eval::Definition>& definitions = input.result.definitions;
  if (definitions.size() < 2) return;
  input.result.diagnostics.push_back(Diagnostic::At(
      codes::kNoDefinition, *input.source, definitions[1].name_span,
      fmt::format(
          "a graph holds one definition, but the file has {}; choose one, as in `--name {}`",
          definitions.size(), definitions[1].name)));
}

}  // namespace

Status Run(const DumpCommand& command, const Console& console) {
  std::unique_ptr<Input> input = ReadInput(command.path, command.input);
  if (RequireWholeDefinitions(*input) && command.format == DumpFormat::kTvm) {
    RequireOneDefinition(*input);
  }

  if (const Status status = ReportBeforeOutput(*input, console); status != Status::kClean)
    return status;
  const auto write = [&](std::string_view piece) { console.out.Write(piece); };
  for (const eval::Definition& definition : input->result.definitions) {
    if (command.format == DumpFormat::kTvm) {
      json::WriteGraph(*definition.ir, input->result.version, write);
    } else {
      json::WriteTree(*definition.ir, input->source.get(), write);
    }
  }
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace tvmscript::cli
