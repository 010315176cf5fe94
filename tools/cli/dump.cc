#include "allocation.h"
#include "commands.h"
#include "tvmscript/json/graph.h"
#include "tvmscript/json/tree.h"

namespace tvmscript::cli {

Status Run(const DumpCommand& command, const Console& console) {
  AllocateForOneFile(command.path);
  std::unique_ptr<Input> input = ReadInput(command.path, command.input);
  // A file of several graphs would be of no use to `tvm.ir.load_json`.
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
