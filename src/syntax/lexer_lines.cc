// Logical lines: indentation, comments, continuations, and the tokens that a whole line decides.

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "syntax/lexer.h"
#include "tvmscript/base/limits.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::syntax {
namespace {

using enum TokenKind;
using After = Indentation::After;

bool StartsWithWord(const char* at, std::string_view word) {
  return at[0] == word[0] && std::strncmp(at, word.data(), word.size()) == 0 &&
         !IsWordByte(at[word.size()]);
}

/// Whether a line starts as no expression can, which shows that an open bracket was forgotten.
bool StartsStatement(const char* at) {
  const char* end = at;
  while (IsWordByte(*end)) ++end;
  if (!IsBlank(*end) && !IsLineEnd(*end) && *end != ':') return false;
  switch (KeywordOrName({at, end})) {
    case kAssert:
    case kBreak:
    case kClass:
    case kContinue:
    case kDef:
    case kImport:
    case kPass:
    case kRaise:
    case kReturn:
    case kTry:
    case kWhile:
    case kWith:
      return true;
    default:
      return false;
  }
}

/// Past a plain string on one line, or null if `at` starts any other.
const char* SkipShortString(const char* at) {
  const char mark = *at;
  if (IsWordByte(at[-1]) || (at[1] == mark && at[2] == mark)) return nullptr;
  for (++at; *at != mark; ++at) {
    if (*at == '\\') ++at;
    if (*at == '\0' || IsLineEnd(*at)) return nullptr;
  }
  return at + 1;
}

/// Moves `at` past a decorator and its line end. False if what stands there may be something else.
bool SkipDecorator(const char*& at) {
  for (int depth = 0; depth > 0 || !IsLineEnd(*at);) {
    if (*at == '#') {
      at += std::strcspn(at, "\r\n");
    } else if (IsQuote(*at)) {
      const char* end = SkipShortString(at);
      if (end == nullptr) return false;
      at = end;
    } else {
      if (*at == '(' || *at == '[' || *at == '{') ++depth;
      if (*at == ')' || *at == ']' || *at == '}') --depth;
      if (*at == '\0' || depth < 0 || (depth == 0 && *at == ':')) return false;
      ++at;
    }
  }
  while (IsLineEnd(*at) || IsBlank(*at) || *at == '#')
    at += *at == '#' ? std::strcspn(at, "\r\n") : 1;
  return true;
}

/// Whether `tokens`, which follow `with`, are items in parentheses and not an expression in them.
bool AreParenthesizedItems(std::span<const Token> tokens) {
  if (tokens.size() < 4 || tokens[0].kind != kLeftParen || tokens[1].kind == kRightParen) {
    return false;
  }
  int depth = 0;
  bool in_lambda = false;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const TokenKind kind = tokens[i].kind;
    if (kind == kLeftParen || kind == kLeftBracket || kind == kLeftBrace) ++depth;
    if (kind == kRightParen || kind == kRightBracket || kind == kRightBrace) --depth;
    if (depth == 0) return tokens[i + 1].kind == kColon;
    if (depth > 1) continue;
    if (kind == kFor || kind == kAsyncFor || kind == kYield || kind == kWalrus) return false;
    if (kind == kLambda || kind == kColon) in_lambda = kind == kLambda;
    if ((i == 0 || kind == kComma) && tokens[i + 1].kind == kStar && !in_lambda) return false;
  }
  return false;
}

}  // namespace

Margin Lexer::SkipMargin() {
  Margin margin;
  std::optional<Margin> before_continuation;
  for (;;) {
    const char* spaces = at_;
    while (*at_ == ' ') ++at_;
    margin.columns += at_ - spaces;
    margin.characters += at_ - spaces;
    if (*at_ == '\t') {
      margin = {margin.columns / 8 * 8 + 8, margin.characters + 1};
      ++at_;
    } else if (*at_ == '\f') {
      margin = {};
      ++at_;
    } else if (*at_ == '\\' && SkipContinuation()) {
      if (!before_continuation && margin.columns > 0) before_continuation = margin;
    } else {
      return before_continuation.value_or(margin);
    }
  }
}

void Lexer::KeepTo(uint32_t begin, uint32_t end) {
  stop_ = end;
  if (begin == 0) return;
  at_ = begin_ + begin;
  outer_blocks_ = 1;
}

void Lexer::StartLine() {
  Margin margin = SkipMargin();
  while (*at_ == '#' || IsLineEnd(*at_)) {
    if (*at_ == '#') LexComment();
    if (IsLineEnd(*at_)) ++at_;
    margin = SkipMargin();
  }
  if (*at_ == '\0') return;
  if (Offset(at_) >= stop_) {
    stopped_at_ = Offset(std::exchange(at_, end_));
    return;
  }

  in_line_ = true;
  EmitLayout(margin);
  if (StartsWithWord(at_, "with") || StartsWithWord(at_, "async") || StartsWithWord(at_, "match")) {
    undecided_line_ = next_ - buffer_.data();
  } else if (indentation_.InMatch() && StartsWithWord(at_, "case")) {
    Emit(kCase, at_ + std::strlen("case"));
  }
}

void Lexer::EmitLayout(Margin margin) {
  const uint32_t start = Offset(at_);
  const Span blanks{start - margin.characters, start};
  if (!first_margin_) first_margin_ = blanks;

  const Indentation::Change change = indentation_.Enter(margin, after_);
  if (outer_blocks_ + indentation_.depth() > limits::kNesting) {
    throw Refusal{blanks, fmt::format("blocks are nested more than {} deep", limits::kNesting)};
  }
  if (change.indent) Append(kIndent, {start, start}, margin.characters);
  for (uint32_t i = 0; i < change.dedents; ++i) Append(kDedent, last().span);
  if (change.left_of_first) Reject(*first_margin_, "unexpected indentation");
  if (!change.mistake.empty()) Reject(blanks, std::string(change.mistake));
}

void Lexer::LexLineEnd() {
  at_ = SkipLineEnd(at_);
  if (brackets_.empty()) {
    EndLine(0);
    return StartLine();
  }
  const char* first = at_;
  while (IsBlank(*first)) ++first;
  const bool is_forgotten = (*first == '@' ? StartsDecorators(first) : StartsStatement(first)) ||
                            (indentation_.HasLevel(first - at_) && StaysOpen(first));
  if (!is_forgotten) {
    at_ = first;
    return;
  }
  AbandonBrackets("is never closed");
  EndLine(0);
  if (after_ != After::kMatch) after_ = After::kLostLines;
  StartLine();
}

/// Inside brackets, `@` is an operator unless its lines lead to a `def` or a `class`.
bool Lexer::StartsDecorators(const char* at) {
  if (at < no_decorators_before_) return false;
  bool is_whole = true;
  while (is_whole && *at == '@') is_whole = SkipDecorator(at);
  if (is_whole && (StartsWithWord(at, "def") || StartsWithWord(at, "class"))) return true;
  no_decorators_before_ = at;
  return false;
}

/// Whether code starts at `at`, and the innermost bracket is sure to be given up later anyway.
bool Lexer::StaysOpen(const char* at) {
  if (at < may_close_before_ || *at == '#' || *at == '\0' || IsLineEnd(*at)) return false;
  for (int depth = 1; *at != '\0';) {
    const char* next = at + 1;
    if (*at == '#') next = at + std::strcspn(at, "\r\n");
    if (IsQuote(*at)) next = SkipShortString(at);
    if (*at == '(' || *at == '[' || *at == '{') ++depth;
    if (*at == ')' || *at == ']' || *at == '}') --depth;
    if (next == nullptr || depth == 0) {
      may_close_before_ = at;
      return false;
    }
    if (IsLineEnd(*at) && StartsStatement(next + std::strspn(next, " \t\f"))) break;
    at = next;
  }
  return true;
}

void Lexer::LexComment() {
  const char* end = at_ + std::strcspn(at_, "\r\n");
  comments_.push_back({Offset(at_), Offset(end)});
  at_ = end;
}

bool Lexer::SkipContinuation() {
  if (!IsLineEnd(at_[1])) return false;
  const char* next_line = SkipLineEnd(at_ + 1);
  if (*next_line == '\0') {
    in_line_ = true;
    Reject({Offset(at_), Offset(at_ + 1)}, "the file ends after `\\`");
  }
  at_ = next_line;
  return true;
}

void Lexer::LexFileEnd() {
  if (!brackets_.empty()) AbandonBrackets("is not closed before the end of the file");
  if (in_line_) EndLine(Token::kEndsFile);
  const Span end = last().span;
  for (uint32_t i = 0; i < indentation_.depth(); ++i) Append(kDedent, end);
  indentation_ = {};
  // One is held back.
  Append(kEnd, end);
  Append(kEnd, end);
}

void Lexer::EndLine(uint8_t flags) {
  after_ = last().kind == kColon ? After::kColon : After::kStatement;
  if (undecided_line_) DecideLine({&buffer_[*undecided_line_], next_});
  undecided_line_.reset();
  const uint32_t end = last().span.end;
  Append(kNewline, {end, end}, 0, flags);
  in_line_ = false;
  line_rejected_ = false;
}

void Lexer::AbandonBrackets(std::string_view reason) {
  const Bracket open = brackets_.back();
  Reject({open.offset, open.offset + 1}, fmt::format("`{}` {}", open.opener, reason));
  brackets_.clear();
}

void Lexer::DecideLine(std::span<Token> line) {
  if (line.size() < 2) return;
  if (line[0].kind == kName) {
    after_ = After::kMatch;
    // No expression ends in a colon, and none has two names side by side.
    if (line.back().kind == kColon || line[1].kind == kName) line[0].kind = kMatch;
  } else if (AreParenthesizedItems(line.subspan(1))) {
    line[1].kind = kItemsParen;
  }
}

}  // namespace tvmscript::syntax
