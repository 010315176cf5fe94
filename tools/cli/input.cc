#include "input.h"

#include <fmt/core.h>

#include "allocation.h"
#include "settings.h"
#include "tvmscript/eval/whole.h"
#include "tvmscript/workspace/diff.h"

namespace tvmscript::cli {

void AddInputOptions(Options& options, InputOptions& input) {
  options.AddText("--name", "NAME", input.evaluation.name,
                  "Only `f`, `factory.f`, `Module.f` or the definition at a line number");
  options.AddText(
      "--pass", "PASS", input.pass,
      "The dump of a log or folder: its index, its pass, or `before:PASS` [default: -1]");
  input.evaluation.threads = 0;
  AddJobs(options, input.evaluation.threads);
  AddVersion(options, input.settings);
  AddDefines(options, input.evaluation.defines);
  AddStdinFilename(options, input.stdin_filename);
  AddSettingsFile(options, input.settings);
}

void AddInput(Options& options, std::string& path, InputOptions& input) {
  const char* help = "A script, a log, a DumpIR folder, a .json graph, or `-` for standard input";
  options.AddText("FILE", "", path, help).is_required = true;
  AddInputOptions(options, input);
}

std::unique_ptr<Input> ReadOperand(const std::string& argument, const InputOptions& options) {
  const workspace::Operand operand(argument, options);
  AllocateForOneFile(operand.path);
  return workspace::ReadInput(operand.path, operand.options);
}

std::string SuggestDefines(std::span<const std::string_view> names) {
  std::string flags;
  for (const std::string_view name : names) flags += fmt::format(" -D {}=...", name);
  return flags.substr(1);
}

bool RequireWholeDefinitions(Input& input) {
  return eval::RequireWhole(input.result, *input.source, SuggestDefines);
}

bool RequireOneDefinition(Input& input) {
  const std::vector<eval::Definition>& definitions = input.result.definitions;
  if (definitions.size() < 2) return true;
  input.Refuse(
      definitions[1], codes::kNoDefinition,
      fmt::format(
          "a graph holds one definition, but the file has {}; choose one, as in `--name {}`",
          definitions.size(), definitions[1].name));
  return false;
}

Status ReportBeforeOutput(const Input& input, const Console& console) {
  console.err.Report(input.result.diagnostics);
  if (!input.readable) return Status::kFailure;
  return HasErrors(input.result.diagnostics) ? Status::kFindings : Status::kClean;
}

void Abandon([[maybe_unused]] const std::shared_ptr<const void>& input) {
#ifndef TVMSCRIPT_SANITIZED
  [[maybe_unused]] const auto* const abandoned = new std::shared_ptr<const void>(input);
#endif
}

}  // namespace tvmscript::cli
