#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/syntax/tree.h"
#include "tvmscript/workspace/settings.h"

/// What the commands that rewrite source share: all but the choice of the edits.
namespace tvmscript::workspace {

struct Plan {
  /// In order and apart.
  std::vector<Edit> edits;
  /// What needs a person. The edits are made all the same.
  Diagnostics diagnostics;
  /// The planner has itself read the result of these very edits back.
  bool is_read_back = false;
  /// Reads the result back, once it has parsed and the old tree is gone. Says what the edits would
  /// wrongly do, as in "would lose a comment", or nothing if they are right. Optional.
  std::function<std::string(const syntax::Tree& after)> find_fault;
};

/// Its functions are called from several threads at once, on stacks of `limits::kStackBytes`.
struct Transformation {
  /// False only if a text needs no edit, so that it is not parsed. Optional.
  std::function<bool(std::string_view text)> may_apply;
  /// Gets only trees without mistakes.
  std::function<Plan(const syntax::Tree& tree, const Settings& settings)> plan;
  /// Whether the plan reads the width, so that a run is refused if that is in doubt.
  bool needs_width = false;
};

struct Transformed {
  /// Nothing if no byte changes.
  std::optional<std::string> text;
  /// They point into the source as it was.
  Diagnostics diagnostics;
  /// Whether the source has syntax errors, which are then the diagnostics.
  bool is_broken = false;
  /// Why the edits were thrown away, or empty.
  std::string failure;
  /// The parts of a notebook or a page that the diagnostics point into.
  std::vector<std::shared_ptr<const Source>> excerpts;
  /// For one of those parts: the edits that give `text`.
  std::vector<Edit> edits;
};

/// Plans the edits, makes them and reads the result back. Needs a stack of `limits::kStackBytes`.
Transformed TransformSource(const Source& source, const Transformation& transformation,
                            const Settings& settings);

enum class TransformMode : uint8_t {
  kInPlace,
  kCheck,  ///< Only name the files that would change.
  kDiff,   ///< Only show what would change.
};

struct TransformOptions {
  /// As `FindFiles` takes them.
  std::vector<std::string> paths = {"."};
  std::string stdin_filename;
  /// What `-` stands for in place of standard input.
  std::optional<std::string> stdin_text;
  SettingsOptions settings;
  TransformMode mode = TransformMode::kInPlace;
  /// 0 for one a core. The result does not depend on it.
  size_t threads = 0;
};

struct TransformResult {
  /// What is wrong with the settings. If there is anything, no file was read.
  Diagnostics refusals;
  /// By file. Places are those before the edits.
  Diagnostics diagnostics;
  /// The diff, or under `kInPlace` the text of `-`, changed or not.
  std::optional<std::string> output;
  /// What could not be written, and why.
  std::vector<std::string> failures;
  /// The files that were changed, or would be.
  std::vector<std::string> changed;
  size_t unchanged = 0;
  /// Files that could not be read, parsed or written.
  size_t left_alone = 0;
  /// The sources that the diagnostics point into.
  std::shared_ptr<const void> storage;
};

/// Finds the files and their settings, and transforms them in parallel. No file is replaced until
/// all are planned, so a plan may read the others. It brings its own stacks.
TransformResult TransformFiles(const TransformOptions& options,
                               const Transformation& transformation);

/// One line, such as "2 files formatted, 1 file unchanged." if `done` is "formatted".
std::string Summary(const TransformResult& result, TransformMode mode, std::string_view done);

}  // namespace tvmscript::workspace
