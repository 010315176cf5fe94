#include "tvmscript/workspace/check.h"

#include "allocation.h"
#include "commands.h"
#include "settings.h"
#include "tvmscript/workspace/output.h"

namespace tvmscript::cli {
namespace {

using workspace::OutputFormat;

struct CheckArguments {
  workspace::CheckOptions check;
  OutputFormat format = OutputFormat::kText;
  bool shows_statistics = false;
  bool is_quiet = false;
  bool exits_zero = false;
};

void AddActions(Options& options, workspace::Action& chosen) {
  using workspace::Action;
  std::vector<const Option*> earlier;
  const auto add = [&](const char* flag, Action action, const char* help) {
    Option& option = options.AddFlag(flag, chosen, action, help);
    option.excludes = earlier;
    earlier.push_back(&option);
  };
  add("--fix", Action::kFix, "Make the safe fixes, and report what is left");
  add("--diff", Action::kDiff, "Show the fixes as a diff, and change nothing");
  add("--write-baseline", Action::kWriteBaseline, "Accept these files' findings into the baseline");
  add("--show-files", Action::kListFiles, "Only list the files that would be checked");
}

void AddSelection(Options& options, workspace::Choices& choices) {
  options.StartGroup(kSelectionGroup);
  options.AddList("--select", "RULE", "Only these rules, or ALL", [&](std::string_view name) {
    if (!choices.select) choices.select.emplace();
    choices.select->Add(name, /*to_ignore=*/false);
  });
  options.AddList("--extend-select", "RULE", "These rules too", [&](std::string_view name) {
    choices.extend_select.Add(name, /*to_ignore=*/false);
  });
  options.AddList("--ignore", "RULE", "Not these rules",
                  [&](std::string_view name) { choices.ignore.Add(name, /*to_ignore=*/true); });
  AddExclusions(options, choices);
  options.Add("--baseline", "FILE", "Report only the findings that this file lacks", "a path",
              [&](const std::string& path) { return !choices.baseline.emplace(path).empty(); });
}

void Declare(Options& options, CheckArguments& arguments) {
  workspace::CheckOptions& check = arguments.check;
  AddPaths(options, check.paths);
  AddVersion(options, check.settings);
  AddDefines(options, check.defines);
  AddStdinFilename(options, check.stdin_filename);
  AddSettingsFile(options, check.settings);
  AddActions(options, check.action);
  options.AddChoice("--output-format", arguments.format,
                    {{"text", OutputFormat::kText},
                     {"concise", OutputFormat::kConcise},
                     {"json", OutputFormat::kJson},
                     {"github", OutputFormat::kGithub},
                     {"sarif", OutputFormat::kSarif}},
                    "How to write the findings [default: text]");
  options.AddFlag("--statistics", arguments.shows_statistics, true,
                  "Count the findings by rule, and say how much was checked");
  options.AddFlag("-q,--quiet", arguments.is_quiet, true, "Write no summary");
  options.AddFlag("-e,--exit-zero", arguments.exits_zero, true,
                  "Exit with 0 even if there are findings");
  AddJobs(options, check.threads);
  AddSelection(options, check.settings.overrides);
}

Status StatusOf(const workspace::CheckResult& result, bool exits_zero) {
  const workspace::Statistics& counts = result.statistics;
  if (counts.unreadable_files > 0 || !result.failures.empty()) return Status::kFailure;
  const size_t findings =
      counts.Findings(Severity::kError) + counts.Findings(Severity::kWarning) + counts.proposed;
  return findings > 0 && !exits_zero ? Status::kFindings : Status::kClean;
}

void WriteFindings(const CheckArguments& arguments, const workspace::CheckResult& result,
                   const Console& console) {
  const Stream& out = result.output ? console.err : console.out;
  const OutputFormat format = arguments.format;
  const bool is_for_people = format == OutputFormat::kText || format == OutputFormat::kConcise;
  const Stream& remarks = is_for_people ? out : console.err;
  if (arguments.shows_statistics && format == OutputFormat::kJson) {
    out.Write(StatisticsJson(result.statistics));
  } else {
    if (!arguments.shows_statistics || !is_for_people)
      out.Write(Render(result.findings, format, {out.colour(), TVMSCRIPT_VERSION}));
    if (arguments.shows_statistics) remarks.Write(StatisticsText(result.statistics));
  }
  for (const std::string& failure : result.failures) console.err.Write(ErrorLine(failure));
  if (!arguments.is_quiet) remarks.Write(Summary(result.statistics));
}

Status Run(const CheckArguments& arguments, const Console& console) {
  AllocateFor(arguments.check.paths);
  const workspace::CheckResult result = workspace::CheckFiles(arguments.check);
  if (!result.refusals.empty()) {
    console.err.Report(result.refusals);
    return Status::kFailure;
  }
  if (result.output) console.out.WriteSource(*result.output);
  if (arguments.check.action != workspace::Action::kListFiles)
    WriteFindings(arguments, result, console);
  return StatusOf(result, arguments.exits_zero);
}

}  // namespace

const Command kCheck =
    CommandOf<CheckArguments>("check", "Report the mistakes in files, without running them");

}  // namespace tvmscript::cli
