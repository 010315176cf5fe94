#include "tvmscript/migrate/migrate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "equivalence.h"
#include "origins.h"
#include "subject.h"
#include "tvmscript/base/function_ref.h"
#include "tvmscript/base/order.h"

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using dialect::Versions;

/// One evaluation of a file.
struct Reading {
  Reading(const syntax::Tree& tree, Version version, eval::Host* host, eval::EditFacts* for_edits)
      : facts{.for_edits = for_edits},
        result(eval::Evaluate(
            tree, {.version = version, .host = host, .verify = true, .facts = &facts})) {}

  eval::Facts facts;
  eval::Result result;
};

/// A definition, a macro or a helper: its edits are made all or none.
struct Part {
  Span span;
  Span name;
  bool is_definition = false;
  Versions from;
  bool is_planned = false;
  bool is_edited = false;
  bool is_refused = false;
  /// Under the release that it is read as.
  bool had_errors = false;
  ir::Ref<ir::Object> before;
  /// The macros and helpers that it calls.
  std::vector<Part*> callees;
};

/// What the rewritten text makes of a part.
struct Outcome {
  ir::Ref<ir::Object> after;
  const Diagnostic* error = nullptr;
  Span error_place;
};

/// The place in `source` that a diagnostic is to blame on: its own, or the call that leads to it.
std::optional<Span> PlaceIn(const Source& source, const Diagnostic& found) {
  if (found.source == &source) return found.span;
  const auto label = std::ranges::find(found.related, &source, &Label::source);
  return label != found.related.end() ? std::optional(label->span) : std::nullopt;
}

bool HasSilentStepAfter(Version version) {
  return std::ranges::any_of(Steps(), [&](const Step* step) {
    return step->kind == Step::Kind::kMeaning && step->release > version;
  });
}

/// Serves a project's other files as they will be once they are migrated too.
class MigratedHost final : public eval::Host {
 public:
  explicit MigratedHost(const Options& options) : options_(options) {}

  const syntax::Tree* Import(const Source& from, std::string_view module, uint32_t dots) override;
  std::string Package(const Source& from, uint32_t dots) override {
    return options_.host->Package(from, dots);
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

class Migration {
 public:
  Migration(const syntax::Tree& tree, const Options& options, MigratedHost& migrated)
      : tree_(tree),
        source_(tree.source()),
        options_(options),
        migrated_(options.host != nullptr ? &migrated : nullptr),
        origins_(tree, options.from) {
    outside_.from = origins_.OfFile();
  }

  /// With every step, whichever are selected.
  void PlanAndCheck() {
    for (std::optional<Version> version = origins_.oldest(); version; version = NextVersion())
      PlanAs(*version);
    Arrange(changes_);
    RefuseLossesAndClashes();
    while (!Check()) {
    }
  }

  [[nodiscard]] std::vector<Edit> Edits(FunctionRef<bool(const Step&)> is_selected) {
    return Flatten(source_.text(), Kept(is_selected));
  }

  /// Also marks the parts that stay behind, and unmarks those that have caught up.
  [[nodiscard]] std::vector<Edit> EditsWithMarks(FunctionRef<bool(const Step&)> is_selected) {
    std::vector<const Change*> kept = Kept(is_selected);
    const std::vector<Change> marks = Marks(/*is_changed=*/!kept.empty());
    for (const Change& mark : marks) {
      const auto is_after = [&](const Change* other) {
        return other->span.begin >= mark.span.begin && other->span.end > mark.span.begin;
      };
      kept.insert(std::ranges::find_if(kept, is_after), &mark);
    }
    return Flatten(source_.text(), kept);
  }

  [[nodiscard]] bool HasReadBack(const std::vector<Edit>& edits) const {
    return edits == read_back_;
  }

  Diagnostics Findings(FunctionRef<bool(const Step&)> is_selected) {
    Diagnostics diagnostics;
    for (Plan::Finding& finding : findings_) {
      const Part& part = PartAt(finding.span.begin);
      const bool blocks = finding.is_refusal && &part != &outside_;
      if (!blocks && (part.is_refused || (finding.step != nullptr && !is_selected(*finding.step))))
        continue;
      const auto is_same = [&](const Diagnostic& other) {
        return other.span == finding.span && other.message == finding.message;
      };
      if (std::ranges::any_of(diagnostics, is_same)) continue;
      diagnostics.push_back(
          Diagnostic::At(finding.code, source_, finding.span, std::move(finding.message)));
      if (blocks && part.name != finding.span)
        diagnostics.back().related.push_back({&source_, part.name, "left as it was"});
      if (const Mark* mark = blocks ? origins_.MarkOf(part.span) : nullptr) {
        diagnostics.back().related.push_back(
            {&source_, mark->comment, "remove this line once you have migrated all of it by hand"});
      }
    }
    SortByPlace(diagnostics, source_);
    return diagnostics;
  }

 private:
  Part& PartAt(uint32_t offset) {
    const auto after = std::ranges::upper_bound(parts_, offset, {},
                                                [](const Part& part) { return part.span.begin; });
    // An insertion may stand at a part's very end.
    return after != parts_.begin() && offset <= (after - 1)->span.end ? *(after - 1) : outside_;
  }

  std::vector<const Change*> Kept(FunctionRef<bool(const Step&)> is_selected) {
    std::vector<const Change*> kept;
    for (const Change& change : changes_) {
      if (!PartAt(change.span.begin).is_refused && is_selected(*change.step))
        kept.push_back(&change);
    }
    return kept;
  }

  /// The release up to which this run takes the silent steps.
  [[nodiscard]] Version Reached() const {
    if (options_.steps.empty()) return options_.to;
    return std::min(options_.to, std::ranges::max(options_.steps, {}, &Step::release)->release);
  }

  /// A part needs a mark if the rest of the file would pass it off as newer than it is.
  [[nodiscard]] std::vector<Change> Marks(bool is_changed) const {
    Version newest = dialect::kOldest;
    for (const Part& part : parts_) newest = std::max(newest, part.from.first);
    const Version reached = Reached();
    std::vector<Change> marks;
    for (const Part& part : parts_) {
      const Mark* mark = origins_.MarkOf(part.span);
      Versions versions = origins_.Of(part.span, part.is_definition);
      bool is_behind = false;
      if (part.is_refused) {
        if (mark != nullptr) continue;
        is_behind =
            versions.first < options_.to && (is_changed || versions.last < origins_.OfFile().last);
      } else {
        versions = {std::max(versions.first, reached), std::max(versions.last, reached)};
        is_behind = (mark != nullptr || (is_changed && part.is_edited)) &&
                    versions.first < newest && HasSilentStepAfter(versions.first);
      }
      if (mark == nullptr) {
        if (is_behind) marks.push_back(InsertMark(source_.text(), part.span.begin, versions));
      } else if (!is_behind) {
        marks.push_back({mark->line, {}});
      } else if (MarkText(versions) != MarkText(mark->versions)) {
        marks.push_back({mark->comment, {MarkText(versions)}});
      }
    }
    return marks;
  }

  void Refuse(Span span, std::string message, const Step* step = nullptr) {
    Part& part = PartAt(span.begin);
    part.is_refused = &part != &outside_;
    findings_.push_back({span, std::move(message), true, step});
  }

  [[nodiscard]] std::optional<Version> NextVersion() const {
    std::optional<Version> next;
    const auto consider = [&](const Part& part) {
      if (!part.is_planned) next = std::min(next.value_or(part.from.first), part.from.first);
    };
    consider(outside_);
    std::ranges::for_each(parts_, consider);
    return next;
  }

  void FindParts(const Reading& reading) {
    for (const eval::Definition& built : reading.result.definitions)
      parts_.push_back({.span = built.span, .name = built.name_span, .is_definition = true});
    std::vector<Part> others;
    for (const eval::Definition& macro : reading.facts.idle_macros)
      others.push_back({.span = macro.span, .name = macro.name_span});
    for (const auto& [call, function] : reading.facts.for_edits->expansions)
      others.push_back({.span = function->span, .name = (*function)[syntax::kNamePart].span});
    const auto begin = [](const Part& part) { return part.span.begin; };
    std::ranges::sort(parts_, {}, begin);
    std::ranges::sort(others, {}, begin);
    for (Part& other : others) {
      const auto next = std::ranges::lower_bound(parts_, other.span.begin, {}, begin);
      const bool holds_one = next != parts_.end() && next->span.begin < other.span.end;
      if (!holds_one && &PartAt(other.span.begin) == &outside_)
        parts_.insert(next, std::move(other));
    }
    for (Part& part : parts_) {
      part.from = origins_.Of(part.span, part.is_definition);
      if (const Mark* mark = origins_.MarkOf(part.span);
          mark != nullptr && origins_.Outgrew(part.span, *mark)) {
        part.is_planned = true;
        Refuse(part.name,
               "this has `s_tir=True`, but its comment says that it is not migrated; "
               "remove the one that is wrong");
      }
      if (part.from.first <= options_.to) continue;
      part.is_planned = true;
      Refuse(part.name,
             fmt::format("this needs TVM {} or later, and a migration only goes forward; "
                         "give a later `--to`",
                         Name(part.from.first)));
    }
    for (const auto& [call, function] : reading.facts.for_edits->expansions) {
      Part& caller = PartAt(call.begin);
      Part* callee = &PartAt(function->span.begin);
      if (callee != &caller && callee != &outside_ &&
          std::ranges::count(caller.callees, callee) == 0)
        caller.callees.push_back(callee);
    }
    has_parts_ = true;
  }

  /// Calls `visit` with what a reading built for each part. `origin` leads back to the original.
  void ForEachBuilt(const Reading& reading, FunctionRef<uint32_t(uint32_t)> origin,
                    FunctionRef<void(Part&, const ir::Ref<ir::Object>&)> visit) {
    for (const eval::Facts::Built& built : reading.facts.built) {
      const uint32_t name = origin((*built.statement)[syntax::kNamePart].span.begin);
      if (Part& part = PartAt(name); part.name.begin == name) visit(part, built.ir);
    }
  }

  /// Plans the parts for which `version` is the oldest that is left.
  void PlanAs(Version version) {
    eval::EditFacts edit_facts{.is_between_releases = origins_.Contradicts(version)};
    const Reading reading(tree_, version, options_.host, &edit_facts);
    if (!has_parts_) FindParts(reading);
    const auto is_due = [&](const Part& part) {
      return !part.is_planned && part.from.first == version;
    };
    for (const Diagnostic& found : reading.result.diagnostics) {
      const std::optional<Span> place = PlaceIn(source_, found);
      if (found.severity != Severity::kError || !place) continue;
      Part& part = PartAt(place->begin);
      if (!is_due(part) || &part == &outside_) continue;
      if (version < std::min(part.from.last, options_.to)) {
        part.from.first = static_cast<Version>(static_cast<int>(version) + 1);
      } else {
        part.had_errors = true;
      }
    }
    ForEachBuilt(
        reading, [](uint32_t offset) { return offset; },
        [&](Part& part, const auto& built) {
          if (is_due(part)) part.before = built;
        });

    Outline outline(tree_, edit_facts);
    Subject subject(tree_, {version, std::max(version, outside_.from.last)}, options_.to,
                    reading.facts, outline);
    for (const Step* step : Steps()) {
      if (step->release <= options_.to &&
          (step->kind == Step::Kind::kSpelling || step->release > version))
        subject.Run(*step);
    }
    Adopt(subject.TakePlan(), is_due);
    outside_.is_planned = outside_.is_planned || is_due(outside_);
    for (Part& part : parts_) part.is_planned = part.is_planned || is_due(part);
  }

  void Adopt(Plan plan, FunctionRef<bool(const Part&)> is_due) {
    for (Plan::Finding& finding : plan.findings) {
      Part& part = PartAt(finding.span.begin);
      if (!is_due(part)) continue;
      part.is_refused = part.is_refused || (finding.is_refusal && &part != &outside_);
      findings_.push_back(std::move(finding));
    }
    for (Change& change : plan.changes) {
      Part& part = PartAt(change.span.begin);
      if (!is_due(part)) continue;
      const Step& step = *change.step;
      if (step.kind == Step::Kind::kSpelling || step.release > part.from.last) {
        part.is_edited = true;
        changes_.push_back(std::move(change));
      } else if (!part.is_refused) {
        Refuse(change.span, DescribeAmbiguity(part, step), &step);
      }
    }
  }

  [[nodiscard]] std::string DescribeAmbiguity(const Part& part, const Step& step) const {
    const std::string advice =
        options_.from ? fmt::format(
                            "the file's markers overrule `--tvm-version`, so give the release "
                            "in a line such as `{}` above `{}`",
                            MarkText({part.from.first, part.from.first}), source_.Text(part.name))
                      : "give `--tvm-version`";
    return fmt::format(
        "this changes its meaning in TVM {}, and may be for {} or for {}; {}, or take the step "
        "`{}` "
        "by hand",
        Name(step.release), Name(part.from.first), Name(part.from.last),
        &part == &outside_ && options_.from ? "leave it if it is migrated" : advice, step.name);
  }

  void RefuseLossesAndClashes() {
    std::erase_if(changes_, [&](const Change& change) {
      // Outside the parts, a step may move a comment by writing it anew.
      if (&PartAt(change.span.begin) == &outside_) return false;
      const std::optional<Span> lost = FindLost(change, tree_.comments());
      if (lost) Refuse(*lost, "the rewrite has no place for this comment; move it", change.step);
      return lost.has_value();
    });
    while (const Change* clash = FindClash(changes_)) {
      Refuse(clash->span, "two steps would change this text; migrate it by hand", clash->step);
      changes_.erase(changes_.begin() + (clash - changes_.data()));
    }
  }

  [[nodiscard]] bool NeedsCheck(const Part& part) const {
    return !part.is_refused && (part.is_edited || part.from.first < options_.to);
  }

  /// Reads the rewritten file, and refuses the parts that differ. False if the text then changes
  /// under the others, which need another look.
  bool Check() {
    if (std::ranges::none_of(parts_, [&](const Part& part) { return NeedsCheck(part); }))
      return true;
    std::vector<Edit> edits = Edits([](const Step&) { return true; });
    const Source source(source_.name(), Apply(source_.text(), edits));
    const syntax::Tree tree = syntax::Parse(source);
    const Reading reading(tree, options_.to, migrated_, nullptr);
    const OffsetMap origin(edits);

    std::map<const Part*, Outcome> outcomes;
    ForEachBuilt(reading, origin,
                 [&](Part& part, const auto& built) { outcomes[&part].after = built; });
    for (const Diagnostic& found : reading.result.diagnostics) {
      const std::optional<Span> place = PlaceIn(source, found);
      if (found.severity != Severity::kError || !place) continue;
      const Span old{origin(place->begin), std::max(origin(place->begin), origin(place->end))};
      Outcome& outcome = outcomes[&PartAt(old.begin)];
      if (outcome.error == nullptr) outcome = {outcome.after, &found, old};
    }

    std::vector<Plan::Finding> notes;
    std::vector<Part*> failed;
    for (Part& part : parts_) {
      if (NeedsCheck(part) && !Judge(part, outcomes[&part], notes)) failed.push_back(&part);
    }
    if (RefuseAlongCalls(failed) || (!failed.empty() && HasErrors(tree.diagnostics())))
      return false;
    findings_.insert(findings_.end(), notes.begin(), notes.end());
    if (!HasErrors(tree.diagnostics())) read_back_ = std::move(edits);
    return true;
  }

  /// False if it refuses the part.
  bool Judge(const Part& part, const Outcome& outcome, std::vector<Plan::Finding>& notes) {
    const std::string to = Name(options_.to);
    if (outcome.error != nullptr) {
      Refuse(outcome.error_place,
             fmt::format(fmt::runtime(part.had_errors
                                          ? "this has an error, also in TVM {}: {}; mend it first"
                                          : "TVM {} would reject this: {}; change it by hand"),
                         to, outcome.error->message));
      return false;
    }
    // A macro or helper is judged in its callers.
    if (!part.is_definition && !part.before) return true;
    Verdict verdict{Verdict::Kind::kUnproven};
    if (part.before && outcome.after && !part.had_errors)
      verdict = Compare(*part.before, *outcome.after);
    if (verdict.kind == Verdict::Kind::kDifferent) {
      Refuse(
          part.span.Contains(verdict.place) && !verdict.place.empty() ? verdict.place : part.name,
          fmt::format("this would mean something else in TVM {}: {}; migrate it by hand", to,
                      verdict.difference));
      return false;
    }
    if (verdict.kind == Verdict::Kind::kUnproven && part.is_edited) {
      notes.push_back(
          {.span = part.name,
           .message = fmt::format("`{}` is rewritten, but not proven equal, since {}",
                                  source_.Text(part.name),
                                  part.had_errors ? "it had errors" : "parts of it are unknown"),
           .code = kUnproven});
    }
    return true;
  }

  /// The fault may lie in a macro that no caller has passed with; and a macro that stays as it was
  /// holds its callers back. True if it refuses anything.
  bool RefuseAlongCalls(const std::vector<Part*>& failed) {
    std::vector<const Part*> trusted;
    bool refuses = false;
    for (Part& part : parts_) {
      const auto refused =
          std::ranges::find_if(part.callees, [](const Part* each) { return each->is_refused; });
      if (part.is_refused) continue;
      if (refused == part.callees.end()) {
        trusted.insert(trusted.end(), part.callees.begin(), part.callees.end());
        continue;
      }
      Refuse(part.name, fmt::format("`{}` calls `{}`, which is not migrated; start with that",
                                    source_.Text(part.name), source_.Text((*refused)->name)));
      refuses = true;
    }
    for (const Part* caller : failed) {
      for (Part* callee : caller->callees) {
        if (callee->is_refused || !callee->is_edited || std::ranges::count(trusted, callee) > 0)
          continue;
        Refuse(callee->name, fmt::format("no caller bears out the rewrite of `{}`; start with `{}`",
                                         source_.Text(callee->name), source_.Text(caller->name)));
        refuses = true;
      }
    }
    return refuses;
  }

  const syntax::Tree& tree_;
  const Source& source_;
  const Options& options_;
  eval::Host* migrated_;
  Origins origins_;
  bool has_parts_ = false;
  /// By place, and apart.
  std::vector<Part> parts_;
  /// The rest of the file, whose edits stand each for itself.
  Part outside_;
  std::vector<Change> changes_;
  std::vector<Edit> read_back_;
  std::vector<Plan::Finding> findings_;
};

const syntax::Tree* MigratedHost::Import(const Source& from, std::string_view module,
                                         uint32_t dots) {
  const syntax::Tree* tree = options_.host->Import(from, module, dots);
  if (tree == nullptr || HasErrors(tree->diagnostics()) || !MayApply(tree->source().text()))
    return tree;
  const auto [entry, is_new] = files_.try_emplace(tree);
  File& file = entry->second;
  if (is_new) {
    Migration migration(*tree, options_, *this);
    migration.PlanAndCheck();
    const std::vector<Edit> edits = migration.Edits([](const Step&) { return true; });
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

}  // namespace

bool MayApply(std::string_view text) {
  return text.find("tvm") != std::string_view::npos || text.find("T.") != std::string_view::npos ||
         text.find("R.") != std::string_view::npos;
}

Result Migrate(const syntax::Tree& tree, const Options& options) {
  const std::string& text = tree.source().text();
  if (HasErrors(tree.diagnostics())) return {text, {}, tree.diagnostics()};
  MigratedHost migrated(options);
  Migration migration(tree, options, migrated);
  migration.PlanAndCheck();
  const auto is_selected = [&](const Step& step) { return IsSelected(step, options.steps); };
  std::vector<Edit> edits = migration.EditsWithMarks(is_selected);
  const bool is_read_back = migration.HasReadBack(edits);
  return {Apply(text, edits), std::move(edits), migration.Findings(is_selected), is_read_back};
}

}  // namespace tvmscript::migrate
