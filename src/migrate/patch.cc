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
      : text_(text), changes_(changes), is_open_(changes.size()) {
    written_.reserve(text.size() + text.size() / 8);
  }

  std::string WriteAll() && {
    Write({0, static_cast<uint32_t>(text_.size())}, true);
    return std::move(written_);
  }

 private:
  /// An insertion at either end of a quotation lies outside it.
  void Write(Span span, bool with_ends) {
    uint32_t copied = span.begin;
    const auto first = std::ranges::lower_bound(
        changes_, span.begin, {}, [](const Change* change) { return change->span.begin; });
    for (auto i = static_cast<size_t>(first - changes_.begin()); i < changes_.size(); ++i) {
      const Span place = changes_[i]->span;
      if (place.begin > span.end) break;
      const bool is_at_end = place.end == span.begin || place.begin == span.end;
      if (is_open_[i] || place.begin < copied || place.end > span.end || (is_at_end && !with_ends))
        continue;
      written_ += text_.substr(copied, place.begin - copied);
      WriteChange(i);
      copied = place.end;
    }
    written_ += text_.substr(copied, span.end - copied);
  }

  void WriteChange(size_t index) {
    is_open_[index] = true;
    for (const Piece& piece : changes_[index]->pieces) {
      if (piece.quoted.empty()) {
        written_ += Replacement(text_, {changes_[index]->span, piece.text});
      } else {
        Write(piece.quoted, false);
      }
    }
    is_open_[index] = false;
  }

  std::string_view text_;
  const std::vector<const Change*>& changes_;
  /// The changes that are being written, which a quotation of their own text must not meet again.
  std::vector<bool> is_open_;
  std::string written_;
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

std::string Apply(std::string_view text, const std::vector<const Change*>& changes) {
  return Writer(text, changes).WriteAll();
}

}  // namespace tvmscript::migrate
