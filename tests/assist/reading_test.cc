#include "assist/support.h"

namespace tvmscript::assist {
namespace {

std::string Hovered(const std::string& text) {
  const Marked marked(text);
  const std::optional<Hover> hover = HoverAt(marked.analysis, marked.cursor);
  return hover ? hover->code : "nothing";
}

/// Each hint behind its name.
std::string Hints(const std::string& text) {
  const Marked marked("$" + text);
  const std::string& whole = marked.source.text();
  std::string lines;
  for (const Hint& hint : HintsIn(marked.analysis, {0, static_cast<uint32_t>(whole.size())})) {
    const size_t start = whole.rfind(' ', hint.offset - 1) + 1;
    lines += whole.substr(start, hint.offset - start) + hint.text + '\n';
  }
  return lines;
}

std::string Places(const Source& source, const std::vector<Span>& spans) {
  std::string places;
  for (const Span span : spans)
    places += std::string(source.Text(span)) + std::to_string(source.Locate(span.begin).row) + ' ';
  return places;
}

std::string Definitions(const std::string& text) {
  const Marked marked(text);
  std::string places;
  for (const Place& place : DefinitionsAt(marked.analysis, marked.cursor))
    places += Places(*place.source, {place.span});
  return places;
}

std::string References(const std::string& text) {
  const Marked marked(text);
  std::vector<Span> spans;
  for (const Reference& reference : ReferencesAt(marked.analysis, marked.cursor))
    spans.push_back(reference.span);
  return Places(marked.source, spans);
}

std::string Spelt(const std::vector<Heading>& headings) {
  std::string text;
  for (const Heading& heading : headings)
    text += heading.detail + ' ' + heading.name + '(' + Spelt(heading.children) + ')';
  return text;
}

const std::string kFactory = R"(
SIZE = (4, 2)
def make(n, dtype):
    @T.prim_func
    def f(A: T.Buffer((n + 1, SIZE[0]), dtype)):
        for i in T.parallel(n):
            for j in range(1, 4, 2):
                last = j
                A[i, last] = 0
    return f
)";

const std::string kMacro = R"(
@T.macro
def clear(X, at=0):
    part = T.meta_var(X)
    part[at] = 0
@T.prim_func
def f(A: T.Buffer((4,), "int32"), B: T.Buffer((2,), "int8")):
    clear(A)
    clear(B, at=1)
)";

TEST(Hover, ShowsTypesAndRanges) {
  const auto at = [](const char* place) { return Hovered(CursorAt(kModule, place)); };
  EXPECT_EQ(at("y,)"), R"(y: R.Tensor((8, 16), "float32"))");
  EXPECT_EQ(at("A[vi"), R"(A: T.Buffer((8, 16), "float32"))");
  EXPECT_EQ(at("k])"), "k: T.int32  # a loop over [0, 16)");
  EXPECT_EQ(at("vk\n"), "vk: T.int32  # a reduction axis over [0, 16)");
  EXPECT_EQ(at("flat %"), "flat: T.int32  # in [0, 128)");
  EXPECT_EQ(at("n\"), "), "n: T.int64");
  EXPECT_EQ(at("cls."), "class Net");
  EXPECT_EQ(at("total, "),
            R"(total(A: T.Buffer((8, 16), "float32"), B: T.Buffer((8,), "float32")))");
  EXPECT_EQ(at("main("), R"(main(
    x: R.Tensor(("n", 16), "float32"),
    w: R.Tensor((8, "n"), "float32"),
) -> R.Tensor((8,), "float32"))");
  EXPECT_TRUE(at("matmul").starts_with("R.matmul("));
}

TEST(Hover, NamesWhatAFactoryLeavesOpen) {
  const auto at = [](const char* place) { return Hovered(CursorAt(kFactory, place)); };
  EXPECT_EQ(at("A[i"), "A: T.Buffer((n + 1, 4), ?)");
  EXPECT_EQ(at("i, last"), "i: ?  # a parallel loop over [0, n)");
  EXPECT_EQ(at("j\n"), "j: T.int32  # a loop over [1, 4) by 2");
  EXPECT_EQ(at("n):\n  "), "n: ?  # `n` is a parameter of `make`");
  EXPECT_EQ(at("SIZE["), "SIZE = (4, 2)");
}

TEST(Hover, ShowsEachExpansionOfAMacro) {
  EXPECT_EQ(Hovered(CursorAt(kMacro, "part[")),
            "part: T.Buffer((4,), \"int32\")\npart: T.Buffer((2,), \"int8\")");
  EXPECT_EQ(Hovered(CursorAt(kMacro, "clear(A")), "clear(X, at=0)");
}

TEST(Hints, StandWhereTheTextDoesNotTell) {
  EXPECT_EQ(Hints(kModule), R"(i: [0, 8)
k: [0, 16)
vi: [0, 8)
vk: [0, 16)
y: R.Tensor((8, 16), "float32")
)");
  EXPECT_EQ(Hints(R"(
N = 4
@T.prim_func
def f(m: T.int64):
    tx = T.launch_thread("threadIdx.x", N * 8)
    n = T.int64()
    A = T.alloc_buffer((4, 2), "int8")
    B = T.alloc_buffer((N,), "int8", scope="local")
    C = T.alloc_buffer((4,2,), 'int8')
    twice = m * 2
)"),
            "tx: [0, 32)\nB: T.Buffer((4,), \"int8\", scope=\"local\")\ntwice: T.int64\n");
  EXPECT_EQ(Hints(kMacro), "");
}

TEST(Navigation, FollowsTheScopesOfScripts) {
  EXPECT_EQ(Definitions(CursorAt(kModule, "total, ")), "total6 ");
  EXPECT_EQ(Definitions(CursorAt(kModule, "z\n")), "z18 ");
  EXPECT_EQ(Definitions(CursorAt(kFactory, "dtype)):")), "dtype4 ");
  EXPECT_EQ(Definitions(CursorAt(kMacro, "at=1")), "at4 ");
  EXPECT_EQ(References(CursorAt(kModule, "total(")), "total6 total18 ");
  EXPECT_EQ(References(CursorAt(kModule, "z = ")), "z18 z19 z20 ");
  EXPECT_EQ(References(CursorAt(kModule, "n\", 16")), "n14 n14 ");
}

TEST(Navigation, ReachesStringsAndBranchesThatAreNotTaken) {
  const std::string text = R"(
@R.function
def f(x: R.Tensor(("n",), "int8")):
    R.func_attr({"tir_var_upper_bound": {"n": 8}, "note": "n"})
    return x
@T.prim_func
def g(A: T.Buffer((4,), "int8")):
    if False:
        A[0] = 0
)";
  EXPECT_EQ(References(CursorAt(text, "n\",)")), "n4 n5 ");
  EXPECT_EQ(References(CursorAt(text, "n\": 8")), "n4 n5 ");
  EXPECT_EQ(Definitions(CursorAt(text, "n\": 8")), "n4 ");
  EXPECT_EQ(References(CursorAt(text, "n\"}")), "");
  EXPECT_EQ(References(CursorAt(text, "A:")), "A8 A10 ");
  EXPECT_EQ(Definitions(CursorAt(text, "A[0]")), "A8 ");
}

TEST(Navigation, FollowsTheMethodsOfAnObject) {
  EXPECT_EQ(Definitions(CursorAt(kPipe, "put(0")), "put8 ");
  EXPECT_EQ(Hovered(CursorAt(kPipe, "put(0")), "put(at, item)");
  EXPECT_EQ(References(CursorAt(kPipe, "item):")), "item8 item9 item13 ");
}

TEST(Navigation, OutlinesBlocksHoweverTheyAreNamed) {
  EXPECT_EQ(Spelt(Outline(Marked(R"($
@T.prim_func(s_tir=True)
def f():
    with T.sblock(name="a"):
        with T.attr(0, "key", 1), T.sblock("b" * 2):
            with T.sblock():
                T.evaluate(0)
)")
                              .analysis)),
            "T.prim_func f(T.sblock a(T.sblock bb()))");
}

TEST(Everything, AnswersBelowABracketThatIsOpen) {
  const std::string text =
      std::string(kModule).insert(kModule.find("flat:"), "T.max(1,\n                ");
  EXPECT_EQ(Hovered(CursorAt(text, "flat %")), "flat: T.int32  # in [0, 128)");
}

TEST(Navigation, OutlinesWhatHasParsed) {
  EXPECT_EQ(Spelt(Outline(Marked("$" + kModule).analysis)),
            "I.ir_module Net(T.prim_func total(T.sblock total())R.function main())");
  EXPECT_EQ(Spelt(Outline(
                Marked("$" + kFactory + kMacro + "    g(\n@R.function\ndef h(): pass\n").analysis)),
            "T.prim_func f()T.macro clear()T.prim_func f()R.function h()");
}

TEST(Everything, IsSilentOutsideScripts) {
  for (const char* place : {"SIZE =", "n, dtype):", "f\n"}) {
    EXPECT_EQ(Hovered(CursorAt(kFactory, place)), "nothing") << place;
    EXPECT_EQ(Definitions(CursorAt(kFactory, place)), "") << place;
  }
  EXPECT_EQ(References(CursorAt(kFactory, "SIZE[")), "");
  const Marked other(CursorAt(kMacro, "A)"), "import tilelang.language as T\n");
  EXPECT_TRUE(other.analysis.names().scripts.empty());
  EXPECT_FALSE(HoverAt(other.analysis, other.cursor));
}

TEST(Everything, AnswersOnEachBeginningOfAText) {
  const std::string whole = kImports + kModule + kFactory + kMacro;
  size_t answers = 0;
  for (uint32_t size = 0; size <= whole.size(); size += 3) {
    const Source source("a.py", whole.substr(0, size));
    const Analysis analysis(source, {});
    for (const Mention& mention : analysis.names().mentions) ASSERT_LE(mention.span.end, size);
    answers += HintsIn(analysis, {0, size}).size() + Outline(analysis).size();
    answers += HoverAt(analysis, size) || SignatureAt(source, {}, size) ? 1 : 0;
  }
  EXPECT_GT(answers, 1000);
}

}  // namespace
}  // namespace tvmscript::assist
