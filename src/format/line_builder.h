#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "format/cursor.h"
#include "format/layout.h"
#include "format/spelling.h"
#include "tvmscript/base/function_ref.h"

namespace tvmscript::format {

using syntax::Node;

/// Reads one logical line at the cursor into a layout.
class LineBuilder {
 public:
  LineBuilder(Cursor& cursor, Layout& layout) : cursor_(cursor), layout_(layout) {}

  /// Starts a line. With `joins_all`, adjacent strings become one even where that is too long.
  void Clear(bool joins_all) {
    joins_all_ = joins_all;
    has_joined_ = false;
  }
  /// Whether `joins_all` has had an effect.
  [[nodiscard]] bool has_joined() const { return has_joined_; }

  // lines.cc
  void SimpleStatement(const Node& statement);
  void Decorator(const Node& expression);
  /// The first line of a compound statement, an `except` or a `case`, without decorators.
  void Header(const Node& statement);
  /// `else:`, `try:` or `finally:`.
  void BareHeader();
  /// The comment that ends the line, if there is one.
  void LastComment();

  // expressions.cc
  /// With its parentheses, if it has any.
  void Expression(const Node& node);

  // strings.cc
  void Docstring(const Node& node, std::string_view margin);

 private:
  /// Where a statement's value stands, which decides how readily it gets parentheses.
  enum class Place : uint8_t {
    kHeader,        ///< The condition of an `if` or the like, where `:=` needs no parentheses.
    kMiddle,        ///< Any other place in the middle of a line.
    kBeforeEquals,  ///< An annotation or a later target, which gets no new parentheses.
    kAssigned,
    kReturned,
    kAfterBracket,  ///< Assigned to a target that ends in a bracket, which is better left whole.
    kEager,         ///< A message, or the result of a function without parameters.
    kAlone,         ///< An expression statement.
  };
  using Nodes = std::span<const Node>;

  // lines.cc
  /// The word at the cursor.
  void Keyword();
  [[nodiscard]] bool TakesComment(const Node& word, uint32_t parentheses) const;
  void TakeLastComment();
  void Value(const Node& node, Place place);
  [[nodiscard]] Breaks BreaksOf(const Node& node, Place place, bool is_wrapped) const;
  void Assignment(const Node& statement);
  void Import(const Node& statement);
  void ParameterList(const Node& list);
  void Signature(const Node& function);
  void LoopTarget(const Node& target);
  void WithItems(Nodes items);

  // expressions.cc
  [[gnu::always_inline]] void Token(std::string_view text) {
    cursor_.Pass(text);
    layout_.Text(text);
  }
  /// A token with a space after it, or on both sides.
  void Prefix(std::string_view text);
  void Infix(std::string_view text);
  /// A break, and then the operator or keyword.
  void BreakBefore(std::string_view text, bool has_spaces = true);
  void Copy(const Node& leaf);
  /// The comment after an opening bracket, and all comments up to `offset`.
  void OpeningComment();
  void CommentsBefore(uint32_t offset) {
    if (cursor_.CommentBefore(offset) != nullptr) TakeCommentsBefore(offset);
  }
  void TakeCommentsBefore(uint32_t offset);
  [[nodiscard]] bool HasComments(Span span) const;

  /// Keeps the line as it is if a comment stands before `offset`, where no break is to be had.
  void AllowNoComment(uint32_t offset);

  void Brackets(std::string_view open, std::string_view close, FunctionRef<void()> inside);
  void AddedParentheses(FunctionRef<void()> inside);
  /// In parentheses that show only if they break. The source has `written` pairs.
  void Optional(Breaks breaks, uint32_t written, FunctionRef<void()> inside);
  void Separator();
  void LastSeparator(bool adds_comma);
  void Items(Nodes items);
  void TupleItems(const Node& tuple);
  [[nodiscard]] bool HugsBrackets(const Node& argument) const;
  void Arguments(Nodes arguments);
  /// Returns their number, with a bare `*` or `/`.
  size_t Parameters(const Node& list);
  void Parameter(const Node& parameter);

  /// In parentheses, whether it has them or not.
  void Enclosed(const Node& node);
  /// Without its parentheses.
  void Bare(const Node& node);
  void Part(const Node& node);
  void Collection(const Node& node);
  void Tuple(const Node& node);
  void Comprehension(const Node& node);
  [[nodiscard]] bool IsAtom(const Node& node) const;
  void Trailers(const Node& node, bool is_fluent);
  void Subscript(const Node& node);
  void Slice(const Node& node);
  void Operators(const Node& node);
  void Binary(const Node& node);
  void Lambda(const Node& node);

  // strings.cc
  void String(const Node& node, bool may_join = true);
  [[nodiscard]] std::vector<Quoted> ReadStrings(const Node& node) const;
  /// Empty if the `strings` of `node` cannot be one, or are.
  [[nodiscard]] std::string Joined(const Node& node, std::span<const Quoted> strings) const;
  [[nodiscard]] bool IsOneString(const Node& node) const;
  /// The token at the cursor. `fields` are those of its f-string.
  Quoted ReadString(Nodes fields);
  /// Nothing if `node` is made of several.
  [[nodiscard]] std::optional<Quoted> SoleString(const Node& node) const;
  std::string Spell(const Quoted& string, Nodes fields);
  void AppendField(const Node& field, std::string& out) const;

  Cursor& cursor_;
  Layout& layout_;
  bool joins_all_ = true;
  bool has_joined_ = false;
};

/// Whether the dot of an attribute comes after a closing bracket.
bool FollowsBracket(const Node& attribute);
/// A chain with two or more dots after brackets, which breaks before those dots.
bool IsFluent(const Node& node);
/// Such a power gets parentheses, since `-x**2` is easily misread.
bool IsUnaryOfPower(const Node& node);
/// Whether it starts and ends with its own brackets.
bool IsBracketed(const Node& node);
bool IsString(const Node& node);
bool IsConstant(const Node& node);
bool HasOperators(const Node& node);
/// Higher for a binary operator that binds more tightly.
int Precedence(syntax::Op op);
std::string_view Spelling(syntax::Op op);

inline bool IsParenthesized(const Node& node) { return node.Has(Node::kParenthesized); }

}  // namespace tvmscript::format
