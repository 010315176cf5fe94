#include "tvmscript/arith/counts.h"

#include "tvmscript/arith/construct.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::arith {
namespace {

std::optional<int64_t> BareNumber(const Expr& expr) {
  const auto* constant = expr.As<ir::IntImm>();
  if (constant == nullptr || Literal(constant->value)->dtype() != expr.dtype()) return std::nullopt;
  return constant->value;
}

}  // namespace

std::optional<int64_t> ConstantProduct(const List<Expr>& factors) {
  int64_t product = 1;
  for (const Ref<Expr>& factor : factors) {
    const auto* constant = factor.As<ir::IntImm>();
    if (constant == nullptr || __builtin_mul_overflow(product, constant->value, &product))
      return std::nullopt;
  }
  return product;
}

Ref<Expr> ApplyAsPython(Kind op, Ref<Expr> a, Ref<Expr> b) {
  const std::optional<int64_t> left = BareNumber(*a);
  const std::optional<int64_t> right = BareNumber(*b);
  if (!left || !right) return Apply(op, std::move(a), std::move(b));
  int64_t result = 0;
  if ((op == Kind::kAdd && __builtin_add_overflow(*left, *right, &result)) ||
      (op == Kind::kMul && __builtin_mul_overflow(*left, *right, &result)))
    Fail(codes::kUnsupported, "a size of more than 64 bits is not supported");
  Ref<Expr> wide = Apply(op, IntImm(ir::kInt64, *left), IntImm(ir::kInt64, *right));
  const auto* folded = wide.As<ir::IntImm>();
  return folded != nullptr ? Literal(folded->value) : wide;
}

Ref<Expr> ProductAsPython(const List<Expr>& factors) {
  Ref<Expr> product = Literal(int64_t{1});
  for (const Ref<Expr>& factor : factors)
    product = ApplyAsPython(Kind::kMul, std::move(product), factor);
  return product;
}

}  // namespace tvmscript::arith
