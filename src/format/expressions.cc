// Expressions, and the brackets, commas and comments in them.

#include <array>

#include "format/line_builder.h"

namespace tvmscript::format {
namespace {

using syntax::Kind;
using syntax::Op;
using enum syntax::Kind;

bool IsTrailer(const Node& node) {
  return node.kind == kAttribute || node.kind == kCall || node.kind == kSubscript;
}

/// Such a number gets parentheses, since `1.real` would be a float and a name.
bool IsOfNumber(const Node& trailer) {
  return trailer.kind == kAttribute && (trailer[0].kind == kInteger || trailer[0].kind == kFloat);
}

bool IsComprehension(const Node& node) {
  return node.kind == kListComprehension || node.kind == kSetComprehension ||
         node.kind == kDictComprehension || node.kind == kGenerator;
}

/// `**` between two of these has no spaces.
bool IsSimplePowerOperand(const Node& node) {
  if (node.kind == kAttribute || (node.kind == kUnary && node.op != Op::kNot))
    return IsSimplePowerOperand(node[0]);
  return node.kind == kName || (IsConstant(node) && !IsString(node) && node.kind != kEllipsis);
}

bool IsSimplePower(const Node& node) {
  if (node.op != Op::kPow) return false;
  const Node& right = node[1].kind == kBinary && !IsParenthesized(node[1]) ? node[1][0] : node[1];
  return !IsParenthesized(node[0]) && !IsParenthesized(right) && IsSimplePowerOperand(node[0]) &&
         IsSimplePowerOperand(right);
}

/// The colons of a slice have no spaces if all its bounds are like this.
bool IsSimpleBound(const Node& node) {
  if (node.kind == kUnary && node.op != Op::kNot) return IsSimpleBound(node[0]);
  return !node.present() || node.kind == kName || IsConstant(node);
}

/// `int64`, `float8_e4m3fn`, `float32x4` or `bool`.
bool NamesDtype(std::string_view name) {
  static constexpr auto kStems =
      std::to_array<std::string_view>({"int", "uint", "float", "bfloat"});
  return name == "bool" || std::ranges::any_of(kStems, [&](std::string_view stem) {
           return name.size() > stem.size() && name.starts_with(stem) &&
                  syntax::IsDigit(name[stem.size()]);
         });
}

struct Operator {
  std::string_view spelling;
  int precedence = 0;
};

/// In the order of `Op`.
constexpr auto kOperators = std::to_array<Operator>({
    // clang-format off
    {""},
    {"+", 5}, {"-", 5}, {"*", 6}, {"@", 6}, {"/", 6}, {"//", 6}, {"%", 6}, {"**", 8},
    {"<<", 4}, {">>", 4}, {"&", 3}, {"|", 1}, {"^", 2},
    {"and"}, {"or"},
    {"not"}, {"~", 7}, {"+"}, {"-"},
    {"=="}, {"!="}, {"<"}, {"<="}, {">"}, {">="}, {"is"}, {"is not"}, {"in"}, {"not in"},
    {""}, {""}, {"*"}, {""}, {"**"},
    // clang-format on
});
static_assert(kOperators.size() == static_cast<size_t>(Op::kKeywordVariadic) + 1);

}  // namespace

bool IsString(const Node& node) {
  return node.kind == kString || node.kind == kBytes || node.kind == kFString;
}

bool IsConstant(const Node& node) {
  const Kind kind = node.kind;
  return kind == kInteger || kind == kFloat || kind == kImaginary || IsString(node) ||
         kind == kTrue || kind == kFalse || kind == kNone || kind == kEllipsis;
}

bool HasOperators(const Node& node) {
  return node.kind == kBinary || node.kind == kBoolean || node.kind == kCompare ||
         node.kind == kConditional;
}

bool IsBracketed(const Node& node) {
  if (node.kind == kTuple || node.kind == kGenerator) return IsParenthesized(node);
  return node.kind == kList || node.kind == kSet || node.kind == kDict || IsComprehension(node);
}

bool FollowsBracket(const Node& attribute) {
  const Node& inner = attribute[0];
  return IsOfNumber(attribute) || IsParenthesized(inner) || inner.kind == kCall ||
         inner.kind == kSubscript;
}

bool IsUnaryOfPower(const Node& node) {
  return node.kind == kUnary && node[0].kind == kBinary && node[0].op == Op::kPow;
}

bool IsFluent(const Node& node) {
  int dots = 0;
  for (const Node* link = &node; IsTrailer(*link); link = &(*link)[0]) {
    if (link->kind == kAttribute && FollowsBracket(*link)) ++dots;
    if (IsParenthesized((*link)[0])) break;
  }
  return dots > 1;
}

int Precedence(Op op) { return kOperators[static_cast<size_t>(op)].precedence; }
std::string_view Spelling(Op op) { return kOperators[static_cast<size_t>(op)].spelling; }

void LineBuilder::Prefix(std::string_view text) {
  Token(text);
  layout_.Text(" ");
}

void LineBuilder::Infix(std::string_view text) {
  layout_.Text(" ");
  Prefix(text);
}

void LineBuilder::BreakBefore(std::string_view text, bool has_spaces) {
  const size_t space = text.find(' ');
  cursor_.Pass(text.substr(0, space));
  if (space != text.npos) cursor_.Pass(text.substr(space + 1));
  CommentsBefore(cursor_.NextToken());
  layout_.Break(has_spaces ? " " : "");
  layout_.Text(text);
  if (has_spaces) layout_.Text(" ");
}

void LineBuilder::Copy(const Node& leaf) {
  const std::string_view text = cursor_.Text(leaf.span);
  const bool is_ascii = leaf.kind == kName && cursor_.has_ascii_names();
  is_ascii ? layout_.Text(text) : layout_.Word(text);
  cursor_.MoveTo(leaf.span.end);
}

void LineBuilder::OpeningComment() {
  const Span* comment = cursor_.CommentBefore(cursor_.NextToken());
  if (comment != nullptr && !cursor_.StartsLine(comment->begin)) CommentsBefore(comment->end);
}

void LineBuilder::TakeCommentsBefore(uint32_t offset) {
  if (layout_.in_atom()) return;
  while (const Span* comment = cursor_.CommentBefore(offset)) {
    const std::string_view text = cursor_.TakeComment();
    layout_.Comment(SpellComment(text), cursor_.StartsLine(comment->begin), !IsPragma(text));
  }
}

bool LineBuilder::HasComments(Span span) const {
  return cursor_.CommentBefore(span.end) != nullptr && !cursor_.CommentsIn(span).empty();
}

void LineBuilder::AllowNoComment(uint32_t offset) {
  if (HasComments({cursor_.at(), offset})) layout_.GiveUp();
}

void LineBuilder::Brackets(std::string_view open, std::string_view close,
                           FunctionRef<void()> inside) {
  Token(open);
  if (cursor_.Peek() == close[0] && cursor_.CommentBefore(cursor_.NextToken()) == nullptr)
    return Token(close);
  layout_.BeginGroup();
  layout_.Indent();
  OpeningComment();
  inside();
  CommentsBefore(cursor_.NextToken());
  layout_.Dedent();
  layout_.EndGroup();
  Token(close);
}

void LineBuilder::AddedParentheses(FunctionRef<void()> inside) {
  layout_.Text("(");
  layout_.BeginGroup();
  layout_.Indent();
  inside();
  layout_.Dedent();
  layout_.EndGroup();
  layout_.Text(")");
}

void LineBuilder::Optional(Breaks breaks, uint32_t written, FunctionRef<void()> inside) {
  layout_.BeginParentheses(breaks);
  if (written > 0) CommentsBefore(cursor_.NextToken());
  inside();
  cursor_.CloseParentheses(written);
  CommentsBefore(cursor_.at());
  layout_.EndParentheses();
}

void LineBuilder::Separator() {
  Token(",");
  CommentsBefore(cursor_.NextToken());
  layout_.Break();
}

/// A comma that the author left after the last item asks for one item a line.
void LineBuilder::LastSeparator(bool adds_comma) {
  const bool is_written = cursor_.Take(',');
  if (is_written) layout_.Force();
  if (is_written || adds_comma) layout_.IfBroken(",");
}

void LineBuilder::Items(Nodes items) {
  for (const Node& item : items) {
    if (&item == items.data()) CommentsBefore(cursor_.NextToken());
    if (&item != items.data()) Separator();
    Expression(item);
  }
  LastSeparator(items.size() > 1);
}

void LineBuilder::TupleItems(const Node& tuple) {
  if (tuple.count != 1) return Items(tuple.children());
  CommentsBefore(cursor_.NextToken());
  Expression(tuple[0]);
  // `A[*rest]` is a tuple without one.
  if (cursor_.Take(',')) layout_.Text(",");
}

/// A string of several lines stays at the opening bracket if its author put it there.
bool LineBuilder::HugsBrackets(const Node& argument) const {
  if (!IsString(argument) || IsParenthesized(argument)) return false;
  const Span text = argument.span;
  const uint32_t after = cursor_.TokenAfter(text.end);
  return HasLineEnd(cursor_.Text(text)) && SoleString(argument) && cursor_[after] == ')' &&
         !HasLineEnd(cursor_.Text({cursor_.at(), text.begin})) && !HasComments({text.begin, after});
}

void LineBuilder::Arguments(Nodes arguments) {
  if (arguments.size() == 1 && HugsBrackets(arguments[0])) {
    Token("(");
    Bare(arguments[0]);
    return Token(")");
  }
  Brackets("(", ")", [&] {
    layout_.BeginGroup();
    Items(arguments);
    CommentsBefore(cursor_.NextToken());
    layout_.EndGroup();
  });
}

void LineBuilder::Parameter(const Node& parameter) {
  if (const std::string_view stars = Spelling(parameter.op); !stars.empty()) Token(stars);
  Copy(parameter[0]);
  if (parameter[1].present()) {
    Prefix(":");
    Expression(parameter[1]);
  }
  if (!parameter[2].present()) return;
  parameter[1].present() ? Infix("=") : Token("=");
  Expression(parameter[2]);
}

size_t LineBuilder::Parameters(const Node& list) {
  size_t count = 0;
  for (const Node& parameter : list.children()) {
    if (count++ > 0) Separator();
    for (; cursor_.NextToken() < parameter.span.begin; ++count) {
      Token(cursor_.Peek() == '/' ? "/" : "*");
      Separator();
    }
    Parameter(parameter);
  }
  if (count > 0 && list.back().op == Op::kPositionalOnly) {
    Separator();
    Token("/");
    ++count;
  }
  return count;
}

void LineBuilder::Expression(const Node& node) {
  if (!IsParenthesized(node) || cursor_.NextToken() == node.span.begin) return Bare(node);
  Brackets("(", ")", [&] {
    const uint32_t more = cursor_.OpenParentheses(node);
    CommentsBefore(node.span.begin);
    Bare(node);
    cursor_.CloseParentheses(more);
  });
}

void LineBuilder::Enclosed(const Node& node) {
  IsParenthesized(node) ? Expression(node) : AddedParentheses([&] { Bare(node); });
}

void LineBuilder::Bare(const Node& node) {
  const auto is_among = [&](auto... kinds) { return ((node.kind == kinds) || ...); };
  if (is_among(kName, kTrue, kFalse, kNone, kEllipsis)) return Copy(node);
  if (is_among(kInteger, kFloat, kImaginary)) {
    const std::string_view text = cursor_.Text(node.span);
    cursor_.MoveTo(node.span.end);
    return std::ranges::all_of(text, syntax::IsDigit) ? layout_.Text(text)
                                                      : layout_.Text(SpellNumber(text));
  }
  if (IsString(node)) return String(node);
  if (IsTrailer(node) && !IsFluent(node)) return Trailers(node, false);
  if (node.kind == kTuple) return Tuple(node);
  if (IsBracketed(node)) return Collection(node);
  if (node.kind == kSlice) return Slice(node);
  if (node.kind == kLambda) return Lambda(node);
  if (!IsTrailer(node) && !HasOperators(node) && node.kind != kGenerator) return Part(node);
  layout_.BeginGroup();
  if (IsTrailer(node)) {
    Trailers(node, true);
  } else if (node.kind == kGenerator) {
    Comprehension(node);
  } else {
    Operators(node);
  }
  layout_.EndGroup();
}

/// What has no break of its own.
void LineBuilder::Part(const Node& node) {
  const bool has_left = node.kind == kKeyword || node.kind == kPair || node.kind == kNamed ||
                        node.kind == kAsPattern || node.kind == kWithItem;
  if (has_left) Expression(node[0]);
  if (node.kind == kYield || node.kind == kYieldFrom) Token("yield");
  if (!node.back().present()) return;
  if (node.kind == kKeyword) Token("=");
  if (node.kind == kPair) Prefix(":");
  if (node.kind == kNamed) Infix(":=");
  if (node.kind == kAsPattern || node.kind == kWithItem) Infix("as");
  if (node.kind == kStarred) Token("*");
  if (node.kind == kDoubleStarred) Token("**");
  if (node.kind == kAwait) Prefix("await");
  if (node.kind == kYield) layout_.Text(" ");
  if (node.kind == kYieldFrom) Infix("from");
  if (node.kind == kUnary) node.op == Op::kNot ? Prefix("not") : Token(Spelling(node.op));
  IsUnaryOfPower(node) ? Enclosed(node[0]) : Expression(node.back());
}

void LineBuilder::Collection(const Node& node) {
  const bool is_list = node.kind == kList || node.kind == kListComprehension;
  const std::string_view pair = is_list ? "[]" : node.kind == kGenerator ? "()" : "{}";
  Brackets(pair.substr(0, 1), pair.substr(1), [&] {
    if (!IsComprehension(node)) return Items(node.children());
    layout_.BeginGroup();
    CommentsBefore(cursor_.NextToken());
    Comprehension(node);
    CommentsBefore(cursor_.NextToken());
    layout_.EndGroup();
  });
}

void LineBuilder::Tuple(const Node& node) {
  if (IsParenthesized(node)) return Brackets("(", ")", [&] { TupleItems(node); });
  if (node.count == 1) return AddedParentheses([&] { TupleItems(node); });
  Optional(Breaks::kIfLong, 0, [&] { TupleItems(node); });
}

void LineBuilder::Comprehension(const Node& node) {
  Expression(node[0]);
  for (const Node& clause : node.children().subspan(1)) {
    BreakBefore(clause.Has(Node::kAsync) ? "async for" : "for");
    if (clause[0].kind == kTuple && !IsParenthesized(clause[0])) {
      layout_.BeginAtom();
      TupleItems(clause[0]);
      layout_.EndAtom();
    } else {
      Expression(clause[0]);
    }
    Infix("in");
    Expression(clause[1]);
    for (const Node& condition : clause.children().subspan(2)) {
      BreakBefore("if");
      Expression(condition);
    }
  }
}

/// An index or a typed constant reads as one word. Only its author can break it: with a comment, or
/// with a comma after the last of its items, if they have lines of their own. A string is no index.
bool LineBuilder::IsAtom(const Node& node) const {
  const Span brackets{cursor_.at(), node.span.end};
  if (node.kind == kCall) {
    const Node& callee = node[0];
    return callee.kind == kAttribute && callee[0].kind == kName &&
           NamesDtype(cursor_.Text(callee[1].span)) && !HasComments(brackets) &&
           !IsBracketed(node.back()) &&
           !TrimEnd(cursor_.Text({brackets.begin, brackets.end - 1})).ends_with(',');
  }
  const Node& index = node[1];
  const bool is_listed = index.kind == kTuple && index.count > 1 &&
                         cursor_[index.span.end - 1] == ',' && HasLineEnd(cursor_.Text(brackets));
  const bool is_key =
      IsString(index) || (index.kind == kTuple && std::ranges::any_of(index.children(), IsString));
  return !is_listed && !is_key && !HasComments(brackets);
}

void LineBuilder::Trailers(const Node& node, bool is_fluent) {
  const Node& inner = node[0];
  if (IsTrailer(inner) && !IsParenthesized(inner)) {
    Trailers(inner, is_fluent);
  } else if (IsOfNumber(node)) {
    Enclosed(inner);
  } else {
    Expression(inner);
  }
  if (node.kind == kAttribute) {
    if (is_fluent && FollowsBracket(node)) {
      BreakBefore(".", false);
    } else {
      AllowNoComment(node[1].span.begin);
      Token(".");
    }
    return Copy(node[1]);
  }
  const bool is_atom = !layout_.in_atom() && IsAtom(node);
  if (is_atom) layout_.BeginAtom();
  node.kind == kCall ? Arguments(node.children().subspan(1)) : Subscript(node);
  if (is_atom) layout_.EndAtom();
}

void LineBuilder::Subscript(const Node& node) {
  const Node& index = node[1];
  Brackets("[", "]", [&] {
    layout_.BeginGroup();
    CommentsBefore(cursor_.NextToken());
    index.kind == kTuple && !IsParenthesized(index) ? TupleItems(index) : Expression(index);
    CommentsBefore(cursor_.NextToken());
    layout_.EndGroup();
  });
}

void LineBuilder::Slice(const Node& node) {
  const bool has_spaces = !std::ranges::all_of(node.children(), IsSimpleBound);
  for (size_t i = 0; i < node.count; ++i) {
    if (i == 2 && cursor_.Peek() != ':') return;
    if (i > 0) {
      if (has_spaces && node[i - 1].present()) layout_.Text(" ");
      Token(":");
      if (has_spaces && node[i].present()) layout_.Text(" ");
    }
    if (node[i].present()) Expression(node[i]);
  }
}

void LineBuilder::Operators(const Node& node) {
  if (node.kind == kBinary) return Binary(node);
  Expression(node[0]);
  if (node.kind == kConditional) {
    BreakBefore("if");
    Expression(node[1]);
    BreakBefore("else");
    const bool goes_on = node[2].kind == kConditional && !IsParenthesized(node[2]);
    return goes_on ? Operators(node[2]) : Expression(node[2]);
  }
  for (const Node& next : node.children().subspan(1)) {
    BreakBefore(Spelling(node.kind == kCompare ? next.op : node.op));
    Expression(node.kind == kCompare ? next[0] : next);
  }
}

/// Operators of one precedence share a group, so the loosest break first and together.
void LineBuilder::Binary(const Node& node) {
  const auto operand = [&](const Node& side) {
    const bool is_peer = side.kind == kBinary && !IsParenthesized(side) &&
                         Precedence(side.op) == Precedence(node.op);
    is_peer ? Binary(side) : Expression(side);
  };
  operand(node[0]);
  BreakBefore(Spelling(node.op), !IsSimplePower(node));
  operand(node[1]);
}

void LineBuilder::Lambda(const Node& node) {
  node[0].count > 0 ? Prefix("lambda") : Token("lambda");
  layout_.BeginAtom();
  if (node[0].count > 0) AllowNoComment(cursor_.TokenAfter(node[0].span.end));
  Parameters(node[0]);
  cursor_.Take(',');
  layout_.EndAtom();
  Prefix(":");
  const Node& body = node[1];
  const bool has_brackets = IsBracketed(body) || body.kind == kCall || body.kind == kSubscript;
  const bool needs_parentheses =
      body.kind == kNamed || body.kind == kYield || body.kind == kYieldFrom;
  if (needs_parentheses || (has_brackets && HasComments(node.span))) return Expression(body);
  const uint32_t written = cursor_.OpenParentheses(body);
  if (!has_brackets) return Optional(Breaks::kIfLong, written, [&] { Bare(body); });
  Bare(body);
  cursor_.CloseParentheses(written);
}

}  // namespace tvmscript::format
