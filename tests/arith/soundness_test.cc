// Random expressions keep their values when they are simplified, and stay within their estimates.

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "arith/notation.h"
#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/interval.h"

namespace tvmscript::arith::notation {
namespace {

constexpr int kExpressions = 6000;
constexpr int kSamples = 6;
constexpr int kExtent = 12;

class Soundness : public testing::Test {
 protected:
  int Below(size_t count) { return static_cast<int>(random_() % count); }
  auto Pick(const auto& choices) { return choices[Below(choices.size())]; }

  /// Starts a case: each variable gets a range, which `analyzer` may or may not be told.
  void Prepare(Analyzer& analyzer) {
    earlier_.clear();
    domains.clear();
    for (size_t i = 0; i < variables_.size(); ++i) {
      starts_.at(i) = Below(2) * -5;
      const auto range = ir::Make<ir::Range>(Formula(starts_.at(i)), Formula(kExtent));
      domains.emplace_back(&variables_.at(i).var(), Interval::From(range->min, range->extent));
      if (Below(2) == 0) analyzer.Bind(variables_.at(i).var(), *range);
    }
  }

  void Sample() {
    for (size_t i = 0; i < values_.size(); ++i) values_.at(i) = starts_.at(i) + Below(kExtent);
  }

  /// Parts recur often, since most rules need that.
  Ref<Expr> Index(int depth, bool truncating) {
    if (!earlier_.empty() && Below(4) == 0) return Pick(earlier_);
    if (depth == 0) return Below(4) == 0 ? Formula(Below(9) - 3) : Pick(variables_);
    const Kind op = Pick(std::array{Kind::kAdd, Kind::kAdd, Kind::kSub, Kind::kSub, Kind::kMul,
                                    Kind::kFloorDiv, Kind::kFloorMod, Kind::kMin, Kind::kMax,
                                    Kind::kSelect, truncating ? Kind::kDiv : Kind::kMul,
                                    truncating ? Kind::kMod : Kind::kAdd});
    const Ref<Expr> a = Index(depth - 1, truncating);
    const bool scales =
        op >= Kind::kMul && op <= Kind::kFloorMod && (op != Kind::kMul || Below(8) != 0);
    const Ref<Expr> b = scales ? Formula(Pick(std::array{2, 2, 3, 4, 4, 6, 8, -2}))
                               : Formula(Index(Below(depth), truncating));
    earlier_.push_back(op == Kind::kSelect ? Select(Condition(depth - 1), a, b) : Exact(op, a, b));
    return earlier_.back();
  }

  Ref<Expr> Condition(int depth) {
    const bool joins = depth > 0 && Below(3) == 0;
    const Ref<Expr> a = joins ? Condition(depth - 1) : Index(depth, /*truncating=*/true);
    const Ref<Expr> b = joins ? Condition(depth - 1) : Index(Below(depth + 1), /*truncating=*/true);
    if (joins) return Exact(Below(2) == 0 ? Kind::kAnd : Kind::kOr, a, b);
    return Exact(static_cast<Kind>(static_cast<int>(Kind::kEQ) + Below(6)), a, b);
  }

  int64_t Value(const Expr& expr) {
    if (const auto* constant = expr.As<ir::IntImm>()) return constant->value;
    if (const auto* var = expr.As<ir::Var>()) return values_.at(var->name[0] - 'x');
    if (const auto* negation = expr.As<ir::Unary>()) return 1 - Value(*negation->a);
    if (const auto* select = expr.As<ir::Select>()) {
      return Value(*(Value(*select->condition) != 0 ? select->true_value : select->false_value));
    }
    const auto& node = expr.To<ir::Binary>();
    const DataType dtype = node.a->dtype().is_bool() ? ir::kBool : ir::kInt64;
    return Value(*Apply(expr.kind(), IntImm(dtype, Value(*node.a)), IntImm(dtype, Value(*node.b))));
  }

  Domains domains;

 private:
  std::mt19937 random_{27};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the cases must repeat.
  std::array<Formula, 3> variables_{Variable("x"), Variable("y"), Variable("z")};
  std::array<int, 3> starts_{};
  std::array<int, 3> values_{};
  List<Expr> earlier_;
};

TEST_F(Soundness, SimplifyingKeepsEveryValue) {
  int changed = 0;
  for (int i = 0; i < kExpressions; ++i) {
    Analyzer analyzer;
    Prepare(analyzer);
    const Ref<Expr> before = i % 3 == 0 ? Condition(2) : Index(3, /*truncating=*/true);
    const Ref<Expr> after = analyzer.Simplify(*before);
    changed += Text(*before) != Text(*after) ? 1 : 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      Sample();
      ASSERT_EQ(Value(*before), Value(*after)) << Text(*before) << " became " << Text(*after);
    }
  }
  EXPECT_GT(changed, kExpressions / 2);
}

TEST_F(Soundness, EstimatesHoldEveryValue) {
  for (int i = 0; i < kExpressions; ++i) {
    Analyzer analyzer;
    Prepare(analyzer);
    const Ref<Expr> index = Index(3, /*truncating=*/true);
    const Bounds bounds = analyzer.BoundsOf(*index);
    const Residue residue = analyzer.ResidueOf(*index);
    Sample();
    const int64_t value = Value(*index);
    ASSERT_TRUE(bounds.min <= value && value <= bounds.max) << Text(*index);
    const int64_t distance = value - residue.phase;
    ASSERT_EQ(residue.period == 0 ? distance : distance % residue.period, 0) << Text(*index);
  }
}

// As in TVM, an interval takes a truncated remainder to be of something that is not negative.
TEST_F(Soundness, IntervalsHoldEveryValue) {
  for (int i = 0; i < kExpressions; ++i) {
    Analyzer analyzer;
    Prepare(analyzer);
    const Ref<Expr> index = Index(3, /*truncating=*/false);
    if (Text(*index).find("rem") != std::string::npos) continue;
    const Interval interval = Relax(*index, domains);
    Sample();
    const int64_t value = Value(*index);
    ASSERT_TRUE(!interval.min || Value(*interval.min) <= value) << Text(*index);
    ASSERT_TRUE(!interval.max || Value(*interval.max) >= value) << Text(*index);
  }
}

}  // namespace
}  // namespace tvmscript::arith::notation
