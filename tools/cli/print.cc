#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "allocation.h"
#include "commands.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/syntax/highlight.h"

namespace tvmscript::cli {
namespace {

/// The text of all definitions, in pieces. One that has no text adds an error to the input.
std::vector<std::string> PrintDefinitions(Input& input, print::Options options, bool colour) {
  options.version = input.result.version;
  std::vector<std::string> pieces;
  for (const eval::Definition& definition : input.result.definitions) {
    try {
      if (colour) {
        pieces.push_back(syntax::Highlight(print::Print(*definition.ir, options)));
      } else {
        std::ranges::move(print::PrintInPieces(*definition.ir, options),
                          std::back_inserter(pieces));
      }
      pieces.emplace_back(&definition == &input.result.definitions.back() ? "\n" : "\n\n");
    } catch (const Error& error) {
      input.Refuse(definition, error.code(), error.what());
    }
  }
  return pieces;
}

/// Short pieces are gathered, since each write is a call of the system.
void WritePieces(const std::vector<std::string>& pieces, const Stream& out) {
  constexpr size_t kLongPiece = size_t{8} << 10;
  std::string gathered;
  for (const std::string& piece : pieces) {
    const bool is_long = piece.size() >= kLongPiece;
    if (is_long || gathered.size() >= kLongPiece) out.Write(std::exchange(gathered, {}));
    is_long ? out.Write(piece) : void(gathered += piece);
  }
  out.Write(gathered);
}

Status ListPasses(const PrintCommand& command, const Console& console) {
  const workspace::InputFile file(command.path, command.input);
  console.err.Report(file.problems());
  if (file.dumps().empty()) {
    if (file.size() > 0) console.err.Write("error: only a log or a `DumpIR` folder has passes\n");
    return Status::kFailure;
  }
  std::string table = "Index     Line  Dump\n";
  for (size_t i = 0; i < file.size(); ++i) {
    const extract::DumpLabel& label = file.dumps()[i];
    const std::string description = Show(Describe(label)).text;
    table += fmt::format("{:5} {:8}  {}{}\n", label.index, label.row,
                         description.empty() ? "no name" : description,
                         file.Repeats(i) ? " (unchanged)" : "");
  }
  console.out.Write(table);
  return Status::kClean;
}

}  // namespace

Status Run(const PrintCommand& command, const Console& console) {
  if (command.lists_passes) return ListPasses(command, console);
  print::CheckOptions(command.printer);
  AllocateForOneFile(command.path);
  std::unique_ptr<Input> input = ReadInput(command.path, command.input);
  print::Options options = command.printer;
  options.threads = command.input.evaluation.threads;
  std::vector<std::string> pieces;
  if (RequireWholeDefinitions(*input))
    pieces = PrintDefinitions(*input, std::move(options), console.out.colour());

  if (const Status status = ReportBeforeOutput(*input, console); status != Status::kClean)
    return status;
  WritePieces(pieces, console.out);
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace tvmscript::cli
