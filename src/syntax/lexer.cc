// Batches, words, symbols and brackets.

#include "syntax/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tvmscript/base/limits.h"
#include "tvmscript/base/utf8.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::syntax {
namespace {

using enum TokenKind;

/// Few enough that a batch stays in the first-level cache.
constexpr ptrdiff_t kBatchTokens = 256;
/// A batch starts with two tokens that the parser has passed, and the one that was held back.
constexpr ptrdiff_t kKeptTokens = 3;

struct Spelling {
  std::string_view text;
  TokenKind kind = kNothing;
};

/// For each first character, the symbols that start with it, longest first.
constexpr auto kSymbols = [] {
  std::array<std::array<Spelling, 4>, 128> table{};
  const auto add = [&table](Spelling symbol) {
    for (Spelling& slot : table[symbol.text[0]]) {
      if (slot.text.size() < symbol.text.size()) std::swap(slot, symbol);
    }
  };
#define TOKEN(name, description)
#define KEYWORD TOKEN
#define SYMBOL(name, spelling) add({spelling, k##name});
#include "tokens.def"
  return table;
}();

/// One token for two keywords that an LL(1) grammar could not tell from the first alone.
TokenKind Joined(TokenKind first, TokenKind second) {
  if (first == kIs && second == kNot) return kIsNot;
  if (first == kNot && second == kIn) return kNotIn;
  if (first == kAsync && second == kDef) return kAsyncDef;
  if (first == kAsync && second == kFor) return kAsyncFor;
  if (first == kAsync && second == kWith) return kAsyncWith;
  return kNothing;
}

}  // namespace

Lexer::Lexer(const std::string& text, SymbolTable& symbols, std::vector<Span>& comments)
    : buffer_(kBatchTokens + kBatchTokens / 4),
      begin_(text.data()),
      end_(begin_ + text.size()),
      at_(begin_ + (text.starts_with(utf8::kByteOrderMark) ? utf8::kByteOrderMark.size() : 0)),
      symbols_(symbols),
      comments_(comments) {
  brackets_.reserve(16);
  next_ = buffer_.data();
  buffer_end_ = next_ + buffer_.size();
  const Span start{Offset(at_), Offset(at_)};
  while (next_ < &buffer_[kKeptTokens - 1]) Append(kNewline, start);
}

void Lexer::GrowBuffer() {
  const size_t used = buffer_.size();
  buffer_.resize(2 * used);
  next_ = &buffer_[used];
  buffer_end_ = next_ + used;
}

[[gnu::always_inline]] inline void Lexer::LexWord() {
  const char* end = at_ + 1;
  while (IsWordByte(*end)) ++end;
  if (IsQuote(*end) && LexPrefixedString(end)) return;
  const SymbolTable::Word& word = symbols_.Intern({at_, end}, end_ - at_);
  if (word.kind != kName) return LexKeyword(word.kind, end);
  // Two names side by side are valid only as `type Alias`.
  if (last().kind == kName && Text(last().span) == "type") last().kind = kType;
  Emit(kName, end, word.symbol);
}

[[gnu::always_inline]] inline void Lexer::LexOpener(TokenKind kind) {
  if (brackets_.size() == limits::kNesting) {
    throw Refusal{{Offset(at_), Offset(at_ + 1)},
                  fmt::format("brackets are nested more than {} deep", limits::kNesting)};
  }
  brackets_.push_back({*at_, Offset(at_)});
  Emit(kind, at_ + 1);
}

[[gnu::always_inline]] inline void Lexer::LexCloser(TokenKind kind, char opener) {
  if (brackets_.empty() || brackets_.back().opener != opener) return RejectCloser(opener);
  brackets_.pop_back();
  Emit(kind, at_ + 1);
}

[[gnu::always_inline]] inline void Lexer::LexNext() {
  while (*at_ == ' ') ++at_;
  switch (*at_) {
      // clang-format off
    case '(':  return LexOpener(kLeftParen);
    case '[':  return LexOpener(kLeftBracket);
    case '{':  return LexOpener(kLeftBrace);
    case ')':  return LexCloser(kRightParen, '(');
    case ']':  return LexCloser(kRightBracket, '[');
    case '}':  return LexCloser(kRightBrace, '{');
    case ',':  return Emit(kComma, at_ + 1);
    case '"':
    case '\'': return LexString(at_, 0);
    case '\n':
    case '\r': return LexLineEnd();
    case '#':  return LexComment();
    case '\0': return LexFileEnd();
      // clang-format on
    case '.':
      if (IsDigit(at_[1])) return LexNumber();
      return at_[1] == '.' ? LexSymbol() : Emit(kDot, at_ + 1);
    case '=':
      return at_[1] == '=' ? LexSymbol() : Emit(kAssign, at_ + 1);
    case ':':
      return at_[1] == '=' ? LexSymbol() : Emit(kColon, at_ + 1);
    default:
      if (!IsWordByte(*at_)) return LexSymbol();
      return IsDigit(*at_) ? LexNumber() : LexWord();
  }
}

void Lexer::LexOne() { LexNext(); }

void Lexer::Refill() {
  if (current_ == nullptr) {
    StartLine();
  } else {
    next_ = std::copy(next_ - kKeptTokens, next_, buffer_.data());
  }
  while (next_ - buffer_.data() < kBatchTokens || undecided_line_) {
    LexNext();
    if (last().kind == kEnd) break;
  }
  current_ = &buffer_[kKeptTokens - 1];
  batch_end_ = &last();
}

void Lexer::LexKeyword(TokenKind kind, const char* end) {
  if (kind == kInvalid) {
    RejectCharacter(at_ + NameLength({at_, end}));
    at_ = end;
  } else if (const TokenKind joined = Joined(last().kind, kind); joined != kNothing) {
    last().kind = joined;
    last().span.end = Offset(end);
    at_ = end;
  } else {
    Emit(kind, end);
  }
}

void Lexer::LexSymbol() {
  for (const auto& [text, kind] : kSymbols[*at_]) {
    if (text.empty()) break;
    if (text.size() < 2 || (text[1] == at_[1] && (text.size() < 3 || text[2] == at_[2]))) {
      return Emit(kind, at_ + text.size());
    }
  }
  if (*at_ == '\\' && SkipContinuation()) return;
  if (!IsBlank(*at_)) RejectCharacter(at_);
  ++at_;
}

void Lexer::RejectCloser(char opener) {
  const Span closer{Offset(at_), Offset(at_ + 1)};
  if (brackets_.empty()) {
    Reject(closer, fmt::format("`{}` closes no bracket", *at_));
  } else {
    Reject(closer, fmt::format("`{}` does not close the open `{}`", *at_, brackets_.back().opener));
    const auto partner = std::find_if(brackets_.rbegin(), brackets_.rend(),
                                      [opener](Bracket open) { return open.opener == opener; });
    brackets_.erase((partner == brackets_.rend() ? brackets_.end() : partner.base()) - 1,
                    brackets_.end());
  }
  ++at_;
}

void Lexer::RejectCharacter(const char* at) {
  const utf8::Character character = utf8::Decode({at, end_});
  const Span span{Offset(at), Offset(at + character.bytes)};
  const auto code_point = static_cast<uint32_t>(character.code_point);
  if (*at == '\\') {
    Reject(span, at[1] == '\0' ? "the file ends after `\\`" : "expected a new line after `\\`");
  } else if (code_point > ' ' && code_point <= '~') {
    Reject(span, fmt::format("invalid character `{}`", *at));
  } else {
    Reject(span, fmt::format("invalid character U+{:04X}", code_point));
  }
}

void Lexer::Reject(Span span, std::string message) {
  if (line_rejected_) return;
  line_rejected_ = true;
  Append(kInvalid, {Offset(at_), Offset(at_)}, mistakes_.size());
  mistakes_.push_back({span, std::move(message)});
}

}  // namespace tvmscript::syntax
