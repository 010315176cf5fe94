#pragma once

#include <optional>
#include <span>
#include <string>

#include "dialect/relax/nodes.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/dialect/relax_types.h"

/// Arithmetic on sizes, and what can be proven about them.
namespace tvmscript::dialect::relax {

inline Size Constant(int64_t value) { return ir::IntImm::Get(ir::kInt64, value); }

inline std::optional<int64_t> ConstantOf(const Expr& size) {
  const auto* constant = size.As<ir::IntImm>();
  return constant != nullptr ? std::optional(constant->value) : std::nullopt;
}

/// `size` as a shape holds it. Throws `Error` unless it is a constant or an `int64`.
Size AsDimension(Size size);

/// Each throws `Error` for constants whose result would wrap around.
Size operator+(Size a, Size b);
Size operator-(Size a, Size b);
Size operator*(Size a, Size b);
Size Negated(Size size);
/// `(a + b - 1) // b`. For constants only the result has to fit.
Size CeilQuotient(Size a, Size b);
inline Size operator+(Size a, int64_t b) { return std::move(a) + Constant(b); }
inline Size operator-(Size a, int64_t b) { return std::move(a) - Constant(b); }
inline Size operator*(Size a, int64_t b) { return std::move(a) * Constant(b); }
inline Size Min(Size a, Size b) { return arith::Apply(Kind::kMin, std::move(a), std::move(b)); }
inline Size Max(Size a, Size b) { return arith::Apply(Kind::kMax, std::move(a), std::move(b)); }
inline Size Less(Size a, Size b) { return arith::Apply(Kind::kLT, std::move(a), std::move(b)); }

Size Product(std::span<const Size> sizes);

/// `(n, 4)`
std::string DescribeSizes(std::span<const Size> sizes);

/// Answers questions about sizes with what a context knows. False always means "not proven".
class Prover {
 public:
  explicit Prover(const RelaxTypeContext& context) : context_(context) {}

  [[nodiscard]] const RelaxTypeContext& context() const { return context_; }
  [[nodiscard]] Version version() const { return context_.version(); }

  [[nodiscard]] Size Simplify(Size size) const;
  /// Under the assumption that `fact` holds.
  [[nodiscard]] Size Simplify(Size size, const Size& fact) const;
  [[nodiscard]] bool Proves(const Size& condition) const;
  [[nodiscard]] bool Equal(const Size& a, const Size& b) const;
  [[nodiscard]] bool Equal(const Sizes& a, const Sizes& b) const;
  [[nodiscard]] bool Differ(const Size& a, const Size& b) const;
  [[nodiscard]] bool Differ(const Sizes& a, const Sizes& b) const;
  [[nodiscard]] bool Indivisible(const Size& size, const Size& divisor) const;
  /// For rules that demand a proof: there is none, and no unknown value is the reason.
  [[nodiscard]] bool MayDiffer(const Size& a, const Size& b) const {
    return !a->partial() && !b->partial() && !Equal(a, b);
  }
  [[nodiscard]] bool MayDiffer(const Sizes& a, const Sizes& b) const;
  /// For two `ShapeExpr`s or shape variables.
  [[nodiscard]] bool SameShape(const Expr& a, const Expr& b) const;

 private:
  const RelaxTypeContext& context_;
};

}  // namespace tvmscript::dialect::relax
