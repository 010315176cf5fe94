#include "tvmscript/migrate/migrate.h"

#include <fmt/core.h>

#include "commands.h"
#include "tvmscript/workspace/project.h"

namespace tvmscript::cli {
namespace {

std::string StepTable() {
  std::string table = "| Step | Release | Change |\n|---|---|---|\n";
  for (const migrate::Step* step : migrate::Steps()) {
    table += fmt::format("| `{}`{} | {} | {} |\n", step->name,
                         step->kind == migrate::Step::Kind::kMeaning ? " (silent)" : "",
                         Name(step->release), step->summary);
  }
  return table;
}

}  // namespace

Status Run(const MigrateCommand& command, const Console& console) {
  if (command.lists_steps) {
    console.out.Write(StepTable());
    return Status::kClean;
  }
  const workspace::TransformOptions& files = command.transform.files;
  if (const auto from = files.settings.overrides.tvm_version; from && *from > command.to) {
    console.err.Write(
        fmt::format("error: cannot go back from TVM {} to {}\n", Name(*from), Name(command.to)));
    return Status::kFailure;
  }
  KeepFreedMemory();
  workspace::Project project;
  migrate::ImportCache cache;
  const auto plan = [&](const syntax::Tree& tree, const workspace::Settings& settings) {
    migrate::Result result =
        migrate::Migrate(tree, {settings.tvm_version, command.to, command.steps, &project, &cache});
    return workspace::Plan{std::move(result.edits), std::move(result.diagnostics),
                           result.is_read_back};
  };
  return Report(command.transform, TransformFiles(files, {migrate::MayApply, plan}), "migrated",
                console);
}

}  // namespace tvmscript::cli
