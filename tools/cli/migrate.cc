#include "tvmscript/migrate/migrate.h"

#include <fmt/core.h>

#include <stdexcept>

#include "settings.h"
#include "transform.h"
#include "tvmscript/workspace/project.h"

namespace tvmscript::cli {
namespace {

struct MigrateArguments : TransformArguments {
  std::optional<dialect::Version> to;
  /// Empty for all.
  std::vector<const migrate::Step*> steps;
  bool lists_steps = false;
};

void Declare(Options& options, MigrateArguments& arguments) {
  AddVersion(options, "--to", arguments.to,
             "The release to move to [default: " + Name(dialect::kNewest) + "]");
  AddVersion(options, arguments.files.settings);
  options.AddFlag("--list-steps", arguments.lists_steps, true,
                  "List the steps, and change nothing");
  AddTransformOptions(options, arguments);
  options.StartGroup(kSelectionGroup);
  options.AddList(
      "--select", "STEP", "Only these steps, and those that cannot wait",
      [&](std::string_view name) { arguments.steps.push_back(&migrate::RequireStep(name)); });
  AddExclusions(options, arguments.files.settings.overrides);
}

std::string StepTable() {
  std::string table = "| Step | Release | Change |\n|---|---|---|\n";
  for (const migrate::Step* step : migrate::Steps()) {
    table += fmt::format("| `{}`{} | {} | {} |\n", step->name,
                         step->kind == migrate::Step::Kind::kMeaning ? " (silent)" : "",
                         Name(step->release), step->summary);
  }
  return table;
}

Status Run(const MigrateArguments& arguments, const Console& console) {
  if (arguments.lists_steps) {
    console.out.Write(StepTable());
    return Status::kClean;
  }
  const dialect::Version to = arguments.to.value_or(dialect::kNewest);
  if (const auto from = arguments.files.settings.overrides.tvm_version; from && *from > to)
    throw std::invalid_argument(
        fmt::format("cannot go back from TVM {} to {}", Name(*from), Name(to)));
  workspace::Project project;
  migrate::ImportCache cache;
  const auto plan = [&](const syntax::Tree& tree, const workspace::Settings& settings) {
    migrate::Result result =
        migrate::Migrate(tree, {settings.tvm_version, to, arguments.steps, &project, &cache});
    return workspace::Plan{std::move(result.edits), std::move(result.diagnostics),
                           result.is_read_back};
  };
  return Transform(arguments, {migrate::MayApply, plan}, "migrated", console);
}

}  // namespace

const Command kMigrate =
    CommandOf<MigrateArguments>("migrate", "Move files to a later release of TVM");

}  // namespace tvmscript::cli
