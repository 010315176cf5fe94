// The rewriting pass, and the rewrites that a rule cannot state.

#include "arith/rewriter.h"

#include <cmath>

#include "arith/fold.h"
#include "arith/simplifier.h"
#include "tvmscript/arith/integer.h"
#include "tvmscript/ir/walk.h"

namespace tvmscript::arith {
namespace {

/// How many results in a row are rewritten in turn. The forms that come out depend on it.
constexpr uint32_t kRepeats = 5;

const ir::Call* AsCall(const Expr& expr, std::string_view name, size_t arguments) {
  const auto* call = expr.As<ir::Call>();
  const bool fits =
      call != nullptr && call->Calls(ir::Op::Family::kTir, name) && call->args.size() == arguments;
  return fits ? call : nullptr;
}

const ir::Call* AsIfThenElse(const Expr& expr) { return AsCall(expr, IfThenElseOp().name, 3); }

/// The product `x * constant`, or null.
const ir::Binary* AsMultiple(const Expr& expr) {
  const bool fits = expr.kind() == Kind::kMul && expr.To<ir::Binary>().b->Is<ir::IntImm>();
  return fits ? &expr.To<ir::Binary>() : nullptr;
}

/// `ceil(c)` and `ceil(log2(c))` of a constant, which loop extents hold. Null for the rest.
Ref<Expr> FoldCeiling(const ir::Call& ceiling) {
  const ir::Call* logarithm = AsCall(*ceiling.args[0], "log2", 1);
  const auto* real = (logarithm != nullptr ? logarithm : &ceiling)->args[0].As<ir::FloatImm>();
  if (real == nullptr) return nullptr;
  const double value = logarithm != nullptr ? std::log2(real->value) : real->value;
  return Constant(ceiling.dtype(), std::ceil(value));
}

Ref<Expr> Truth(bool value) { return ir::IntImm::Get(ir::kBool, value ? 1 : 0); }

bool HasIndexOperands(const ir::Binary& node) { return IsIndexType(node.a->dtype()); }

}  // namespace

Rewriter::Nested Rewriter::Descend() {
  facts_.Step();
  if (depth_ > 2 * limits::kTreeHeight) throw GiveUp();
  return Nested(depth_);
}

Ref<Expr> Rewriter::Again(Ref<Expr> expr) {
  if (repeats_ >= kRepeats) return expr;
  const Nested repeat(repeats_);
  return Visit(*expr);
}

Ref<Expr> Rewriter::ApplyRules(Ref<Expr> node) {
  const Kind op = node->kind();
  const auto* binary = node.As<ir::Binary>();
  Ref<Expr> result;
  if (binary != nullptr && HasIndexOperands(*binary)) result = ApplyFirst(IndexRules(op), *node);
  if (!result) result = ApplyFirst(GeneralRules(op), *node);
  return result ? std::move(result) : std::move(node);
}

Ref<Expr> Rewriter::Recall(const Expr& condition) {
  const auto truth = RecallsAssumptions() ? facts_.TruthOf(condition) : std::nullopt;
  return truth ? Constant(condition.dtype(), int64_t{*truth ? 1 : 0}) : nullptr;
}

Ref<Expr> Rewriter::Rewrite(const Expr& expr) {
  if (expr.Is<ir::IntImm>()) return &expr;
  if (expr.Is<ir::Var>()) {
    if (Ref<Expr> truth = expr.dtype() == ir::kBool ? Recall(expr) : nullptr) return truth;
    const Facts::Variable* known = facts_.Find(expr);
    return known != nullptr && known->value ? known->value.get() : &expr;
  }
  if (!expr.is_prim()) return &expr;
  const Nested level = Descend();
  if (const auto* binary = expr.As<ir::Binary>()) return RewriteBinary(*binary);
  if (const auto* select = expr.As<ir::Select>()) return RewriteSelect(*select);
  if (const auto* call = AsIfThenElse(expr)) return RewriteIfThenElse(*call);
  if (const auto* cast = expr.As<ir::Cast>()) {
    Ref<Expr> value = Visit(*cast->value);
    const bool stays = value == cast->value && value->Is<ir::Var>() && value->ty != cast->ty;
    return stays ? &expr : CastTo(expr.dtype(), std::move(value));
  }
  if (const auto* let = expr.As<ir::Let>()) {
    const Expr& value = *let->value;
    if (value.Is<ir::Var>() || value.Is<ir::IntImm>() || value.Is<ir::FloatImm>()) {
      return Visit(*ir::Substitute(*let->body, [&](const ir::Var& var) {
        return &var == let->var.get() ? let->value : nullptr;
      }));
    }
    return Let(let->var, Visit(value), Visit(*let->body));
  }
  return RewriteOther(expr);
}

Ref<Expr> Rewriter::RewriteOther(const Expr& expr) {
  Ref<Expr> node = ir::MapChildren(expr, [&](const ir::Object& child) -> Ref<ir::Object> {
                     if (const auto* operand = child.As<Expr>()) return Visit(*operand);
                     return &child;
                   }).To<Expr>();
  Ref<Expr> result;
  if (node->kind() == Kind::kNot) {
    const Ref<Expr>& operand = node->To<ir::Unary>().a;
    result = operand->Is<ir::IntImm>() ? Apply(Kind::kNot, operand) : Recall(*node);
    if (!result) result = ApplyRules(node);
  } else if (const auto* hint = AsCall(*node, "likely", 1)) {
    result = hint->args[0]->Is<ir::IntImm>() ? hint->args[0] : Recall(*hint->args[0]);
  } else if (const auto* ceiling = AsCall(*node, "ceil", 1)) {
    result = FoldCeiling(*ceiling);
  }
  return result ? result : node;
}

Ref<Expr> Rewriter::RewriteBinary(const ir::Binary& original) {
  const Kind op = original.kind();
  if (op == Kind::kGT) return Visit(*Apply(Kind::kLT, original.b, original.a));
  if (op == Kind::kGE) return Visit(*Apply(Kind::kLE, original.b, original.a));

  const Ref<Expr> a = Visit(*original.a);
  const Ref<Expr> b = Visit(*original.b);
  const bool is_bitwise = ir::Binary::kBitwise.Contains(op);
  if (!is_bitwise || (op <= Kind::kRShift && a->Is<ir::IntImm>() && b->Is<ir::IntImm>())) {
    if (const Folding folding = Fold(op, *a, *b)) return Realize(folding, *a, *b);
  }
  Ref<Expr> node = a == original.a && b == original.b ? &original : Exact(op, a, b);
  if (is_bitwise || a->dtype().is_unknown() || b->dtype().is_unknown()) return node;

  const auto& binary = node->To<ir::Binary>();
  if (Ref<Expr> truth = op >= Kind::kEQ ? Recall(binary) : nullptr) return truth;
  if (op == Kind::kEQ) return RewriteEqual(a, b);
  if (op == Kind::kNE) return RewriteNotEqual(binary);
  if (op == Kind::kLT) return RewriteLess(a, b);
  if (op == Kind::kLE) return RewriteLessEqual(binary);
  if (op == Kind::kFloorDiv && HasIndexOperands(binary)) {
    if (Ref<Expr> result = RewriteScaledQuotient(binary)) return result;
  }
  return ApplyRules(std::move(node));
}

/// `(x * a + y) // b`, where the parts that `b` does not divide never carry. Null otherwise.
Ref<Expr> Rewriter::RewriteScaledQuotient(const ir::Binary& node) {
  const auto* divisor = node.b.As<ir::IntImm>();
  if (divisor == nullptr) return nullptr;
  const Ref<Expr> zero = ir::IntImm::Get(node.dtype(), 0);
  const ir::Binary* multiple = AsMultiple(*node.a);
  Ref<Expr> y = zero;
  if (node.a->kind() == Kind::kAdd) {
    const auto& sum = node.a->To<ir::Binary>();
    const bool leads = AsMultiple(*sum.a) != nullptr;
    multiple = AsMultiple(*(leads ? sum.a : sum.b));
    y = leads ? sum.b : sum.a;
  }
  if (multiple == nullptr) return nullptr;

  const Ref<Expr>& x = multiple->a;
  const auto quotient = [&](const Ref<Expr>& value) { return FloorDiv(value, node.b); };
  const auto rest = [&](const Ref<Expr>& value) { return Apply(Kind::kFloorMod, value, node.b); };
  const auto whole_y = [&] { return Compare(*quotient(y), 0) == kEqual ? zero : quotient(y); };

  const Bounds carry = facts_.BoundsOf(*quotient(Add(Mul(x, rest(multiple->b)), rest(y))));
  if (carry.min == carry.max) {
    return Add(Mul(x, quotient(multiple->b)),
               Add(whole_y(), CheckedConstant(node.dtype(), carry.max)));
  }
  const int64_t factor = multiple->b->To<ir::IntImm>().value;
  if (factor > 0 && divisor->value > 0 && divisor->value % factor == 0 &&
      simplifier_.IsLess(*rest(y), factor)) {
    return Add(FloorDiv(x, FloorDiv(node.b, multiple->b)), whole_y());
  }
  return nullptr;
}

Ref<Expr> Rewriter::VisitAssuming(const Expr& condition, const Expr& expr) {
  if (expr.Is<ir::IntImm>()) return &expr;
  const Simplifier::Assumption assumption(simplifier_, condition);
  return Visit(expr);
}

Ref<Expr> Rewriter::RewriteSelect(const ir::Select& node) {
  Ref<Expr> condition = Visit(*node.condition);
  if (const auto* known = condition.As<ir::IntImm>()) {
    return Visit(*(known->value != 0 ? node.true_value : node.false_value));
  }
  Ref<Expr> yes = VisitAssuming(*condition, *node.true_value);
  const Ref<Expr> opposite = simplifier_.Rewrite(*Apply(Kind::kNot, condition));
  Ref<Expr> no = VisitAssuming(*opposite, *node.false_value);
  const bool same = condition == node.condition && yes == node.true_value && no == node.false_value;
  return ApplyRules(same ? &node : Select(std::move(condition), std::move(yes), std::move(no)));
}

Ref<Expr> Rewriter::RewriteIfThenElse(const ir::Call& call) {
  Ref<Expr> condition = Visit(*call.args[0]);
  if (const auto* known = condition.As<ir::IntImm>()) {
    return Visit(*call.args[known->value != 0 ? 1 : 2]);
  }
  Ref<Expr> yes = VisitAssuming(*condition, *call.args[1]);
  Ref<Expr> no = VisitAssuming(*Apply(Kind::kNot, condition), *call.args[2]);
  const ir::Call* inner = AsIfThenElse(*yes);
  if (inner != nullptr && (no->Is<ir::IntImm>() || no->Is<ir::FloatImm>()) &&
      facts_.Same(*inner->args[2], *no)) {
    return IfThenElse(Apply(Kind::kAnd, condition, inner->args[0]), inner->args[1], no);
  }
  if (condition == call.args[0] && yes == call.args[1] && no == call.args[2]) return &call;
  return IfThenElse(std::move(condition), std::move(yes), std::move(no));
}

Order Rewriter::Compare(const Expr& expr, int64_t value) {
  const Ref<Expr> simple = Visit(expr);
  const Order order = OrderAgainst(facts_.BoundsOf(*simple), value);
  const bool skips_zero = order == kAnyOrder && value == 0 && facts_.ResidueOf(*simple).phase != 0;
  return skips_zero ? static_cast<Order>(kLess | kGreater) : order;
}

Order Rewriter::Compare(const ir::Binary& comparison) {
  if (!HasIndexOperands(comparison)) return kAnyOrder;
  const Order order = Compare(*Sub(comparison.a, comparison.b), 0);
  if (order == kLess || order == kEqual || order == kGreater) return order;
  const unsigned narrowed = order & facts_.KnownOrder(*comparison.a, *comparison.b);
  return narrowed != 0 ? static_cast<Order>(narrowed) : kAnyOrder;
}

Ref<Expr> Rewriter::RewriteEqual(const Ref<Expr>& a, const Ref<Expr>& b) {
  Ref<Expr> node = Exact(Kind::kEQ, a, b);
  const Order order = Compare(node->To<ir::Binary>());
  if (order == kEqual || Implies(order, kLess | kGreater)) return Truth(order == kEqual);
  return ApplyRules(std::move(node));
}

Ref<Expr> Rewriter::RewriteNotEqual(const ir::Binary& node) {
  const Order order = Compare(node);
  if (order == kEqual || Implies(order, kLess | kGreater)) return Truth(order != kEqual);
  if (Implies(order, kEqual | kGreater)) return RewriteLess(node.b, node.a);
  if (Implies(order, kEqual | kLess)) return RewriteLess(node.a, node.b);
  return ApplyRules(Exact(Kind::kNot, RewriteEqual(node.a, node.b)));
}

Ref<Expr> Rewriter::RewriteLess(const Ref<Expr>& a, const Ref<Expr>& b) {
  Ref<Expr> node = Exact(Kind::kLT, a, b);
  const auto& less = node->To<ir::Binary>();
  if (!HasIndexOperands(less)) return node;
  const Order order = Compare(less);
  if (order == kLess || Implies(order, kEqual | kGreater)) return Truth(order == kLess);
  if (Ref<Expr> result = ApplyFirst(IndexRules(Kind::kLT), less)) return result;
  Ref<Expr> reduced = ReduceLess(less);
  return reduced ? Again(std::move(reduced)) : node;
}

/// Leaves one positive offset in `a + c < b + d`, or divides by a common factor. Null if neither.
Ref<Expr> Rewriter::ReduceLess(const ir::Binary& node) {
  const DataType dtype = node.a->dtype();
  const auto [a, a_offset] = SplitOffset(*node.a);
  const auto [b, b_offset] = SplitOffset(*node.b);
  const int64_t gap = CheckedAdd(b_offset, -a_offset);
  if (gap == 0 && a_offset != 0) return Apply(Kind::kLT, a, b);
  if (gap == 1) return Apply(Kind::kLE, a, b);
  if (gap < 0 && b_offset != 0) return Apply(Kind::kLT, Add(a, CheckedConstant(dtype, -gap)), b);
  if (gap > 0 && a_offset != 0) return Apply(Kind::kLT, a, Add(b, CheckedConstant(dtype, gap)));

  int64_t factor = 0;
  for (const Expr* side : {node.a.get(), node.b.get()}) {
    const Residue residue = facts_.ResidueOf(*side);
    factor = CheckedGcd(factor, CheckedGcd(residue.period, residue.phase));
  }
  if (factor <= 1) return nullptr;
  const Ref<Expr> divisor = CheckedConstant(dtype, factor);
  return Apply(Kind::kLT, FloorDiv(node.a, divisor), FloorDiv(node.b, divisor));
}

Ref<Expr> Rewriter::RewriteLessEqual(const ir::Binary& node) {
  Ref<Expr> result = ApplyRules(Exact(Kind::kNot, RewriteLess(node.b, node.a)));
  if (result->kind() != Kind::kLE) return result;
  const auto& rewritten = result->To<ir::Binary>();
  const Order order = Compare(rewritten);
  if (order == kGreater || Implies(order, kLess | kEqual)) return Truth(order != kGreater);
  if (Implies(order, kLess | kGreater)) return RewriteLess(rewritten.a, rewritten.b);
  if (Implies(order, kEqual | kGreater)) return RewriteEqual(rewritten.a, rewritten.b);
  return result;
}

}  // namespace tvmscript::arith
