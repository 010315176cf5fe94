#include "tvmscript/build/relax_builder.h"

#include <gtest/gtest.h>

#include "ir/samples.h"
#include "tvmscript/base/error.h"
#include "tvmscript/dialect/relax_operators.h"

namespace tvmscript::build {
namespace {

using dialect::Describe;
using ir::Expr;
using ir::Kind;
using ir::Make;
using ir::Ref;
using ir::Var;

Ref<ir::Type> Vector(Ref<Expr> size) {
  return Make<ir::TensorType>(ir::ShapeExpr::Of({std::move(size)}), ir::PrimType::Get(ir::kFloat32),
                              nullptr, 1);
}

Ref<ir::Type> Vector(int64_t size) { return Vector(ir::IntImm::Get(ir::kInt64, size)); }

Ref<Expr> Operator(std::string_view name, ir::List<Expr> args) {
  return Make<ir::Call>(nullptr, dialect::FindRelaxOperator(name, dialect::kNewest),
                        std::move(args));
}

Ref<Expr> Exp(Ref<Expr> operand) { return Operator("exp", {std::move(operand)}); }

/// The bound names: `gv y [lv out!]`, with dataflow blocks in brackets and their outputs marked.
std::string Outline(const ir::SeqExpr& body) {
  std::string text;
  for (const auto& block : body.blocks) {
    const bool is_dataflow = block->kind() == Kind::kDataflowBlock;
    std::string names;
    for (const auto& binding : block->bindings) {
      names += (names.empty() ? "" : " ") + binding->var->name;
      if (is_dataflow && binding->var->kind() == Kind::kVar) names += '!';
    }
    text += (text.empty() ? "" : " ") + (is_dataflow ? "[" + names + "]" : names);
  }
  return text;
}

class RelaxBuilderTest : public testing::Test {
 protected:
  /// Two dataflow blocks in a row, with one output each.
  Ref<ir::Function> TwoBlocks(RelaxBuilder& builder) const {
    Ref<Var> value = x;
    for (const char* name : {"a", "b"}) {
      builder.BeginDataflow();
      value = builder.Emit(Exp(Exp(value)), {name});
      builder.BeginOutputs();
      builder.Output(*value);
      EXPECT_EQ(builder.EndDataflow(), ir::List<Var>{value});
    }
    builder.Return(value);
    return builder.Finish(nullptr);
  }

  Ref<Var> x = Make<Var>(Vector(4), "x");
  RelaxBuilder plain{{}, "f", {x}};
};

TEST_F(RelaxBuilderTest, NestedCallsAreNumberedAmongAllBindings) {
  const Ref<Var> y = plain.Emit(Exp(Exp(x)), {"y"});
  plain.Return(Exp(Exp(y)));
  const Ref<ir::Function> function = plain.Finish(nullptr);
  EXPECT_EQ(Outline(*function->body), "gv y gv2 gv3");
  EXPECT_EQ(Describe(*function->ret_ty), Describe(*x->ty));
  EXPECT_EQ(function->attrs->Get<ir::String>("global_symbol")->value, "f");
}

TEST_F(RelaxBuilderTest, ASharedOperandIsBoundOnce) {
  const Ref<Expr> shared = Exp(x);
  plain.Return(Operator("add", {shared, shared}));
  EXPECT_EQ(Outline(*plain.Finish(nullptr)->body), "gv gv1");
}

TEST_F(RelaxBuilderTest, NeighbouringBlocksMergeUnlessVerbatim) {
  EXPECT_EQ(Outline(*TwoBlocks(plain)->body), "[lv a! lv2 b!]");
  RelaxBuilder verbatim({.verbatim = true}, "f", {x});
  EXPECT_EQ(Outline(*TwoBlocks(verbatim)->body), "[lv a!] [lv2 b!]");
}

TEST_F(RelaxBuilderTest, OutputsCloseTheirBlock) {
  EXPECT_THROW(plain.BeginOutputs(), Error);
  plain.BeginDataflow();
  EXPECT_THROW(plain.BeginDataflow(), Error);
  plain.BeginOutputs();
  EXPECT_THROW(plain.Output(*x), Error);
  EXPECT_THROW(plain.Emit(Exp(x), {"y"}), Error);
}

TEST_F(RelaxBuilderTest, AnAnnotationIsCheckedOnlyWhenVerifying) {
  const RelaxBuilder::Target wrong{"y", {}, Vector(5), {3, 9}};
  EXPECT_EQ(plain.Emit(Exp(x), wrong)->ty, wrong.annotation);
  RelaxBuilder verifying({.verify = true}, "f", {x});
  try {
    verifying.Emit(Exp(x), wrong);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.span(), wrong.annotation_span);
  }
}

TEST_F(RelaxBuilderTest, ASymbolOfTheBodyStaysOutOfTheResult) {
  const Ref<ir::Type> matched = Vector(ir::samples::Variable("m", ir::kInt64));
  plain.Return(plain.EmitMatchCast(x, matched, {"y"}));
  const Ref<ir::Function> function = plain.Finish(nullptr);
  EXPECT_EQ(Describe(*function->body->ty), Describe(*matched));
  EXPECT_FALSE(function->ret_ty->To<ir::TensorType>().shape);
  EXPECT_EQ(function->ret_ty->To<ir::TensorType>().ndim, 1);
}

TEST_F(RelaxBuilderTest, BranchesMeetInTheirCommonType) {
  plain.BeginSequence();
  plain.Emit(Exp(x), {"y"});
  const RelaxBuilder::Branch then = plain.EndBranch("_then");
  plain.BeginSequence();
  plain.Emit(Make<Var>(Vector(5), "other"), {"y"});
  const RelaxBuilder::Branch otherwise = plain.EndBranch("_else");
  EXPECT_EQ(Outline(*then.body), "y_then");
  EXPECT_EQ(Outline(*otherwise.body), "");
  const Ref<Var> y = plain.EmitIf(ir::IntImm::Get(ir::kBool, 1), then, otherwise);
  EXPECT_EQ(y->name, "y");
  EXPECT_FALSE(y->ty->To<ir::TensorType>().shape);
}

TEST_F(RelaxBuilderTest, AMacroJoinsTheFunctionWhereItIsUsed) {
  plain.BeginSequence();
  const Ref<Expr> macro = plain.EndMacro(Exp(plain.Emit(Exp(x), {"inner"})));
  plain.Emit(Exp(x), {"before"});
  plain.Return(plain.Emit(macro, {"y"}));
  EXPECT_EQ(Outline(*plain.Finish(nullptr)->body), "before inner gv2 y");
}

}  // namespace
}  // namespace tvmscript::build
