#include <gtest/gtest.h>

#include <thread>
#include <unordered_set>

#include "tvmscript/tvmscript.h"

namespace tvmscript {
namespace {

using ir::Kind;

constexpr const char* kModule = R"(
@I.ir_module
class M:
    @T.prim_func(s_tir=True)
    def shift(A: T.Buffer((64,), "int32")):
        for i in range(4):
            for j in range(16):
                A[i * 16 + j] = (i * 16 + j) // 16
)";

Node Kernel() { return Parse(kModule)["shift"]; }
Node Variable(const char* name) { return Construct(Kind::kVar, {{"name", name}, {"ty", "int32"}}); }

std::string Refusal(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Node, HasATypeKeyFieldsAndAPlace) {
  const Node loop = Kernel().Field("body");
  EXPECT_EQ(loop.type_key(), "tirx.For");
  EXPECT_EQ(loop.FieldNames().front(), "loop_var");
  EXPECT_EQ(Repr(loop.Field("extent")), "4");
  EXPECT_FALSE(loop.Field("step"));
  EXPECT_EQ(loop.location()->begin(), (Position{6, 18}));
  EXPECT_EQ(Refusal([&] { static_cast<void>(loop.Field("extnt")); }),
            "`For` has no field `extnt`; did you mean `extent`?");
  EXPECT_EQ(Refusal([&] { static_cast<void>(loop.To<ir::Expr>()); }), "expected `Expr`, not `For`");
  EXPECT_EQ((std::unordered_set{loop, loop, Kernel().Field("body")}.size()), 2);
}

TEST(Node, EveryKindHasOneClass) {
  size_t concrete = 0;
  for (const NodeClass& row : NodeClasses()) concrete += row.is_concrete ? 1 : 0;
  EXPECT_EQ(concrete, static_cast<size_t>(ir::Object::kKinds.last) + 1);
  EXPECT_EQ(ClassOf(ir::Binary::kKinds).name, "Binary");
  EXPECT_EQ(ClassOf(ir::Var::kKinds).name, "Var");
}

TEST(Convert, GivesConstantsOrRefuses) {
  EXPECT_EQ(Repr(Convert(MakeArray({1, 0.5, true, UINT64_MAX, "a", {}}))),
            R"([1, T.float32(0.5), T.bool(True), T.uint64(18446744073709551615), "a", None])");
  EXPECT_EQ(Refusal([] { Const(-1, ir::DataType::UInt(64)); }), "`-1` does not fit `uint64`");
  EXPECT_EQ(Refusal([] { Const(UINT64_MAX, ir::kInt64); }),
            "`18446744073709551615` does not fit `int64`");
  EXPECT_EQ(Refusal([] { MakeTensor(ir::kInt32, {2}, "abc"); }),
            "this tensor needs 8 bytes, not 3");
  EXPECT_EQ(Const(1, {}, Location::At("f.py", {2, 3}, {2, 4})).location()->end(), (Position{2, 4}));
}

TEST(Convert, MapsKeepSharedKeysThroughJson) {
  const Node x = Variable("x");
  const Node loaded = LoadJson(SaveJson(MakeArray({x, MakeMap({{x, 1}, {"k", 2}, {x, 3}})})));
  EXPECT_EQ(Repr(loaded.At(1)), R"({x: 3, "k": 2})");
  EXPECT_EQ(Repr(loaded.At(1)[loaded.At(0)]), "3");
}

TEST(Function, IsCalledByName) {
  RegisterFunction("test.twice", MakeFunction([](auto arguments) { return arguments[0] * 2; }));
  EXPECT_EQ(Repr(Invoke(GetGlobalFunction("test.twice"), {Variable("x")})), "x * 2");
  EXPECT_THROW(RegisterFunction("test.twice", GetGlobalFunction("test.twice")), Error);
  EXPECT_THROW(SaveJson(GetGlobalFunction("test.twice")), Error);
  EXPECT_TRUE(RemoveGlobalFunction("test.twice"));
  EXPECT_FALSE(FindGlobalFunction("test.twice"));
}

Node Halved(Node root) {
  return Mutate(std::move(root), [](Node node) {
    if (node.As<ir::For>() == nullptr) return node;
    const Node extent = FloorDiv(node.Field("extent"), 2);
    return Replace(std::move(node), {{"extent", extent}});
  });
}

TEST(Mutate, CopiesWhatIsSharedAndUpdatesTheRestInPlace) {
  Node kernel = Kernel();
  const Node copied = Halved(kernel);
  EXPECT_EQ(FirstMismatch(kernel, copied)->path, "body.extent.value");

  const ir::Object* inner = kernel.Field("body").Field("body").get();
  const Node moved = Halved(std::move(kernel));
  EXPECT_EQ(moved.Field("body").Field("body").get(), inner);
  EXPECT_TRUE(StructuralEqual(moved, copied));
  EXPECT_EQ(StructuralHash(moved), StructuralHash(copied));
}

TEST(Mutate, KeepsHeightsTrueInPlace) {
  const Node x = Variable("x");
  const Node grown = Substitute((x + 1) * 2, {{x, (x + 3) * 4}});
  EXPECT_EQ(grown.To().height(), LoadJson(SaveJson(grown)).To().height());
}

TEST(Mutate, FreesATreeThatAHookAbandons) {
  const auto fail = [](Node node) {
    if (node.As<ir::BufferStore>() != nullptr) throw std::runtime_error("stop");
    return node;
  };
  EXPECT_THROW(Mutate(Kernel(), fail), std::runtime_error);
}

TEST(Analysis, TakesRangesFromAFunctionOrAMap) {
  const Node kernel = Kernel();
  const Node store = Walk<ir::BufferStore>(kernel).at(0);
  const Node j = Walk<ir::For>(kernel).at(1).Field("loop_var");
  EXPECT_EQ(BoundsOf(store.Field("indices").At(0), kernel), (arith::Bounds{0, 63}));
  EXPECT_EQ(Repr(Simplify(store.Field("value"), MakeMap({{j, MakeArray({0, 16})}}))), "i");
  EXPECT_TRUE(CanProve(Apply(Kind::kLT, j, 16), kernel));
}

TEST(Scripts, ErrorsOutliveTheirText) {
  const std::string text = "@T.prim_func\ndef f():\n    T.evaluate(missing)\n";
  try {
    Parse(text);
    FAIL();
  } catch (const ScriptError& error) {
    EXPECT_EQ(error.findings().at(0).location.text(), "missing");
    EXPECT_TRUE(std::string_view(error.what()).starts_with("<string>:3:16: error[undefined-name]"));
  }
  EXPECT_EQ(Check(text).at(0).code, codes::kUndefinedName);
}

TEST(Scripts, AreFormatted) {
  EXPECT_EQ(Format("n=1\n@T.macro\ndef f( a ): a[0]=n"), "n=1\n@T.macro\ndef f(a):\n    a[0] = n");
  EXPECT_THROW(Format("@T.macro\ndef f(:"), ScriptError);
}

TEST(Scripts, AFileGivesItsPartlyKnownDefinitions) {
  const ParsedFile file = ParseFile(TVMSCRIPT_SOURCE_DIR "/examples/factory.py");
  ASSERT_EQ(file.definitions.size(), 1);
  EXPECT_FALSE(file.definitions[0].is_whole);
  EXPECT_FALSE(file.definitions[0].unknowns.empty());
  EXPECT_FALSE(Walk<ir::For>(file.definitions[0].ir).empty());
}

TEST(Scripts, ThreadsShareNodes) {
  const Node kernel = Kernel();
  std::vector<std::string> texts(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(texts.size());
    for (std::string& text : texts) threads.emplace_back([&] { text = Script(Halved(kernel)); });
  }
  EXPECT_EQ(texts, std::vector(4, Script(Halved(Kernel()))));
}

}  // namespace
}  // namespace tvmscript
