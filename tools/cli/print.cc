#include <fmt/core.h>

#include <string>
#include <vector>

#include "commands.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/syntax/highlight.h"

namespace tvmscript::cli {
namespace {

/// The text of each definition. One that has no text adds an error to the input.
std::vector<std::string> PrintDefinitions(Input& input, print::Options options) {
  options.version = input.result.version;
  std::vector<std::string> texts;
  for (const eval::Definition& definition : input.result.definitions) {
    try {
      texts.push_back(print::Print(*definition.ir, options));
    } catch (const Error& error) {
      input.Refuse(definition, error.code(), error.what());
    }
  }
  return texts;
}

void WriteTexts(const std::vector<std::string>& texts, const Stream& out) {
  for (const std::string& text : texts) {
    if (out.colour()) {
      out.Write(syntax::Highlight(text));
    } else {
      out.Write(text);
    }
    out.Write(&text == &texts.back() ? "\n" : "\n\n");
  }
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
  std::unique_ptr<Input> input = ReadInput(command.path, command.input);
  std::vector<std::string> texts;
  if (RequireWholeDefinitions(*input)) texts = PrintDefinitions(*input, command.printer);

  if (const Status status = ReportBeforeOutput(*input, console); status != Status::kClean)
    return status;
  WriteTexts(texts, console.out);
  Abandon(std::move(input));
  return Status::kClean;
}

}  // namespace tvmscript::cli
