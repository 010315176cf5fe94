#include "tvmscript/workspace/diff.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "commands.h"
#include "input.h"
#include "settings.h"
#include "tvmscript/base/shown.h"

namespace tvmscript::cli {
namespace {

struct DiffArguments {
  /// One log, two files, or the arguments of git.
  std::vector<std::string> paths;
  InputOptions input;
  /// For each file, in place of what `input` says.
  std::array<std::optional<dialect::Version>, 2> versions;
  std::array<std::string, 2> passes;
  compare::Detail detail = compare::Detail::kNormal;
  bool writes_json = false;
  bool is_for_git = false;
};

void Declare(Options& options, DiffArguments& arguments) {
  Option& files = options.AddOperands(
      "FILE", arguments.paths,
      "Two files, each perhaps as `file.py::name`; or one log or DumpIR folder");
  files.is_required = true;
  AddInputOptions(options, arguments.input);
  for (const size_t side : {0, 1}) {
    const std::string flag = side == 0 ? "--old-" : "--new-";
    const std::string file = side == 0 ? " for the first file" : " for the second file";
    AddVersion(options, flag + "tvm-version", arguments.versions[side],
               "As `--tvm-version`," + file);
    options.AddText(flag + "pass", "PASS", arguments.passes[side], "As `--pass`," + file);
  }
  const Option& format =
      options.AddChoice("--output-format", arguments.writes_json, {{"text", false}, {"json", true}},
                        "How to write the differences [default: text]");
  const Option& brief = options.AddFlag("-q,--brief", arguments.detail, compare::Detail::kBrief,
                                        "Only list the functions that differ");
  Option& full =
      options.AddFlag("--full", arguments.detail, compare::Detail::kFull, "Cut no text short");
  full.excludes = {&brief};
  Option& git = options.AddFlag("--git", arguments.is_for_git, true,
                                "Be git's diff driver: take its arguments, and exit with 0");
  git.excludes = {&format};
}

workspace::Operand OperandOf(const DiffArguments& arguments, size_t side) {
  InputOptions options = arguments.input;
  if (arguments.versions[side]) options.settings.overrides.tvm_version = arguments.versions[side];
  if (!arguments.passes[side].empty()) options.pass = arguments.passes[side];
  return {arguments.paths[side], std::move(options)};
}

Status Finish(const Diagnostics& diagnostics, bool differs, const Console& console) {
  console.err.Report(diagnostics);
  if (HasErrors(diagnostics)) return Status::kFailure;
  return differs ? Status::kFindings : Status::kClean;
}

Status DiffPasses(const DiffArguments& arguments, const compare::Style& style,
                  const Console& console) {
  if (!arguments.passes[0].empty() || !arguments.passes[1].empty() || arguments.versions[0] ||
      arguments.versions[1])
    throw std::invalid_argument("the `--old-` and `--new-` options need two files");
  const workspace::PassWalk walk = WalkPasses(OperandOf(arguments, 0), SuggestDefines);
  console.out.Write(arguments.writes_json ? ShowJson(RenderJson(walk)) : RenderText(walk, style));
  const Status status = Finish(walk.diagnostics, !walk.steps.empty(), console);
  const bool is_whole = std::ranges::all_of(walk.steps, &workspace::PassStep::is_compared);
  return is_whole ? status : Status::kFailure;
}

Status Run(const DiffArguments& arguments, const Console& console) {
  const compare::Style style{arguments.detail, console.out.colour()};
  if (arguments.is_for_git) {
    console.out.Write(workspace::DiffForGit(arguments.paths, arguments.input, style));
    return Status::kClean;
  }
  if (arguments.paths.size() > 2)
    throw std::invalid_argument(
        "`diff` takes one log or two files; as git's driver it needs `--git`");
  if (arguments.paths.size() == 1) return DiffPasses(arguments, style, console);
  auto diff = std::make_unique<workspace::FileDiff>(
      DiffFiles(OperandOf(arguments, 0), OperandOf(arguments, 1), SuggestDefines));
  const compare::Comparison& comparison = diff->comparison;
  console.out.Write(arguments.writes_json ? ShowJson(RenderJson(comparison))
                                          : RenderText(comparison, style));
  const Status status = Finish(diff->diagnostics, !comparison.empty(), console);
  Abandon(std::move(diff));
  return status;
}

}  // namespace

const Command kDiff = CommandOf<DiffArguments>(
    "diff", "Compare two files as IR, or show what each pass of a log changed");

}  // namespace tvmscript::cli
