#include "patch.h"

#include <algorithm>
#include <tuple>

#include "tvmscript/base/edits.h"

namespace tvmscript::migrate {
namespace {

/// Whether it keeps all of its text, and only adds to it.
bool Wraps(const Change& change) {
  return !change.span.empty() && std::ranges::count(change.pieces, change.span, &Piece::quoted) > 0;
}

bool Same(const Change& a, const Change& b) {
  return a.span == b.span &&
         std::ranges::equal(a.pieces, b.pieces, [](const Piece& x, const Piece& y) {
           return x.text == y.text && x.quoted == y.quoted;
         });
}

class Writer {
 public:
  Writer(std::string_view text, const std::vector<const Change*>& changes)
      : text_(text), changes_(changes), is_open_(changes.size()) {}

  std::vector<Edit> WriteAll() && {
    std::vector<Edit> edits;
    for (size_t i = 0; i < changes_.size(); ++i) {
      const Span place = changes_[i]->span;
      if (!edits.empty() && place.begin < edits.back().span.end) continue;
      if (edits.empty() || edits.back().span.end < place.begin) edits.push_back({place, ""});
      edits.back().span.end = place.end;
      WriteChange(i, edits.back().text);
    }
    return edits;
  }

 private:
  /// An insertion at either end of a quotation lies outside it.
  void Quote(Span span, std::string& written) {
    uint32_t copied = span.begin;
    const auto first = std::ranges::lower_bound(
        changes_, span.begin, {}, [](const Change* change) { return change->span.begin; });
    for (auto i = static_cast<size_t>(first - changes_.begin()); i < changes_.size(); ++i) {
      const Span place = changes_[i]->span;
      if (place.begin >= span.end) break;
      if (is_open_[i] || place.begin < copied || place.end > span.end || place.end == span.begin)
        continue;
      written += text_.substr(copied, place.begin - copied);
      WriteChange(i, written);
      copied = place.end;
    }
    written += text_.substr(copied, span.end - copied);
  }

  void WriteChange(size_t index, std::string& written) {
    is_open_[index] = true;
    for (const Piece& piece : changes_[index]->pieces) {
      if (piece.quoted.empty()) {
        written += Replacement(text_, {changes_[index]->span, piece.text});
      } else {
        Quote(piece.quoted, written);
      }
    }
    is_open_[index] = false;
  }

  std::string_view text_;
  const std::vector<const Change*>& changes_;
  /// The changes that are being written, which a quotation of their own text must not meet again.
  std::vector<bool> is_open_;
};

}  // namespace

void Arrange(std::vector<Change>& changes) {
  std::ranges::stable_sort(changes, [](const Change& a, const Change& b) {
    if (a.span == b.span) return Wraps(a) && !Wraps(b);
    return std::tuple(a.span.begin, !a.span.empty(), b.span.end) <
           std::tuple(b.span.begin, !b.span.empty(), a.span.end);
  });
  changes.erase(std::unique(changes.begin(), changes.end(), Same), changes.end());
}

const Change* FindClash(const std::vector<Change>& changes) {
  std::vector<const Change*> around;
  for (const Change& change : changes) {
    while (!around.empty() && around.back()->span.end <= change.span.begin) around.pop_back();
    const Change* outer = around.empty() ? nullptr : around.back();
    if (outer != nullptr &&
        (outer->span.end < change.span.end || (outer->span == change.span && !Wraps(*outer))))
      return &change;
    around.push_back(&change);
  }
  return nullptr;
}

std::optional<Span> FindLost(const Change& change, std::span<const Span> comments) {
  for (auto comment = std::ranges::lower_bound(comments, change.span.begin, {}, &Span::begin);
       comment != comments.end() && comment->begin < change.span.end; ++comment) {
    const auto keeps = [&](const Piece& piece) { return piece.quoted.Contains(*comment); };
    if (std::ranges::none_of(change.pieces, keeps)) return *comment;
  }
  return std::nullopt;
}

std::vector<Edit> Flatten(std::string_view text, const std::vector<const Change*>& changes) {
  return Writer(text, changes).WriteAll();
}

std::string Apply(std::string_view text, std::span<const Edit> edits) {
  std::string edited;
  edited.reserve(text.size() + text.size() / 8);
  uint32_t copied = 0;
  for (const Edit& edit : edits) {
    edited.append(text.substr(copied, edit.span.begin - copied)).append(edit.text);
    copied = edit.span.end;
  }
  return edited.append(text.substr(copied));
}

OffsetMap::OffsetMap(std::span<const Edit> edits) : moves_(1) {
  for (const Edit& edit : edits) {
    const uint32_t begin = moves_.back().after.end + (edit.span.begin - moves_.back().before.end);
    moves_.push_back({edit.span, {begin, begin + static_cast<uint32_t>(edit.text.size())}});
  }
}

uint32_t OffsetMap::operator()(uint32_t offset) const {
  const Move& move = *(std::ranges::upper_bound(moves_, offset, {},
                                                [](const Move& each) { return each.after.begin; }) -
                       1);
  return offset < move.after.end ? move.before.begin : move.before.end + (offset - move.after.end);
}

}  // namespace tvmscript::migrate
