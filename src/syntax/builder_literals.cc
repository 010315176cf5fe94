// Numbers, strings and f-strings.

#include <utility>

#include "syntax/builder.h"
#include "syntax/literals.h"
#include "tvmscript/syntax/characters.h"

namespace tvmscript::syntax {
namespace {

bool HasNamedEscape(const Token& token, std::string_view written) {
  if (!token.Has(Token::kNeedsDecoding) || token.Has(Token::kRaw) || token.Has(Token::kBytes))
    return false;
  for (size_t at = written.find('\\'); at != written.npos; at = written.find('\\', at + 2)) {
    if (written.substr(at + 1).starts_with('N')) return true;
  }
  return false;
}

}  // namespace

using enum Kind;

void Builder::PushNumber() {
  const Token& token = tokens_.previous();
  const std::string_view text = tokens_.Text(token.span);
  if (token.kind == TokenKind::kInteger) {
    const std::optional<uint64_t> value = DecodeInteger(text);
    Push(kInteger, token.span).payload.integer = value.value_or(0);
    if (!value) Set(Node::kHuge);
  } else {
    const Kind kind = token.kind == TokenKind::kFloat ? kFloat : kImaginary;
    Push(kind, token.span).payload.real = DecodeFloat(text);
  }
}

void Builder::PushText(Kind kind, Span span, std::string_view value) {
  Node& node = Push(kind, span);
  node.payload.bytes = value.data();
  node.count = value.size();
}

std::string_view Builder::Keep(std::string_view text) {
  if (text.empty()) return "";
  char* copy = storage_.arena.Allocate<char>(text.size());
  return {copy, text.copy(copy, text.size())};
}

std::string_view Builder::Decode(Span text, uint8_t flags) {
  if ((flags & Token::kNeedsDecoding) == 0) return tokens_.Text(text);
  scratch_.clear();
  DecodeString(tokens_.Text(text), text.begin, flags, scratch_);
  return Keep(scratch_);
}

void Builder::PushString() {
  const Token& token = tokens_.previous();
  Span text = token.span;
  if (token.kind == TokenKind::kString) {
    text = {text.begin + token.value, text.end - Token::QuoteBytes(token.flags)};
  }
  const std::string_view written = tokens_.Text(text);
  if (token.Has(Token::kBytes) && !std::all_of(written.begin(), written.end(), IsAscii)) {
    throw Mistake{token.span, "a bytes literal can only hold ASCII characters"};
  }
  PushText(token.Has(Token::kBytes) ? kBytes : kString, token.span, Decode(text, token.flags));
  if (HasNamedEscape(token, written)) Set(Node::kNamedEscape);
}

/// Leaves only the fields since `start`, and one node for each run of text that is not empty.
void Builder::JoinTexts(Mark start) {
  const std::vector<Entry> parts(stack_.begin() + start.size, stack_.end());
  stack_.resize(start.size);
  Span run;
  bool has_named_escape = false;
  scratch_.clear();
  const auto end_run = [&] {
    if (!scratch_.empty()) PushText(kString, run, Keep(scratch_));
    if (std::exchange(has_named_escape, false)) Set(Node::kNamedEscape);
    scratch_.clear();
  };
  for (const Entry& part : parts) {
    if (part.node.kind == kField) {
      end_run();
      stack_.push_back(part);
    } else if (part.node.count > 0) {
      run = {scratch_.empty() ? part.node.span.begin : run.begin, part.node.span.end};
      scratch_ += part.node.string();
      has_named_escape = has_named_escape || part.node.Has(Node::kNamedEscape);
    }
  }
  end_run();
}

void Builder::CloseStrings(Mark start) {
  if (Count(start) == 1 && top().kind != kFString) return;
  const auto count = [&](Kind kind) -> uint32_t {
    return std::count_if(stack_.begin() + start.size, stack_.end(),
                         [kind](const Entry& part) { return part.node.kind == kind; });
  };
  const uint32_t bytes = count(kBytes);
  if (bytes != 0 && bytes != Count(start)) {
    throw Mistake{SpanFrom(start), "cannot join a bytes literal and a string"};
  }
  if (count(kFString) > 0) return CloseFormat(start);
  JoinTexts(start);
  const std::string_view value = Count(start) == 0 ? "" : top().string();
  const bool has_named_escape = Count(start) != 0 && top().Has(Node::kNamedEscape);
  stack_.resize(start.size);
  PushText(bytes == 0 ? kString : kBytes, SpanFrom(start), value);
  if (has_named_escape) Set(Node::kNamedEscape);
}

void Builder::CloseFormat(Mark start) {
  JoinTexts(start);
  Close(kFString, start);
}

Span Builder::EchoedText(Mark start) const {
  return {start.begin + 1, tokens_.current().span.begin};
}

Op Builder::Conversion() const {
  const Span span{tokens_.before_previous().span.begin, tokens_.previous().span.end};
  const std::string_view text = tokens_.Text(span);
  if (text == "!r") return Op::kRepr;
  if (text == "!s") return Op::kStr;
  if (text == "!a") return Op::kAscii;
  throw Mistake{span, "expected `!r`, `!s` or `!a`"};
}

void Builder::CloseField(Mark start, const Field& field) {
  const bool plain = field.conversion == Op::kNone && Count(start) == 1;
  Fill(start, 2).Close(kField, start).Set(field.conversion);
  if (field.echo.empty()) return;
  if (plain) Set(Op::kRepr);
  PushText(kString, {start.begin, start.begin},
           Decode(field.echo, Token::kRaw | Token::kNeedsDecoding));
  std::swap(stack_[start.size], stack_.back());
}

}  // namespace tvmscript::syntax
