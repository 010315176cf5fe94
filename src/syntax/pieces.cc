#include "syntax/pieces.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "tvmscript/base/limits.h"
#include "tvmscript/base/parallel.h"

namespace tvmscript::syntax {
namespace {

constexpr uint32_t kMargin = 4;

/// Where a piece is cut is only a guess from the bytes, which may stand in a string. The guess is
/// right if the lexer of the piece before finds a logical line there.
struct Piece {
  /// From the start of a line.
  Span text;
  /// Null if the piece does not parse as one.
  std::unique_ptr<Tree::Storage> storage;
  /// Where its last token ends.
  uint32_t end_of_code = 0;
  /// By its own symbols, those of the whole.
  std::vector<Symbol> symbols;
};

/// The start of a line near `offset` that has a decorator after the margin and follows an empty
/// one, or 0.
uint32_t CutNear(std::string_view text, size_t offset, std::string_view pattern) {
  const size_t before = text.rfind(pattern, offset);
  const size_t after = text.find(pattern, offset);
  const size_t nearest = before == text.npos || after - offset < offset - before ? after : before;
  return nearest == text.npos ? 0 : nearest + pattern.size() - 1 - kMargin;
}

std::vector<Piece> Cut(std::string_view text, size_t count) {
  const bool has_returns = text.substr(0, text.find('\n')).ends_with('\r');
  std::vector<Piece> pieces;
  uint32_t begin = 0;
  for (size_t i = 1; i <= count; ++i) {
    const uint32_t end = i == count ? text.size()
                                    : CutNear(text, text.size() / count * i,
                                              has_returns ? "\n\r\n    @" : "\n\n    @");
    if (end > begin) pieces.push_back({{std::exchange(begin, end), end}});
  }
  return pieces;
}

void ParsePiece(const Source& source, Piece& piece) {
  // A member stands two levels lower in the whole: in a class and its block.
  const uint32_t highest = limits::kTreeHeight - 2;
  auto storage = std::make_unique<Tree::Storage>(source, piece.text.end - piece.text.begin);
  Builder builder(*storage);
  builder.tokens().KeepTo(piece.text.begin, piece.text.end);
  try {
    storage->root = ParseModule(builder);
  } catch (const Refusal&) {
    return;
  }
  piece.end_of_code = builder.tokens().previous().span.end;
  const bool ends_as_guessed = piece.text.end == source.text().size() ||
                               builder.tokens().stopped_at() == piece.text.end + kMargin;
  if (ends_as_guessed && storage->diagnostics.empty() && builder.height() <= highest)
    piece.storage = std::move(storage);
}

/// Whether a line with the margin would go on with a class at the end of the module.
bool EndsInOpenClass(const Node& module, std::string_view text) {
  if (module.count == 0 || module.back().kind != Kind::kClass) return false;
  const Node& member = module.back().back().back();
  const std::string_view before = text.substr(0, member.span.begin);
  return member.kind == Kind::kFunction && before.ends_with("\n    ") &&
         !before.ends_with("\\\n    ") && !before.ends_with("\\\r\n    ");
}

/// The nodes are in an arena that nobody else has seen yet.
Node& Unfinished(const Node& node) { return const_cast<Node&>(node); }

void Renumber(const Node& parent, std::span<const Symbol> symbols) {
  for (const Node& node : parent.children()) {
    if (node.kind == Kind::kName) {
      Unfinished(node).payload.symbol = symbols[node.symbol()];
    } else if (node.count != 0) {
      Renumber(node, symbols);
    }
  }
}

/// Adds the statements of `others` to the class at the end of `whole`.
void Join(Tree::Storage& whole, std::span<Piece> others) {
  Node& owner = Unfinished(whole.root.back());
  Node& block = Unfinished(owner.back());
  size_t count = block.count;
  for (Piece& piece : others) {
    count += piece.storage->root.count;
    for (const std::string_view name : piece.storage->symbols.spellings())
      piece.symbols.push_back(whole.symbols.Intern(name, name.size()).symbol);
  }
  ForEachInParallel(others.size(), others.size(), [&](size_t index) {
    Renumber(others[index].storage->root, others[index].symbols);
  });

  Node* members = whole.arena.Allocate<Node>(count);
  Node* next = std::uninitialized_copy_n(block.payload.children, block.count, members);
  for (Piece& piece : others) {
    Tree::Storage& storage = *piece.storage;
    next = std::uninitialized_copy_n(storage.root.payload.children, storage.root.count, next);
    whole.comments.insert(whole.comments.end(), storage.comments.begin(), storage.comments.end());
    whole.other_arenas.push_back(std::move(storage.arena));
  }
  block.payload.children = members;
  block.count = count;
  owner.span.end = block.span.end = others.back().end_of_code;
}

}  // namespace

std::unique_ptr<Tree::Storage> ParseInPieces(const Source& source, size_t threads) {
  if (threads < 2) return nullptr;
  std::vector<Piece> pieces = Cut(source.text(), threads);
  if (pieces.size() < 2) return nullptr;
  ForEachInParallel(pieces.size(), pieces.size(),
                    [&](size_t index) { ParsePiece(source, pieces[index]); });
  if (!std::ranges::all_of(pieces, [](const Piece& piece) { return piece.storage != nullptr; }) ||
      !EndsInOpenClass(pieces[0].storage->root, source.text()))
    return nullptr;
  Join(*pieces[0].storage, std::span(pieces).subspan(1));
  return std::move(pieces[0].storage);
}

}  // namespace tvmscript::syntax
