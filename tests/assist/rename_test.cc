#include <algorithm>

#include "assist/support.h"
#include "tvmscript/base/edits.h"
#include "tvmscript/base/error.h"

namespace tvmscript::assist {
namespace {

/// The new text, or why it is refused.
std::string Renamed(const std::string& text, const std::string& name) {
  const Marked marked(text);
  try {
    const Fix all{.edits = Rename(marked.analysis, marked.cursor, name)};
    return ApplyFixes(marked.source.text(), {&all, 1}).text.substr(kImports.size());
  } catch (const Error& error) {
    const std::string message = error.what();
    return message.substr(message.find("since"));
  }
}

/// Each `~` stands for the name. From any of them, a rename must change just those.
void ExpectRenames(const std::string& pattern, char name) {
  std::string before = pattern;
  std::ranges::replace(before, '~', name);
  std::string after;
  for (const char c : pattern) after += c == '~' ? std::string("größe") : std::string(1, c);
  for (size_t at = pattern.find('~'); at != pattern.npos; at = pattern.find('~', at + 1)) {
    // The host's code is left to Python's server.
    if (at > pattern.find("\nprint(")) break;
    EXPECT_EQ(Renamed(std::string(before).insert(at, "$"), "größe"), after)
        << "from " << pattern.substr(at, 12);
  }
}

const std::string kKernel = "@T.prim_func\ndef f(A: T.Buffer((4, 4), 'int32'), m: T.int32):\n";
const std::string kFunction =
    "@R.function\ndef g(x: R.Tensor(('n',), 'int32'), c: R.Tensor((), 'bool')):\n";

TEST(Rename, KeepsToTheBlocksOfTir) {
  ExpectRenames(kKernel + R"(
    for ~ in range(4):
        A[~, 0] = ~
        for i in range(~):
            A[i, 1] = 0
    for i in range(4):
        A[i, 0] = i
)",
                'i');
  ExpectRenames(kKernel + "    ~ = 0\n    for i in range(4):\n        ~ = ~ + i\n        ~ += 1\n",
                's');
  ExpectRenames(kKernel + "    ~: T.let = m\n    T.evaluate(sum([~ * k for k in range(2)]))\n",
                's');
}

TEST(Rename, KeepsToTheBindingsOfRelax) {
  ExpectRenames(kFunction + "    ~ = x + x\n    y = ~ * ~\n    return y\n", 'y');
  ExpectRenames(
      kFunction + "    if c:\n        ~ = x + x\n    else:\n        ~ = x\n    return ~\n", 'y');
  ExpectRenames(
      kFunction + "    with R.dataflow():\n        ~ = x + x\n        R.output(~)\n    return ~\n",
      'y');
}

TEST(Rename, FollowsSizesIntoStrings) {
  ExpectRenames(R"(
@R.function
def f(x: R.Tensor(("~", "m")), y: R.Tensor(("m + ~ * 2",))) -> R.Tensor(('~',)):
    R.func_attr({"tir_var_upper_bound": {"~": 8}, "note": "n"})
    ~ = T.int64()
    return R.zeros((~,), "int8")
)" + kFunction + "    return x\n",
                'n');
  ExpectRenames("@T.prim_func\ndef f[~](A: T.Buffer((~,), 'int8')):\n    A[~ - 1] = 0\n", 'n');
}

TEST(Rename, FollowsAFunctionThroughItsModule) {
  ExpectRenames(R"(
@I.ir_module
class M:
    @T.prim_func(s_tir=True)
    def ~(f: T.Buffer((1,), "int32")):
        T.func_attr({"global_symbol": "~"})
        with T.sblock("f"):
            M.~(f)
    @R.function
    def main():
        cls = M
        other = cls
        a = R.call_tir(cls.~, (), out_ty=R.Tensor((1,), "int32"))
        return R.call_tir(other.~, (), out_ty=R.Tensor((1,), "int32"))
@I.ir_module
class N:
    @T.prim_func
    def f():
        N.f()
print(M["~"], np.f)
)",
                'f');
}

TEST(Rename, FollowsMacros) {
  ExpectRenames("@T.macro\ndef put(X, ~):\n    X[0, 0] = ~\n" + kKernel +
                    "    put(A, ~=m)\n    v: T.let = 2\n    put(A, v)\n",
                'v');
  ExpectRenames("@T.macro(hygienic=False)\ndef put():\n    A[0, ~] = 0\n" + kKernel +
                    "    for ~ in range(4):\n        put()\n",
                'i');
}

TEST(Rename, ReachesBranchesThatAreNotTakenOrNotDecided) {
  ExpectRenames("FAST = False\n" + kKernel + R"(
    for ~ in range(4):
        if FAST:
            A[~, 0] = 0
)",
                'i');
  ExpectRenames(R"(
def make(fast, start):
    @T.prim_func
    def f(A: T.Buffer((4,), "int32")):
        if fast:
            ~ = T.meta_var(1)
        else:
            ~ = T.meta_var(2)
        A[0] = ~
)",
                's');
  ExpectRenames(R"(
def make(start):
    @T.prim_func
    def f(A: T.Buffer((4,), "int32")):
        ~ = start
        for i in range(4):
            ~ = i
        A[0] = ~
)",
                's');
}

TEST(Rename, LeavesTheVariablesOfLambdasAndComprehensions) {
  ExpectRenames(kKernel + R"(
    for ~ in range(4):
        A[0, 0] = sum([i for i in range(2)])
        if False:
            A[~, 0] = g(lambda i=~: i, [i for i in range(~)], lambda k: ~)
)",
                'i');
}

TEST(Rename, FollowsASizeIntoTheKeywordsOfADict) {
  ExpectRenames(R"(
@R.function
def f(x: R.Tensor(("~",))):
    R.func_attr({"tir_var_lower_bound": dict(~=8), "tir_non_negative_var": ["~"]})
    return x
)",
                'n');
}

TEST(Rename, RefusesNamesThatAreNone) {
  for (const char* name : {"", "for", "None", "1a", "a b", "a.b", "(a)", "a # b", "a\n", "é€"}) {
    EXPECT_TRUE(Renamed(CursorAt(kModule, "vi,"), name).ends_with("is not a valid name")) << name;
  }
}

TEST(Rename, RefusesClashesAndCaptures) {
  const auto at = [](const char* place, const char* name) {
    return Renamed(CursorAt(kModule, place), name);
  };
  EXPECT_EQ(at("A:", "B"), "since then there are two parameters named `B`");
  EXPECT_EQ(at("total(", "main"), "since then module `Net` defines `main` twice");
  EXPECT_EQ(at("total(", "R"), "since `R` on line 13 means something else");
  EXPECT_EQ(at("y =", "R"), "since `R` on line 13 means something else");
  EXPECT_EQ(Renamed(kKernel + "    for $i in range(4):\n        A[i, m] = 0\n", "m"),
            "since a name on line 5 would then mean another variable");
  EXPECT_EQ(Renamed(kKernel + "    for $i in range(4):\n        A[i, 0] = 0\n", "range"),
            "since `range` on line 4 means something else");
}

TEST(Rename, RefusesWhatItCannotSee) {
  const auto refusal = [](const std::string& text) { return Renamed(text, "q"); };
  EXPECT_EQ(
      refusal("@T.macro(hygienic=False)\ndef put():\n    A[0, i] = 0\n" + kKernel +
              "    for $i in range(4):\n        put()\n    for i in range(2):\n        put()\n"),
      "since the name on line 4 means something else in another expansion");
  EXPECT_EQ(refusal(kKernel + "    for $i in range(4):\n        for i in range(2):\n"
                              "            if False:\n                A[i, 0] = 0\n"),
            "since the name on line 7 is not evaluated, and may be another variable");
  EXPECT_EQ(refusal(CursorAt(kModule, "main") + "vm['main']()\n"),
            "since the string on line 21 may name it");
  EXPECT_EQ(refusal(CursorAt(kModule, "w:") + "bind(Net, {'w': 1})\n"),
            "since the key on line 21 may name it");
  EXPECT_EQ(
      refusal("S = ('n',)\n@R.function\ndef f(x: R.Tensor(('$n',)), y: R.Tensor(S)): return x"),
      "since the Python on line 2 names it, and may have other users");
  EXPECT_EQ(refusal("@R.function\ndef f(x: R.Tensor(('$n',)), y: R.Tensor(('\\x6e',))): return x"),
            "since a string that is computed or has escapes names it");
  EXPECT_EQ(refusal("n = TypeVar('n')\n@R.function\ndef f(x: R.Tensor(($n,))): return x"),
            "since no TVMScript of this file defines it");
  EXPECT_EQ(refusal(CursorAt(kModule, "Net\n")), "since no TVMScript of this file defines it");
  EXPECT_EQ(refusal(CursorAt(kModule, "y =") + "y +\n"), "since the file has a syntax error");
}

}  // namespace
}  // namespace tvmscript::assist
