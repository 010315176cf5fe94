#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/base/function_ref.h"

namespace tvmscript::arith {

/// Abandons a question that is too costly, or whose constants overflow. `Analyzer` catches it.
struct GiveUp {};

int64_t CheckedAdd(int64_t a, int64_t b);
int64_t CheckedMul(int64_t a, int64_t b);
int64_t CheckedGcd(int64_t a, int64_t b);
Ref<Expr> CheckedConstant(DataType dtype, int64_t value);

/// The outcomes that comparing two values may still have, one bit each.
enum Order : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kAnyOrder = 7 };

/// Whether no outcome outside `allowed` is left.
inline bool Implies(Order order, unsigned allowed) { return (order & ~allowed) == 0; }
Order OrderAgainst(Bounds bounds, int64_t value);

/// Everything that an integer of `dtype` can be.
Bounds BoundsOfType(DataType dtype);
Bounds SumBounds(Bounds a, Bounds b);

/// An expression as `base + offset`.
struct Shifted {
  const Expr* base;
  int64_t offset;
};
Shifted SplitOffset(const Expr& expr);

/// Calls `visit` on each operand of a chain of `op`, from left to right.
void ForEachOperand(Kind op, const Expr& chain, FunctionRef<void(const Expr&)> visit);

/// What is known, and the cheap estimates that follow from it. It also meters all the work.
class Facts {
 public:
  struct Variable {
    Ref<ir::Var> var;
    Bounds bounds;
    Residue residue;
    Ref<Expr> value;  ///< May be null.
  };

  void StartQuestion() { steps_ = 0; }
  void Step() {
    if (++steps_ > limits::kSimplifierSteps) throw GiveUp();
  }

  /// Structural equality.
  bool Same(const Expr& a, const Expr& b);
  /// Whether `expr` has the same value wherever it stands. Memory may be taken as constant.
  bool IsRepeatable(const Expr& expr, bool may_load);

  Variable& Learn(const ir::Var& var);
  [[nodiscard]] const Variable* Find(const Expr& var) const;
  /// Notes `var op limit` for good.
  void LearnOrder(Kind op, const ir::Var& var, const Expr& limit);

  /// Holds until `Retract` is given an earlier `size`. Takes the condition before and after it was
  /// rewritten.
  void Assume(const Expr& condition, const Expr& rewritten);
  [[nodiscard]] size_t size() const { return assumed_.size(); }
  void Retract(size_t size) { assumed_.resize(size); }

  /// Nothing unless this very condition, or its negation, is assumed.
  std::optional<bool> TruthOf(const Expr& condition);
  /// What one known comparison, up to constant offsets, says about `a` against `b`.
  Order KnownOrder(const Expr& a, const Expr& b);
  Bounds BoundsOf(const Expr& expr);
  Residue ResidueOf(const Expr& expr);

 private:
  struct Fact {
    enum class Claim : uint8_t {
      kTrue,
      kFalse,
      kWithin,           ///< `a` lies in `bounds`.
      kCongruent,        ///< `a` has `residue`.
      kDifferenceIn,     ///< `a - b` lies in `bounds`. A null operand is zero.
      kDifferenceNotAt,  ///< `a - b` is not `bounds.min`.
    };
    Claim claim = Claim::kTrue;
    Ref<Expr> a{};
    Ref<Expr> b{};
    Bounds bounds{};
    Residue residue{};
  };

  static void AddDifference(Kind op, const Expr& a, const Expr& b, std::vector<Fact>& facts);
  void AssumeComparison(const ir::Binary& comparison);
  Order OrderFrom(const Fact& fact, const Expr* a, const Expr* b, int64_t offset);
  Bounds OwnBounds(const Expr& expr);
  Bounds BinaryBounds(const ir::Binary& node);
  Bounds RemainderBounds(const ir::Binary& node, Bounds a, Bounds b);
  Residue BinaryResidue(const ir::Binary& node);
  Residue DivisionResidue(Kind op, const Expr& dividend, int64_t divisor);

  std::unordered_map<const Expr*, Variable> variables_;
  /// By the variable that is their `a`, since a module has thousands.
  std::unordered_map<const Expr*, std::vector<Fact>> lasting_;
  std::vector<Fact> assumed_;
  uint64_t steps_ = 0;
};

}  // namespace tvmscript::arith
