// Where numbers, strings and the parts of f-strings end. literals.cc computes their values.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "syntax/lexer.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::syntax {
namespace {

using enum TokenKind;

/// Past digits that single underscores may separate or precede.
const char* SkipDigits(const char* at, uint32_t base) {
  for (;;) {
    while (DigitValue(*at) < base) ++at;
    if (at[0] != '_' || DigitValue(at[1]) >= base) return at;
    ++at;
  }
}

struct Number {
  TokenKind kind = kInteger;
  const char* end = nullptr;
};

Number ScanNumber(const char* start) {
  if (const uint32_t base = BaseOf(start[1]); start[0] == '0' && base != 10) {
    const char* end = SkipDigits(start + 2, base);
    return {end == start + 2 ? kInvalid : kInteger, end};
  }
  Number number{kInteger, SkipDigits(start, 10)};
  const char*& at = number.end;
  if (*at == '.') number = {kFloat, IsDigit(at[1]) ? SkipDigits(at + 1, 10) : at + 1};
  if (ToLower(*at) == 'e') {
    const char* exponent = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
    if (IsDigit(*exponent)) number = {kFloat, SkipDigits(exponent, 10)};
  }
  if (ToLower(*at) == 'j') return {kImaginary, at + 1};
  if (number.kind == kInteger && start[0] == '0' &&
      std::any_of(start, at, [](char c) { return c != '0' && c != '_'; })) {
    number.kind = kInvalid;
  }
  return number;
}

/// Python lets these keywords touch a number, as in `1if x else 2`.
bool MayTouchNumber(std::string_view word) {
  static constexpr std::array kKeywords = {kAnd, kElse, kFor, kIf, kIn, kIs, kNot, kOr};
  return std::find(kKeywords.begin(), kKeywords.end(), KeywordOrName(word)) != kKeywords.end();
}

/// Past a backslash and the character that it protects.
const char* SkipEscape(const char* at) {
  if (IsLineEnd(at[1])) return SkipLineEnd(at + 1);
  return at + (at[1] == '\0' ? 1 : 2);
}

/// In an f-string a backslash protects no brace, but `\N{name}` holds two.
const char* SkipFormattedEscape(const char* at, bool raw) {
  if (at[1] == '{' || at[1] == '}') return at + 1;
  if (raw || at[1] != 'N' || at[2] != '{') return SkipEscape(at);
  at += 3;
  at += std::strcspn(at, "{}\"'\\\r\n");
  return *at == '}' ? at + 1 : at;
}

}  // namespace

void Lexer::LexNumber() {
  const auto [kind, end] = ScanNumber(at_);
  const char* word_end = end;
  while (IsWordByte(*word_end)) ++word_end;
  if (kind != kInvalid && (word_end == end || MayTouchNumber({end, word_end}))) {
    return Emit(kind, end);
  }
  const bool octal = std::all_of(at_, word_end, IsDigit);
  Reject(
      {Offset(at_), Offset(word_end)},
      octal ? "an integer cannot start with `0`; an octal one starts with `0o`" : "invalid number");
  at_ = word_end;
}

bool Lexer::LexPrefixedString(const char* quote) {
  static constexpr auto kPrefixes = std::to_array<std::pair<std::string_view, uint8_t>>({
      {"f", Token::kFormatted},
      {"r", Token::kRaw},
      {"b", Token::kBytes},
      {"u", 0},
      {"fr", Token::kFormatted | Token::kRaw},
      {"rf", Token::kFormatted | Token::kRaw},
      {"br", Token::kBytes | Token::kRaw},
      {"rb", Token::kBytes | Token::kRaw},
  });
  const auto same_letter = [](char a, char b) { return ToLower(a) == b; };
  const auto* prefix = std::find_if(kPrefixes.begin(), kPrefixes.end(), [&](const auto& row) {
    return std::equal(at_, quote, row.first.begin(), row.first.end(), same_letter);
  });
  if (prefix == kPrefixes.end()) return false;
  LexString(quote, prefix->second);
  return true;
}

void Lexer::LexString(const char* first_mark, uint8_t flags) {
  const char mark = *first_mark;
  if (first_mark[1] == mark && first_mark[2] == mark) flags |= Token::kTriple;
  const Quote quote{mark, flags, {Offset(at_), Offset(first_mark) + Token::QuoteBytes(flags)}};
  if ((flags & Token::kFormatted) == 0) return LexPlainString(quote);

  const size_t outside = brackets_.size();
  Emit(kFStringStart, begin_ + quote.opening.end);
  if (LexFormattedText(quote, /*in_format=*/false)) return Emit(kFStringEnd, at_ + quote.size());
  brackets_.resize(std::min(outside, brackets_.size()));
  SkipBrokenString(quote);
}

void Lexer::LexPlainString(Quote quote) {
  uint8_t flags = quote.flags;
  const char* at = begin_ + quote.opening.end;
  while (!quote.StandsAt(at)) {
    if (*at == '\0' || (IsLineEnd(*at) && !quote.triple())) {
      at_ = at;
      RejectUnclosedString(quote);
      return SkipBrokenString(quote);
    }
    if (*at == '\\' || *at == '\r') flags |= Token::kNeedsDecoding;
    at = *at == '\\' ? SkipEscape(at) : at + 1;
  }
  Emit(kString, at + quote.size(), quote.opening.end - quote.opening.begin, flags);
}

void Lexer::RejectUnclosedString(Quote quote) {
  Reject(quote.opening, fmt::format("the string is not closed before the end of the {}",
                                    *at_ == '\0' ? "file" : "line"));
}

/// Skips what is probably the rest of a string, and forgets the brackets that it may have closed.
void Lexer::SkipBrokenString(Quote quote) {
  if (quote.triple()) {
    while (*at_ != '\0' && !quote.StandsAt(at_)) ++at_;
    if (*at_ != '\0') at_ += quote.size();
    return;
  }
  at_ += std::strcspn(at_, "\r\n");
  const size_t line = Text({0, quote.opening.begin}).find_last_of("\r\n") + 1;
  while (!brackets_.empty() && brackets_.back().offset >= line) brackets_.pop_back();
}

/// Lexes text and fields, up to the closing quote or the end of a format. False on a mistake.
bool Lexer::LexFormattedText(Quote quote, bool in_format) {
  const uint8_t flags = quote.flags | Token::kNeedsDecoding;
  bool has_field = false;
  for (const char* at = at_;;) {
    const bool brace = *at == '{' || *at == '}';
    const bool unclosed = *at == '\0' || (IsLineEnd(*at) && !quote.triple());
    if (*at == '\\') {
      at = SkipFormattedEscape(at, (flags & Token::kRaw) != 0);
    } else if (brace && !in_format && at[1] == *at) {
      at += 2;
    } else if (!brace && !unclosed && !quote.StandsAt(at)) {
      ++at;
    } else {
      if (at != at_) Emit(kFStringText, at, 0, flags);
      if (*at != '{') break;
      if (!LexField(quote)) return false;
      has_field = true;
      at = at_;
    }
  }
  // CPython lets a line end between a format and its `}`, unless the format holds a field.
  if (in_format) return at_[has_field ? 0 : std::strspn(at_, " \t\f\r\n")] == '}';
  if (quote.StandsAt(at_)) return true;
  if (*at_ == '}') Reject({Offset(at_), Offset(at_ + 1)}, "a `}` in an f-string must be doubled");
  RejectUnclosedString(quote);
  return false;
}

bool Lexer::LexField(Quote quote) {
  const Span opener{Offset(at_), Offset(at_ + 1)};
  LexOne();
  const size_t depth = brackets_.size();
  // A forgotten `}` lets the closing quote open a string, which nothing closes.
  const auto meets_quote = [&] {
    return quote.StandsAt(at_) && !quote.triple() &&
           at_[1 + std::strcspn(at_ + 1, quote.mark == '"' ? "\"\\\r\n" : "'\\\r\n")] < ' ';
  };
  for (const size_t mistakes = mistakes_.size(); mistakes_.size() == mistakes;) {
    while (IsBlank(*at_)) ++at_;
    if (*at_ == '\0' || brackets_.size() < depth || meets_quote()) break;
    if (brackets_.size() == depth && *at_ == ':') {
      Emit(kFormatColon, at_ + 1);
      if (!LexFormattedText(quote, /*in_format=*/true)) break;
    }
    const bool closes = brackets_.size() == depth && *at_ == '}';
    if (IsLineEnd(*at_)) {
      ++at_;
    } else {
      LexOne();
    }
    if (closes) return true;
  }
  Reject(opener, "`{` is never closed");
  return false;
}

}  // namespace tvmscript::syntax
