#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "syntax/checks.h"
#include "syntax/lexer.h"
#include "syntax/storage.h"
#include "tvmscript/base/limits.h"

namespace tvmscript::syntax {

/// Where a node starts: how many nodes were on the stack, and the offset of its first token.
struct Mark {
  uint32_t size;
  uint32_t begin;
};

/// What follows the value in a field of an f-string.
struct Field {
  /// The text that `{x = }` repeats.
  Span echo;
  Op conversion = Op::kNone;
};

/// The actions of the grammar. Finished nodes wait on a stack until their parent is closed, which
/// moves them side by side into the tree. `Push` methods make a leaf of the token just matched.
/// Whatever finds a mistake throws `Mistake`, or `Refusal` at a limit.
class Builder {
 public:
  explicit Builder(Tree::Storage& storage);

  [[nodiscard]] Lexer& tokens() { return tokens_; }
  [[nodiscard]] Mark Start() const { return {Size(), tokens_.current().span.begin}; }

  /// Makes a node of the text and the nodes since `start`.
  Builder& Close(Kind kind, Mark start);
  /// Adds absent children until there are `count` since `start`.
  Builder& Fill(Mark start, uint32_t count) {
    while (Count(start) < count) Push(Kind::kAbsent, {});
    return *this;
  }

  // On the last node.
  Builder& Set(Op op) {
    top().op = op;
    return *this;
  }
  Builder& Set(Node::Flag flag) {
    top().flags |= flag;
    return *this;
  }
  Builder& Check(void (*check)(const Node&)) {
    check(top());
    return *this;
  }
  /// Rejects the wildcard `_` where a pattern needs a real name.
  Builder& CheckCapture();
  void CheckTry();

  // What the current token, which is about to be matched, says of its node.
  [[nodiscard]] Node::Flag AsyncFlag() const;
  [[nodiscard]] Op ParameterKind() const;
  [[nodiscard]] Op InfixOp() const;
  [[nodiscard]] Op AugmentedOp() const;

  // builder.cc
  Builder& PushName() {
    Push(Kind::kName, tokens_.previous().span).payload.symbol = tokens_.previous().value;
    return *this;
  }
  /// Closes a tuple if there was a comma.
  Builder& CloseIfTuple(Mark start) {
    const bool comma = Count(start) > 1 || tokens_.previous().kind == TokenKind::kComma;
    return comma ? Close(Kind::kTuple, start) : *this;
  }
  void CloseIndices(Mark start) {
    top().kind == Kind::kStarred ? Close(Kind::kTuple, start) : CloseIfTuple(start);
  }
  void CloseParentheses(Mark start);
  void CloseBrackets(Mark start);
  void CloseBraces(Mark start);
  void CloseCall(Mark start);
  void CloseParameters(Mark start);
  void CloseMatch(Mark start);
  void ImportLevel(Mark start, uint32_t dots);
  void ImportSource(Mark start);
  /// The module of all nodes on the stack.
  [[nodiscard]] Node Finish();
  /// After that, its height.
  [[nodiscard]] uint32_t height() const { return stack_.back().height; }

  // builder_operators.cc. `start` is that of the whole operation.
  void Prefix(Mark start);
  void Infix(Mark start);
  void CloseOperators(Mark start) {
    while (HasOperator(start)) CloseOperator();
  }

  // builder_literals.cc
  void PushNumber();
  void PushString();
  /// Joins adjacent literals. An f-string among them starts with an empty `kFString`.
  void CloseStrings(Mark start);
  [[nodiscard]] Span EchoedText(Mark start) const;
  [[nodiscard]] Op Conversion() const;
  void CloseFormat(Mark start);
  void CloseField(Mark start, const Field& field);

  // builder_mistakes.cc
  /// Rejects a second separator, which `x (',' x?)*` would accept.
  void RejectRepeat() const {
    if (tokens_.At(tokens_.previous().kind)) FailUnexpected();
  }
  [[noreturn]] void FailUnexpected() const;
  [[noreturn]] void FailExpecting(std::string_view expected) const;
  [[noreturn]] void FailExpecting(TokenKind expected) const;
  /// Records a mistake, and drops what was built since `start`.
  void Abandon(Mark start, const Mistake& mistake);

  /// Counts one level of a rule that can recurse without opening a bracket or a block.
  class Level {
   public:
    explicit Level(uint32_t& depth) : depth_(++depth) {}
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    uint32_t& depth_;
  };
  [[nodiscard]] Level Descend() {
    if (depth_ == limits::kTreeHeight) RefuseHeight();
    return Level(depth_);
  }

 private:
  struct Entry {
    Node node;
    /// Where the node starts, with any parentheses around it.
    uint32_t begin = 0;
    uint32_t height = 1;
  };
  /// An operator that waits for its last operand.
  struct Operator {
    Kind kind;
    Op op;
    uint8_t precedence;
    Mark start;
  };

  [[nodiscard]] uint32_t Size() const { return stack_.size(); }
  [[nodiscard]] uint32_t Count(Mark start) const { return Size() - start.size; }
  [[nodiscard]] Node& top() { return stack_.back().node; }
  [[nodiscard]] Span SpanFrom(Mark start) const {
    return {start.begin, std::max(start.begin, tokens_.previous().span.end)};
  }
  /// Whether a comma stands before the bracket just closed.
  [[nodiscard]] bool HasTrailingComma() const {
    return tokens_.before_previous().kind == TokenKind::kComma;
  }
  [[nodiscard]] bool HasOperator(Mark start) const {
    return !operators_.empty() && operators_.back().start.begin >= start.begin;
  }

  Node& Push(Kind kind, Span span) {
    Entry& entry = stack_.emplace_back();
    entry.node.kind = kind;
    entry.node.span = span;
    entry.begin = span.begin;
    return entry.node;
  }
  bool CloseIfComprehension(Kind kind, Mark start);
  void CloseOperator();
  void PushText(Kind kind, Span span, std::string_view value);
  std::string_view Decode(Span text, uint8_t flags);
  std::string_view Keep(std::string_view text);
  void JoinTexts(Mark start);
  [[nodiscard]] std::string Quoted(const Token& token) const;
  [[nodiscard]] std::string AfterPrevious() const;
  [[noreturn]] void RefuseHeight() const;

  Lexer tokens_;
  std::vector<Entry> stack_;
  std::vector<Operator> operators_;
  Tree::Storage& storage_;
  uint32_t depth_ = 0;
  std::string scratch_;
};

}  // namespace tvmscript::syntax
