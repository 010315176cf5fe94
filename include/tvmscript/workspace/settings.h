#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/base/source.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/lint/check.h"
#include "tvmscript/workspace/patterns.h"

namespace tvmscript::workspace {

using RuleList = std::vector<const lint::Rule*>;

/// The value of `select` or `ignore`.
struct RuleNames {
  bool has_all = false;
  RuleList named;

  /// Takes a rule's name or `ALL`. Throws as `lint::RequireRule` does.
  void Add(std::string_view name, bool to_ignore);
};

struct PerFileIgnore {
  Patterns files;
  RuleNames rules;
};

/// What one `[tool.tvmscript]` table says, or the command line. The members are named as its keys.
struct Choices {
  std::optional<dialect::Version> tvm_version;
  std::optional<RuleNames> select;
  RuleNames extend_select;
  RuleNames ignore;
  std::vector<PerFileIgnore> per_file_ignores;
  std::optional<Patterns> exclude;
  Patterns extend_exclude;
  std::optional<bool> force_exclude;
  std::optional<bool> respect_gitignore;
  std::optional<std::string> baseline;
  std::optional<uint32_t> line_length;
  std::optional<bool> only_fmt_off;
};

/// The width that a settings file gives ruff, or else black.
struct OthersWidth {
  /// Nothing if the file leaves it at their default, or has mistakes.
  std::optional<uint32_t> line_length;
  /// Why it cannot be read. They matter only to a command that needs it.
  Diagnostics mistakes;
  std::unique_ptr<Source> source;
};

/// What holds for the files of one folder: the defaults, then a table, then the command line.
struct Settings {
  /// That of the settings file, or else the working folder.
  std::string folder;
  std::optional<dialect::Version> tvm_version;
  RuleList rules = lint::DefaultRules();
  std::vector<PerFileIgnore> per_file_ignores;
  Patterns exclude;
  bool force_exclude = false;
  bool respect_gitignore = true;
  /// Resolved; empty for none.
  std::string baseline;
  std::optional<uint32_t> line_length;
  /// Counts where we have no `line_length`. Null if neither ruff nor black has settings.
  std::shared_ptr<const OthersWidth> others_width;
  bool only_fmt_off = false;

  /// The rules that are on for the file at an absolute `path`.
  [[nodiscard]] RuleList RulesFor(const std::string& path) const;
};

struct SettingsOptions {
  /// The file to read in place of the nearest pyproject.toml, or empty.
  std::string config;
  /// Read no settings file.
  bool isolated = false;
  Choices overrides;
};

/// The folder from which patterns that belong to no file start, absolute and without links.
std::string WorkingFolder();

/// Finds the nearest pyproject.toml that has a `[tool.tvmscript]` table. It looks at each folder
/// and reads each file once. Only one thread may use it at a time.
class SettingsFinder {
 public:
  explicit SettingsFinder(SettingsOptions options);

  /// `folder` is absolute and without links.
  const Settings& InFolder(const std::string& folder);
  /// `name` is a path as the user gave it, or empty for a file in the working folder.
  const Settings& ForFile(std::string_view name);

  /// The mistakes in the files read so far. If there are any, no settings should be trusted.
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  /// Null if the file is of no concern to us, unless it `is_required`.
  const Settings* Read(const std::string& path, bool is_required);
  Settings& Combine(std::string folder, const Choices& table);
  std::shared_ptr<const OthersWidth> NearestOthersWidth(const std::string& folder);

  SettingsOptions options_;
  std::string working_folder_;
  const Settings* fallback_ = nullptr;
  std::map<std::string, const Settings*> by_folder_;
  std::map<std::string, std::shared_ptr<const OthersWidth>> others_widths_;
  std::deque<Settings> settings_;
  std::vector<std::unique_ptr<Source>> sources_;
  Diagnostics diagnostics_;
};

}  // namespace tvmscript::workspace
