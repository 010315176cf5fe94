#pragma once

#include <string>
#include <vector>

#include "tvmscript/base/source.h"
#include "tvmscript/migrate/migrate.h"

namespace tvmscript::migrate {

struct Migrated {
  std::string text;
  /// Each as `row: message`.
  std::vector<std::string> findings;
};

inline Migrated MigrateText(const std::string& text, const Options& options = {}) {
  const Source source("test.py", text);
  const Result result = Migrate(syntax::Parse(source), options);
  Migrated migrated{result.ApplyTo(text), {}};
  for (const Diagnostic& found : result.diagnostics) {
    migrated.findings.push_back(std::to_string(source.Locate(found.span.begin).row) + ": " +
                                found.message);
  }
  return migrated;
}

}  // namespace tvmscript::migrate
