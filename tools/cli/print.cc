#include <string>
#include <vector>

#include "commands.h"
#include "tvmscript/base/error.h"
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

}  // namespace

Status Run(const PrintCommand& command, const Console& console) {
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
