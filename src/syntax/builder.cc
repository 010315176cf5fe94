// The node stack, brackets, and the statements whose children need more than gathering.

#include "syntax/builder.h"

#include <memory>

namespace tvmscript::syntax {

using enum Kind;

Builder::Builder(Tree::Storage& storage)
    : tokens_(storage.source.text(), storage.symbols, storage.comments), storage_(storage) {
  stack_.reserve(64);
}

Builder& Builder::Close(Kind kind, Mark start) {
  const uint32_t count = Count(start);
  if (count == 0) {
    Push(kind, SpanFrom(start));
    return *this;
  }
  auto* children = storage_.arena.Allocate<Node>(count);
  Entry* entries = &stack_[start.size];
  uint32_t height = 0;
  for (uint32_t i = 0; i < count; ++i) {
    std::construct_at(children + i, entries[i].node);
    height = std::max(height, entries[i].height);
  }
  if (height == limits::kTreeHeight) RefuseHeight();
  *entries = {{kind, Op::kNone, 0, count, SpanFrom(start), {children}}, start.begin, height + 1};
  stack_.erase(stack_.begin() + start.size + 1, stack_.end());
  return *this;
}

Node Builder::Finish() {
  Close(kModule, {0, 0});
  top().span.end = storage_.source.text().size();
  return top();
}

Node::Flag Builder::AsyncFlag() const {
  const bool async = tokens_.At(TokenKind::kAsyncDef) || tokens_.At(TokenKind::kAsyncFor) ||
                     tokens_.At(TokenKind::kAsyncWith);
  return async ? Node::kAsync : Node::Flag{};
}

Op Builder::ParameterKind() const {
  if (tokens_.At(TokenKind::kStar)) return Op::kVariadic;
  if (tokens_.At(TokenKind::kDoubleStar)) return Op::kKeywordVariadic;
  return tokens_.At(TokenKind::kSlash) ? Op::kPositionalOnly : Op::kPositional;
}

bool Builder::CloseIfComprehension(Kind kind, Mark start) {
  if (Count(start) < 2 || stack_[start.size + 1].node.kind != kForClause) return false;
  if (top().kind != kForClause || HasTrailingComma()) {
    throw Mistake{SpanFrom(start), "a comprehension cannot have further items"};
  }
  Close(kind, start).Check(CheckComprehension);
  return true;
}

void Builder::CloseParentheses(Mark start) {
  // The comma of `(yield a,)` belongs to the `yield`.
  if (Count(start) == 1 &&
      (!HasTrailingComma() || top().span.Contains(tokens_.before_previous().span))) {
    CheckNotStarred(top());
    stack_.back().begin = start.begin;
  } else if (!CloseIfComprehension(kGenerator, start)) {
    Close(kTuple, start);
  }
  Set(Node::kParenthesized);
}

void Builder::CloseBrackets(Mark start) {
  if (!CloseIfComprehension(kListComprehension, start)) Close(kList, start);
}

void Builder::CloseBraces(Mark start) {
  const Kind first = Count(start) == 0 ? kPair : stack_[start.size].node.kind;
  const bool keyed = first == kPair || first == kDoubleStarred;
  if (CloseIfComprehension(keyed ? kDictComprehension : kSetComprehension, start)) return;
  Close(keyed ? kDict : kSet, start).Check(CheckEntries);
}

void Builder::CloseCall(Mark start) {
  Close(kCall, start);
  const std::span<const Node> arguments = top().children().subspan(1);
  if (arguments.size() > 1 || HasTrailingComma()) CheckArguments(arguments);
}

void Builder::CloseParameters(Mark start) {
  Node& list = Close(kParameters, start).top();
  if (list.count == 0) return;
  CheckParameters(list.children());

  // The children were copied into the arena just now, so they are ours to change.
  const std::span<Node> all(const_cast<Node*>(list.payload.children), list.count);
  const auto first_of = [all](Op kind) {
    return std::find_if(all.begin(), all.end(), [kind](const Node& it) { return it.op == kind; });
  };
  const auto slash = first_of(Op::kPositionalOnly);
  const auto star = first_of(Op::kVariadic);
  for (auto it = all.begin(); it != all.end(); ++it) {
    if (slash != all.end() && it < slash) it->op = Op::kPositionalOnly;
    if (it > star && it->op == Op::kPositional) it->op = Op::kKeywordOnly;
  }
  const auto is_bare = [](const Node& parameter) { return !parameter[0].present(); };
  list.count = std::remove_if(all.begin(), all.end(), is_bare) - all.begin();
}

void Builder::CloseMatch(Mark start) {
  const auto first = stack_.begin() + start.size;
  if (std::any_of(first, stack_.end(), [](const Entry& it) { return it.node.kind == kError; })) {
    stack_.erase(first, stack_.end());
    Close(kError, start);
  } else {
    Close(kMatch, start);
  }
}

void Builder::ImportLevel(Mark start, uint32_t dots) {
  Push(kInteger, SpanFrom(start)).payload.integer = dots;
}

void Builder::ImportSource(Mark start) {
  if (Count(start) > 1) return;
  if (top().integer() == 0) FailExpecting("a module");
  Close(kDottedName, Start());
}

Builder& Builder::CheckCapture() {
  if (top().kind == kName && tokens_.Text(top().span) == "_") {
    throw Mistake{top().span, "a pattern cannot use `_` here"};
  }
  return *this;
}

void Builder::CheckTry() {
  const Node& statement = top();
  const auto handlers = statement.children().subspan(1, statement.count - 3);
  CheckHandlers(handlers);
  if (handlers.empty() && (statement[1].present() || !statement[2].present())) {
    const Span keyword{statement.span.begin, statement.span.begin + uint32_t{sizeof "try" - 1}};
    throw Mistake{keyword, "expected `except` or `finally` after the block of this `try`"};
  }
}

}  // namespace tvmscript::syntax
