#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tvmscript/base/source.h"
#include "tvmscript/eval/evaluate.h"
#include "tvmscript/syntax/tree.h"
#include "tvmscript/workspace/project.h"
#include "tvmscript/workspace/settings.h"

/// From a path to definitions, for the commands that write the IR out.
namespace tvmscript::cli {

struct InputOptions {
  /// What to call standard input; empty for `<stdin>`.
  std::string stdin_filename;
  /// Its version comes from `settings`.
  eval::Options evaluation;
  workspace::SettingsOptions settings;
};

/// One file, with everything that its definitions and diagnostics point into.
struct Input {
  std::optional<workspace::SettingsFinder> settings;
  /// Empty, but named, if the file or its settings are not `readable`.
  std::unique_ptr<Source> source;
  bool readable = true;
  std::optional<syntax::Tree> tree;
  /// Holds the files that it imports.
  workspace::Project project;
  eval::Result result;

  /// Adds the error that `definition` cannot be written out, whatever the severity of `code`.
  void Refuse(const eval::Definition& definition, Code code, std::string message);
};

/// Reads and evaluates the file at `path`, or standard input for `-`. Whatever goes wrong is among
/// the result's diagnostics.
std::unique_ptr<Input> ReadInput(const std::string& path, const InputOptions& options);

/// Adds an error if the file has no definition, and one for
/// each definition that is not whole. True if the input then has no error.
bool RequireWholeDefinitions(Input& input);

/// Leaves the last input to the system, which frees a process far faster than destructors do.
void Abandon(std::unique_ptr<Input> input);

}  // namespace tvmscript::cli
