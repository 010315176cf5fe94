#include "input.h"

#include <fmt/core.h>

#include <vector>

#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/pages.h"
#include "tvmscript/eval/whole.h"
#include "tvmscript/workspace/graph_input.h"

namespace tvmscript::cli {
namespace {

/// `-D n=... -D dtype=...`
std::string SuggestDefines(std::span<const std::string_view> names) {
  std::string flags;
  for (const std::string_view name : names) flags += fmt::format(" -D {}=...", name);
  return flags.substr(1);
}

}  // namespace

void Input::Refuse(const eval::Definition& definition, Code code, std::string message) {
  result.diagnostics.push_back(
      {code, Severity::kError, source.get(), definition.name_span, std::move(message)});
}

std::unique_ptr<Input> ReadInput(const std::string& path, const InputOptions& options) {
  auto input = std::make_unique<Input>();
  workspace::SettingsFinder& settings = input->settings.emplace(options.settings);
  eval::Options evaluation = options.evaluation;
  evaluation.version = settings.ForFile(path == "-" ? options.stdin_filename : path).tvm_version;
  Diagnostics& diagnostics = input->result.diagnostics = settings.diagnostics();
  input->source = std::make_unique<Source>(path, "");
  try {
    if (diagnostics.empty()) input->source = ReadSource(path);
  } catch (const Error& error) {
    diagnostics.push_back(Diagnostic::At(error.code(), *input->source, {}, error.what()));
  }
  input->readable = diagnostics.empty();
  if (!input->readable) return input;
  if (path == "-" && !options.stdin_filename.empty()) {
    input->source = std::make_unique<Source>(options.stdin_filename, input->source->text());
  }
  if (workspace::IsGraph(*input->source)) {
    // A graph states its version, so a setting for the project's scripts does not bind it.
    evaluation.version = options.settings.overrides.tvm_version;
    input->result = workspace::ReadGraph(*input->source, evaluation);
    return input;
  }
  input->tree = syntax::Parse(*input->source);
  // The IR and its text take a few times the size of the script. Small ones fill no huge page.
  if (const size_t bytes = input->source->text().size(); bytes > kHugePageBytes / 8)
    PreferHugeHeap(5 * bytes);
  evaluation.host = &input->project;
  input->result = eval::Evaluate(*input->tree, evaluation);
  return input;
}

bool RequireWholeDefinitions(Input& input) {
  return eval::RequireWhole(input.result, *input.source, SuggestDefines);
}

void Abandon([[maybe_unused]] std::unique_ptr<Input> input) {
#ifndef TVMSCRIPT_SANITIZED
  [[maybe_unused]] const Input* const abandoned = input.release();
#endif
}

}  // namespace tvmscript::cli
