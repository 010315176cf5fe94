#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "console.h"
#include "input.h"
#include "tvmscript/compare/render.h"
#include "tvmscript/graph/graph.h"
#include "tvmscript/migrate/step.h"
#include "tvmscript/print/print.h"
#include "tvmscript/workspace/check.h"
#include "tvmscript/workspace/output.h"
#include "tvmscript/workspace/transform.h"

/// Each command's arguments and entry point. Only command_line.cc sees CLI11, which is slow to
/// compile.
namespace tvmscript::cli {

/// The exit status. Of two outcomes, the greater counts.
enum class Status : uint8_t {
  kClean = 0,
  kFindings = 1,  ///< The input has errors or warnings.
  kFailure = 2,   ///< Misuse, or the command could not do its work.
};

/// Writes the input's diagnostics to standard error. Its IR may be written out only if this is
/// clean.
inline Status ReportBeforeOutput(const Input& input, const Console& console) {
  console.err.Report(input.result.diagnostics);
  if (!input.readable) return Status::kFailure;
  return HasErrors(input.result.diagnostics) ? Status::kFindings : Status::kClean;
}

/// For a command that reads many files. Each file's tree and IR are freed for the next, so memory
/// that went back to the system would only be faulted in again. A thread's heap also grows a page
/// at a time unless it is padded.
void KeepFreedMemory();

struct PrintCommand {
  std::string path;
  InputOptions input;
  print::Options printer;
  bool lists_passes = false;
};
Status Run(const PrintCommand& command, const Console& console);

enum class DumpFormat : uint8_t { kTree, kTvm };

struct DumpCommand {
  std::string path;
  InputOptions input;
  DumpFormat format = DumpFormat::kTree;
};
Status Run(const DumpCommand& command, const Console& console);

struct DiffCommand {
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
Status Run(const DiffCommand& command, const Console& console);

struct GraphCommand {
  std::string path;
  InputOptions input;
  graph::Options graph;
  graph::Format format = graph::Format::kDot;
};
Status Run(const GraphCommand& command, const Console& console);

struct CheckCommand {
  workspace::CheckOptions check;
  workspace::OutputFormat format = workspace::OutputFormat::kText;
  bool shows_statistics = false;
  bool is_quiet = false;
  bool exits_zero = false;
};
Status Run(const CheckCommand& command, const Console& console);

/// What the commands that rewrite source share.
struct TransformCommand {
  workspace::TransformOptions files;
  bool is_quiet = false;
};
/// Writes out what a run did. `done` is the command's participle, such as "formatted".
Status Report(const TransformCommand& command, const workspace::TransformResult& result,
              std::string_view done, const Console& console);

struct FormatCommand : TransformCommand {};
Status Run(const FormatCommand& command, const Console& console);

struct MigrateCommand {
  TransformCommand transform;
  dialect::Version to = dialect::kNewest;
  /// Empty for all.
  std::vector<const migrate::Step*> steps;
  bool lists_steps = false;
};
Status Run(const MigrateCommand& command, const Console& console);

struct ServerCommand {
  workspace::SettingsOptions settings;
};
Status Run(const ServerCommand& command, const Console& console);

struct RuleCommand {
  /// Empty for the list of rules.
  std::string name;
  bool shows_all = false;
};
Status Run(const RuleCommand& command, const Console& console);

}  // namespace tvmscript::cli
