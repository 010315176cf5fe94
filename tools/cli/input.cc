#include "input.h"

#include <fmt/core.h>

#include <vector>

#include "tvmscript/base/error.h"
#include "tvmscript/base/file.h"
#include "tvmscript/base/pages.h"
#include "tvmscript/workspace/graph_input.h"

namespace tvmscript::cli {
namespace {

/// ` -D n=... -D dtype=...`
std::string SuggestDefines(const std::vector<eval::Gap>& gaps) {
  std::string flags;
  for (const eval::Gap& gap : gaps) {
    const std::string flag = fmt::format(" -D {}=...", gap.name);
    if (!gap.name.empty() && flags.find(flag) == std::string::npos) flags += flag;
  }
  return flags;
}

Diagnostic DescribeGaps(const Source& source, const eval::Definition& definition) {
  const std::string flags = SuggestDefines(definition.gaps);
  std::string message =
      fmt::format("`{}` depends on values that the file does not give", definition.name);
  if (!flags.empty()) message += fmt::format("; set them with `{}`", flags.substr(1));
  Diagnostic diagnostic =
      Diagnostic::At(codes::kUnknownValue, source, definition.name_span, std::move(message));
  for (const eval::Gap& gap : definition.gaps) diagnostic.related.push_back(gap.origin);
  return diagnostic;
}

/// What we cannot model is only a note until the whole IR is needed. True if `gap` is such a place,
/// whose note is then an error.
bool RaiseIfUnsupported(const eval::Gap& gap, Diagnostics& diagnostics) {
  for (Diagnostic& note : diagnostics) {
    if (note.code != codes::kUnsupported) continue;
    if (note.source != gap.origin.source || note.span != gap.origin.span) continue;
    note.severity = Severity::kError;
    return true;
  }
  return false;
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
  const Source& source = *input.source;
  Diagnostics& diagnostics = input.result.diagnostics;
  const bool had_errors = HasErrors(diagnostics);
  for (eval::Definition& definition : input.result.definitions) {
    std::erase_if(definition.gaps,
                  [&](const eval::Gap& gap) { return RaiseIfUnsupported(gap, diagnostics); });
    if (!definition.gaps.empty()) {
      diagnostics.push_back(DescribeGaps(source, definition));
    } else if (!definition.ir && !HasErrors(diagnostics)) {
      input.Refuse(definition, codes::kUnsupported,
                   fmt::format("cannot build `{}`", definition.name));
    }
  }
  if (input.result.definitions.empty() && !had_errors) {
    diagnostics.push_back(
        Diagnostic::At(codes::kNoDefinition, source, {},
                       "the file has no `@I.ir_module`, `@T.prim_func` or `@R.function`"));
  }
  return !HasErrors(diagnostics);
}

void Abandon([[maybe_unused]] std::unique_ptr<Input> input) {
#ifndef __SANITIZE_ADDRESS__
  [[maybe_unused]] const Input* const abandoned = input.release();
#endif
}

}  // namespace tvmscript::cli
