#include "tvmscript/lint/memory.h"

#include <gtest/gtest.h>

#include <random>

#include "tvmscript/base/render.h"

namespace tvmscript::lint {
namespace {

const std::string kImports = "import tvm\nfrom tvm.script import ir as I, relax as R, tirx as T\n";

std::string Kernel(const std::string& name, const std::string& body = "A[0] = 1") {
  return "@T.prim_func\ndef " + name + "(A: T.Buffer((4,), 'int32')):\n    " + body + "\n";
}

std::string Replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

class Editor {
 public:
  /// Checks with and without the memory. Returns how many definitions that has spared.
  size_t Check(const std::string& text) {
    const Source source("input.py", text);
    const syntax::Tree tree = syntax::Parse(source);
    const size_t spared = memory_.Recall(tree, {}).parts.size();
    findings = RenderJson(lint::Check(tree).diagnostics);
    EXPECT_EQ(RenderJson(lint::Check(tree, {.memory = &memory_}).diagnostics), findings) << text;
    return spared;
  }

  std::string findings;

 private:
  Memory memory_;
};

/// The edit brings a finding, which is the same with the memory.
void ExpectFound(const std::string& code, const std::string& text, const std::string& old,
                 const std::string& with) {
  Editor editor;
  editor.Check(kImports + text);
  EXPECT_EQ(editor.findings.find(code), std::string::npos) << editor.findings;
  editor.Check(kImports + Replaced(text, old, with));
  EXPECT_NE(editor.findings.find(code), std::string::npos) << editor.findings;
}

TEST(Memory, SparesTheCleanDefinitionsWhileALineIsTyped) {
  const std::string text =
      kImports + Kernel("a") + Kernel("b", "A[1] = 2") + Kernel("c", "A[4] = 0") + Kernel("d");
  Editor editor;
  EXPECT_EQ(editor.Check(text), 0);
  std::string line = "A[1] = 2";
  for (const char typed : std::string("; A[T.max(1, 2)] = 3\n    A[9] = 0  # é")) {
    line += typed;
    if (typed != '\xC3') {
      EXPECT_EQ(editor.Check(Replaced(text, "A[1] = 2", line)), 2) << line;
    }
  }
  EXPECT_EQ(editor.Check("\n" + text), 0);

  const Source source("input.py", Replaced(text, "= 2", "= 3"));
  Memory memory;
  Check(syntax::Parse(Source("input.py", text)), {.memory = &memory});
  const Report report = Check(syntax::Parse(source), {.memory = &memory});
  EXPECT_EQ(report.coverage[0].evaluated_statements, 0);
  EXPECT_EQ(report.coverage[1].evaluated_statements, 1);
  EXPECT_TRUE(memory.Recall(syntax::Parse(source), {.rules = {}}).parts.empty());
}

TEST(Memory, SeesWhatAnEditDoesToOtherDefinitions) {
  ExpectFound("out-of-bounds", Kernel("a", "pass") + "n = 3\n" + Kernel("b", "A[n] = 0"), "n = 3",
              "n = 4");
  ExpectFound("out-of-bounds", "n = 3\n" + Kernel("a", "pass") + Kernel("b", "A[n] = 0"), "pass",
              "pass\nn = 4");
  ExpectFound("undefined-member",
              "@I.ir_module\nclass M:\n    @T.prim_func\n    def f():\n        T.evaluate(0)\n"
              "@I.ir_module\nclass N:\n    g = M['f']\n    @T.prim_func\n    def h():\n"
              "        x = M.f\n",
              "def f", "def e");
  ExpectFound("type-mismatch",
              "@R.function\ndef a(x: R.Tensor((4,), 'int8')):\n    return R.zeros((4,), 'int8')\n"
              "@R.function\ndef b(x: R.Tensor((4,), 'int8')):\n    return R.add(x, a(x))\n",
              "zeros((4", "zeros((5");
  ExpectFound("unused-function",
              "@I.ir_module\nclass M:\n    @T.prim_func(private=True)\n    def hidden():\n"
              "        T.evaluate(0)\n    @T.prim_func\n    def main():\n        T.evaluate(0)\n" +
                  Kernel("a", "T.call_extern('int32', 'hidden')"),
              "'hidden'", "'other'");
}

TEST(Memory, SparesNothingThatExpandsAMacroOrSharesAList) {
  for (const std::string& shared :
       {"@T.macro\ndef m(X):\n    X[0] = 1\n" + Kernel("a", "m(A)"),
        "sizes = [1]\n" + Kernel("a", "A[sizes[0]] = 1"),
        "def get(xs=[1]):\n    return xs\n" + Kernel("a", "A[get()[0]] = 1"),
        "def make(xs):\n    return lambda: xs\nget = make([1])\n" +
            Kernel("a", "A[get()[0]] = 1")}) {
    Editor editor;
    editor.Check(kImports + shared + Kernel("b", "A[0] = 1"));
    EXPECT_EQ(editor.Check(kImports + shared + Kernel("b", "A[0] = 2")), 0);
  }
}

TEST(Memory, ChangesNoFindingAfterAnyEdits) {
  const std::string relax = "(x: R.Tensor((4,), 'int8')):\n    return ";
  const std::string factory =
      "def make(k):\n    j = 3\n    @T.prim_func\n    def one(A: T.Buffer((4,), 'int8')):\n"
      "        A[j] = 0\n    @T.prim_func\n    def two(A: T.Buffer((k, 4), 'int8')):\n"
      "        A[0, j] = 0\n    return one, two\n";
  const std::string module =
      "@I.ir_module\nclass M:\n    @T.prim_func(private=True)\n    def plain():\n        "
      "T.evaluate(0)\n"
      "    @T.prim_func\n    def main():\n        T.evaluate(1)\n";
  const std::vector<std::string> pieces{
      Kernel("plain"),
      Kernel("wrong", "A[4] = 0"),
      Kernel("quiet", "A[4] = 0  # tvmscript: ignore[out-of-bounds]"),
      "n = 3\n" + Kernel("sized", "for i in range(n):\n        A[i + 1] = 0"),
      "@T.macro\ndef fill(X, i):\n    X[i] = 1\n" + Kernel("filled", "fill(A, 3)"),
      "@T.macro\ndef idle(X):\n    X[0] = 1\n",
      "@R.function\ndef inner" + relax + "R.zeros((4,), 'int8')\n@R.function\ndef outer" + relax +
          "R.add(x, inner(x))\n",
      factory,
      module};
  const std::vector<std::string> typed{
      "",          "9",         "n",          "(",          ")",         "'",
      "'''",       "\n",        "\n    ",     "\n  ",       ":",         "#",
      "\\\n",      ".",         ";",          "@",          "\nn = 9\n", "\n    j = 9\n",
      "; idle(A)", "; T.block", "; T.launch", "; import os"};
  std::mt19937 random(1);
  size_t spared = 0;
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    std::string original = kImports;
    for (int piece = 0; piece < 4; ++piece) original += pieces[random() % pieces.size()];
    Editor editor;
    std::string text;
    size_t at = 0;
    for (int edit = 0; edit < 12; ++edit) {
      if (edit % 3 == 0) {
        text = original;
        editor.Check(text);
        at = random() % text.size();
        if (random() % 2 == 0) at = text.find('\n', at);
      }
      const size_t erased = random() % 4 / 2;
      text.replace(std::min(at, text.size()), erased, typed[random() % typed.size()]);
      spared += editor.Check(text);
    }
  }
  EXPECT_GT(spared, 200);
}

}  // namespace
}  // namespace tvmscript::lint
