#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "tvmscript/syntax/characters.h"
#include "tvmscript/syntax/lines.h"
#include "tvmscript/syntax/tree.h"

namespace tvmscript::format {

inline bool HasLineEnd(std::string_view text) {
  return std::ranges::any_of(text, syntax::IsLineEnd);
}

/// The columns of white space that `line` starts with, as Python counts them.
inline uint32_t Indentation(std::string_view line) {
  constexpr uint32_t kTabStop = 8;
  uint32_t columns = 0;
  for (const char c : line.substr(0, line.find_first_not_of(" \t")))
    columns += c == '\t' ? kTabStop - columns % kTabStop : 1;
  return columns;
}

/// Follows the text token by token while the tree is walked. It supplies what the tree leaves out:
/// parentheses, trailing commas, empty lines and comments.
class Cursor {
 public:
  explicit Cursor(const syntax::Tree& tree)
      : text_(tree.source().text()),
        comments_(tree.comments()),
        has_ascii_names_(std::ranges::all_of(tree.spellings(), [](std::string_view name) {
          return std::ranges::all_of(name, [](char c) { return syntax::IsAscii(c); });
        })) {}

  [[nodiscard]] bool has_ascii_names() const { return has_ascii_names_; }

  /// The end of what has been read.
  [[nodiscard]] uint32_t at() const { return at_; }
  /// The comments on the way still wait.
  void MoveTo(uint32_t offset) { at_ = offset; }
  /// Those before `offset` are done with.
  void JumpTo(uint32_t offset) {
    at_ = offset;
    next_ = CommentsBefore(offset).size();
  }

  [[nodiscard]] std::string_view Text(Span span) const {
    return text_.substr(span.begin, span.end - span.begin);
  }
  /// Zero at the end of the text.
  [[nodiscard]] char operator[](uint32_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }

  /// Where the first token from `offset` on starts.
  [[nodiscard]] uint32_t TokenAfter(uint32_t offset) const {
    const char c = (*this)[offset];
    return c > '#' && c != '\\' ? offset : syntax::TokenAfter(text_, offset);
  }
  [[nodiscard]] uint32_t NextToken() const { return TokenAfter(at_); }
  [[nodiscard]] char Peek() const { return (*this)[NextToken()]; }
  void Pass(std::string_view token) { at_ = NextToken() + token.size(); }
  bool Take(char token) {
    const uint32_t next = NextToken();
    if ((*this)[next] == token) at_ = next + 1;
    return at_ > next;
  }
  /// Passes the parentheses that open before `node`, and counts them.
  uint32_t OpenParentheses(const syntax::Node& node) {
    uint32_t count = 0;
    while (NextToken() < node.span.begin && Take('(')) ++count;
    return count;
  }
  void CloseParentheses(uint32_t count) {
    for (; count > 0; --count) Pass(")");
  }
  /// The end of the `count` parentheses that close after `node`.
  [[nodiscard]] uint32_t AfterParentheses(const syntax::Node& node, uint32_t count) const {
    uint32_t end = node.span.end;
    for (; count > 0; --count) end = TokenAfter(end) + 1;
    return end;
  }
  /// Past the blanks and the semicolon that may follow a statement.
  [[nodiscard]] uint32_t SkipSemicolon(uint32_t offset) const {
    // No line starts with one, so it is the statement's even after a backslash.
    const uint32_t next = (*this)[offset] == '\n' ? offset : TokenAfter(offset);
    return syntax::SkipBlanks(text_, (*this)[next] == ';' ? next + 1 : offset);
  }

  [[nodiscard]] uint32_t LineEnd(uint32_t offset) const { return syntax::LineEnd(text_, offset); }
  /// The blanks right before `offset`. If lines of only a backslash lead to it, Python takes the
  /// first of them that is indented.
  [[nodiscard]] std::string_view Margin(uint32_t offset) const {
    std::string_view margin;
    for (uint32_t end = offset;;) {
      uint32_t begin = end;
      while (begin > 0 && (text_[begin - 1] == ' ' || text_[begin - 1] == '\t')) --begin;
      if (begin < end) margin = Text({begin, end});
      begin = syntax::BlanksBefore(text_, begin);
      if (begin < 2 || !syntax::IsLineEnd(text_[begin - 1])) return margin;
      end = begin - (Text({0, begin}).ends_with("\\\r\n") ? 3 : 2);
      if (text_[end] != '\\' || !StartsLine(end)) return margin;
    }
  }
  [[nodiscard]] uint32_t Column(uint32_t offset) const { return Indentation(Margin(offset)); }
  [[nodiscard]] bool StartsLine(uint32_t offset) const { return syntax::StartsLine(text_, offset); }
  /// Whether a line of nothing but blanks lies in `span`.
  [[nodiscard]] bool HasEmptyLine(Span span) const {
    bool is_empty = false;
    for (uint32_t i = span.begin; i < span.end; ++i) {
      if (text_[i] == '\r' && (*this)[i + 1] == '\n') continue;
      if (syntax::IsLineEnd(text_[i]) && is_empty) return true;
      if (!syntax::IsBlank(text_[i])) is_empty = syntax::IsLineEnd(text_[i]);
    }
    return false;
  }

  /// The first comment that waits, if it starts before `offset`; or null.
  [[nodiscard]] const Span* CommentBefore(uint32_t offset) const {
    return next_ < comments_.size() && comments_[next_].begin < offset ? &comments_[next_]
                                                                       : nullptr;
  }
  std::string_view TakeComment() { return Text(comments_[next_++]); }
  /// All of the file's that start in `span`.
  [[nodiscard]] std::span<const Span> CommentsIn(Span span) const {
    return CommentsBefore(span.end).subspan(CommentsBefore(span.begin).size());
  }

 private:
  [[nodiscard]] std::span<const Span> CommentsBefore(uint32_t offset) const {
    return comments_.first(std::ranges::lower_bound(comments_, offset, {}, &Span::begin) -
                           comments_.begin());
  }

  std::string_view text_;
  std::span<const Span> comments_;
  bool has_ascii_names_;
  uint32_t at_ = 0;
  size_t next_ = 0;
};

}  // namespace tvmscript::format
