// Evaluates the changed text, and refuses each part that it does not bear out.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "draft.h"
#include "equivalence.h"
#include "reading.h"

namespace tvmscript::migrate {
namespace {

/// What the rewritten text makes of a part.
struct Outcome {
  Built after;
  const Diagnostic* error = nullptr;
  Span error_place;
};

/// A definition inside an unread part can show a difference, but proves nothing of the rest.
Verdict CompareAll(const Part& part, const Built& after) {
  Verdict whole{Verdict::Kind::kUnproven};
  for (const auto& [name, before] : part.before) {
    const auto found = after.find(name);
    if (found == after.end() || part.had_errors) continue;
    Verdict verdict = Compare(*before, *found->second);
    if (verdict.kind == Verdict::Kind::kDifferent) return verdict;
    if (name == part.name.begin) whole = std::move(verdict);
  }
  return whole;
}

/// False if it refuses the part.
bool Judge(Draft& draft, const Part& part, const Outcome& outcome,
           std::vector<Plan::Finding>& notes) {
  const std::string to = Name(draft.options.to);
  if (outcome.error != nullptr) {
    draft.Refuse(
        outcome.error_place,
        fmt::format(
            fmt::runtime(part.had_errors ? "this has an error, also in TVM {}: {}; mend it first"
                                         : "TVM {} would reject this: {}; change it by hand"),
            to, outcome.error->message));
    return false;
  }
  // A macro or helper is judged in its callers.
  if (!part.is_definition && part.before.empty()) return true;
  const Verdict verdict = CompareAll(part, outcome.after);
  if (verdict.kind == Verdict::Kind::kDifferent) {
    draft.Refuse(
        part.span.Contains(verdict.place) && !verdict.place.empty() ? verdict.place : part.name,
        fmt::format("this would mean something else in TVM {}: {}; migrate it by hand", to,
                    verdict.difference));
    return false;
  }
  if (verdict.kind == Verdict::Kind::kUnproven && part.is_edited) {
    notes.push_back(
        {.span = part.name,
         .message = fmt::format("`{}` is rewritten, but not proven equal, since {}",
                                draft.source.Text(part.name),
                                part.had_errors ? "it had errors" : "parts of it are unknown"),
         .code = kUnproven});
  }
  return true;
}

/// The fault may lie in a macro that no caller has passed with; and a macro that stays as it was
/// holds its callers back. True if it refuses anything.
bool RefuseAlongCalls(Draft& draft, const std::vector<Part*>& failed) {
  std::vector<const Part*> trusted;
  bool refuses = false;
  for (Part& part : draft.parts) {
    const auto refused =
        std::ranges::find_if(part.callees, [](const Part* each) { return each->is_refused; });
    if (part.is_refused) continue;
    if (refused == part.callees.end()) {
      trusted.insert(trusted.end(), part.callees.begin(), part.callees.end());
      continue;
    }
    draft.Refuse(part.name,
                 fmt::format("`{}` calls `{}`, which is not migrated; start with that",
                             draft.source.Text(part.name), draft.source.Text((*refused)->name)));
    refuses = true;
  }
  for (const Part* caller : failed) {
    for (Part* callee : caller->callees) {
      if (callee->is_refused || !callee->is_edited || std::ranges::count(trusted, callee) > 0)
        continue;
      draft.Refuse(callee->name,
                   fmt::format("no caller bears out the rewrite of `{}`; start with `{}`",
                               draft.source.Text(callee->name), draft.source.Text(caller->name)));
      refuses = true;
    }
  }
  return refuses;
}

bool NeedsCheck(const Draft& draft, const Part& part) {
  return !part.is_refused && (part.is_edited || part.from.first < draft.options.to);
}

/// `tree` is the file after `edits`. False if refusals change the text under the other parts, which
/// then need another look.
bool JudgeAll(Draft& draft, const syntax::Tree& tree, std::span<const Edit> edits,
              eval::Host* host) {
  eval::Facts facts;
  const bool needs_facts = !std::ranges::all_of(draft.parts, &Part::is_outermost);
  const Reading reading(tree, draft.options.to, host, needs_facts ? &facts : nullptr);
  const OffsetMap origin(edits);
  std::map<const Part*, Outcome> outcomes;
  reading.ForEachBuilt(draft, origin, [&](Part& part, const auto& built) {
    outcomes[&part].after[built.first] = built.second;
  });
  reading.ForEachError([&](const Diagnostic& error, Span place) {
    const Span old{origin(place.begin), std::max(origin(place.begin), origin(place.end))};
    Outcome& outcome = outcomes[&draft.PartAt(old.begin)];
    if (outcome.error == nullptr) outcome = {outcome.after, &error, old};
  });

  std::vector<Plan::Finding> notes;
  std::vector<Part*> failed;
  for (Part& part : draft.parts) {
    if (NeedsCheck(draft, part) && !Judge(draft, part, outcomes[&part], notes))
      failed.push_back(&part);
  }
  if (RefuseAlongCalls(draft, failed) || (!failed.empty() && HasErrors(tree.diagnostics())))
    return false;
  draft.findings.insert(draft.findings.end(), notes.begin(), notes.end());
  return true;
}

}  // namespace

std::vector<Edit> JudgeChanges(Draft& draft, eval::Host* host) {
  const auto needs_check = [&](const Part& part) { return NeedsCheck(draft, part); };
  while (std::ranges::any_of(draft.parts, needs_check)) {
    std::vector<Edit> edits = draft.Edits();
    if (edits.empty()) {
      if (JudgeAll(draft, draft.tree, edits, host)) break;
      continue;
    }
    const Source source(draft.source.name(), Apply(draft.source.text(), edits),
                        draft.source.origins());
    const syntax::Tree tree = syntax::Parse(source);
    if (!JudgeAll(draft, tree, edits, host)) continue;
    if (HasErrors(tree.diagnostics())) break;
    return edits;
  }
  return {};
}

}  // namespace tvmscript::migrate
