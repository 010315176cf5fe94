#include "transform.h"

#include <algorithm>

#include "allocation.h"
#include "settings.h"
#include "tvmscript/base/shown.h"

namespace tvmscript::cli {

using workspace::TransformMode;

void AddTransformOptions(Options& options, TransformArguments& arguments) {
  workspace::TransformOptions& files = arguments.files;
  AddPaths(options, files.paths);
  const Option& check = options.AddFlag("--check", files.mode, TransformMode::kCheck,
                                        "Name the files that would change, and change nothing");
  Option& diff = options.AddFlag("--diff", files.mode, TransformMode::kDiff,
                                 "Show the changes as a diff, and change nothing");
  diff.excludes = {&check};
  AddStdinFilename(options, files.stdin_filename);
  AddSettingsFile(options, files.settings);
  options.AddFlag("-q,--quiet", arguments.is_quiet, true, "Write no summary");
  AddJobs(options, files.threads);
}

Status Transform(const TransformArguments& arguments,
                 const workspace::Transformation& transformation, std::string_view done,
                 const Console& console) {
  AllocateFor(arguments.files.paths);
  const workspace::TransformResult result = TransformFiles(arguments.files, transformation);
  if (result.output) console.out.WriteSource(*result.output);
  if (!result.refusals.empty()) {
    console.err.Report(result.refusals);
    return Status::kFailure;
  }
  const TransformMode mode = arguments.files.mode;
  console.err.Report(result.diagnostics);
  for (const std::string& failure : result.failures) console.err.Write(ErrorLine(failure));
  if (mode == TransformMode::kCheck) {
    std::string names;
    for (const std::string& name : result.changed) names += QuotedPath(name) + '\n';
    console.out.Write(names);
  }
  const bool is_filter = mode == TransformMode::kInPlace && result.output;
  if (!arguments.is_quiet && !is_filter) console.err.Write(Summary(result, mode, done));

  if (result.left_alone > 0) return Status::kFailure;
  const bool needs_person = std::ranges::any_of(
      result.diagnostics, [](const Diagnostic& each) { return each.severity != Severity::kNote; });
  const bool is_pending = mode != TransformMode::kInPlace && !result.changed.empty();
  return needs_person || is_pending ? Status::kFindings : Status::kClean;
}

}  // namespace tvmscript::cli
