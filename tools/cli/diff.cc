#include "tvmscript/workspace/diff.h"

#include <algorithm>

#include "commands.h"

namespace tvmscript::cli {
namespace {

workspace::Operand OperandOf(const DiffCommand& command, size_t side) {
  InputOptions options = command.input;
  if (command.versions[side]) options.settings.overrides.tvm_version = command.versions[side];
  if (!command.passes[side].empty()) options.pass = command.passes[side];
  return {command.paths[side], std::move(options)};
}

Status Finish(const Diagnostics& diagnostics, bool differs, const Console& console) {
  console.err.Report(diagnostics);
  if (HasErrors(diagnostics)) return Status::kFailure;
  return differs ? Status::kFindings : Status::kClean;
}

}  // namespace

Status Run(const DiffCommand& command, const Console& console) {
  const compare::Style style{command.detail, console.out.colour()};
  if (command.is_for_git) {
    console.out.Write(workspace::DiffForGit(command.paths, command.input, style));
    return Status::kClean;
  }
  if (command.paths.size() > 2) {
    console.err.Write(
        "error: `diff` takes one log or two files; as git's driver it needs `--git`\n");
    return Status::kFailure;
  }
  if (command.paths.size() == 1) {
    if (!command.passes[0].empty() || !command.passes[1].empty() || command.versions[0] ||
        command.versions[1]) {
      console.err.Write("error: the `--old-` and `--new-` options need two files\n");
      return Status::kFailure;
    }
    const workspace::PassWalk walk = WalkPasses(OperandOf(command, 0), SuggestDefines);
    console.out.Write(command.writes_json ? RenderJson(walk) : RenderText(walk, style));
    const Status status = Finish(walk.diagnostics, !walk.steps.empty(), console);
    return std::ranges::all_of(walk.steps, &workspace::PassStep::is_compared) ? status
                                                                              : Status::kFailure;
  }
  auto diff = std::make_unique<workspace::FileDiff>(
      DiffFiles(OperandOf(command, 0), OperandOf(command, 1), SuggestDefines));
  const compare::Comparison& comparison = diff->comparison;
  console.out.Write(command.writes_json ? RenderJson(comparison) : RenderText(comparison, style));
  const Status status = Finish(diff->diagnostics, !comparison.empty(), console);
  Abandon(std::move(diff));
  return status;
}

}  // namespace tvmscript::cli
