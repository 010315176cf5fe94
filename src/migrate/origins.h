#pragma once

#include <optional>
#include <vector>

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
  /// No part is older.
  [[nodiscard]] dialect::Version oldest() const { return oldest_; }
  /// Whether the file has something that `version` rejects.
  [[nodiscard]] bool Contradicts(dialect::Version version) const {
    return !proven_.Contains(version);
  }

 private:
  const Source& source_;
  std::vector<eval::VersionClue> clues_;
  dialect::Versions imported_;
  dialect::Versions proven_;
  dialect::Versions file_;
  dialect::Version oldest_;
};

}  // namespace tvmscript::migrate
