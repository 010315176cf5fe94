#pragma once

#include <string>
#include <vector>

#include "host/meanings.h"
#include "outline.h"
#include "patch.h"
#include "tvmscript/eval/facts.h"
#include "tvmscript/migrate/migrate.h"

namespace tvmscript::migrate {

/// What the steps ask for.
struct Plan {
  struct Finding {
    Span span;
    std::string message;
    /// The definition around it stays as it was.
    bool is_refusal = false;
    const Step* step = nullptr;
    Code code = kNotMigrated;
  };

  std::vector<Change> changes;
  std::vector<Finding> findings;
  /// They have no place, and hold for the whole file.
  std::vector<Finding> failures;
};

/// One file, evaluated as one release, as a step sees it. All steps see the original text. The
/// edits inside a definition are made all or none, and the others one by one.
class Subject {
 public:
  Subject(const syntax::Tree& tree, dialect::Versions from, dialect::Version to,
          const eval::Facts& facts, Outline& outline, host::Meanings& meanings)
      : tree(tree),
        from(from.first),
        latest(from.last),
        to(to),
        facts(facts),
        outline(outline),
        meanings(meanings) {}

  const syntax::Tree& tree;
  /// The release that the facts are for: the oldest that the text may be for.
  const dialect::Version from;
  /// The newest that the code outside the definitions may be for.
  const dialect::Version latest;
  const dialect::Version to;
  /// With those for edits.
  const eval::Facts& facts;
  Outline& outline;
  host::Meanings& meanings;

  [[nodiscard]] std::string_view text() const { return tree.source().text(); }
  [[nodiscard]] std::string_view Text(Span span) const { return tree.source().Text(span); }
  [[nodiscard]] std::string_view Spelling(const syntax::Node& name) const {
    return tree.Spelling(name.symbol());
  }

  void Replace(Span span, Pieces pieces) {
    plan_.changes.push_back({span, std::move(pieces), step_});
  }
  /// Removes a part of a line's margin for the sake of `block`, even in a definition inside it.
  void Unindent(Span margin, const syntax::Node& block) {
    plan_.changes.push_back({margin, {}, step_, block.span.begin});
  }
  void Insert(uint32_t offset, Pieces pieces) { Replace({offset, offset}, std::move(pieces)); }
  /// There is no faithful rewrite, so the definition around `span` gets no change of its own. The
  /// message is "why; what to do".
  void Refuse(Span span, std::string message) {
    plan_.findings.push_back({span, std::move(message), true, step_});
  }
  /// The same for what a person must look at, although the other edits hold.
  void Report(Span span, std::string message) {
    plan_.findings.push_back({span, std::move(message), false, step_});
  }
  /// For what the edits may mean for code that is not seen.
  void Note(Span span, std::string message) {
    plan_.findings.push_back({span, std::move(message), false, step_, kUnproven});
  }

  /// A step that throws `Error` has not seen all of the file, so it leaves a failure and no change.
  void Run(const Step& step);
  Plan TakePlan() { return std::move(plan_); }

 private:
  const Step* step_ = nullptr;
  Plan plan_;
};

}  // namespace tvmscript::migrate
