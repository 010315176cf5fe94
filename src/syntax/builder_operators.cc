// Precedence and associativity.

#include <fmt/core.h>

#include <array>

#include "syntax/builder.h"

namespace tvmscript::syntax {
namespace {

/// From the loosest to the tightest.
enum Precedence : uint8_t {
  kOr,
  kAnd,
  kNot,
  kChain,       ///< `a < b < c`
  kComparison,  ///< `< b`
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kSign,
  kPower,
  kAwait,
};

struct Row {
  Kind kind = Kind::kAbsent;
  Op op = Op::kNone;
  Precedence precedence = kOr;
};

constexpr auto kInfixRows = [] {
  std::array<Row, static_cast<size_t>(TokenKind::kCount)> rows{};
  const auto add = [&rows](TokenKind token, Op op, Precedence precedence) {
    Kind kind = Kind::kBinary;
    if (precedence == kComparison) kind = Kind::kComparison;
    if (precedence <= kAnd) kind = Kind::kBoolean;
    rows[static_cast<size_t>(token)] = {kind, op, precedence};
  };
  add(TokenKind::kOr, Op::kOr, kOr);
  add(TokenKind::kAnd, Op::kAnd, kAnd);
  add(TokenKind::kEqual, Op::kEq, kComparison);
  add(TokenKind::kNotEqual, Op::kNe, kComparison);
  add(TokenKind::kLess, Op::kLt, kComparison);
  add(TokenKind::kLessEqual, Op::kLe, kComparison);
  add(TokenKind::kGreater, Op::kGt, kComparison);
  add(TokenKind::kGreaterEqual, Op::kGe, kComparison);
  add(TokenKind::kIs, Op::kIs, kComparison);
  add(TokenKind::kIsNot, Op::kIsNot, kComparison);
  add(TokenKind::kIn, Op::kIn, kComparison);
  add(TokenKind::kNotIn, Op::kNotIn, kComparison);
  add(TokenKind::kBar, Op::kBitOr, kBitOr);
  add(TokenKind::kCaret, Op::kBitXor, kBitXor);
  add(TokenKind::kAmpersand, Op::kBitAnd, kBitAnd);
  add(TokenKind::kLeftShift, Op::kLeftShift, kShift);
  add(TokenKind::kRightShift, Op::kRightShift, kShift);
  add(TokenKind::kPlus, Op::kAdd, kSum);
  add(TokenKind::kMinus, Op::kSub, kSum);
  add(TokenKind::kStar, Op::kMul, kProduct);
  add(TokenKind::kAt, Op::kMatMul, kProduct);
  add(TokenKind::kSlash, Op::kDiv, kProduct);
  add(TokenKind::kDoubleSlash, Op::kFloorDiv, kProduct);
  add(TokenKind::kPercent, Op::kMod, kProduct);
  add(TokenKind::kDoubleStar, Op::kPow, kPower);
  return rows;
}();

Row PrefixRow(TokenKind token) {
  switch (token) {
      // clang-format off
    case TokenKind::kNot:   return {Kind::kUnary, Op::kNot, kNot};
    case TokenKind::kMinus: return {Kind::kUnary, Op::kMinus, kSign};
    case TokenKind::kPlus:  return {Kind::kUnary, Op::kPlus, kSign};
    case TokenKind::kTilde: return {Kind::kUnary, Op::kInvert, kSign};
    default:                return {Kind::kAwait, Op::kNone, kAwait};
      // clang-format on
  }
}

}  // namespace

Op Builder::InfixOp() const { return kInfixRows[static_cast<size_t>(tokens_.current().kind)].op; }

Op Builder::AugmentedOp() const {
  const size_t index =
      static_cast<size_t>(tokens_.current().kind) - static_cast<size_t>(TokenKind::kPlusAssign);
  return kInfixRows[static_cast<size_t>(TokenKind::kPlus) + index].op;
}

void Builder::Prefix(Mark start) {
  const Row row = PrefixRow(tokens_.current().kind);
  if (HasOperator(start)) {
    const uint8_t before = operators_.back().precedence;
    if (before == kAwait || (row.precedence == kNot && before > kNot)) {
      throw Mistake{
          tokens_.current().span,
          fmt::format("{} needs parentheses{}", Quoted(tokens_.current()), AfterPrevious())};
    }
  }
  if (operators_.size() > limits::kTreeHeight) RefuseHeight();
  operators_.push_back({row.kind, row.op, row.precedence, Start()});
}

void Builder::Infix(Mark start) {
  const Row row = kInfixRows[static_cast<size_t>(tokens_.current().kind)];
  // An equal operator stays open if this one joins it (`and`, `or`) or groups to the right (`**`).
  const bool keeps_equal = row.kind == Kind::kBoolean || row.precedence == kPower;
  const int closed_from = row.precedence + (keeps_equal ? 1 : 0);
  while (HasOperator(start) && operators_.back().precedence >= closed_from) CloseOperator();

  const auto is_open = [&](Precedence precedence) {
    return HasOperator(start) && operators_.back().precedence == precedence;
  };
  const Mark left{Size() - 1, stack_.back().begin};
  if (row.kind == Kind::kComparison) {
    if (!is_open(kChain)) operators_.push_back({Kind::kCompare, Op::kNone, kChain, left});
    operators_.push_back({row.kind, row.op, row.precedence, Start()});
  } else if (row.kind == Kind::kBinary || !is_open(row.precedence)) {
    if (operators_.size() > limits::kTreeHeight) RefuseHeight();
    operators_.push_back({row.kind, row.op, row.precedence, left});
  }
}

void Builder::CloseOperator() {
  const Operator& last = operators_.back();
  Close(last.kind, last.start).Set(last.op);
  operators_.pop_back();
}

}  // namespace tvmscript::syntax
