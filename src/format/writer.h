#pragma once

#include <span>

#include "format/cursor.h"
#include "tvmscript/format/format.h"
#include "tvmscript/syntax/search.h"

namespace tvmscript::format {

/// Lays out `statements`, which follow each other in one block. The first starts a line and keeps
/// its margin. The edit ends with the last line of the last, or with the comments that end its
/// block.
Edit FormatStatements(std::span<const syntax::Node> statements, const Cursor& cursor,
                      const Options& options);

inline bool IsCompound(const syntax::Node& statement) {
  using enum syntax::Kind;
  const syntax::Kind kind = statement.kind;
  return IsDefinition(statement) || kind == kIf || kind == kFor || kind == kWhile ||
         kind == kWith || kind == kMatch || kind == kCase || kind == kTry;
}

}  // namespace tvmscript::format
