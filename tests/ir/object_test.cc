#include "tvmscript/ir/object.h"

#include <gtest/gtest.h>

#include <thread>

#include "ir/samples.h"
#include "tvmscript/base/error.h"
#include "tvmscript/base/stack.h"

namespace tvmscript::ir {
namespace {

using namespace samples;

TEST(Ref, CountsItsHolders) {
  const Ref<Var> x = Variable("x");
  EXPECT_TRUE(x->unique());
  Ref<Expr> copy = x;
  EXPECT_FALSE(x->unique());
  Ref<Var> moved = std::move(copy).To<Var>();
  EXPECT_EQ(moved, x);
  moved = nullptr;
  EXPECT_TRUE(x->unique());
}

TEST(Ref, ANodeReleasesItsChildren) {
  const Ref<Var> x = Variable("x");
  Ref<Object> holder = MapOf({{"sum", Make<Array>(List<Object>{Sum(x, x)})}});
  EXPECT_FALSE(x->unique());
  holder = nullptr;
  EXPECT_TRUE(x->unique());
}

TEST(Ref, CanBeAssignedItsOwnChild) {
  Ref<Expr> node = Sum(Variable("x"), Number(1));
  node = node->To<Binary>().a;
  EXPECT_EQ(node->To<Var>().name, "x");
  EXPECT_TRUE(node->unique());
}

TEST(Ref, DetachesAndAdopts) {
  const Ref<Var> x = Ref<Var>::Adopt(Variable("x").Detach());
  EXPECT_TRUE(x->unique());
}

TEST(Ref, IsSharedAmongThreads) {
  const Ref<Var> x = Variable("x");
  const auto work = [&] {
    for (int i = 0; i < 20'000; ++i) Sum(x, x);
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT_TRUE(x->unique());
}

TEST(Object, KnowsItsKindAndBases) {
  const Ref<Object> node = Operation(Kind::kFloorDiv, Variable("x"), Number(2));
  EXPECT_EQ(node->kind(), Kind::kFloorDiv);
  EXPECT_TRUE(node->Is<Binary>() && node->Is<Expr>() && node->Is<Object>());
  EXPECT_EQ(node.As<Stmt>(), nullptr);
  EXPECT_EQ(Ref<Object>().As<Expr>(), nullptr);
}

TEST(Object, KeepsItsFirstPlace) {
  const Ref<Var> x = Variable("x");
  x->Place({1, 2});
  x->Place({3, 4});
  EXPECT_EQ(x->span(), (Span{1, 2}));
}

TEST(Object, SharedConstantsAreNeverChanged) {
  EXPECT_EQ(Number(256), Number(256));
  Number(7)->Place({1, 2});
  EXPECT_TRUE(Number(7)->span().empty());
  EXPECT_FALSE(Number(7)->unique());
  for (const int64_t value : {-1, 0, 1, 256, 257}) {
    EXPECT_EQ(IntImm::Get(kInt64, value)->value, value);
    EXPECT_EQ(IntImm::Get(kInt64, value)->dtype(), kInt64);
  }
}

TEST(Object, HeightIsBounded) {
  RunOnLargeStack([] {
    const Ref<Var> x = Variable("x");
    Ref<Expr> sum = x;
    while (sum->height() < limits::kTreeHeight) sum = Sum(sum, x);
    try {
      Sum(sum, x);
      ADD_FAILURE() << "no error";
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), codes::kLimitExceeded);
    }
    EXPECT_TRUE(sum->unique()) << "the refused node must be freed";
  });
}

TEST(Object, PartialRisesFromAnyUnknown) {
  EXPECT_FALSE(Fill("i", 4)->partial());
  const Ref<Expr> unknown = Make<UnknownExpr>(PrimType::Get(kInt32));
  const Ref<Stmt> nothing = Make<Evaluate>(Number(0));
  EXPECT_TRUE(Kernel({Buffer("A", unknown)}, nothing)->partial());
  EXPECT_TRUE(Kernel({Variable("x", DataType::Unknown())}, nothing)->partial());
  EXPECT_TRUE(Kernel({Make<Var>(UnknownType::Get(), "x")}, nothing)->partial());
  EXPECT_TRUE(Kernel({}, Loop(Variable("i"), Number(1), Make<UnknownStmt>()))->partial());
  EXPECT_TRUE(MapOf({{"key", Make<Array>(List<Object>{nullptr, unknown})}})->partial());
}

TEST(Object, AHintDoesNotMakeItPartial) {
  EXPECT_FALSE(Make<GlobalVar>(UnknownType::Get(), "f")->partial());
}

TEST(Map, TellsNoneFromAbsent) {
  const Ref<Map> map = MapOf({{"a", Make<Int>(1)}, {"none", nullptr}, {"a", Make<Int>(2)}});
  EXPECT_EQ(map->size(), 2);
  EXPECT_EQ(map->Get<Int>("a")->value, 2);
  EXPECT_EQ(map->Get<String>("a"), nullptr);
  EXPECT_NE(map->Find("none"), nullptr);
  EXPECT_EQ(map->Find("absent"), nullptr);
}

TEST(IRModule, FindsFunctionsByName) {
  const Ref<PrimFunc> second = Fill("i", 2);
  const auto module =
      Make<IRModule>(List<GlobalVar>{Make<GlobalVar>(nullptr, "a"), Make<GlobalVar>(nullptr, "c")},
                     List<BaseFunc>{Fill("i", 1), second});
  EXPECT_EQ(module->Find("c"), second.get());
  EXPECT_EQ(module->Find("b"), nullptr);
  EXPECT_EQ(module->Find("d"), nullptr);
}

}  // namespace
}  // namespace tvmscript::ir
