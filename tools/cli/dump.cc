#include "commands.h"
#include "input.h"
#include "tvmscript/json/graph.h"
#include "tvmscript/json/tree.h"

namespace tvmscript::cli {
namespace {

enum class DumpFormat : uint8_t { kTree, kTvm };

struct DumpArguments {
  std::string path;
  InputOptions input;
  DumpFormat format = DumpFormat::kTree;
};

void Declare(Options& options, DumpArguments& arguments) {
  AddInput(options, arguments.path, arguments.input);
  options.AddChoice(
      "--format", arguments.format, {{"tree", DumpFormat::kTree}, {"tvm", DumpFormat::kTvm}},
      "Nested with spans, or the graph that `tvm.ir.load_json` reads [default: tree]");
}

Status Run(const DumpArguments& arguments, const Console& console) {
  std::unique_ptr<Input> input = ReadOperand(arguments.path, arguments.input);
  // A file of several graphs would be of no use to `tvm.ir.load_json`.
  if (RequireWholeDefinitions(*input) && arguments.format == DumpFormat::kTvm) {
    RequireOneDefinition(*input);
  }

  if (const Status status = ReportBeforeOutput(*input, console); status != Status::kClean)
    return status;
  const auto write = [&](std::string_view piece) { console.out.Write(piece); };
  for (const eval::Definition& definition : input->result.definitions) {
    if (arguments.format == DumpFormat::kTvm) {
      json::WriteGraph(*definition.ir, input->result.version, write);
    } else {
      json::WriteTree(*definition.ir, input->source.get(), write);
    }
  }
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace

const Command kDump =
    CommandOf<DumpArguments>("dump", "Write the IR of a file's definitions as JSON");

}  // namespace tvmscript::cli
