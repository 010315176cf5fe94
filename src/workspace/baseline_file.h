#pragma once

#include <memory>
#include <string>

#include "tvmscript/base/source.h"
#include "tvmscript/workspace/baseline.h"
#include "tvmscript/workspace/settings.h"

namespace tvmscript::workspace {

/// A baseline in its place on the disk. Paths are absolute and without links.
class BaselineFile {
 public:
  /// Adds to `mistakes` why it cannot be read. Only one that `is_to_write` may be updated, and need
  /// not exist.
  BaselineFile(const std::string& path, bool is_to_write, Diagnostics& mistakes);

  /// What is accepted in the file at `path`, as the baseline stands on the disk.
  [[nodiscard]] Baseline::Counts Of(const std::string& path) const;
  /// JSON has no way to write a name that is not UTF-8.
  [[nodiscard]] bool CanHold(const std::string& path) const;
  /// For the next `Write`: replaces what the file has of the `rules` that ran, and of rules that we
  /// no longer have.
  void Update(const std::string& path, const RuleList& rules, const Baseline::Counts& found);
  /// Leaves out the files that are gone. Throws `std::runtime_error`.
  void Write();

 private:
  [[nodiscard]] std::string NameFor(const std::string& path) const;

  std::string path_;
  std::unique_ptr<Source> source_;
  Baseline baseline_;
  Baseline updated_;
};

/// Whether findings of this code are looked for under `rules`.
bool IsAmong(std::string_view code, const RuleList& rules);

}  // namespace tvmscript::workspace
