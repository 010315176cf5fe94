#include <algorithm>

#include "commands.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/workspace/format.h"

namespace tvmscript::cli {

Status Report(const TransformCommand& command, const workspace::TransformResult& result,
              std::string_view done, const Console& console) {
  if (result.output) console.out.Write(*result.output);
  if (!result.refusals.empty()) {
    console.err.Report(result.refusals);
    return Status::kFailure;
  }
  const workspace::TransformMode mode = command.files.mode;
  console.err.Report(result.diagnostics);
  for (const std::string& failure : result.failures) console.err.Write(ErrorLine(failure));
  if (mode == workspace::TransformMode::kCheck) {
    std::string names;
    for (const std::string& name : result.changed) names += QuotedPath(name) + '\n';
    console.out.Write(names);
  }
  const bool is_filter = mode == workspace::TransformMode::kInPlace && result.output;
  if (!command.is_quiet && !is_filter) console.err.Write(Summary(result, mode, done));

  if (result.left_alone > 0) return Status::kFailure;
  const bool needs_person = std::ranges::any_of(
      result.diagnostics, [](const Diagnostic& each) { return each.severity != Severity::kNote; });
  const bool is_pending = mode != workspace::TransformMode::kInPlace && !result.changed.empty();
  return needs_person || is_pending ? Status::kFindings : Status::kClean;
}

Status Run(const FormatCommand& command, const Console& console) {
  KeepFreedMemory();
  return Report(command, TransformFiles(command.files, workspace::Formatting()), "formatted",
                console);
}

}  // namespace tvmscript::cli
