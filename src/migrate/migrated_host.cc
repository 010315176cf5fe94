#include "migrated_host.h"

#include <mutex>
#include <tuple>

namespace tvmscript::migrate {

struct MigratedFile {
  MigratedFile(const Source& old, std::span<const Edit> edits)
      : source(old.name(), Apply(old.text(), edits)), tree(syntax::Parse(source)) {}

  Source source;
  syntax::Tree tree;
};

struct ImportCache::Files {
  using Key = std::tuple<const syntax::Tree*, std::optional<dialect::Version>, dialect::Version>;

  std::mutex mutex;
  std::map<Key, std::shared_ptr<const MigratedFile>> settled;
};

ImportCache::ImportCache() : files_(std::make_unique<Files>()) {}
ImportCache::~ImportCache() = default;

const syntax::Tree* MigratedHost::Import(const Source& from, std::string_view module,
                                         uint32_t dots) {
  const syntax::Tree* tree = options_.host->Import(from, module, dots);
  if (tree == nullptr) return nullptr;
  const auto [place, is_new] = entries_.try_emplace(tree);
  Entry& entry = place->second;
  if (is_new) entry = Load(*tree);
  if (!entry.is_settled) ++unsettled_;
  return entry.file ? &entry.file->tree : tree;
}

std::vector<Edit> MigratedHost::PlanAndJudge(Draft& draft) {
  PlanChanges(draft);
  return JudgeChanges(draft, options_.host != nullptr ? this : nullptr);
}

MigratedHost::Entry MigratedHost::Load(const syntax::Tree& tree) {
  if (options_.cache == nullptr) return MigrateFile(tree);
  ImportCache::Files& files = *options_.cache->files_;
  const ImportCache::Files::Key key(&tree, options_.from, options_.to);
  std::unique_lock lock(files.mutex);
  if (const auto known = files.settled.find(key); known != files.settled.end())
    return {known->second, true};
  // Two threads may both do the work, since neither can wait for the other in a cycle.
  lock.unlock();
  Entry entry = MigrateFile(tree);
  lock.lock();
  if (entry.is_settled) files.settled.try_emplace(key, entry.file);
  return entry;
}

MigratedHost::Entry MigratedHost::MigrateFile(const syntax::Tree& tree) {
  if (HasErrors(tree.diagnostics()) || !MayApply(tree.source().text())) return {nullptr, true};
  const size_t unsettled = unsettled_;
  Draft draft(tree, options_);
  PlanAndJudge(draft);
  const std::vector<Edit> edits = draft.Edits();
  return {edits.empty() ? nullptr : std::make_shared<MigratedFile>(tree.source(), edits),
          unsettled_ == unsettled};
}

}  // namespace tvmscript::migrate
