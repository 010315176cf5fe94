#include "tvmscript/arith/simplify.h"

#include <gtest/gtest.h>

#include "arith/notation.h"
#include "tvmscript/arith/analyzer.h"
#include "tvmscript/arith/interval.h"
#include "tvmscript/base/error.h"

namespace tvmscript::arith::notation {
namespace {

class Arithmetic : public testing::Test {
 protected:
  std::string Simple(const Formula& formula) { return Text(*analyzer.Simplify(formula)); }
  void Run(const Formula& var, const Formula& min, const Formula& extent) {
    analyzer.Bind(var.var(), *ir::Make<ir::Range>(min, extent));
    domains.emplace_back(&var.var(), Interval::From(min, extent));
  }
  static std::string Ends(const Interval& interval) {
    const auto text = [](const Ref<Expr>& end) { return end ? Text(*Simplify(*end)) : "open"; };
    return text(interval.min) + " to " + text(interval.max);
  }
  std::string Solved(const Formula& condition, const Formula& var) {
    const Domains solved = Solve(condition, domains);
    const Interval* domain = DomainOf(var.var(), solved);
    return domain != nullptr ? Ends(*domain) : "unsolved";
  }

  const Formula x = Variable("x");
  const Formula y = Variable("y");
  const Formula n = Variable("n");
  Analyzer analyzer;
  Domains domains;
};

TEST_F(Arithmetic, OrdersTermsByScaleWithNegativeOnesLast) {
  EXPECT_EQ(Simple(3 + x + y * 4 - n), "(((y * 4) + x) + 3) - n");
  EXPECT_EQ(Simple(2 * (x - 1) * y), "((x * 2) - 2) * y");
}

TEST_F(Arithmetic, JoinsAndSplitsDigits) {
  EXPECT_EQ(Simple(x / 8 * 8 + x % 8 / 2 * 2 + x % 2), "x");
  EXPECT_EQ(Simple((n + 2 - 3) / 2 + 1), "((n - 1) // 2) + 1");
  EXPECT_EQ(Simple((x * 12 + y) % 4), "y % 4");
  EXPECT_EQ(Simple(x * n * 6 / (n * 2)), "x * 3");
}

TEST_F(Arithmetic, UsesRangesAndValues) {
  Run(y, 0, 4);
  EXPECT_EQ(Simple((x * 4 + y) / 4), "x");
  EXPECT_EQ(Simple(x * 4 + y < 16), "x < 4");
  EXPECT_EQ(analyzer.BoundsOf(y * -2 + 1), (Bounds{-5, 1}));
  analyzer.Bind(n.var(), x * 6 + 2);
  EXPECT_EQ(analyzer.ResidueOf(n * 2), (Residue{12, 4}));
  EXPECT_TRUE(analyzer.CanProveEqual(n / 2, x * 3 + 1));
}

TEST_F(Arithmetic, IsNotHeldUpByTheRangesOfOtherVariables) {
  for (int i = 0; i < 5000; ++i) Run(Variable("other"), 0, n);
  Run(y, 0, n);
  Formula all = y < n;
  for (int i = 1; i < 200; ++i) all = all && y < n + i;
  EXPECT_TRUE(analyzer.CanProve(all));
}

TEST_F(Arithmetic, ForgetsAConstraintWithItsScope) {
  {
    const Analyzer::Constraint constraint(analyzer, 0 <= x && x < n);
    EXPECT_EQ(Simple(Max(x, 0)), "x");
    EXPECT_TRUE(analyzer.CanProve(x <= n));
  }
  EXPECT_FALSE(analyzer.CanProve(x <= n));
  EXPECT_EQ(Simple(Select(x < 4, Min(x, 8), y)), "select(x < 4, x, y)");
}

TEST_F(Arithmetic, KnowsThatSizesAreNotNegative) {
  EXPECT_FALSE(analyzer.CanProveAtLeast(n, 0));
  analyzer.MarkNonNegative(n * 2);
  EXPECT_TRUE(analyzer.CanProveAtLeast(n, 0));
  const Formula size = ir::Make<ir::Var>(ir::PrimType::Get(ir::kInt32), "size", true);
  EXPECT_TRUE(CanProve(0 < size + 1));
}

TEST_F(Arithmetic, FindsExtents) {
  EXPECT_EQ(Text(*Extent(x * 4, x * 4 + 4)), "4");
  EXPECT_EQ(Text(*Extent(x * 4 - 1, x * 4 + 4)), "5");
  EXPECT_EQ(Text(*Extent(x * n, (x + 1) * n)), "n");
  EXPECT_EQ(Text(*Extent(Formula(0), Variable("m", ir::kInt64) + 1)), "m + int64(1)");
}

TEST_F(Arithmetic, LeavesWhatIsTooCostlyAsItIs) {
  Formula doubled = x + y;
  for (int level = 0; level < 60; ++level) doubled = Max(doubled + x, doubled * y);
  EXPECT_EQ(analyzer.Simplify(doubled), Ref<Expr>(doubled));
  EXPECT_THROW(Relax(doubled, domains), Error);
  EXPECT_EQ(Simple(x + 1 - x), "1");
}

TEST_F(Arithmetic, LeavesWhatWouldOverflowAsItIs) {
  EXPECT_EQ(Simple(x * 65536 * 65536), "(x * 65536) * 65536");
}

TEST_F(Arithmetic, RelaxesIndicesOverDomains) {
  Run(x, 0, 8);
  Run(y, x, 3);
  EXPECT_EQ(Ends(Relax(n - x * 2, domains)), "n - 14 to n");
  EXPECT_EQ(Ends(Relax(y, domains)), "0 to 9");
  EXPECT_EQ(Ends(Relax((x + 17) % 16, domains)), "1 to 8");
  EXPECT_EQ(Ends(Relax(x * 4 % 16, domains)), "0 to 12");
  EXPECT_EQ(Ends(Relax(*Ramp(x, Formula(-2), Formula(4)), domains)), "-6 to 7");
  EXPECT_EQ(Ends(Relax(x * y, domains)), "open to open");
}

TEST_F(Arithmetic, SolvesConditionsThatRangesCanExpress) {
  Run(x, 0, 16);
  Run(y, 0, 16);
  EXPECT_EQ(Solved(2 <= x && x * 3 < 20, x), "2 to 6");
  EXPECT_EQ(Solved(Equal(x, 5) && y < 4, x), "5 to 5");
  EXPECT_EQ(Solved(x + y < 8, x), "unsolved");
  EXPECT_EQ(Solved(Equal(x % 2, 0), x), "unsolved");
  EXPECT_EQ(Solved(20 < x, x), "unsolved");
}

}  // namespace
}  // namespace tvmscript::arith::notation
