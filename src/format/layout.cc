#include "format/layout.h"

#include <algorithm>
#include <array>

#include "tvmscript/base/utf8.h"

namespace tvmscript::format {
namespace {

struct WidthRange {
  char32_t first;
  char32_t last;
  uint32_t width;
};

/// Combining marks and joiners, then the main blocks of East Asian scripts and of emoji.
constexpr auto kWidths = std::to_array<WidthRange>({
    {0x0300, 0x036F, 0},
    {0x200B, 0x200F, 0},
    {0xFE00, 0xFE0F, 0},
    {0x1100, 0x115F, 2},
    {0x2E80, 0xA4CF, 2},
    {0xAC00, 0xD7A3, 2},
    {0xF900, 0xFAFF, 2},
    {0xFE30, 0xFE6F, 2},
    {0xFF01, 0xFF60, 2},
    {0x1F300, 0x1FAFF, 2},
    {0x20000, 0x3FFFD, 2},
});

uint32_t CharacterWidth(char32_t character) {
  if (character == '\t') return kIndentWidth;
  for (const WidthRange& range : kWidths) {
    if (range.first <= character && character <= range.last) return range.width;
  }
  return 1;
}

constexpr uint32_t kShortValue = 16;
constexpr std::string_view kBeforeComment = "  ";

}  // namespace

uint32_t Width(std::string_view text) {
  uint32_t width = 0;
  for (size_t at = 0; at < text.size();) {
    if (static_cast<signed char>(text[at]) >= ' ') {
      ++width;
      ++at;
    } else {
      const utf8::Character character = utf8::Decode(text.substr(at));
      width += CharacterWidth(character.code_point);
      at += std::max(character.bytes, uint32_t{1});
    }
  }
  return width;
}

void Layout::Clear(bool is_trial) {
  pieces_.clear();
  broken_.clear();
  size_ = 0;
  width_ = 0;
  is_trial_ = is_trial;
  is_forced_ = false;
  is_given_up_ = false;
}

void Layout::Grow(size_t bytes) {
  constexpr size_t kUsualBytes = 256;
  flat_.resize(2 * (size_ + bytes) + kUsualBytes);
}

void Layout::Add(Kind kind, std::string_view text, uint32_t width) {
  if (!is_trial_) {
    pieces_.push_back({.kind = kind,
                       .is_exposed = brackets_ == 0,
                       .width = width,
                       .offset = width_,
                       .begin = size_,
                       .end = size_ + static_cast<uint32_t>(text.size())});
  }
  if (!text.empty()) Append(text, width);
}

void Layout::Open(Kind kind) {
  open_.push_back(pieces_.size());
  Add(kind);
}

void Layout::Close(Kind kind) {
  pieces_[open_.back()].partner = pieces_.size();
  open_.pop_back();
  Add(kind);
}

void Layout::Lines(std::string_view text) {
  const size_t line_end = text.find_first_of("\r\n");
  if (line_end == text.npos) return Word(text);
  Add(Kind::kLines, text, Width(text.substr(0, line_end)));
  Force();
}

void Layout::IfBroken(std::string_view text) {
  if (!keeps_breaks()) return;
  Add(Kind::kIfBroken);
  pieces_.back().partner = broken_.size();
  broken_.emplace_back(text);
}

void Layout::IfFlat(std::string_view text) {
  keeps_breaks() ? Add(Kind::kIfFlat, text, Width(text)) : Word(text);
}

void Layout::Break(std::string_view flat) {
  keeps_breaks() ? Add(Kind::kBreak, flat, flat.size()) : Text(flat);
}

void Layout::BeginGroup() {
  if (keeps_breaks()) Open(Kind::kBegin);
}

void Layout::EndGroup() {
  if (keeps_breaks()) Close(Kind::kEnd);
}

void Layout::Force() {
  if (in_atom()) return;
  is_forced_ = true;
  for (size_t i = open_.size(); i > 0 && !pieces_[open_[i - 1]].is_forced; --i)
    pieces_[open_[i - 1]].is_forced = true;
}

void Layout::Indent() {
  if (!keeps_breaks()) return;
  // The group around brackets may always break.
  pieces_[open_.back()].is_exposed = false;
  ++brackets_;
  Open(Kind::kIndent);
}

void Layout::Dedent() {
  if (!keeps_breaks()) return;
  Close(Kind::kDedent);
  --brackets_;
}

void Layout::BeginParentheses(Breaks breaks) {
  if (!keeps_breaks()) return;
  BeginGroup();
  pieces_.back().breaks = breaks;
  // What stands before them may count on this break, unless it is so rarely taken.
  const bool is_exposed = breaks == Breaks::kWrapIfItHelps;
  IfBroken("(");
  pieces_.back().is_exposed = is_exposed;
  if (breaks == Breaks::kIfLong) return Indent();
  Open(Kind::kIndent);
  pieces_.back().is_exposed = is_exposed;
}

void Layout::EndParentheses() {
  if (!keeps_breaks()) return;
  const bool is_bracket = pieces_[open_[open_.size() - 2]].breaks == Breaks::kIfLong;
  Close(Kind::kDedent);
  IfBroken(")");
  if (is_bracket) --brackets_;
  EndGroup();
}

void Layout::Comment(std::string_view text, bool has_own_line, bool takes_room) {
  Force();
  if (is_trial_) return;
  // Two comments on one line would be one.
  uint32_t begin = size_;
  for (size_t i = pieces_.size(); i > 0 && !has_own_line && pieces_[i - 1].end == begin; --i) {
    const Piece& before = pieces_[i - 1];
    if (before.kind == Kind::kLines || before.kind == Kind::kIfBroken) break;
    has_own_line = before.kind == Kind::kComment || before.kind == Kind::kOwnComment;
    begin = before.begin;
  }
  has_own_line ? Add(Kind::kOwnComment, text) : LastComment(text, takes_room);
  if (brackets_ > 0) return;
  for (const uint32_t index : open_) pieces_[index].must_wrap = true;
}

void Layout::LastComment(std::string_view text, bool takes_room) {
  const std::string spaced = std::string(kBeforeComment).append(text);
  Add(Kind::kComment, spaced, takes_room ? Width(spaced) : 0);
}

class Layout::Printer {
 public:
  Printer(const Layout& layout, std::string_view margin, uint32_t line_length, std::string& out)
      : layout_(layout),
        pieces_(layout.pieces_),
        margin_(margin),
        line_length_(line_length),
        out_(out),
        indent_(margin_width_),
        column_(indent_) {}

  bool Run() {
    Print(0, pieces_.size(), false);
    TextBefore(pieces_.size());
    return fits_;
  }

 private:
  /// The pieces of a group, or of the whole line, each after the text before it.
  void Print(size_t begin, size_t end, bool is_broken) {
    for (size_t i = begin; i < end; ++i) {
      TextBefore(i);
      if (pieces_[i].kind == Kind::kBegin) {
        PrintGroup(i);
        i = pieces_[i].partner;
      } else {
        PrintPiece(pieces_[i], is_broken);
      }
    }
  }

  void PrintGroup(size_t index) {
    const Piece& group = pieces_[index];
    const Piece& end = pieces_[group.partner];
    const uint32_t width = end.offset - group.offset;
    // No parentheses can rescue a line that is too long before them, so a short value stays on it.
    const bool is_in_vain =
        group.breaks != Breaks::kIfLong && column_ >= line_length_ && width <= kShortValue;
    if (!group.is_forced && (is_in_vain || RestFits(group.partner + 1, column_ + width)))
      return Write(Flat(group.begin, end.begin), width);
    if (group.breaks == Breaks::kIfLong) return Print(index + 1, group.partner + 1, IsLive(group));
    is_wrapped_ = ShouldWrap(index);
    Print(index + 1, group.partner + 1, is_wrapped_);
    is_wrapped_ = false;
  }

  void PrintPiece(const Piece& piece, bool is_broken) {
    const std::string_view text = Flat(piece.begin, piece.end);
    switch (piece.kind) {
      case Kind::kLines:
        Write(text, 0);
        column_ = Width(text.substr(text.find_last_of("\r\n") + 1));
        return;
      case Kind::kIfBroken:
        if (is_broken) Write(layout_.broken_[piece.partner], Width(layout_.broken_[piece.partner]));
        return;
      case Kind::kIfFlat:
        if (!is_broken) Write(text, piece.width);
        return;
      case Kind::kBreak:
        return is_broken ? EndLine() : Write(text, piece.width);
      case Kind::kIndent:
      case Kind::kDedent:
        if (!is_broken) return;
        indent_ += piece.kind == Kind::kIndent ? kIndentWidth : -kIndentWidth;
        return EndLine();
      case Kind::kComment:
        // It stays on the last line that has text, even if a break has been taken since.
        out_ += text;
        return EndLine();
      case Kind::kOwnComment:
        EndLine();
        Write(text, 0);
        return EndLine();
      case Kind::kBegin:
      case Kind::kEnd:
        return;
    }
  }

  [[nodiscard]] std::string_view Flat(uint32_t begin, uint32_t end) const {
    return layout_.flat().substr(begin, end - begin);
  }

  /// That of the plain text before a piece, or before the end of the line.
  [[nodiscard]] uint32_t WidthBefore(size_t index) const {
    const uint32_t end = index < pieces_.size() ? pieces_[index].offset : layout_.width_;
    return index == 0 ? end : end - pieces_[index - 1].offset - pieces_[index - 1].width;
  }

  void TextBefore(size_t index) {
    const uint32_t end = index < pieces_.size() ? pieces_[index].begin : layout_.size_;
    Write(Flat(index == 0 ? 0 : pieces_[index - 1].end, end), WidthBefore(index));
  }

  void EndLine() {
    starts_line_ = true;
    column_ = indent_;
  }

  void Write(std::string_view text, uint32_t width) {
    if (text.empty()) return;
    if (starts_line_) {
      out_ += '\n';
      out_ += margin_;
      out_.append(indent_ - margin_width_, ' ');
      starts_line_ = false;
    }
    out_ += text;
    column_ += width;
    fits_ = fits_ && column_ <= line_length_;
  }

  [[nodiscard]] bool IsLive(const Piece& piece) const { return is_wrapped_ || !piece.is_exposed; }

  /// The width that `piece` adds if every live break is taken.
  [[nodiscard]] uint32_t BrokenWidth(const Piece& piece) const {
    if (piece.kind == Kind::kIfBroken)
      return IsLive(piece) ? Width(layout_.broken_[piece.partner]) : 0;
    return piece.kind == Kind::kIfFlat && IsLive(piece) ? 0 : piece.width;
  }

  /// Whether all after the piece before `index` fits, up to the first place where it could break.
  [[nodiscard]] bool RestFits(size_t index, uint32_t column) const {
    for (; column <= line_length_; ++index) {
      column += WidthBefore(index);
      if (index == pieces_.size()) break;
      const Piece& piece = pieces_[index];
      const bool is_break =
          piece.kind == Kind::kBreak || piece.kind == Kind::kIndent || piece.kind == Kind::kDedent;
      if ((is_break && IsLive(piece)) || piece.kind == Kind::kOwnComment) break;
      column += BrokenWidth(piece);
      if (piece.kind == Kind::kComment || piece.kind == Kind::kLines) break;
    }
    return column <= line_length_;
  }

  /// The column after a value whose own brackets are all broken, or one beyond the line's length if
  /// something outside them does not fit. `inside` is the `kIndent` of its parentheses.
  [[nodiscard]] uint32_t ColumnAfter(size_t inside, uint32_t column, uint32_t indent) const {
    for (size_t i = inside + 1; i <= pieces_[inside].partner; ++i) {
      const Piece& piece = pieces_[i];
      column += WidthBefore(i) + BrokenWidth(piece);
      if (column > line_length_) break;
      if (piece.kind == Kind::kLines) column = 0;
      if (piece.kind != Kind::kIndent) continue;
      i = piece.partner;
      column = indent;
    }
    return column;
  }

  [[nodiscard]] bool ShouldWrap(size_t index) const {
    const Piece& group = pieces_[index];
    if (group.must_wrap || group.breaks == Breaks::kWrapIfLong) return true;
    const size_t inside = index + 2;
    if (RestFits(group.partner + 1, ColumnAfter(inside, column_, indent_))) return false;
    const uint32_t deeper = indent_ + kIndentWidth;
    return group.breaks == Breaks::kWrapAsLastResort ||
           (column_ < line_length_ && ColumnAfter(inside, deeper, deeper) <= line_length_);
  }

  const Layout& layout_;
  const std::vector<Piece>& pieces_;
  std::string_view margin_;
  uint32_t margin_width_ = Width(margin_);
  uint32_t line_length_;
  std::string& out_;
  uint32_t indent_;
  uint32_t column_;
  /// A break has been taken, and is written with the next text.
  bool starts_line_ = false;
  bool is_wrapped_ = false;
  bool fits_ = true;
};

bool Layout::Print(std::string_view margin, uint32_t line_length, std::string& out) const {
  return Printer(*this, margin, line_length, out).Run();
}

}  // namespace tvmscript::format
