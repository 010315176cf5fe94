#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/indentation.h"
#include "syntax/mistake.h"
#include "syntax/symbol_table.h"
#include "syntax/token.h"

namespace tvmscript::syntax {

/// A cursor over the tokens of a text, which it lexes a batch at a time.
///
/// Every logical line ends in `kNewline` and every `kIndent` has its `kDedent`, whatever the text.
/// A mistake becomes a `kInvalid` token; nesting past the limit throws `Refusal`.
class Lexer {
 public:
  /// Lexes `text` up to its first NUL. Names go to `symbols`, and comments to `comments`.
  Lexer(const std::string& text, SymbolTable& symbols, std::vector<Span>& comments);
  Lexer(const Lexer&) = delete;
  Lexer& operator=(const Lexer&) = delete;

  /// Before `Begin`: starts at the line at `begin`, which stands in a class unless that is 0, and
  /// takes the first logical line that starts at or after `end` for the end of the text.
  void KeepTo(uint32_t begin, uint32_t end);
  /// Where that line starts, after its indentation; nothing if the text ended first.
  [[nodiscard]] std::optional<uint32_t> stopped_at() const { return stopped_at_; }

  /// Lexes the first batch. Call it once, before anything else.
  void Begin() { Refill(); }
  void Advance() {
    if (++current_ == batch_end_) Refill();
  }

  /// References are valid until `Advance`.
  [[nodiscard]] const Token& current() const { return *current_; }
  [[nodiscard]] const Token& previous() const { return current_[-1]; }
  [[nodiscard]] const Token& before_previous() const { return current_[-2]; }
  [[nodiscard]] bool At(TokenKind kind) const { return current_->kind == kind; }

  [[nodiscard]] std::string_view Text(Span span) const {
    return {begin_ + span.begin, span.end - span.begin};
  }
  [[nodiscard]] const Mistake& MistakeOf(const Token& invalid) const {
    return mistakes_[invalid.value];
  }

 private:
  struct Bracket {
    char opener;
    uint32_t offset;
  };
  /// The delimiter of a string, and the flags of its prefix.
  struct Quote {
    char mark;
    uint8_t flags;
    /// The prefix and the first delimiter.
    Span opening;
    [[nodiscard]] bool triple() const { return (flags & Token::kTriple) != 0; }
    [[nodiscard]] uint32_t size() const { return Token::QuoteBytes(flags); }
    [[nodiscard]] bool StandsAt(const char* at) const {
      return at[0] == mark && (!triple() || (at[1] == mark && at[2] == mark));
    }
  };

  // lexer.cc
  void Refill();
  void LexNext();
  /// `LexNext` for other files, in which it is not inlined.
  void LexOne();
  void LexWord();
  void LexKeyword(TokenKind kind, const char* end);
  void LexSymbol();
  void LexOpener(TokenKind kind);
  void LexCloser(TokenKind kind, char opener);
  void RejectCloser(char opener);
  void RejectCharacter(const char* at);

  // lexer_lines.cc
  void StartLine();
  void EmitLayout(Margin margin);
  Margin SkipMargin();
  void LexLineEnd();
  bool StartsDecorators(const char* at);
  bool StaysOpen(const char* at);
  void LexComment();
  bool SkipContinuation();
  void LexFileEnd();
  void EndLine(uint8_t flags);
  void AbandonBrackets(std::string_view reason);
  void DecideLine(std::span<Token> line);

  // lexer_literals.cc
  void LexNumber();
  bool LexPrefixedString(const char* quote);
  void LexString(const char* first_mark, uint8_t flags);
  void LexPlainString(Quote quote);
  void RejectUnclosedString(Quote quote);
  void SkipBrokenString(Quote quote);
  bool LexFormattedText(Quote quote, bool in_format);
  bool LexField(Quote quote);

  [[nodiscard]] uint32_t Offset(const char* at) const { return at - begin_; }
  /// Makes a token of the text up to `end`.
  void Emit(TokenKind kind, const char* end, uint32_t value = 0, uint8_t flags = 0) {
    Append(kind, {Offset(at_), Offset(end)}, value, flags);
    at_ = end;
  }
  void Append(TokenKind kind, Span span, uint32_t value = 0, uint8_t flags = 0) {
    if (next_ == buffer_end_) GrowBuffer();
    *next_++ = {kind, flags, value, span};
  }
  void GrowBuffer();
  /// Appends a `kInvalid` at the cursor, unless the logical line has one already.
  void Reject(Span span, std::string message);
  [[nodiscard]] Token& last() { return next_[-1]; }

  const Token* current_ = nullptr;
  /// The last token is held back from the parser, since the next one may change it.
  const Token* batch_end_ = nullptr;
  Token* next_ = nullptr;
  Token* buffer_end_ = nullptr;
  std::vector<Token> buffer_;

  const char* begin_;
  const char* end_;
  const char* at_;
  uint32_t stop_ = UINT32_MAX;
  std::optional<uint32_t> stopped_at_;
  /// The blocks around the first line.
  uint32_t outer_blocks_ = 0;
  SymbolTable& symbols_;
  std::vector<Span>& comments_;
  std::vector<Mistake> mistakes_;
  std::vector<Bracket> brackets_;

  Indentation indentation_;
  Indentation::After after_ = Indentation::After::kStatement;
  /// The indentation of the first line.
  std::optional<Span> first_margin_;
  /// Where in `buffer_` the logical line starts, if its meaning depends on how it ends.
  std::optional<size_t> undecided_line_;
  /// Up to here, no `@` inside brackets starts a decorator.
  const char* no_decorators_before_ = begin_;
  /// Up to here, `StaysOpen` has looked in vain.
  const char* may_close_before_ = begin_;
  bool in_line_ = false;
  bool line_rejected_ = false;
};

}  // namespace tvmscript::syntax
