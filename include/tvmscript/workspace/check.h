#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/eval/evaluate.h"
#include "tvmscript/workspace/settings.h"
#include "tvmscript/workspace/statistics.h"

namespace tvmscript::workspace {

enum class Action : uint8_t {
  kReport,
  kFix,            ///< Rewrite the files, and report what is left.
  kDiff,           ///< Show what `kFix` would change, and report the findings that have no fix.
  kWriteBaseline,  ///< Accept the findings.
  kListFiles,      ///< Only name the files that would be checked.
};

struct CheckOptions {
  /// As `FindFiles` takes them.
  std::vector<std::string> paths = {"."};
  std::string stdin_filename;
  /// What `-` stands for in place of standard input, such as an editor's buffer.
  std::optional<std::string> stdin_text;
  /// As a `Project` takes it, for the files that are imported. Optional.
  std::function<const std::string*(const std::string& path)> unsaved;
  /// As `lint::Options` has it, for `-`.
  lint::Memory* memory = nullptr;
  SettingsOptions settings;
  std::vector<eval::Define> defines;
  Action action = Action::kReport;
  /// 0 for one a core. The result does not depend on it.
  size_t threads = 0;
};

struct CheckResult {
  /// What is wrong with the settings or a baseline. If there is anything, nothing was checked.
  Diagnostics refusals;
  /// By file, then by place. One in a file that several import stands once.
  Diagnostics findings;
  /// The diff, the list of files, or under `kFix` the text of `-`, changed or not.
  std::optional<std::string> output;
  /// What could not be written, and why.
  std::vector<std::string> failures;
  Statistics statistics;
  /// The sources that the diagnostics point into.
  std::shared_ptr<const void> storage;
};

/// Finds the files and their settings, and checks them in parallel. It brings its own stacks.
/// Throws `std::invalid_argument` for options that do not go together.
CheckResult CheckFiles(const CheckOptions& options);

}  // namespace tvmscript::workspace
