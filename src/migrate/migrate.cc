#include "tvmscript/migrate/migrate.h"

#include <algorithm>
#include <tuple>

#include "draft.h"
#include "migrated_host.h"
#include "tvmscript/syntax/lines.h"

namespace tvmscript::migrate {
namespace {

bool Takes(const Step& selected, const Step& other) {
  using enum Step::Tie;
  if (other.kind == Step::Kind::kMeaning || other.tie == kComesAlong)
    return other.release <= selected.release;
  return &other == &selected || (selected.tie == kNeedsNoProof && other.tie == kEndsProof &&
                                 other.release == selected.release);
}

bool IsSelected(const Step& step, const std::vector<const Step*>& selection) {
  const auto takes_it = [&](const Step* selected) { return Takes(*selected, step); };
  return selection.empty() || std::ranges::any_of(selection, takes_it);
}

std::vector<Edit> WithMarks(const Draft& draft, std::vector<const Change*> kept,
                            const std::vector<Change>& marks) {
  for (const Change& mark : marks) {
    const auto is_before = [&](const Change* other) {
      return other->span.begin < mark.span.begin || other->span.end <= mark.span.begin;
    };
    kept.insert(std::ranges::partition_point(kept, is_before), &mark);
  }
  return Flatten(draft.source.text(), kept);
}

/// Whether the result of `edits` parses. A refused part is a whole statement, so `pass` stands in
/// for it. False also if an edit touches one, as when it moves with its block.
bool ParsesAroundRefusals(const Draft& draft, std::vector<Edit> edits) {
  for (const Part& part : draft.parts) {
    if (!part.is_refused) continue;
    const uint32_t line = syntax::LineStart(draft.source.text(), part.span.begin);
    edits.push_back(
        {{line, part.span.end}, std::string(draft.source.Text({line, part.span.begin})) + "pass"});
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
  // In UTF-16 no word can be found, and the parser says what is wrong.
  return text.find("tvm") != std::string_view::npos || text.find("T.") != std::string_view::npos ||
         text.find("R.") != std::string_view::npos || text.find('\0') != std::string_view::npos;
}

std::string Result::ApplyTo(std::string_view text) const { return Apply(text, edits); }

Result Migrate(const syntax::Tree& tree, const Options& options) {
  if (HasErrors(tree.diagnostics())) return {{}, tree.diagnostics()};
  MigratedHost migrated(options);
  Draft draft(tree, options);
  std::vector<Edit> judged = migrated.PlanAndJudge(draft);
  const auto is_selected = [&](const Step& step) { return IsSelected(step, options.steps); };
  std::vector<const Change*> kept = draft.Kept(is_selected);
  const std::vector<Change> marks = PlanMarks(draft, /*is_changed=*/!kept.empty());
  const bool is_as_judged = !judged.empty() && marks.empty() && kept.size() == draft.changes.size();
  std::vector<Edit> edits =
      is_as_judged ? std::move(judged) : WithMarks(draft, std::move(kept), marks);
  const bool is_read_back = is_as_judged || edits.empty() || ParsesAroundRefusals(draft, edits);
  return {std::move(edits), draft.TakeDiagnostics(is_selected), is_read_back};
}

}  // namespace tvmscript::migrate
