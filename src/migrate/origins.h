#pragma once

#include <optional>
#include <span>
#include <vector>

#include "marks.h"
#include "tvmscript/eval/detect_version.h"

namespace tvmscript::migrate {

/// The releases that a file, and each part of it, may have been written for. Parts differ in a file
/// that is half migrated.
class Origins {
 public:
  /// `stated` is what the user says, which a part's own markers overrule.
  Origins(const syntax::Tree& tree, std::optional<dialect::Version> stated);

  /// For the code outside the definitions.
  [[nodiscard]] dialect::Versions OfFile() const { return file_; }
  /// For a definition, macro or helper.
  [[nodiscard]] dialect::Versions Of(Span part, bool is_definition) const;
  /// The comment that gives a part's release, or null.
  [[nodiscard]] const Mark* MarkOf(Span part) const;
  /// Whether the part has been migrated by hand, at least in places, in spite of its mark.
  [[nodiscard]] bool Outgrew(Span part, const Mark& mark) const;
  /// No part is older.
  [[nodiscard]] dialect::Version oldest() const { return oldest_; }
  /// Whether the file has something that `version` rejects.
  [[nodiscard]] bool Contradicts(dialect::Version version) const {
    return !proven_.Contains(version);
  }

 private:
  [[nodiscard]] std::span<const eval::VersionClue> CluesIn(Span part) const;
  [[nodiscard]] bool Has(Span part, std::string_view word) const;

  const Source& source_;
  bool is_stated_;
  std::vector<Mark> marks_;
  std::vector<eval::VersionClue> clues_;
  dialect::Versions imported_;
  dialect::Versions proven_;
  dialect::Versions file_;
  dialect::Version oldest_;
};

}  // namespace tvmscript::migrate
