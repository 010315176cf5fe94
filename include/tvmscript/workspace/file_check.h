#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "tvmscript/lint/check.h"
#include "tvmscript/workspace/baseline.h"

namespace tvmscript::workspace {

/// What checking one text gives. It points into the source, but needs no tree.
struct FileReport {
  Diagnostics findings;
  std::vector<lint::Coverage> coverage;
  /// Whether some of the text could not be read, so that findings may be missing.
  bool is_broken = false;
  /// The findings that the baseline took.
  Baseline::Counts accepted;
  /// The parts of the source that findings point into.
  std::vector<std::shared_ptr<const Source>> excerpts;
  /// For a notebook or a page: the findings' fixes, as edits to the file itself.
  Diagnostics file_fixes;

  /// Adds the report on another part of the same file.
  void Append(const FileReport& more);
};

/// Which findings are left out of the report.
struct Acceptance {
  Baseline::Counts expected;
  bool takes_all = false;
  /// For a finding in an imported file: whether that file's settings or baseline hide it.
  std::function<bool(const Diagnostic&)> is_hidden_at_home;
};

/// Checks a script, a notebook, a page, a JSON graph or a log, whose dumps `threads` share. A text
/// that cannot hold a script is not even parsed.
FileReport CheckText(const Source& source, const lint::Options& options, Acceptance acceptance,
                     size_t threads = 1);

}  // namespace tvmscript::workspace
