#include "tvmscript/migrate/migrate.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "draft.h"

namespace tvmscript::migrate {
namespace {

/// Serves a project's other files as they will be once they are migrated too.
class MigratedHost final : public eval::Host {
 public:
  explicit MigratedHost(const Options& options) : options_(options) {}

  const syntax::Tree* Import(const Source& from, std::string_view module, uint32_t dots) override;
  std::string Package(const Source& from, uint32_t dots) override {
    return options_.host->Package(from, dots);
  }

  /// With every step, whichever are selected. Returns what `JudgeChanges` does.
  std::vector<Edit> PlanAndJudge(Draft& draft) {
    PlanChanges(draft);
    return JudgeChanges(draft, options_.host != nullptr ? this : nullptr);
  }

 private:
  struct File {
    std::unique_ptr<Source> source;
    /// Nothing while it is being migrated, or if it stays as it is.
    std::optional<syntax::Tree> tree;
  };

  const Options& options_;
  std::map<const syntax::Tree*, File> files_;
};

const syntax::Tree* MigratedHost::Import(const Source& from, std::string_view module,
                                         uint32_t dots) {
  const syntax::Tree* tree = options_.host->Import(from, module, dots);
  if (tree == nullptr || HasErrors(tree->diagnostics()) || !MayApply(tree->source().text()))
    return tree;
  const auto [entry, is_new] = files_.try_emplace(tree);
  File& file = entry->second;
  if (is_new) {
    Draft draft(*tree, options_);
    PlanAndJudge(draft);
    const std::vector<Edit> edits = draft.Edits();
    if (edits.empty()) return tree;
    file.source =
        std::make_unique<Source>(tree->source().name(), Apply(tree->source().text(), edits));
    file.tree = syntax::Parse(*file.source);
  }
  return file.tree ? &*file.tree : tree;
}

/// Once the text looks newer, nothing tells that a meaning has yet to be kept. So the steps that
/// keep one come along with any of their release or a later one, as do the imports.
/// And `allocate` writes `T.alloc_buffer`, so it must leave nothing that proves 0.23.
bool IsSelected(const Step& step, const std::vector<const Step*>& selection) {
  const bool comes_along = step.kind == Step::Kind::kMeaning || step.name == "imports";
  const bool ends_proof = step.name == "blocks" || step.name == "flat-scopes";
  return selection.empty() || std::ranges::any_of(selection, [&](const Step* selected) {
           return selected == &step || (comes_along && step.release <= selected->release) ||
                  (ends_proof && selected->name == "allocate");
         });
}

std::vector<Edit> EditsWithMarks(Draft& draft, Draft::Selection is_selected) {
  std::vector<const Change*> kept = draft.Kept(is_selected);
  const std::vector<Change> marks = PlanMarks(draft, /*is_changed=*/!kept.empty());
  for (const Change& mark : marks) {
    const auto is_after = [&](const Change* other) {
      return other->span.begin >= mark.span.begin && other->span.end > mark.span.begin;
    };
    kept.insert(std::ranges::find_if(kept, is_after), &mark);
  }
  return Flatten(draft.source.text(), kept);
}

/// Whether the result of `edits` parses. A refused part is a whole statement that keeps its bytes,
/// so `pass` stands in for it.
bool ParsesAroundRefusals(const Draft& draft, std::vector<Edit> edits) {
  for (const Part& part : draft.parts) {
    if (part.is_refused) edits.push_back({part.span, "pass"});
  }
  std::ranges::sort(edits, {},
                    [](const Edit& edit) { return std::tuple(edit.span.begin, edit.span.end); });
  const auto overlap = [](const Edit& a, const Edit& b) { return a.span.end > b.span.begin; };
  if (std::ranges::adjacent_find(edits, overlap) != edits.end()) return false;
  const Source source(draft.source.name(), Apply(draft.source.text(), edits),
                      draft.source.origins());
  return !HasErrors(syntax::Parse(source).diagnostics());
}

}  // namespace

bool MayApply(std::string_view text) {
  return text.find("tvm") != std::string_view::npos || text.find("T.") != std::string_view::npos ||
         text.find("R.") != std::string_view::npos;
}

Result Migrate(const syntax::Tree& tree, const Options& options) {
  const std::string& text = tree.source().text();
  if (HasErrors(tree.diagnostics())) return {text, {}, tree.diagnostics()};
  MigratedHost migrated(options);
  Draft draft(tree, options);
  const std::vector<Edit> judged = migrated.PlanAndJudge(draft);
  const auto is_selected = [&](const Step& step) { return IsSelected(step, options.steps); };
  std::vector<Edit> edits = EditsWithMarks(draft, is_selected);
  const bool is_read_back = edits.empty() || edits == judged || ParsesAroundRefusals(draft, edits);
  return {Apply(text, edits), std::move(edits), draft.TakeDiagnostics(is_selected), is_read_back};
}

}  // namespace tvmscript::migrate
