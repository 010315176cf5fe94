#include "tvmscript/syntax/typing.h"

#include <algorithm>
#include <utility>

#include "syntax/lexer.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::syntax {
namespace {

using enum TokenKind;

/// The tokens of the logical line in which `text` ends, without layout and mistakes.
std::vector<Token> LastLine(const std::string& text) {
  SymbolTable symbols;
  std::vector<Span> comments;
  std::vector<Token> line;
  try {
    Lexer tokens(text, symbols, comments);
    for (tokens.Begin(); !tokens.At(kEnd); tokens.Advance()) {
      const Token& token = tokens.current();
      if (token.kind == kNewline && !token.Has(Token::kEndsFile)) line.clear();
      if (!token.span.empty()) line.push_back(token);
    }
  } catch (const Refusal&) {
    line.clear();
  }
  return line;
}

std::string Spelling(std::string_view text, const Token& token) {
  return std::string(text.substr(token.span.begin, token.span.end - token.span.begin));
}

/// The dotted name with which `tokens` end, unless it follows `def`, `class` or another dot.
DottedName NameAtEnd(std::string_view text, std::span<const Token> tokens) {
  DottedName name;
  for (; !tokens.empty() && tokens.back().kind == kName; tokens = tokens.first(tokens.size() - 2)) {
    name.offset = tokens.back().span.begin;
    name.parts.push_back(Spelling(text, tokens.back()));
    const TokenKind before = tokens.size() > 1 ? tokens[tokens.size() - 2].kind : kNothing;
    if (before == kDef || before == kAsyncDef || before == kClass) break;
    if (before != kDot) {
      std::ranges::reverse(name.parts);
      return name;
    }
  }
  return {};
}

/// One entry for each open bracket. The callee is empty unless it opens a call.
std::vector<OpenCall> OpenBrackets(std::string_view text, std::span<const Token> line) {
  std::vector<OpenCall> open;
  // The commas between a lambda's parameters end no argument.
  std::vector<size_t> lambdas;
  for (size_t i = 0; i < line.size(); ++i) {
    const TokenKind kind = line[i].kind;
    const bool in_lambda = !lambdas.empty() && lambdas.back() == open.size();
    if (kind == kLeftParen) {
      open.push_back({NameAtEnd(text, line.first(i))});
    } else if (kind == kLeftBracket || kind == kLeftBrace || kind == kItemsParen) {
      open.emplace_back();
    } else if (kind == kLambda) {
      lambdas.push_back(open.size());
    } else if (kind == kColon && in_lambda) {
      lambdas.pop_back();
    } else if (open.empty()) {
      continue;
    } else if (kind == kRightParen || kind == kRightBracket || kind == kRightBrace) {
      open.pop_back();
    } else if (kind == kAssign && !in_lambda && line[i - 1].kind == kName) {
      open.back().keyword = Spelling(text, line[i - 1]);
    } else if (kind == kComma && !in_lambda && open.back().keyword.empty()) {
      ++open.back().positional;
    } else if (kind == kComma && !in_lambda) {
      open.back().keywords.push_back(std::exchange(open.back().keyword, {}));
    }
  }
  return open;
}

/// Whether `gap`, which holds no token, ends outside a comment and an open string.
bool EndsInCode(std::string_view gap) {
  const size_t line_end = gap.find_last_of("\r\n");
  const size_t first = gap.find_first_not_of(" \t\f\r\n");
  return (first == gap.npos || gap[first] == '#') &&
         std::ranges::all_of(gap.substr(line_end + 1), IsBlank);
}

}  // namespace

Span WordAt(std::string_view text, uint32_t cursor) {
  Span word{cursor, cursor};
  while (word.begin > 0 && IsWordByte(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && IsWordByte(text[word.end])) ++word.end;
  return word;
}

Typing FindTyping(std::string_view text, uint32_t cursor) {
  const Span word = WordAt(text, cursor);
  Typing typing{.word = word};

  // Without the word, which may be a keyword so far, as in `T.if`.
  const std::string before(text.substr(0, word.begin));
  const std::vector<Token> line = LastLine(before);
  if (line.empty()) return typing;
  const TokenKind last = line.back().kind;
  const bool is_code = EndsInCode(std::string_view(before).substr(line.back().span.end));
  if (last == kDot && is_code)
    typing.owner = NameAtEnd(before, std::span(line).first(line.size() - 1));

  std::vector<OpenCall> open = OpenBrackets(before, line);
  typing.starts_argument = is_code && (last == kLeftParen || last == kComma) && !open.empty() &&
                           !open.back().callee.parts.empty();
  while (!open.empty() && open.back().callee.parts.empty()) open.pop_back();
  if (!open.empty()) typing.call = std::move(open.back());
  return typing;
}

}  // namespace tvmscript::syntax
