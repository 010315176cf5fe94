#include "tvmscript/syntax/highlight.h"

#include <algorithm>
#include <vector>

#include "syntax/lexer.h"

namespace tvmscript::syntax {
namespace {

using enum TokenKind;

constexpr std::string_view kKeywordColour = "\x1b[1;32m";
constexpr std::string_view kNumberColour = "\x1b[36m";
constexpr std::string_view kStringColour = "\x1b[33m";
constexpr std::string_view kDecoratorColour = "\x1b[35m";
constexpr std::string_view kDefinitionColour = "\x1b[1;34m";
constexpr std::string_view kCommentColour = "\x1b[90m";
constexpr std::string_view kReset = "\x1b[0m";

struct Stroke {
  Span span;
  std::string_view colour;
};

/// Empty for a token that stays plain.
std::string_view ColourOf(TokenKind kind, TokenKind before) {
  switch (kind) {
    case kName:
      return before == kDef || before == kAsyncDef || before == kClass ? kDefinitionColour : "";
    case kInteger:
    case kFloat:
    case kImaginary:
      return kNumberColour;
    case kString:
    case kFStringStart:
    case kFStringText:
    case kFStringEnd:
      return kStringColour;
    default:
      return IsKeyword(kind) ? kKeywordColour : "";
  }
}

void PaintTokens(Lexer& tokens, std::vector<Stroke>& strokes) {
  bool in_decorator = false;
  for (tokens.Begin(); !tokens.At(kEnd); tokens.Advance()) {
    const Token& token = tokens.current();
    in_decorator = in_decorator && (token.kind == kName || token.kind == kDot);
    if (in_decorator) {
      strokes.back().span.end = token.span.end;
    } else if (token.kind == kAt && tokens.previous().span.empty()) {
      in_decorator = true;
      strokes.push_back({token.span, kDecoratorColour});
    } else if (const auto colour = ColourOf(token.kind, tokens.previous().kind); !colour.empty()) {
      strokes.push_back({token.span, colour});
    }
  }
}

/// In order of their starts.
std::vector<Stroke> Paint(const std::string& text) {
  SymbolTable symbols;
  std::vector<Span> comments;
  std::vector<Stroke> strokes;
  try {
    Lexer tokens(text, symbols, comments);
    PaintTokens(tokens, strokes);
  } catch (const Refusal&) {
    return {};
  }
  for (const Span comment : comments) strokes.push_back({comment, kCommentColour});
  std::inplace_merge(strokes.begin(), strokes.end() - std::ssize(comments), strokes.end(),
                     [](const Stroke& a, const Stroke& b) { return a.span.begin < b.span.begin; });
  return strokes;
}

}  // namespace

std::string Highlight(std::string_view text) {
  std::string painted;
  size_t done = 0;
  for (const auto& [span, colour] : Paint(std::string(text))) {
    if (span.begin < done) continue;  // A comment between the words of `is not`.
    painted.append(text, done, span.begin - done).append(colour);
    painted.append(text, span.begin, span.end - span.begin).append(kReset);
    done = span.end;
  }
  return painted.append(text, done);
}

}  // namespace tvmscript::syntax
