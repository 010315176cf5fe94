#include <gtest/gtest.h>

#include "ir/samples.h"
#include "tvmscript/dialect/relax_operators.h"
#include "tvmscript/dialect/relax_types.h"
#include "tvmscript/dialect/target.h"
#include "tvmscript/print/print.h"

namespace tvmscript::print {
namespace {

using dialect::Version;
using ir::Expr;
using ir::Make;
using ir::Ref;
using ir::Type;
using ir::Var;

Ref<Type> Tensor(ir::List<Expr> sizes, Ref<ir::VDevice> device = nullptr) {
  const int64_t rank = std::ssize(sizes);
  return Make<ir::TensorType>(ir::ShapeExpr::Of(std::move(sizes)), ir::PrimType::Get(ir::kFloat32),
                              std::move(device), rank);
}

/// `def main(x): y = value; return y`
Ref<ir::Function> Binding(const Ref<Var>& x, const Ref<Expr>& value) {
  const auto y = Make<Var>(value->ty, "y");
  const auto block = Make<ir::BindingBlock>(ir::List<ir::Binding>{Make<ir::Binding>(y, value)});
  const auto body = Make<ir::SeqExpr>(y->ty, ir::List<ir::BindingBlock>{block}, y);
  const ir::List<Var> params{x};
  return Make<ir::Function>(dialect::FunctionType(params, y->ty, true), nullptr, params, body,
                            ir::AnyType::Get());
}

/// From the decorator on, with the type variables before it.
std::string Text(const ir::Object& node, const Options& options = {}) {
  const std::string text = Print(node, options);
  return text.substr(text.find("\n\n", text.rfind("# from")) + 2);
}

class RelaxPrintTest : public testing::Test {
 protected:
  Ref<Var> n = ir::samples::Variable("n", ir::kInt64);
  Ref<Var> x = Make<Var>(Tensor({n, ir::samples::Sum(n, ir::IntImm::Get(ir::kInt64, 1))}), "x");
  Ref<ir::Function> exponential =
      Binding(x, Make<ir::Call>(x->ty, dialect::FindRelaxOperator("exp", dialect::kNewest),
                                ir::List<Expr>{x}));
};

TEST_F(RelaxPrintTest, OldSymbolsAreQuotedAndDeclared) {
  EXPECT_EQ(Text(*exponential, {.version = Version::k23}), R"(@R.function(private=True)
def main(x: R.Tensor(("n", "n + 1"), dtype="float32")) -> R.Object:
    n = T.int64()
    y: R.Tensor((n, n + 1), dtype="float32") = R.exp(x)
    return y)");
}

TEST_F(RelaxPrintTest, NewSymbolsAreTypeVariables) {
  EXPECT_EQ(Text(*exponential, {.inferred_types = false}), R"(n = TypeVar("n")
@R.function(private=True)
def main(x: R.Tensor((n, "n + 1"), dtype="float32")) -> R.Any:
    y = R.exp(x)
    return y)");
  EXPECT_EQ(Text(*exponential, {.inferred_types = false, .type_params = true}),
            R"(@R.function(private=True)
def main[n](x: R.Tensor((n, n + 1), dtype="float32")) -> R.Any:
    y = R.exp(x)
    return y)");
}

TEST_F(RelaxPrintTest, NoVariableHidesAFunctionThatIsCalled) {
  const auto any = Make<Var>(ir::AnyType::Get(), "g");
  const auto callee = Make<ir::GlobalVar>(dialect::ExternFuncType(), "g");
  EXPECT_EQ(Text(*Binding(any, Make<ir::Call>(any->ty, callee, ir::List<Expr>{any}))),
            R"(@R.function(private=True)
def main(g_1: R.Any) -> R.Any:
    y: R.Any = g(g_1)
    return y)");
}

TEST(RelaxPrint, ADeviceThatNoNameTellsIsSpeltOut) {
  const auto target = dialect::MakeTarget(*Make<ir::String>("c"), nullptr, dialect::kNewest);
  EXPECT_EQ(Print(*Tensor({}, Make<ir::VDevice>(target, 0, "global"))),
            R"(R.Tensor((), dtype="float32", vdevice="c:-1:global"))");
  EXPECT_EQ(
      Print(*Tensor({}, Make<ir::VDevice>(target, 3, "global"))),
      R"(R.Tensor((), dtype="float32", vdevice=I.vdevice({"keys": ["cpu"], "kind": "c", "tag": ""}, 3, "global")))");
}

TEST(RelaxPrint, ADeviceOfAnOldKindIsSpeltOut) {
  const auto target = dialect::MakeTarget(*Make<ir::String>("hybrid"), nullptr, Version::k23);
  const auto type = Tensor({}, Make<ir::VDevice>(target, 0, "global"));
  EXPECT_NE(Print(*type, {.version = Version::k23}).find("vdevice=I.vdevice("), std::string::npos);
}

TEST_F(RelaxPrintTest, OneNodeCanBeBothBranches) {
  const auto branch = Make<ir::SeqExpr>(x->ty, ir::List<ir::BindingBlock>{}, x);
  const std::string text = Text(*Binding(x, Make<ir::If>(x->ty, x, branch, branch)));
  EXPECT_NE(text.find(" = x\n    else:\n"), std::string::npos) << text;
}

TEST(RelaxPrint, TypesLeaveOutWhatIsOpen) {
  EXPECT_EQ(Print(*Make<ir::TensorType>()), "R.Tensor");
  EXPECT_EQ(Print(*Make<ir::TensorType>(nullptr, nullptr, nullptr, 2)), "R.Tensor(ndim=2)");
  EXPECT_EQ(Print(*Make<ir::ShapeType>()), "R.Shape(ndim=-1)");
  EXPECT_EQ(Print(*dialect::ExternFuncType()), "R.Callable");
}

}  // namespace
}  // namespace tvmscript::print
