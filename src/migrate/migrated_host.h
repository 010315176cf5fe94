#pragma once

#include <map>
#include <memory>

#include "draft.h"

namespace tvmscript::migrate {

struct MigratedFile;

/// Serves a project's other files as they will be once they are migrated too.
class MigratedHost final : public eval::Host {
 public:
  explicit MigratedHost(const Options& options) : options_(options) {}

  const syntax::Tree* Import(const Source& from, std::string_view module, uint32_t dots) override;
  std::string Package(const Source& from, uint32_t dots) override {
    return options_.host->Package(from, dots);
  }

  /// With every step, whichever are selected. Returns what `JudgeChanges` does.
  std::vector<Edit> PlanAndJudge(Draft& draft);

 private:
  struct Entry {
    /// Null while it is being migrated, or if it stays as it is.
    std::shared_ptr<const MigratedFile> file;
    /// It is done, and met no cycle of imports, in which the result depends on where one enters.
    bool is_settled = false;
  };

  Entry Load(const syntax::Tree& tree);
  Entry MigrateFile(const syntax::Tree& tree);

  const Options& options_;
  std::map<const syntax::Tree*, Entry> entries_;
  /// How often an entry has been served that is not settled.
  size_t unsettled_ = 0;
};

}  // namespace tvmscript::migrate
