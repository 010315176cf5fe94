#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tvmscript/eval/evaluate.h"
#include "tvmscript/migrate/step.h"

/// Moves a file to a later release of TVM, by edits to its source.
namespace tvmscript::migrate {

/// A person must make this change. The message says why, and what to do.
inline constexpr Code kNotMigrated("not-migrated");
/// A definition is rewritten, but too little is known to prove that nothing changes.
inline constexpr Code kUnproven("unproven", Severity::kNote);

/// Keeps the files that others import, as they will be once they are migrated, so that a run over a
/// project works each out once. Threads may share it. The trees of the host must outlive it.
class ImportCache {
 public:
  ImportCache();
  ~ImportCache();

 private:
  friend class MigratedHost;
  struct Files;
  std::unique_ptr<Files> files_;
};

struct Options {
  /// Nothing to go by the file's own markers.
  std::optional<dialect::Version> from;
  dialect::Version to = dialect::kNewest;
  /// Empty for all.
  std::vector<const Step*> steps;
  /// Null if no other file may be read.
  eval::Host* host = nullptr;
  /// Optional, and for one host only.
  ImportCache* cache = nullptr;
};

struct Result {
  /// In order and apart.
  std::vector<Edit> edits;
  /// By place, in the original text.
  Diagnostics diagnostics;
  /// Whether all that the edits touch has been parsed again, without an error.
  bool is_read_back = false;

  /// The new text, given the original.
  [[nodiscard]] std::string ApplyTo(std::string_view text) const;
};

/// False only if `text` has nothing to migrate. Far faster than parsing.
bool MayApply(std::string_view text);

/// A file with a syntax error stays as it is. Needs a stack of `limits::kStackBytes` for the
/// deepest input.
Result Migrate(const syntax::Tree& tree, const Options& options = {});

}  // namespace tvmscript::migrate
