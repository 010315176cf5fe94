#include "dialect/relax/sizes.h"

#include <algorithm>
#include <functional>

#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/integer.h"
#include "tvmscript/base/fail.h"

namespace tvmscript::dialect::relax {
namespace {

using arith::Wide;

[[noreturn]] void FailToFit(ir::DataType dtype) {
  Fail(codes::kUnsupported, "a size of more than {} bits is not supported", dtype.bits);
}

/// `a op b`. If both are constants, it must be what `exact` makes of them.
Size Unwrapped(Kind op, Size a, Size b, const auto& exact) {
  const std::optional<int64_t> left = ConstantOf(*a);
  const std::optional<int64_t> right = ConstantOf(*b);
  Size result = arith::Apply(op, std::move(a), std::move(b));
  const std::optional<int64_t> folded = ConstantOf(*result);
  if (left && right && folded && *folded != exact(Wide{*left}, Wide{*right}))
    FailToFit(result->dtype());
  return result;
}

/// Puts `question` to the context's analyzer, or to a new one if it has none.
auto Ask(const RelaxTypeContext& context, const auto& question) {
  if (arith::Analyzer* analyzer = context.analyzer()) return question(*analyzer);
  arith::Analyzer blank;
  return question(blank);
}

}  // namespace

Size AsDimension(Size size) {
  if (size->dtype().Agrees(ir::kInt64)) return size;
  if (const auto value = ConstantOf(*size)) return Constant(*value);
  Fail(codes::kTypeMismatch, "a size must be an `int64`, but `{}` is {}", Describe(*size),
       size->ty ? "`" + Describe(*size->ty) + "`" : "not a scalar");
}

Ref<TensorType> Element::Sized(Sizes sizes) const {
  for (Size& size : sizes) size = AsDimension(std::move(size));
  const int64_t rank = Rank(sizes);
  return Make<TensorType>(ir::ShapeExpr::Of(std::move(sizes)), dtype, vdevice, rank);
}

Size operator+(Size a, Size b) {
  return Unwrapped(Kind::kAdd, std::move(a), std::move(b), std::plus<>());
}

Size operator-(Size a, Size b) {
  return Unwrapped(Kind::kSub, std::move(a), std::move(b), std::minus<>());
}

Size operator*(Size a, Size b) {
  return Unwrapped(Kind::kMul, std::move(a), std::move(b), std::multiplies<>());
}

Size Negated(Size size) {
  if (ConstantOf(*size) == INT64_MIN) FailToFit(ir::kInt64);
  return arith::Negate(std::move(size));
}

Size CeilQuotient(Size a, Size b) {
  const std::optional<int64_t> dividend = ConstantOf(*a);
  const int64_t divisor = ConstantOf(*b).value_or(0);
  if (!dividend || divisor == 0) return arith::CeilDiv(std::move(a), std::move(b));
  const Wide rounded = Wide{*dividend} + divisor - 1;
  const bool is_cut_upwards = rounded % divisor != 0 && (rounded < 0) != (divisor < 0);
  const Wide quotient = rounded / divisor - (is_cut_upwards ? 1 : 0);
  if (quotient != static_cast<int64_t>(quotient)) FailToFit(ir::kInt64);
  return Constant(static_cast<int64_t>(quotient));
}

Size Product(std::span<const Size> sizes) {
  Size product = Constant(1);
  for (const Size& size : sizes) product = std::move(product) * size;
  return product;
}

Size Prover::Simplify(Size size) const {
  if (size->Is<ir::IntImm>() || size->Is<ir::Var>() || size->partial()) return size;
  return Ask(context_, [&](arith::Analyzer& analyzer) { return analyzer.Simplify(*size); });
}

Size Prover::Simplify(Size size, const Size& fact) const {
  if (size->Is<ir::IntImm>() || size->partial() || fact->partial()) return size;
  return Ask(context_, [&](arith::Analyzer& analyzer) {
    const arith::Analyzer::Constraint assumed(analyzer, *fact);
    return analyzer.Simplify(*size);
  });
}

bool Prover::Proves(const Size& condition) const {
  if (const auto value = ConstantOf(*condition)) return *value != 0;
  return !condition->partial() &&
         Ask(context_, [&](arith::Analyzer& analyzer) { return analyzer.CanProve(*condition); });
}

bool Prover::Equal(const Size& a, const Size& b) const {
  if (a == b) return true;
  if (a->Is<ir::IntImm>() && b->Is<ir::IntImm>()) return ConstantOf(*a) == ConstantOf(*b);
  return !a->partial() && !b->partial() &&
         Ask(context_, [&](arith::Analyzer& analyzer) { return analyzer.CanProveEqual(*a, *b); });
}

bool Prover::Equal(const Sizes& a, const Sizes& b) const {
  return std::ranges::equal(a, b, [this](const Size& x, const Size& y) { return Equal(x, y); });
}

bool Prover::Differ(const Size& a, const Size& b) const {
  if (a->Is<ir::IntImm>() && b->Is<ir::IntImm>()) return ConstantOf(*a) != ConstantOf(*b);
  return a != b && Proves(arith::Apply(Kind::kNE, a, b));
}

bool Prover::Differ(const Sizes& a, const Sizes& b) const {
  return !std::ranges::equal(a, b, [this](const Size& x, const Size& y) { return !Differ(x, y); });
}

bool Prover::MayDiffer(const Sizes& a, const Sizes& b) const {
  return !std::ranges::equal(a, b,
                             [this](const Size& x, const Size& y) { return !MayDiffer(x, y); });
}

bool Prover::Indivisible(const Size& size, const Size& divisor) const {
  return Differ(arith::Apply(Kind::kFloorMod, size, divisor), Constant(0));
}

bool Prover::SameShape(const Expr& a, const Expr& b) const {
  if (&a == &b) return true;
  const auto* left = a.As<ir::ShapeExpr>();
  const auto* right = b.As<ir::ShapeExpr>();
  return left != nullptr && right != nullptr && Equal(left->values(), right->values());
}

}  // namespace tvmscript::dialect::relax
