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
  /// Adds to `mistakes` why it cannot be read. One that `may_be_new` need not exist.
  BaselineFile(const std::string& path, bool may_be_new, Diagnostics& mistakes);

  /// What is accepted in the file at `path`.
  [[nodiscard]] Baseline::Counts Of(const std::string& path) const;
  /// Replaces what the file has of the `rules` that ran, and of rules that we no longer have.
  void Update(const std::string& path, const RuleList& rules, const Baseline::Counts& found);
  /// Leaves out the files that are gone. Throws `std::runtime_error`.
  void Write();

 private:
  [[nodiscard]] std::string NameFor(const std::string& path) const;

  std::string path_;
  std::unique_ptr<Source> source_;
  Baseline baseline_;
};

/// Whether findings of this code are looked for under `rules`.
bool IsAmong(std::string_view code, const RuleList& rules);

}  // namespace tvmscript::workspace
