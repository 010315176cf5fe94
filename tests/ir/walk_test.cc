#include "tvmscript/ir/walk.h"

#include <gtest/gtest.h>

#include "ir/samples.h"
#include "tvmscript/ir/reflection.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::ir {
namespace {

using namespace samples;

/// The kinds that a walk meets, if it does not enter nodes of the kind `closed`.
std::string Visited(const Object& root, Kind closed) {
  std::string kinds;
  Walk(root, [&](const Object& node) {
    kinds.append(kinds.empty() ? "" : " ").append(KindName(node.kind()));
    return node.kind() != closed;
  });
  return kinds;
}

Ref<Expr> Replace(const Expr& root, const Ref<Var>& from, const Ref<Expr>& to) {
  return Substitute(root, [&](const Var& var) { return &var == from.get() ? to : nullptr; });
}

TEST(Walk, FollowsTheFieldListsAndStopsAtVariables) {
  EXPECT_EQ(Visited(*Fill("i", 4), Kind::kIntImm),
            "PrimFunc Var TupleType For Var IntImm IntImm BufferStore Var Add Var IntImm Var");
  EXPECT_EQ(Visited(*Fill("i", 4), Kind::kFor), "PrimFunc Var TupleType For");
}

TEST(Walk, AVariableInATypeIsNoUse) {
  const Ref<Var> n = Variable("n");
  const auto is_n = [&](const Var& var) { return &var == n.get(); };
  const Ref<Var> buffer = Buffer("A", n);
  EXPECT_TRUE(UsesVar(*Sum(Number(1), n), is_n));
  EXPECT_TRUE(UsesVar(*buffer->ty, is_n));
  EXPECT_FALSE(UsesVar(*buffer, is_n));
}

TEST(Substitute, CopiesOnlyWhatChanges) {
  const Ref<Var> x = Variable("x");
  const Ref<Expr> untouched = Sum(Variable("y"), Number(1));
  const Ref<Expr> root = Operation(Kind::kMul, untouched, Sum(x, Number(0)));
  root->Place({2, 9});
  const Ref<Expr> result = Replace(*root, x, Number(5));
  EXPECT_EQ(result->To<Binary>().a, untouched);
  EXPECT_TRUE(
      StructuralEqual(*result, *Operation(Kind::kMul, untouched, Sum(Number(5), Number(0)))));
  EXPECT_EQ(result->span(), root->span());
  EXPECT_EQ(root->To<Binary>().b->To<Binary>().a, x);
  EXPECT_EQ(Replace(*root, Variable("z"), Number(5)), root);
}

TEST(Substitute, DoesNotEnterTheReplacement) {
  const Ref<Var> x = Variable("x");
  const Ref<Expr> next = Sum(x, Number(1));
  EXPECT_TRUE(StructuralEqual(*Replace(*Sum(x, x), x, next), *Sum(next, next)));
}

TEST(Substitute, ReachesTheValuesOfAShape) {
  const Ref<Var> n = Variable("n");
  const Ref<Expr> shape = Replace(*ShapeExpr::Of({Number(2), n}), n, Number(3));
  EXPECT_TRUE(StructuralEqual(*shape, *ShapeExpr::Of({Number(2), Number(3)})));
}

TEST(Substitute, RecomputesHeightAndPartial) {
  const Ref<Var> x = Variable("x");
  const Ref<Expr> root = Sum(x, Number(1));
  const Ref<Expr> result = Replace(*root, x, Sum(x, Make<UnknownExpr>(x->ty)));
  EXPECT_TRUE(result->partial());
  EXPECT_EQ(result->height(), root->height() + 1);
}

TEST(MapChildren, ACopyOfASharedConstantIsAnOrdinaryNode) {
  const Ref<Object> wide =
      MapChildren(*Number(3), [](const Object& /*type*/) { return PrimType::Get(kInt64); });
  EXPECT_TRUE(wide->unique());
  EXPECT_EQ(wide->To<IntImm>().dtype(), kInt64);
  EXPECT_EQ(Number(3)->dtype(), kInt32);
}

}  // namespace
}  // namespace tvmscript::ir
