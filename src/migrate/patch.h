#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/span.h"
#include "tvmscript/migrate/step.h"

/// Edits that nest, so that one step can move or wrap text that another changes.
namespace tvmscript::migrate {

/// New text, in which "\n" is the file's line end, or a part of the file with the edits inside it.
struct Piece {
  // NOLINTBEGIN(google-explicit-constructor)
  Piece(const char* text) : text(text) {}
  Piece(std::string_view text) : text(text) {}
  Piece(std::string text) : text(std::move(text)) {}
  Piece(Span quoted) : quoted(quoted) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
  Span quoted;
};

using Pieces = std::vector<Piece>;

/// Replaces `span`, and with it the edits inside that no piece quotes. An empty span inserts.
struct Change {
  Span span;
  Pieces pieces;
  const Step* step = nullptr;
};

/// Puts each change before those inside it, and drops repeated ones. Insertions at one place keep
/// their order.
void Arrange(std::vector<Change>& changes);
/// Of arranged changes: the first that crosses the end of another, or replaces the same text; or
/// null.
const Change* FindClash(const std::vector<Change>& changes);
/// `text` after arranged changes that do not clash.
std::string Apply(std::string_view text, const std::vector<const Change*>& changes);

}  // namespace tvmscript::migrate
