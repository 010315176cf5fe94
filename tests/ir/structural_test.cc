#include "tvmscript/ir/structural.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "ir/samples.h"

namespace tvmscript::ir {
namespace {

using namespace samples;

/// `path: difference`, or `equal`. It also checks that the three functions agree.
std::string Compare(const Ref<Object>& left, const Ref<Object>& right,
                    FreeVars free = FreeVars::kByIdentity) {
  const std::optional<Mismatch> mismatch = FirstMismatch(*left, *right, free);
  EXPECT_EQ(StructuralEqual(*left, *right, free), !mismatch);
  EXPECT_EQ(StructuralEqual(*right, *left, free), !mismatch);
  if (mismatch) return mismatch->path + ": " + mismatch->difference;
  EXPECT_EQ(StructuralHash(*left), StructuralHash(*right));
  return "equal";
}

Ref<Object> Real(double value) { return Make<FloatImm>(PrimType::Get(kFloat32), value); }

TEST(StructuralEqual, IgnoresTheNamesOfBoundVariables) {
  EXPECT_EQ(Compare(Fill("i", 128), Fill("j", 128)), "equal");
}

TEST(StructuralEqual, SaysWhere) {
  EXPECT_EQ(Compare(Fill("i", 128), Fill("i", 64)), "body.extent.value: 128 vs 64");
  const Ref<Var> x = Variable("x");
  EXPECT_EQ(Compare(Sum(x, x), Operation(Kind::kMul, x, x)), ": Add vs Mul");
  EXPECT_EQ(Compare(Number(1), IntImm::Get(kInt64, 1)), "ty.dtype: int32 vs int64");
  EXPECT_EQ(Compare(ShapeExpr::Of({x, x}), ShapeExpr::Of({x, Number(1)})),
            "ty.values[1]: `x` vs IntImm");
  EXPECT_EQ(Compare(Make<Array>(List<Object>{x}), Make<Array>()), "items: 1 items vs 0 items");
  EXPECT_EQ(Compare(MapOf({{"k", nullptr}}), MapOf({{"k", x}})), "[\"k\"]: None vs `x`");
}

TEST(StructuralEqual, GivesTheNodesThatDiffer) {
  const Mismatch mismatch = FirstMismatch(*Fill("i", 8), *Fill("i", 9)).value_or(Mismatch());
  EXPECT_EQ(mismatch.left, Number(8));
  EXPECT_EQ(mismatch.right, Number(9));
}

TEST(StructuralEqual, FreeVariablesMatchByIdentityOrPosition) {
  const Ref<Var> x = Variable("x");
  const Ref<Var> y = Variable("y");
  EXPECT_EQ(Compare(Sum(x, y), Sum(x, y)), "equal");
  EXPECT_EQ(Compare(Sum(x, y), Sum(y, x)), "a: `x` vs `y`");
  EXPECT_EQ(Compare(Sum(x, y), Sum(y, x), FreeVars::kByPosition), "equal");
  EXPECT_EQ(Compare(Sum(x, y), Sum(x, x), FreeVars::kByPosition), "b: `y` vs `x`");
  EXPECT_NE(Compare(x, Variable("x", kInt64), FreeVars::kByPosition), "equal");
}

TEST(StructuralEqual, ASharedBodyMeansWhatItsBindersMakeIt) {
  const Ref<Var> x = Variable("x");
  const Ref<Var> y = Variable("y");
  const Ref<Stmt> body = Make<Evaluate>(x);
  EXPECT_NE(Compare(Kernel({x, y}, body), Kernel({y, x}, body)), "equal");
  EXPECT_NE(Compare(Kernel({x}, body), Kernel({y}, body)), "equal");
}

TEST(StructuralEqual, AParametersTypeDefinesItsSymbols) {
  const auto kernel = [](const Ref<Var>& n) { return Kernel({Buffer("A", n)}, Make<Evaluate>(n)); };
  EXPECT_EQ(Compare(kernel(Variable("n")), kernel(Variable("m"))), "equal");
}

TEST(StructuralEqual, ABlockDefinesItsBuffersBeforeItsRegionsUseThem) {
  const auto block = [] {
    SBlock node;
    node.alloc_buffers = {Buffer("A", Number(4))};
    node.reads = {
        Make<TensorRegion>(node.alloc_buffers[0], List<Range>{Make<Range>(Number(0), Number(4))})};
    node.body = Make<Evaluate>(Number(0));
    return Finish(std::move(node));
  };
  EXPECT_EQ(Compare(block(), block()), "equal");
}

TEST(StructuralEqual, MapsHaveNoOrder) {
  EXPECT_EQ(
      Compare(MapOf({{"a", Number(1)}, {"b", nullptr}}), MapOf({{"b", nullptr}, {"a", Number(1)}})),
      "equal");
  EXPECT_EQ(Compare(MapOf({{"a", nullptr}}), MapOf({{"b", nullptr}})),
            "[\"a\"]: present vs absent");
}

TEST(StructuralEqual, ComparesFloatsByTheirBits) {
  EXPECT_EQ(Compare(Real(std::nan("1")), Real(-std::nan("2"))), "equal");
  EXPECT_EQ(Compare(Real(0.0), Real(-0.0)), "value: 0 vs -0");
}

TEST(StructuralEqual, PlainValuesDifferFromConstants) {
  EXPECT_EQ(Compare(Make<Bool>(true), IntImm::Get(kBool, 1)), ": Bool vs IntImm");
}

TEST(StructuralEqual, AnUnknownEqualsOnlyItself) {
  const Ref<Expr> unknown = Make<UnknownExpr>(PrimType::Get(kInt32));
  EXPECT_EQ(Compare(Sum(unknown, Number(1)), Sum(unknown, Number(1))), "equal");
  EXPECT_NE(Compare(unknown, Make<UnknownExpr>(unknown->ty)), "equal");
  EXPECT_NE(Compare(Make<UnknownStmt>(), Make<UnknownStmt>()), "equal");
}

TEST(StructuralHash, TellsUnequalTreesApart) {
  std::mt19937 random(1);
  const auto function = [&] {
    const List<Var> params{Variable("a"), Variable("b")};
    Ref<Expr> value = params[random() % 2];
    for (auto steps = random() % 3; steps > 0; --steps) {
      const Kind kind = random() % 2 == 0 ? Kind::kAdd : Kind::kSub;
      const size_t pick = random() % 4;
      value = Operation(kind, value, pick < 2 ? params[pick] : Number(static_cast<int64_t>(pick)));
    }
    return Kernel(params, Make<Evaluate>(value));
  };
  int equal = 0;
  for (int i = 0; i < 2000; ++i) {
    const Ref<PrimFunc> left = function();
    const Ref<PrimFunc> right = function();
    equal += StructuralEqual(*left, *right) ? 1 : 0;
    ASSERT_EQ(StructuralEqual(*left, *right), StructuralHash(*left) == StructuralHash(*right));
  }
  EXPECT_GT(equal, 20);
}

}  // namespace
}  // namespace tvmscript::ir
