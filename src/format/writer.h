#pragma once

#include <span>

#include "format/cursor.h"
#include "tvmscript/format/format.h"

namespace tvmscript::format {

/// Lays out `statements`, which follow each other in one block. The first starts a line and keeps
/// its margin. The edit ends with the last line of the last.
Edit FormatStatements(std::span<const syntax::Node> statements, const Cursor& cursor,
                      const Options& options);

inline bool IsCompound(const syntax::Node& statement) {
  using enum syntax::Kind;
  return statement.kind == kFunction || statement.kind == kClass || statement.kind == kCase ||
         (statement.kind >= kIf && statement.kind <= kTry);
}

}  // namespace tvmscript::format
