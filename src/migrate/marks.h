#pragma once

#include <string_view>
#include <vector>

#include "patch.h"
#include "tvmscript/dialect/version.h"
#include "tvmscript/syntax/tree.h"

/// The comments that keep the release of a definition while the file around it moves on.
namespace tvmscript::migrate {

/// A line `# tvmscript-migrate: written for 0.23`, or `... 0.23 to 0.25`.
struct Mark {
  dialect::Versions versions;
  Span comment;
  /// With its indentation and line end.
  Span line;
  /// Where the code after it starts.
  uint32_t code = 0;
};

std::vector<Mark> FindMarks(const syntax::Tree& tree);
std::string MarkText(dialect::Versions versions);
/// Puts a mark above the line of `offset`.
Change InsertMark(std::string_view text, uint32_t offset, dialect::Versions versions);

}  // namespace tvmscript::migrate
