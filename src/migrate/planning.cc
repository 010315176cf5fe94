// Divides a file into parts, and gathers what the steps ask for each.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <set>

#include "draft.h"
#include "reading.h"
#include "tvmscript/syntax/script_decorators.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::migrate {
namespace {

using dialect::Version;

/// If not, the modules that it imports have no bearing on it, and need not be read.
bool MayUseScript(const syntax::Tree& tree) {
  static constexpr auto kSigns = std::to_array<std::string_view>({"script", "I", "R", "T"});
  const auto is_spelt = [&](std::string_view name) { return tree.Find(name).has_value(); };
  return std::ranges::any_of(kSigns, is_spelt) ||
         std::ranges::any_of(syntax::kScriptDecorators, is_spelt);
}

/// The steps may know these decorators where the evaluator could not follow them.
constexpr auto kKernelAndModule = std::to_array<std::string_view>({"prim_func", "ir_module"});

/// What looks like a definition or has a mark is one part, with all inside it, although this
/// release may not read it as one. Returns whether `code` now lies in a part.
bool AddUnread(Draft& draft, const syntax::Node& code) {
  const uint32_t begin = code.span.begin;
  if (&draft.PartAt(begin) != &draft.outside) return true;
  const bool is_script = HasDecorator(draft.tree, code, kKernelAndModule);
  if (!is_script && draft.origins.MarkOf({begin, begin + 1}) == nullptr) return false;
  const Span name = code[syntax::kNamePart].span;
  const auto begin_of = [](const Part& part) { return part.span.begin; };
  const auto first = std::ranges::lower_bound(draft.parts, begin, {}, begin_of);
  const auto last = std::ranges::lower_bound(draft.parts, code.span.end, {}, begin_of);
  const bool is_misplaced = !is_script && first != last;
  Part whole{.span = code.span,
             .name = name,
             .is_definition = std::any_of(first, last, std::mem_fn(&Part::is_definition)),
             .is_planned = is_misplaced};
  for (auto inner = first; inner != last; ++inner) whole.inner_names.push_back(inner->name.begin);
  draft.parts.insert(draft.parts.erase(first, last), std::move(whole));
  if (is_misplaced)
    draft.Refuse(name, "the comment above this must stand above each definition inside; move it");
  return true;
}

void FindParts(Draft& draft, const Reading& reading) {
  for (const eval::Definition& built : reading.result.definitions)
    draft.parts.push_back({.span = built.span,
                           .name = built.name_span,
                           .is_definition = true,
                           .is_outermost = built.name.find('.') == std::string::npos});
  std::vector<Part> others;
  others.reserve(reading.facts->idle_macros.size());
  for (const eval::Definition& macro : reading.facts->idle_macros)
    others.push_back({.span = macro.span, .name = macro.name_span});
  for (const auto& [call, function] : reading.facts->for_edits->expansions)
    others.push_back({.span = function->span, .name = (*function)[syntax::kNamePart].span});
  const auto begin = [](const Part& part) { return part.span.begin; };
  std::ranges::sort(draft.parts, {}, begin);
  std::ranges::sort(others, {}, begin);
  for (Part& other : others) {
    const auto next = std::ranges::lower_bound(draft.parts, other.span.begin, {}, begin);
    const bool holds_one = next != draft.parts.end() && next->span.begin < other.span.end;
    if (!holds_one && &draft.PartAt(other.span.begin) == &draft.outside)
      draft.parts.insert(next, std::move(other));
  }
  ForEachDefinition(draft.tree.root(),
                    [&](const syntax::Node& code) { return !AddUnread(draft, code); });
  std::set<std::pair<const Part*, const Part*>> calls;
  for (const auto& [call, function] : reading.facts->for_edits->expansions) {
    Part& caller = draft.PartAt(call.begin);
    Part* callee = &draft.PartAt(function->span.begin);
    if (callee != &caller && callee != &draft.outside && calls.emplace(&caller, callee).second)
      caller.callees.push_back(callee);
  }
}

void DateParts(Draft& draft) {
  for (Part& part : draft.parts) {
    part.from = draft.origins.Of(part.span, part.is_definition);
    if (const Mark* mark = draft.origins.MarkOf(part.span);
        mark != nullptr && draft.origins.Outgrew(part.span, *mark)) {
      part.is_planned = true;
      draft.Refuse(part.name,
                   "this has `s_tir=True`, but its comment says that it is not migrated; "
                   "remove the one that is wrong");
    }
    if (part.from.first <= draft.options.to) continue;
    part.is_planned = true;
    draft.Refuse(part.name,
                 fmt::format("this needs TVM {} or later, and a migration only goes forward; "
                             "give a later `--to`",
                             Name(part.from.first)));
  }
}

std::optional<Version> NextVersion(const Draft& draft) {
  std::optional<Version> next;
  const auto consider = [&](const Part& part) {
    if (!part.is_planned) next = std::min(next.value_or(part.from.first), part.from.first);
  };
  consider(draft.outside);
  std::ranges::for_each(draft.parts, consider);
  return next;
}

std::string DescribeAmbiguity(const Draft& draft, const Part& part, const Step& step) {
  const std::string advice =
      draft.options.from
          ? fmt::format(
                "the file's markers overrule `--tvm-version`, so give the release "
                "in a line such as `{}` above `{}`",
                MarkText({part.from.first, part.from.first}), draft.source.Text(part.name))
          : "give `--tvm-version`";
  return fmt::format(
      "this changes its meaning in TVM {}, and may be for {} or for {}; {}, or take the step "
      "`{}` by hand",
      Name(step.release), Name(part.from.first), Name(part.from.last),
      &part == &draft.outside && draft.options.from ? "leave it if it is migrated" : advice,
      step.name);
}

void Adopt(Draft& draft, Plan plan, FunctionRef<bool(const Part&)> is_due) {
  for (const Plan::Finding& failure : plan.failures) {
    for (const Part& part : draft.parts) {
      if (is_due(part)) draft.Refuse(part.name, failure.message, failure.step);
    }
    if (is_due(draft.outside)) draft.findings.push_back(failure);
  }
  for (Plan::Finding& finding : plan.findings) {
    Part& part = draft.PartAt(finding.span.begin);
    if (!is_due(part)) continue;
    part.is_refused = part.is_refused || (finding.is_refusal && &part != &draft.outside);
    draft.findings.push_back(std::move(finding));
  }
  for (Change& change : plan.changes) {
    Part& part = draft.PartAt(change.owner);
    if (!is_due(part)) continue;
    const Step& step = *change.step;
    if (step.kind == Step::Kind::kSpelling || step.release > part.from.last) {
      part.is_edited = true;
      draft.changes.push_back(std::move(change));
    } else if (!part.is_refused) {
      draft.Refuse(change.span, DescribeAmbiguity(draft, part, step), &step);
    }
  }
}

/// Plans the parts for which `version` is the oldest that is left. The first call finds them.
void PlanAs(Draft& draft, Version version, bool is_first, std::span<const Step* const> steps,
            host::Meanings& meanings) {
  const Options& options = draft.options;
  eval::EditFacts edit_facts{.is_between_releases = draft.origins.Contradicts(version)};
  eval::Facts facts{.for_edits = &edit_facts};
  const Reading reading(draft.tree, version, MayUseScript(draft.tree) ? options.host : nullptr,
                        &facts);
  if (is_first) {
    FindParts(draft, reading);
    DateParts(draft);
  }
  const auto is_due = [&](const Part& part) {
    return !part.is_planned && part.from.first == version;
  };
  reading.ForEachError([&](const Diagnostic& /*error*/, Span place) {
    Part& part = draft.PartAt(place.begin);
    if (!is_due(part) || &part == &draft.outside) return;
    if (version < std::min(part.from.last, options.to)) {
      part.from.first = static_cast<Version>(static_cast<int>(version) + 1);
    } else {
      part.had_errors = true;
    }
  });
  reading.ForEachBuilt(
      draft, [](uint32_t offset) { return offset; },
      [&](Part& part, const auto& built) {
        if (is_due(part)) part.before[built.first] = built.second;
      });

  Outline outline(draft.tree, edit_facts);
  Subject subject(draft.tree, {version, std::max(version, draft.outside.from.last)}, options.to,
                  facts, outline, meanings);
  for (const Step* step : steps) {
    if (step->release <= options.to &&
        (step->kind == Step::Kind::kSpelling || step->release > version))
      subject.Run(*step);
  }
  Adopt(draft, subject.TakePlan(), is_due);
  draft.outside.is_planned = draft.outside.is_planned || is_due(draft.outside);
  for (Part& part : draft.parts) part.is_planned = part.is_planned || is_due(part);
}

void RefuseLossesAndClashes(Draft& draft) {
  std::erase_if(draft.changes, [&](const Change& change) {
    // Outside the parts, a step may move a comment by writing it anew.
    if (&draft.PartAt(change.owner) == &draft.outside) return false;
    const std::optional<Span> lost = FindLost(change, draft.tree.comments());
    if (lost)
      draft.Refuse(*lost, "the rewrite has no place for this comment; move it", change.step);
    return lost.has_value();
  });
  while (const Change* clash = FindClash(draft.changes)) {
    draft.Refuse(clash->span, "two steps would change this text; migrate it by hand", clash->step);
    draft.changes.erase(draft.changes.begin() + (clash - draft.changes.data()));
  }
}

}  // namespace

void PlanChanges(Draft& draft, std::span<const Step* const> steps) {
  host::Meanings meanings(draft.tree);
  PlanAs(draft, draft.origins.oldest(), /*is_first=*/true, steps, meanings);
  while (const std::optional<Version> version = NextVersion(draft))
    PlanAs(draft, *version, /*is_first=*/false, steps, meanings);
  Arrange(draft.changes);
  RefuseLossesAndClashes(draft);
}

}  // namespace tvmscript::migrate
