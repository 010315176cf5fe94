// The wording of the mistakes that the grammar finds.

#include <fmt/core.h>

#include "syntax/builder.h"

namespace tvmscript::syntax {

using enum TokenKind;

std::string Builder::Quoted(const Token& token) const {
  constexpr size_t kLongestQuote = 40;
  if (token.Has(Token::kEndsFile)) return std::string(Describe(kEnd));
  const std::string_view text = tokens_.Text(token.span);
  const bool word = token.kind >= kName && token.kind <= kImaginary;
  if (word && text.size() <= kLongestQuote) return fmt::format("`{}`", text);
  return std::string(Describe(token.kind));
}

std::string Builder::AfterPrevious() const {
  const Token& previous = tokens_.previous();
  return previous.span.empty() ? "" : " after " + Quoted(previous);
}

void Builder::FailUnexpected() const {
  const Token& found = tokens_.current();
  if (found.kind == kIndent) {
    throw Mistake{{found.span.begin - found.value, found.span.end}, "unexpected indentation"};
  }
  std::string name = Quoted(found);
  if (name.front() != '`') name.erase(0, name.find(' ') + 1);  // Its article.
  throw Mistake{found.span, fmt::format("unexpected {}{}", name, AfterPrevious())};
}

void Builder::FailExpecting(std::string_view expected) const {
  const Token& found = tokens_.current();
  throw Mistake{found.span,
                fmt::format("expected {}{}, found {}", expected, AfterPrevious(), Quoted(found))};
}

void Builder::FailExpecting(TokenKind expected) const {
  switch (expected) {
    case kNewline:
      FailUnexpected();
    case kIndent:
      throw Mistake{tokens_.before_previous().span, "expected an indented block after `:`"};
    case kRightParen:
    case kRightBracket:
    case kRightBrace:
      switch (tokens_.previous().kind) {
        case kComma:
        case kLeftParen:
        case kLeftBracket:
        case kLeftBrace:
          FailUnexpected();
        default:
          FailExpecting(fmt::format("`,` or {}", Describe(expected)));
      }
    default:
      FailExpecting(Describe(expected));
  }
}

void Builder::Abandon(Mark start, const Mistake& mistake) {
  storage_.diagnostics.push_back(
      Diagnostic::At(codes::kSyntaxError, storage_.source, mistake.span, mistake.message));
  stack_.resize(start.size);
  operators_.clear();
}

void Builder::RefuseHeight() const {
  const Token& previous = tokens_.previous();
  throw Refusal{previous.span,
                fmt::format("the syntax tree is more than {} levels high", limits::kTreeHeight)};
}

}  // namespace tvmscript::syntax
