#include <gtest/gtest.h>

#include "dialect/relax_support.h"
#include "tvmscript/arith/construct.h"

namespace tvmscript::dialect::testing {
namespace {

using enum Subtyping;

Subtyping Check(const Ref<ir::Type>& declared, const Ref<ir::Type>& actual) {
  return CheckSubtype(*declared, *actual, RelaxTypeContext(kNewest));
}

std::string Ancestor(const Ref<ir::Type>& a, const Ref<ir::Type>& b) {
  return Describe(*CommonAncestor(*a, *b, RelaxTypeContext(kNewest)));
}

Ref<ir::Type> TupleOf(ir::List<ir::Type> fields) { return Make<ir::TupleType>(std::move(fields)); }

Ref<ir::GlobalVar> Function(const ir::List<ir::Var>& params, Ref<ir::Type> ret) {
  return Make<ir::GlobalVar>(FunctionType(params, std::move(ret), true), "f");
}

std::string Apply(const Ref<ir::GlobalVar>& callee, ir::List<ir::Expr> args) {
  try {
    return Describe(*InferCallType(*Make<ir::Call>(nullptr, callee, std::move(args)),
                                   RelaxTypeContext(kNewest)));
  } catch (const Error& error) {
    return error.what();
  }
}

/// What the well-formedness check says about a `call_tir`; empty if it is fine.
std::string Validate(const Ref<ir::Expr>& call, Version version = kNewest) {
  const RelaxTypeContext context(version);
  try {
    Typed(*call, context);
    ValidateCall(call->To<ir::Call>(), context);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(RelaxSubtyping, HasFourGrades) {
  const auto n = Symbol("n");
  EXPECT_EQ(Check(Ranked(2), Sized({n, 4})), kAlways);
  EXPECT_EQ(Check(Sized({arith::Add(n, n)}), Sized({arith::Mul(n, arith::Literal(int64_t{2}))})),
            kAlways);
  EXPECT_EQ(Check(Sized({n, 4}), Sized({3, 4})), kUnproven);
  EXPECT_EQ(Check(Sized({3, 4}), Ranked(2)), kUnproven);
  EXPECT_EQ(Check(Sized({3, 4}), Ranked(ir::kAnyRank)), kWider);
  EXPECT_EQ(Check(Sized({3}), Sized({3}, "")), kWider);
  EXPECT_EQ(Check(Sized({3}), ir::AnyType::Get()), kWider);
  EXPECT_EQ(Check(Sized({3}), Sized({4})), kDisjoint);
  EXPECT_EQ(Check(Sized({3}), Sized({3}, "int8")), kDisjoint);
  EXPECT_EQ(Check(TupleOf({Ranked(1), Sized({n})}), TupleOf({Sized({1}), Sized({2})})), kUnproven);
  EXPECT_EQ(Check(TupleOf({Ranked(1)}), TupleOf({})), kDisjoint);
}

TEST(RelaxSubtyping, APureFunctionStandsForAnImpureOne) {
  const auto pure = FunctionType({}, Ranked(1), true);
  const auto impure = FunctionType({}, Ranked(1), false);
  EXPECT_EQ(Check(impure, pure), kAlways);
  EXPECT_EQ(Check(pure, impure), kDisjoint);
}

TEST(RelaxSubtyping, UnknownIsNeverAtFault) {
  const auto unknown = Make<ir::UnknownExpr>(ir::PrimType::Get(ir::DataType::Unknown()));
  EXPECT_EQ(Check(Sized({3}), ir::UnknownType::Get()), kAlways);
  EXPECT_EQ(Check(Sized({3}), Sized({unknown})), kAlways);
  EXPECT_EQ(Check(Sized({3}), Sized({unknown, 1})), kDisjoint);
}

TEST(RelaxAncestor, KeepsWhatBothSay) {
  EXPECT_EQ(Ancestor(Sized({2}), Sized({2})), R"(R.Tensor((2,), "float32"))");
  EXPECT_EQ(Ancestor(Sized({2}), Sized({2}, "int8")), "R.Tensor((2,))");
  EXPECT_EQ(Ancestor(Sized({2}), Sized({3})), R"(R.Tensor(dtype="float32", ndim=1))");
  EXPECT_EQ(Ancestor(Sized({2}), Sized({2, 1})), R"(R.Tensor(dtype="float32"))");
  EXPECT_EQ(Ancestor(TupleOf({Ranked(1, "")}), TupleOf({TupleOf({})})), "R.Tuple(R.Any)");
}

TEST(RelaxErasure, ForgetsShapesThatUseLocalSymbols) {
  const auto outer = Symbol("outer");
  const auto type = TupleOf({Sized({outer}, ""), Sized({outer, Symbol("local")}, "")});
  const auto outside = [&](const ir::Var& var) -> Ref<ir::Expr> {
    return &var == outer.get() ? &var : nullptr;
  };
  EXPECT_EQ(Describe(*EraseToWellDefined(*type, outside, RelaxTypeContext(kNewest))),
            "R.Tuple(R.Tensor((outer,)), R.Tensor(ndim=2))");
}

TEST(RelaxFunctionCall, MatchesSymbolsToTheArguments) {
  const auto n = Symbol("n");
  const auto f = Function({Tensor({n})}, Sized({arith::Add(n, n)}, ""));
  EXPECT_EQ(Apply(f, {Tensor({5})}), "R.Tensor((10,))");
  EXPECT_EQ(Apply(f, {Of(Ranked(1))}), "R.Tensor(ndim=1)");
  EXPECT_EQ(Apply(f, {}), "`f` takes 1 argument, not 0");
  EXPECT_EQ(
      Apply(f, {Tensor({5}, "int8")}),
      R"(`f` needs `R.Tensor((n,), "float32")` for argument 1, not `R.Tensor((5,), "int8")`)");
}

TEST(RelaxKernelCall, FitsTheKernelsSignature) {
  const auto n = Symbol("n");
  const auto kernel = Function({Tensor({n}), Tensor({n})}, ir::TupleType::Void());
  EXPECT_EQ(Validate(Call("call_tir", {kernel, Tensor({4}), Sized({4})})), "");
  EXPECT_EQ(
      Validate(Call("call_tir", {kernel, Tensor({4}), Sized({5})})),
      R"(`R.call_tir` declares the output `R.Tensor((5,), "float32")`, but `f` gives `R.Tensor((4,), "float32")`)");
  EXPECT_EQ(Validate(Call("call_tir_inplace",
                          {kernel, Items({Tensor({4}), Tensor({4})}), 1, Sized({4})})),
            "");
  EXPECT_EQ(Validate(Call("call_tir_inplace", {kernel, Tensor({4}), 1, Sized({4})})),
            "`R.call_tir_inplace` has no argument 1 to overwrite");
}

TEST(RelaxKernelCall, OldSymbolsFollowTheOutputs) {
  const auto scalar = Of(Make<ir::ScalarType>(Dtype("int64")));
  const auto kernel = Function({Tensor({4}), Tensor({2}), scalar}, ir::TupleType::Void());
  const auto call =
      Call("call_tir", {kernel, Tensor({4}), Sized({2}), Items({7})}, {}, {Version::k23});
  EXPECT_EQ(Validate(call, Version::k23), "");
}

TEST(RelaxRewrite, SpellsOutAnArgumentTuple) {
  const auto call = Call("call_tir", {Function({}, ir::TupleType::Void()),
                                      Of(TupleOf({Ranked(1), Ranked(2)})), Sized({1})});
  const Ref<ir::Expr> rewritten = RewriteCall(call->To<ir::Call>(), RelaxTypeContext(kNewest));
  ASSERT_TRUE(rewritten);
  EXPECT_EQ(rewritten->To<ir::Call>().args[1]->To<ir::Tuple>().fields.size(), 2U);
}

}  // namespace
}  // namespace tvmscript::dialect::testing
