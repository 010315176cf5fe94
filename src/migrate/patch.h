#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/diagnostic.h"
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
  /// It is made or left with the other changes of the definition at this offset.
  uint32_t owner = span.begin;
};

/// Puts each change before those inside it, and drops repeated ones. Insertions at one place keep
/// their order.
void Arrange(std::vector<Change>& changes);
/// Of arranged changes: the first that crosses the end of another, or replaces the same text; or
/// null.
const Change* FindClash(const std::vector<Change>& changes);
/// The first of `comments`, which are in order, that the change would remove.
std::optional<Span> FindLost(const Change& change, std::span<const Span> comments);

/// What arranged changes that do not clash do to `text`, as edits that are in order and apart.
std::vector<Edit> Flatten(std::string_view text, const std::vector<const Change*>& changes);
std::string Apply(std::string_view text, std::span<const Edit> edits);

/// Leads from an offset in the edited text to the same place in the original, or from new text to
/// the start of its edit.
class OffsetMap {
 public:
  explicit OffsetMap(std::span<const Edit> edits);
  uint32_t operator()(uint32_t offset) const;

 private:
  struct Move {
    Span before;
    Span after;
  };
  std::vector<Move> moves_;
};

}  // namespace tvmscript::migrate
