#include "origins.h"

#include <algorithm>
#include <span>

namespace tvmscript::migrate {
namespace {

using dialect::Version;
using dialect::Versions;
using eval::VersionClue;

Versions Common(Versions a, Versions b) {
  return {std::max(a.first, b.first), std::min(a.last, b.last)};
}

bool IsEmpty(Versions versions) { return versions.first > versions.last; }

Versions Proven(std::span<const VersionClue> clues) {
  Versions versions;
  for (const VersionClue& clue : clues) {
    if (clue.is_proof) versions = Common(versions, clue.versions);
  }
  return versions;
}

/// Follows the hints that agree with it, first those for newer releases.
Versions Narrowed(Versions versions, std::span<const VersionClue> clues) {
  for (const bool for_newer : {true, false}) {
    for (const VersionClue& clue : clues) {
      const Versions narrower = Common(versions, clue.versions);
      if ((clue.versions.last == dialect::kNewest) == for_newer && !IsEmpty(narrower))
        versions = narrower;
    }
  }
  return versions;
}

}  // namespace

Origins::Origins(const syntax::Tree& tree, std::optional<Version> stated)
    : source_(tree.source()),
      is_stated_(stated.has_value()),
      marks_(FindMarks(tree)),
      clues_(eval::FindVersionClues(tree)),
      proven_(Proven(clues_)) {
  for (const VersionClue& clue : clues_) {
    if (clue.is_import) imported_ = Common(imported_, clue.versions);
  }
  if (IsEmpty(imported_)) imported_.first = imported_.last;
  if (stated) {
    // With newer imports, the file may be the result of this very migration.
    file_ = {*stated, std::max(*stated, std::min(imported_.first, Version::k24))};
  } else {
    file_ = IsEmpty(proven_) ? imported_ : Narrowed(proven_, clues_);
  }
  oldest_ = std::min(file_.first, proven_.last);
  for (const Mark& mark : marks_) oldest_ = std::min(oldest_, mark.versions.first);
}

std::span<const VersionClue> Origins::CluesIn(Span part) const {
  const auto begin = [](const VersionClue& clue) { return clue.span.begin; };
  return {std::ranges::lower_bound(clues_, part.begin, {}, begin),
          std::ranges::lower_bound(clues_, part.end, {}, begin)};
}

bool Origins::Has(Span part, std::string_view word) const {
  return std::ranges::any_of(CluesIn(part), [&](const VersionClue& clue) {
    return source_.Text(clue.span).ends_with(word);
  });
}

const Mark* Origins::MarkOf(Span part) const {
  const auto mark = std::ranges::lower_bound(marks_, part.begin, {}, &Mark::code);
  return mark != marks_.end() && mark->code < part.end ? &*mark : nullptr;
}

bool Origins::Outgrew(Span part, const Mark& mark) const {
  return mark.versions.last < Version::k25 && Has(part, "s_tir") &&
         Proven(CluesIn(part)).last >= Version::k25;
}

Versions Origins::Of(Span part, bool is_definition) const {
  const std::span<const VersionClue> clues = CluesIn(part);
  Versions own = Proven(clues);
  // A person who mends a part may use newer names, so only older ones overrule its mark.
  if (const Mark* mark = MarkOf(part); mark != nullptr && own.last >= mark->versions.first) {
    const Versions stated = Common(mark->versions, file_);
    return is_stated_ && !IsEmpty(stated) ? stated : mark->versions;
  }
  if (is_definition && Has(part, ".sblock") && !Has(part, "s_tir"))
    own.last = std::min(own.last, Version::k24);
  // A macro has no `s_tir=True` to show that it is migrated.
  if (!is_definition && imported_.first >= Version::k24 && Has(part, ".let"))
    own.first = std::max(own.first, Version::k25);
  if (IsEmpty(own)) return {own.last, own.last};

  if (own.first > file_.last) {
    // TVM's main branch had `T.sblock` for a while before it had `tirx`.
    return own.first == Version::k24 && imported_.last == Version::k23 ? file_
                                                                       : Narrowed(own, clues);
  }
  if (own.last < file_.first) {
    const Versions imported = Common(own, imported_);
    return IsEmpty(imported) ? Versions{own.last, own.last} : Narrowed(imported, clues);
  }
  Versions versions = Narrowed(Common(own, file_), clues);
  // A hint of an older release, among newer code: this may have been left behind.
  if (const Version hinted = Narrowed(own, clues).last; hinted < versions.first && is_definition)
    versions.first = hinted;
  return versions;
}

}  // namespace tvmscript::migrate
