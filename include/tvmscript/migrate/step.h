#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tvmscript/dialect/version.h"

namespace tvmscript::migrate {

class Subject;

/// One change between two releases, and the edits that follow it.
struct Step {
  enum class Kind : uint8_t {
    /// The old text has no other use in later releases, so it is rewritten in a file of any.
    kSpelling,
    /// Later releases read the old text differently, so it is rewritten only if it is surely older.
    kMeaning,
  };

  /// What else `--select` takes.
  enum class Tie : uint8_t {
    kNone,
    /// It comes with any step of its release or a later one, as each `kMeaning` does: once the text
    /// looks newer, nothing would tell that it is still due.
    kComesAlong,
    /// Its old text proves that a file is older than its release.
    kEndsProof,
    /// Its new text means something else in such a file, so each `kEndsProof` of its release comes
    /// with it.
    kNeedsNoProof,
  };

  /// For `--select`: `attribute-keys`.
  std::string_view name;
  /// The first release that needs it. A step with the changes of several reads `Subject::to`.
  dialect::Version release;
  /// One line of Markdown, for the table in docs/migrate.md.
  std::string_view summary;
  /// Finds the text that meets the step's precondition, and edits or refuses it.
  void (*run)(Subject& subject);
  Kind kind = Kind::kSpelling;
  Tie tie = Tie::kNone;
};

/// Every step, by release.
std::span<const Step* const> Steps();
/// Null if no step has that name.
const Step* FindStep(std::string_view name);
/// The same for a name that a user gives. Throws `Error`.
const Step& RequireStep(std::string_view name);

}  // namespace tvmscript::migrate
