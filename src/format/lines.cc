// Simple statements and the headers of compound ones.

#include "format/line_builder.h"

namespace tvmscript::format {
namespace {

using syntax::Op;
using enum syntax::Kind;

bool HasFilledBrackets(const Node& node) {
  return IsParenthesized(node) || (IsBracketed(node) && node.count > 0) ||
         (node.kind == kCall && node.count > 1);
}

/// The operand or callee that `node` starts with, unless that is in brackets; or null.
const Node* Head(const Node& node) {
  const bool has_head = node.kind == kAttribute || node.kind == kCall || node.kind == kSubscript ||
                        node.kind == kUnary || node.kind == kAwait;
  return has_head ? &node[0] : nullptr;
}

/// Whether `node` has only one of its loosest operator, and brackets at one end. Black then breaks
/// those brackets before it adds parentheses.
bool MayBreakAtAnEnd(const Node& node) {
  if (node.kind == kConditional || node.count > 2) return false;
  for (const Node& side : node.children()) {
    if (node.kind == kBinary && side.kind == kBinary && !IsParenthesized(side) &&
        Precedence(side.op) == Precedence(node.op))
      return false;
    if (node.kind == kBoolean && side.kind == kBoolean && !IsParenthesized(side)) return false;
  }
  const Node* first = &node[0];
  while (!IsParenthesized(*first) && first->kind != kUnary &&
         (HasOperators(*first) || Head(*first) != nullptr))
    first = &(*first)[0];
  const Node* last = &node.back();
  while (!IsParenthesized(*last) &&
         (HasOperators(*last) || last->kind == kUnary || last->kind == kComparison))
    last = &last->back();
  return HasFilledBrackets(*first) || HasFilledBrackets(*last);
}

/// A name, a constant or a chain of attributes.
bool IsWord(const Node& node) {
  if (node.kind == kAttribute) return !FollowsBracket(node) && IsWord(node[0]);
  return node.kind == kName || IsConstant(node);
}

}  // namespace

Breaks LineBuilder::BreaksOf(const Node& node, Place place, bool is_wrapped) const {
  if (place == Place::kBeforeEquals) return Breaks::kIfLong;
  if (HasOperators(node)) {
    // We break at the loosest operator, unless the text is already broken in black's way.
    const bool is_kept = !is_wrapped && HasLineEnd(cursor_.Text(node.span));
    return is_kept && MayBreakAtAnEnd(node) ? Breaks::kWrapAsLastResort : Breaks::kWrapIfLong;
  }
  if (IsFluent(node)) return Breaks::kWrapIfLong;
  const Node* first = &node;
  while (Head(*first) != nullptr && !IsParenthesized(*Head(*first))) first = Head(*first);
  if (IsString(*first) && !IsOneString(*first)) return Breaks::kWrapIfLong;
  if (node.kind == kUnary && HasOperators(node[0]) && !IsParenthesized(node[0]) &&
      !IsUnaryOfPower(node))
    return BreaksOf(node[0], place, is_wrapped);
  const bool is_eager = place == Place::kAfterBracket || place == Place::kEager;
  return is_eager || node.kind == kLambda ? Breaks::kWrapAsLastResort : Breaks::kWrapIfItHelps;
}

void LineBuilder::Keyword() {
  const uint32_t begin = cursor_.NextToken();
  uint32_t end = begin;
  while (syntax::IsWordByte(cursor_[end])) ++end;
  Token(cursor_.Text({begin, end}));
}

/// The comment after a word goes wherever the word goes, unless it covers the whole statement.
bool LineBuilder::TakesComment(const Node& word, uint32_t parentheses) const {
  if (cursor_.CommentBefore(UINT32_MAX) == nullptr) return false;
  const uint32_t end = cursor_.SkipSemicolon(cursor_.AfterParentheses(word, parentheses));
  const std::span<const Span> comments = cursor_.CommentsIn({word.span.end, end + 1});
  return comments.size() == 1 && !cursor_.StartsLine(comments[0].begin) &&
         !SaysIgnore(cursor_.Text(comments[0]));
}

void LineBuilder::Value(const Node& node, Place place) {
  const bool is_yield = node.kind == kYield || node.kind == kYieldFrom;
  const bool keeps_parentheses = place == Place::kAlone ||
                                 (is_yield && place != Place::kAssigned) ||
                                 (node.kind == kNamed && place != Place::kHeader);
  if (keeps_parentheses && cursor_.NextToken() < node.span.begin) return Expression(node);
  if (node.kind == kTuple && !IsParenthesized(node)) return Bare(node);
  if (node.kind == kStarred) return Bare(node);
  const uint32_t written = cursor_.OpenParentheses(node);
  const bool gets_none =
      place == Place::kBeforeEquals || (place == Place::kAlone && !HasOperators(node));
  if (written == 0 && gets_none) return Bare(node);
  if (IsBracketed(node)) {
    // Parentheses around brackets have no effect, unless they hold a comment.
    if (cursor_.CommentBefore(node.span.begin) != nullptr ||
        HasComments({node.span.end, cursor_.AfterParentheses(node, written)}))
      return Optional(Breaks::kWrapIfItHelps, written, [&] { Bare(node); });
    Bare(node);
    return cursor_.CloseParentheses(written);
  }

  const Breaks breaks = BreaksOf(node, place, written > 0);
  const bool is_last =
      place == Place::kAssigned || place == Place::kReturned || place == Place::kAfterBracket;
  const bool takes_comment =
      is_last && IsWord(node) && breaks != Breaks::kWrapIfLong && TakesComment(node, written);
  Optional(breaks, written, [&] {
    Bare(node);
    if (takes_comment) TakeLastComment();
  });
}

void LineBuilder::TakeLastComment() {
  const std::string_view text = cursor_.TakeComment();
  layout_.LastComment(SpellComment(text), !IsPragma(text));
}

void LineBuilder::LastComment() {
  cursor_.MoveTo(cursor_.SkipSemicolon(cursor_.at()));
  const uint32_t at = cursor_.at();
  if (cursor_[at] != '#') return;
  if (const Span* comment = cursor_.CommentBefore(at + 1);
      comment != nullptr && comment->begin == at)
    TakeLastComment();
  cursor_.MoveTo(cursor_.LineEnd(at));
}

void LineBuilder::Assignment(const Node& statement) {
  const Node& value = statement.back();
  const Node& before = statement[statement.count - 2];
  Expression(statement[0]);
  if (statement.kind == kAnnotated) {
    Prefix(":");
    if (!value.present()) return Value(before, Place::kMiddle);
    Value(before, Place::kBeforeEquals);
  } else {
    for (const Node& target : statement.children().subspan(1, statement.count - 2)) {
      Infix("=");
      Value(target, Place::kBeforeEquals);
    }
  }
  Infix(statement.kind == kAugmented ? std::string(Spelling(statement.op)) + '=' : "=");
  const bool ends_in_bracket = IsBracketed(before) || before.kind == kTuple ||
                               before.kind == kCall || before.kind == kSubscript;
  Value(value, ends_in_bracket ? Place::kAfterBracket : Place::kAssigned);
}

void LineBuilder::Import(const Node& statement) {
  const auto dotted = [&](const Node& name) {
    for (const Node& part : name.children()) {
      if (&part != &name[0]) Token(".");
      Copy(part);
    }
  };
  Nodes aliases = statement.children();
  const auto list = [&] {
    for (const Node& alias : aliases) {
      if (&alias != aliases.data()) Separator();
      alias[0].count == 0 ? Token("*") : dotted(alias[0]);
      if (alias[1].present()) Infix("as");
      if (alias[1].present()) Copy(alias[1]);
    }
    LastSeparator(true);
  };
  if (statement.kind == kImport) {
    Prefix("import");
    return list();
  }
  Prefix("from");
  for (uint64_t dots = statement[0].integer(); dots > 0; --dots) Token(".");
  dotted(statement[1]);
  Infix("import");
  aliases = aliases.subspan(2);
  if (aliases[0][0].count == 0) return list();
  Optional(Breaks::kIfLong, cursor_.Take('(') ? 1 : 0, list);
}

void LineBuilder::SimpleStatement(const Node& statement) {
  const syntax::Kind kind = statement.kind;
  if (kind == kExpression) return Value(statement[0], Place::kAlone);
  if (kind == kAssign || kind == kAnnotated || kind == kAugmented) return Assignment(statement);
  if (kind == kImport || kind == kImportFrom) return Import(statement);

  Keyword();
  if (statement.count == 0 || !statement[0].present()) return;
  layout_.Text(" ");
  if (kind == kReturn) return Value(statement[0], Place::kReturned);
  if (kind == kAssert) {
    Value(statement[0], Place::kMiddle);
    if (statement[1].present()) Prefix(",");
    if (statement[1].present()) Value(statement[1], Place::kEager);
  } else if (kind == kRaise) {
    Expression(statement[0]);
    if (statement[1].present()) Infix("from");
    if (statement[1].present()) Expression(statement[1]);
  } else if (kind == kTypeAlias) {
    Copy(statement[0]);
    if (statement[1].count > 0) Brackets("[", "]", [&] { ParameterList(statement[1]); });
    Infix("=");
    Value(statement[2], Place::kReturned);
  } else {
    for (const Node& item : statement.children()) {
      if (&item != &statement[0]) Prefix(",");
      Expression(item);
    }
    cursor_.Take(',');
  }
}

void LineBuilder::Decorator(const Node& expression) {
  Token("@");
  Expression(expression);
}

void LineBuilder::ParameterList(const Node& list) {
  CommentsBefore(cursor_.NextToken());
  LastSeparator(Parameters(list) > 0);
  CommentsBefore(cursor_.NextToken());
}

void LineBuilder::Signature(const Node& function) {
  const Node& parameters = function[syntax::kParametersPart];
  const Node& result = function[syntax::kReturnsPart];
  // A long signature gets one parameter a line. One that is already broken is laid out in black's
  // way, which may keep the parameters on one line and break the result.
  const uint32_t end = result.present() ? result.span.end : cursor_.TokenAfter(parameters.span.end);
  const bool is_kept = HasLineEnd(cursor_.Text({cursor_.at(), end}));
  layout_.BeginGroup();
  Token("(");
  const bool is_filled =
      parameters.count > 0 || cursor_.CommentBefore(cursor_.NextToken()) != nullptr;
  if (is_filled) {
    const bool may_share_line = is_kept && parameters.count > 1;
    layout_.Indent();
    OpeningComment();
    if (may_share_line) layout_.BeginGroup();
    ParameterList(parameters);
    if (may_share_line) layout_.EndGroup();
    layout_.Dedent();
  }
  Token(")");
  if (is_kept) layout_.EndGroup();
  if (result.present()) {
    Infix("->");
    Value(result, is_filled ? Place::kMiddle : Place::kEager);
  }
  if (!is_kept) layout_.EndGroup();
}

void LineBuilder::LoopTarget(const Node& target) {
  if (target.kind != kTuple || target.count < 2) return Expression(target);
  const uint32_t written = cursor_.OpenParentheses(target);
  const bool has_own = IsParenthesized(target) && cursor_.Take('(');
  Optional(Breaks::kIfLong, written + (has_own ? 1 : 0), [&] { Items(target.children()); });
}

void LineBuilder::WithItems(Nodes items) {
  const Node& item = items[0];
  const bool is_alone = items.size() == 1 && cursor_[cursor_.TokenAfter(item.span.end)] != ',';
  // Without its second pair, `with ((a, b)):` would have two items.
  if (is_alone && !item[1].present())
    return item[0].kind == kTuple ? Expression(item[0]) : Value(item[0], Place::kMiddle);
  Optional(is_alone ? Breaks::kWrapIfItHelps : Breaks::kIfLong, cursor_.OpenParentheses(item),
           [&] { is_alone ? Part(item) : Items(items); });
}

void LineBuilder::Header(const Node& statement) {
  const syntax::Kind kind = statement.kind;
  if (statement.Has(Node::kAsync)) Prefix("async");
  Keyword();
  if (statement.Has(Node::kGroup)) Token("*");
  if (statement[0].present()) layout_.Text(" ");

  if (kind == kFunction || kind == kClass) {
    Copy(statement[syntax::kNamePart]);
    const Node& variables = statement[syntax::kTypeParametersPart];
    if (variables.count > 0) Brackets("[", "]", [&] { ParameterList(variables); });
    const Node& bases = statement[syntax::kParametersPart];
    if (kind == kFunction) {
      Signature(statement);
    } else if (bases.count > 0 || HasComments(bases.span)) {
      Arguments(bases.children());
    } else if (cursor_.Take('(')) {
      cursor_.Pass(")");
    }
  } else if (kind == kFor) {
    LoopTarget(statement[0]);
    Infix("in");
    Value(statement[1], Place::kMiddle);
  } else if (kind == kWith) {
    WithItems(statement.children().first(statement.count - 1));
  } else if (kind == kHandler || kind == kCase) {
    if (statement[0].present()) Value(statement[0], Place::kMiddle);
    if (statement[1].present()) Infix(kind == kCase ? "if" : "as");
    if (statement[1].present()) Expression(statement[1]);
  } else {
    Value(statement[0], Place::kHeader);
  }
  Token(":");
}

void LineBuilder::BareHeader() {
  Keyword();
  Token(":");
}

}  // namespace tvmscript::format
