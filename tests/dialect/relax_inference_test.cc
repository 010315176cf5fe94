#include <gtest/gtest.h>

#include <array>
#include <random>

#include "dialect/relax_support.h"
#include "tvmscript/arith/construct.h"
#include "tvmscript/dialect/relax_devices.h"
#include "tvmscript/ir/stmt.h"

namespace tvmscript::dialect::testing {
namespace {

std::string Floats(const std::string& sizes) { return "R.Tensor(" + sizes + ", \"float32\")"; }

Ref<ir::Var> Indices(const std::vector<Py>& sizes) { return Tensor(sizes, "int64"); }

Ref<ir::Expr> Unknown() {
  return Make<ir::UnknownExpr>(ir::PrimType::Get(ir::DataType::Unknown()));
}

Ref<ir::Var> Sharded(const std::vector<Py>& sizes, std::string_view placement) {
  const auto mesh = Make<ir::DeviceMesh>(std::vector<int64_t>{2}, std::vector<int64_t>{0, 1});
  return Of(Make<ir::DTensorType>(Sized(sizes, ""), mesh, ParsePlacement(placement)));
}

TEST(RelaxInference, Broadcasts) {
  const auto n = Symbol("n");
  EXPECT_EQ(Infer("add", {Tensor({n, 1}), Tensor({4})}), Floats("(n, 4)"));
  EXPECT_EQ(Infer("add", {Tensor({n}), Tensor({4})}), R"(R.Tensor(dtype="float32", ndim=1))");
  EXPECT_EQ(Infer("less", {Tensor({2}), Tensor({}, "int8")}), R"(R.Tensor((2,), "bool"))");
  EXPECT_EQ(Infer("add", {Tensor({2, 3}), Tensor({4})}),
            "`R.add` cannot broadcast `(2, 3)` with `(4,)`: 3 and 4 differ");
  EXPECT_EQ(
      Infer("add", {Tensor({}), Tensor({}, "int8")}),
      R"(`R.add` needs operands of one dtype, but `x1` is `R.Tensor((), "float32")` and `x2` is `R.Tensor((), "int8")`)");
}

TEST(RelaxInference, MultipliesMatricesAndVectors) {
  EXPECT_EQ(Infer("matmul", {Tensor({5, 1, 2, 3}), Tensor({4, 3, 6})}), Floats("(5, 4, 2, 6)"));
  EXPECT_EQ(Infer("matmul", {Tensor({3}), Tensor({4, 3, 6})}), Floats("(4, 6)"));
  EXPECT_EQ(Infer("matmul", {Tensor({2, 3}), Tensor({4, 5})}),
            "`R.matmul` cannot multiply `(2, 3)` by `(4, 5)`: the inner sizes 3 and 4 differ");
  EXPECT_EQ(Infer("einsum", {Items({Tensor({7, 2, 3}), Tensor({3, 4})}), "...ij,jk"}),
            Floats("(7, 2, 4)"));
}

TEST(RelaxInference, Reduces) {
  const auto x = Tensor({2, 3, 4});
  EXPECT_EQ(Infer("sum", {x}), Floats("()"));
  EXPECT_EQ(Infer("mean", {x, Items({0, -1}), true}), Floats("(1, 3, 1)"));
  EXPECT_EQ(Infer("argmax", {x, 1}), R"(R.Tensor((2, 4), "int64"))");
  EXPECT_EQ(Infer("sum", {x, Items({1, -2})}), "`R.sum` is given axis 1 twice");
  EXPECT_EQ(Infer("sum", {x, 3}), "`R.sum` has no axis 3 in a tensor of rank 3");
}

TEST(RelaxInference, Reshapes) {
  const auto x = Tensor({Symbol("n"), 3, 4});
  EXPECT_EQ(Infer("reshape", {x, Items({-1, 6})}), Floats("(n * 2, 6)"));
  EXPECT_EQ(Infer("reshape", {x, Items({0, 12})}), Floats("(n, 12)"));
  EXPECT_EQ(Infer("reshape", {Tensor({6}), Items({4})}),
            "`R.reshape` cannot turn `(6,)` into `(4,)`: the numbers of elements differ");
  EXPECT_EQ(Infer("permute_dims", {x}), Floats("(4, 3, n)"));
  EXPECT_EQ(Infer("expand_dims", {x, Items({-1, 0})}), Floats("(1, n, 3, 4, 1)"));
  EXPECT_EQ(Infer("tile", {x, Items({2, 1})}), Floats("(n, 6, 4)"));
}

TEST(RelaxInference, PadsASplitAxis) {
  const auto i = Symbol("i");
  const auto four = ir::IntImm::Get(ir::kInt64, 4);
  const auto map = Make<ir::IndexMap>(
      ir::List<ir::Var>{i},
      ir::List<ir::Expr>{arith::FloorDiv(i, four), arith::Apply(ir::Kind::kFloorMod, i, four)});
  EXPECT_EQ(Infer("layout_transform", {Tensor({3}), map}), Floats("(1, 4)"));
  EXPECT_EQ(Infer("layout_transform", {Tensor({9}), map}), Floats("(3, 4)"));
}

TEST(RelaxInference, BoundsAnIrregularIndexMap) {
  const auto i = Symbol("i");
  const auto j = Symbol("j");
  const auto fused = arith::Add(arith::Mul(i, ir::IntImm::Get(ir::kInt64, 6)), j);
  const auto map = Make<ir::IndexMap>(ir::List<ir::Var>{i, j}, ir::List<ir::Expr>{fused});
  EXPECT_EQ(Infer("layout_transform", {Tensor({2, 6}), map}), Floats("(12,)"));
  EXPECT_EQ(Infer("layout_transform", {Tensor({2, 3}), map}), Floats("(9,)"));
}

TEST(RelaxInference, FollowsTheVersion) {
  const std::vector<Py> sampled = {Tensor({1, 3, 8, 8}), Tensor({1, 4, 5, 2})};
  EXPECT_EQ(Infer("image.grid_sample", sampled, {}, Version::k23), Floats("(1, 3, 4, 5)"));
  EXPECT_EQ(Infer("image.grid_sample", sampled, {}, Version::k27), Floats("(1, 3, 5, 2)"));
  EXPECT_EQ(Infer("ones_like", {Tensor({}), "void"}, {}, Version::k23), Floats("()"));
  EXPECT_EQ(Infer("ones_like", {Tensor({}), "void"}, {}, Version::k27), R"(R.Tensor((), "void"))");
}

TEST(RelaxInference, JoinsAndSplits) {
  const auto n = Symbol("n");
  EXPECT_EQ(Infer("concat", {Items({Tensor({n, 2}), Tensor({1, 2})})}), Floats("(n + 1, 2)"));
  EXPECT_EQ(Infer("stack", {Items({Tensor({n}), Tensor({n})}), -1}), Floats("(n, 2)"));
  EXPECT_EQ(Infer("concat", {Items({Tensor({1, 2}), Tensor({1, 3})})}),
            "`R.concat` cannot join `(1, 2)` and `(1, 3)`: they differ on axis 1");
  EXPECT_EQ(Infer("split", {Tensor({5}, ""), 2}), "R.Tuple(R.Tensor((3,)), R.Tensor((2,)))");
  EXPECT_EQ(Infer("split", {Tensor({5}), 1 << 30}),
            "`R.split` has 1073741824 parts, and the limit is 65536");
}

TEST(RelaxInference, Indexes) {
  const auto x = Tensor({4, 10});
  EXPECT_EQ(Infer("take", {x, Indices({2, 3}), 1}), Floats("(4, 2, 3)"));
  EXPECT_EQ(Infer("gather_nd", {x, Indices({7, 1})}), Floats("(7, 10)"));
  for (const Version version : {Version::k23, Version::k27}) {
    EXPECT_EQ(
        Infer("strided_slice", {x, Items({1}), Items({-1}), Items({2}), Items({-3})}, {}, version),
        Floats("(4, 3)"));
  }
}

TEST(RelaxInference, SlidesWindows) {
  const auto image = Tensor({1, 4, 9, 9});
  EXPECT_EQ(Infer("nn.conv2d", {image, Tensor({8, 4, 3, 3}), 2, 1}), Floats("(1, 8, 5, 5)"));
  EXPECT_EQ(Infer("nn.conv2d", {image, Tensor({8, 4, 3, 3})}, {{"out_layout", "NCHW4c"}}),
            Floats("(1, 2, 7, 7, 4)"));
  EXPECT_EQ(Infer("nn.conv2d_transpose", {image, Tensor({4, 2, 3, 3}), 2}),
            Floats("(1, 2, 19, 19)"));
  EXPECT_EQ(Infer("nn.max_pool2d", {image, 2, 2}, {{"ceil_mode", true}}), Floats("(1, 4, 5, 5)"));
  EXPECT_EQ(Infer("nn.conv2d", {image, Tensor({8, 3, 3, 3})}),
            "`R.nn.conv2d` has data with 4 channels, but a weight for 3");
}

TEST(RelaxInference, ChecksLayers) {
  EXPECT_EQ(
      Infer("nn.layer_norm", {Tensor({2, 8}), Tensor({8}), Tensor({4}), -1}),
      R"(`R.nn.layer_norm` needs the shape `(8,)` for `beta`, not `R.Tensor((4,), "float32")`)");
  EXPECT_EQ(
      Infer("nn.attention", {Tensor({1, 5, 4, 8}), Tensor({1, 6, 2, 8}), Tensor({1, 6, 2, 7})}),
      Floats("(1, 5, 4, 7)"));
  EXPECT_EQ(Infer("nn.nll_loss", {Tensor({2, 3, 4}), Indices({2, 4}), nullptr, "none"}),
            Floats("(2, 4)"));
}

TEST(RelaxInference, KeepsAViewInsideItsTensor) {
  EXPECT_EQ(Infer("memory.view", {Tensor({16}, "uint8"), Items({2}), "float32", 8}),
            Floats("(2,)"));
  EXPECT_EQ(
      Infer("memory.view", {Tensor({16}, "uint8"), Items({2}), "float32", 9}),
      R"(`R.memory.view` cannot fit `R.Tensor((2,), "float32")` at byte 9 into `R.Tensor((16,), "uint8")`)");
}

TEST(RelaxInference, CarriesPlacements) {
  EXPECT_EQ(Infer("permute_dims", {Sharded({2, 4}, "S[0]")}),
            R"(R.DTensor((4, 2), placement="S[1]"))");
  EXPECT_EQ(Infer("matmul", {Sharded({2, 4}, "S[1]"), Sharded({4, 6}, "S[0]")}),
            R"(R.DTensor((2, 6), placement="R"))");
  EXPECT_EQ(Infer("sum", {Sharded({2, 4}, "S[1]"), 0}), R"(R.DTensor((4,), placement="S[0]"))");
  EXPECT_EQ(Infer("add", {Sharded({2}, "R"), Tensor({2})}),
            "`R.add` cannot mix distributed tensors with others");
}

TEST(RelaxInference, ReportsOnlyWhatIsProven) {
  const auto unknown = Of(ir::UnknownType::Get());
  EXPECT_EQ(Infer("matmul", {unknown, Tensor({})}), "?");
  EXPECT_EQ(Infer("sum", {Tensor({2}), Unknown()}), "?");
  EXPECT_EQ(Infer("add", {Tensor({Unknown()}), Tensor({4})}), "?");
  EXPECT_EQ(Infer("matmul", {Tensor({2, Unknown()}), Tensor({3, 4})}), Floats("(2, 4)"));
  EXPECT_EQ(Infer("call_dps_packed", {"f", Items({unknown}), Sized({2})}), Floats("(2,)"));
  EXPECT_EQ(Infer("sum", {Tensor({Unknown()}), 1}), "`R.sum` has no axis 1 in a tensor of rank 1");
}

/// Arguments that mostly fit their parameter's type, with awkward values among them.
class ArgumentSource {
 public:
  Py For(const Parameter& parameter) {
    const std::string_view type = parameter.type;
    if (parameter.passing == Parameter::Passing::kVariadic) return Items({Any()});
    if (Below(10) == 0) return Any();
    if (type == "expr") return AnyTensor();
    if (type == "tuple" || type == "arguments") return Items({AnyTensor(), AnyTensor()});
    if (type == "outputs" || type == "types") return AnyTensor()->ty;
    if (type.starts_with("dtype")) return "int8";
    if (type == "shape" || type.starts_with("ints")) return Items(Sizes());
    return type == "custom" || type == "value" ? Any() : Number();
  }

  size_t Below(size_t limit) { return random_() % limit; }

 private:
  Py Number() {
    constexpr std::array<int64_t, 9> kNumbers = {0, 1, 1, 2, 3, -1, 4, INT64_MAX, INT64_MIN};
    return Make<ir::Int>(kNumbers[Below(kNumbers.size())]);
  }

  std::vector<Py> Sizes() {
    std::vector<Py> sizes;
    for (size_t i = Below(6); i > 0; --i) sizes.push_back(Below(6) == 0 ? Py(symbol_) : Number());
    return sizes;
  }

  Ref<ir::Var> AnyTensor() {
    constexpr std::array kDtypes = {"float32", "float32", "int64", "bool", ""};
    const char* dtype = kDtypes[Below(kDtypes.size())];
    if (Below(4) == 0) return Of(Ranked(static_cast<int64_t>(Below(6)) - 1, dtype));
    return Below(8) == 0 ? Sharded(Sizes(), "S[0]") : Tensor(Sizes(), dtype);
  }

  Py Any() {
    const std::vector<Py> values = {nullptr, Number(),       0.5,
                                    "x",     Items(Sizes()), AnyTensor(),
                                    symbol_, Unknown(),      Of(ir::AnyType::Get())};
    return values[Below(values.size())];
  }

  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases in every run.
  Ref<ir::Var> symbol_ = Symbol("n");
};

/// Whether the call has a type. Anything but an `Error` fails the test.
bool TryRandomCall(const RelaxOperator& op, Version version, ArgumentSource& source) {
  std::vector<RelaxArgument> slots;
  for (const Parameter& parameter : ParametersOf(op)) {
    const bool given = parameter.required() || source.Below(4) == 0;
    slots.push_back({given, given ? source.For(parameter).boxed : nullptr});
  }
  try {
    const Ref<ir::Expr> call = MakeRelaxCall(op, slots, {version});
    const auto* tensor = Typed(*call, RelaxTypeContext(version)).As<ir::TensorType>();
    const auto* shape = tensor != nullptr ? tensor->shape.As<ir::ShapeExpr>() : nullptr;
    EXPECT_TRUE(shape == nullptr || std::ssize(shape->values()) == tensor->ndim) << op.name;
    return true;
  } catch (const Error&) {
    return false;
  }
}

TEST(RelaxInference, GivesATypeOrAnErrorForAnyArguments) {
  ArgumentSource source;
  int typed = 0;
  for (const Version version : {Version::k23, Version::k27}) {
    for (const std::string_view name : RelaxOperatorNames(version)) {
      for (int i = 0; i < 20; ++i)
        typed += TryRandomCall(*FindRelaxOperator(name, version), version, source) ? 1 : 0;
    }
  }
  EXPECT_GT(typed, 1000);
}

}  // namespace
}  // namespace tvmscript::dialect::testing
