#pragma once

#include <string>
#include <vector>

#include "bindings.h"
#include "migrate/subject.h"

namespace tvmscript::migrate::host {

/// `from module import name as alias`. Without a module it is `import name as alias`.
struct Entry {
  std::string module;
  std::string name;
  std::string alias;
  friend bool operator==(const Entry&, const Entry&) = default;
};

/// What takes the place of one imported name.
struct Slot {
  const Import* import;
  /// As the file has it.
  Entry written;
  /// The same import in the new release.
  Entry moved;
  std::vector<Entry> entries;
};

/// Rewrites the statement that has these slots. Entries of other modules get statements of their
/// own after it, and take their comments along.
void EditImport(Subject& subject, std::vector<Slot> slots);

}  // namespace tvmscript::migrate::host
