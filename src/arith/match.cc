// Fits rules to expressions.

#include "arith/simplifier.h"
#include "tvmscript/arith/integer.h"

namespace tvmscript::arith {
namespace {

using Role = Piece::Role;

/// `node` is a binary or unary operation, or a selection.
const Expr& OperandOf(const Expr& node, size_t index) {
  if (const auto* binary = node.As<ir::Binary>()) return *(index == 0 ? binary->a : binary->b);
  if (const auto* unary = node.As<ir::Unary>()) return *unary->a;
  const auto& select = node.To<ir::Select>();
  if (index == 0) return *select.condition;
  return *(index == 1 ? select.true_value : select.false_value);
}

Wide Calculate(Kind op, Wide a, Wide b) {
  if (op == Kind::kAdd) return a + b;
  if (op == Kind::kSub) return a - b;
  if (op == Kind::kMul) return a * b;
  if (b == 0) throw GiveUp();
  return (a % b + b) % b;
}

bool Satisfies(Kind op, Wide a, Wide b) {
  if (op == Kind::kEQ || op == Kind::kNE) return (a == b) == (op == Kind::kEQ);
  if (op == Kind::kLT || op == Kind::kGE) return (a < b) == (op == Kind::kLT);
  return (a > b) == (op == Kind::kGT);
}

}  // namespace

/// One attempt to apply one rule to `node`.
class Rewriter::Match {
 public:
  Match(Rewriter& rewriter, const RuleBook& book, const Expr& node)
      : rewriter_(rewriter), facts_(rewriter.facts_), book_(book), node_(node) {}

  bool Fits(const Piece& piece, const Expr& expr) {
    if (piece.role == Role::kNumber) return ir::IsConstant(expr, piece.value);
    if (piece.role == Role::kOperator) {
      if (expr.kind() != piece.op) return false;
      for (size_t i = 0; i < piece.arity; ++i) {
        if (!Fits(Operand(piece, i), OperandOf(expr, i))) return false;
      }
      return true;
    }
    if (piece.role == Role::kConstant && !IsOrdinaryConstant(expr)) return false;
    const Expr*& slot = slots_[piece.value];
    if (slot == nullptr) slot = &expr;
    return facts_.Same(*slot, expr);
  }

  bool Holds(const Piece& condition) {
    const Piece& left = Operand(condition, 0);
    if (condition.role == Role::kRepeatable) {
      return facts_.IsRepeatable(*Build(left), /*may_load=*/true);
    }
    const Piece& right = Operand(condition, 1);
    if (condition.op == Kind::kAnd) return Holds(left) && Holds(right);
    if (condition.op == Kind::kOr) return Holds(left) || Holds(right);
    if (!left.symbolic) return Satisfies(condition.op, Number(left), Number(right));

    const Ref<Expr> subject = Build(left);
    const auto limit = static_cast<int64_t>(Number(right));
    if (condition.op == Kind::kEQ) return rewriter_.Compare(*subject, limit) == kEqual;
    return condition.op == Kind::kGE ? rewriter_.simplifier_.IsAtLeast(*subject, limit)
                                     : rewriter_.simplifier_.IsLess(*subject, limit);
  }

  Ref<Expr> Build(const Piece& piece) { return Build(piece, node_.dtype()); }

 private:
  /// A `uint64` that is stored as a negative number would mislead the conditions.
  static bool IsOrdinaryConstant(const Expr& expr) {
    const auto* constant = expr.As<ir::IntImm>();
    return constant != nullptr && (constant->value >= 0 || !expr.dtype().is_uint());
  }

  [[nodiscard]] const Piece& Operand(const Piece& piece, size_t index) const {
    return book_[piece.operands[index]];
  }

  Wide Number(const Piece& piece) {
    if (piece.role == Role::kNumber) return piece.value;
    if (piece.role == Role::kConstant) return slots_[piece.value]->To<ir::IntImm>().value;
    if (piece.role == Role::kOperator) {
      return Calculate(piece.op, Number(Operand(piece, 0)), Number(Operand(piece, 1)));
    }
    const Expr& subject = *slots_[Operand(piece, 0).value];
    if (piece.role == Role::kLow) return facts_.BoundsOf(subject).min;
    if (piece.role == Role::kHigh) return facts_.BoundsOf(subject).max;
    const Residue residue = facts_.ResidueOf(subject);
    return piece.role == Role::kPeriod ? residue.period : residue.phase;
  }

  /// A number takes the type `dtype`, or that of the operand beside it.
  Ref<Expr> Build(const Piece& piece, DataType dtype) {
    if (piece.role == Role::kAny || piece.role == Role::kConstant) return slots_[piece.value];
    if (piece.role == Role::kTruth) return Constant(node_.dtype(), int64_t{piece.value});
    if (piece.role != Role::kOperator) {
      return CheckedConstant(dtype, static_cast<int64_t>(Number(piece)));
    }
    const Piece& first = Operand(piece, 0);
    if (piece.arity == 1) return Apply(piece.op, Build(first));
    const Piece& second = Operand(piece, 1);
    if (piece.arity == 3) return Select(Build(first), Build(second), Build(Operand(piece, 2)));
    Ref<Expr> a;
    Ref<Expr> b;
    if (first.role == Role::kNumber) {
      b = Build(second, dtype);
      a = Build(first, b->dtype());
    } else {
      a = Build(first, dtype);
      b = Build(second, a->dtype());
    }
    RefuseOverflow(piece.op, *a, *b);
    return Apply(piece.op, std::move(a), std::move(b));
  }

  /// Folding wraps around, and no rule is true of a constant that did.
  static void RefuseOverflow(Kind op, const Expr& a, const Expr& b) {
    if (op > Kind::kMul || !a.Is<ir::IntImm>() || !b.Is<ir::IntImm>()) return;
    const Wide exact = Calculate(op, a.To<ir::IntImm>().value, b.To<ir::IntImm>().value);
    if (exact != Wrap(a.dtype(), static_cast<int64_t>(exact))) throw GiveUp();
  }

  Rewriter& rewriter_;
  Facts& facts_;
  const RuleBook& book_;
  const Expr& node_;
  std::array<const Expr*, Rule::kSlots> slots_{};
};

Ref<Expr> Rewriter::ApplyFirst(const RuleBook& book, const Expr& node) {
  const Kind first = OperandOf(node, 0).kind();
  const Kind second = OperandOf(node, 1).kind();
  for (const Rule& rule : book.For(node.kind())) {
    if (!rule.kinds[0].Contains(first) || !rule.kinds[1].Contains(second)) continue;
    Match match(*this, book, node);
    if (!match.Fits(book[rule.pattern], node)) continue;
    if (rule.condition != Rule::kAlways && !match.Holds(book[rule.condition])) continue;
    Ref<Expr> result = match.Build(book[rule.result]);
    return rule.again ? Again(std::move(result)) : result;
  }
  return nullptr;
}

}  // namespace tvmscript::arith
