#include <cstdlib>
#include <fstream>
#include <random>

#include "format/formatted.h"
#include "tvmscript/base/file.h"

namespace tvmscript::format {
namespace {

constexpr const char* kFixtures = TVMSCRIPT_SOURCE_DIR "/tests/format/fixtures";

std::string Fixture(const std::string& name) {
  return ReadSource(kFixtures + ('/' + name))->text();
}

/// `UPDATE=1 build/format_test` rewrites the snapshots.
void ExpectSnapshot(const std::string& input, const std::string& name,
                    const Options& options = {}) {
  const std::string text = Formatted(Fixture(input), options);
  if (std::getenv("UPDATE") != nullptr) std::ofstream(kFixtures + ('/' + name)) << text;
  EXPECT_EQ(text, Fixture(name));
}

TEST(Format, AgreesWithRuffOnPython) { ExpectSnapshot("python.py", "python.snap"); }
TEST(Format, BreaksLongLinesOfKernels) { ExpectSnapshot("kernels.py", "kernels.snap"); }
TEST(Format, TouchesOnlyTvmsDefinitions) { ExpectSnapshot("hosts.py", "hosts.snap"); }
TEST(Format, KnowsTheOtherPrefixesOfADump) { ExpectSnapshot("prefixes.py", "prefixes.snap"); }
TEST(Format, LeavesWhatIsTurnedOff) { ExpectSnapshot("regions.py", "regions.snap"); }
TEST(Format, CanTakeOnlyWhatIsTurnedOff) {
  ExpectSnapshot("regions.py", "regions.only.snap", {.only_fmt_off = true});
}

TEST(Format, KeepsLineEndsAndTheByteOrderMark) {
  for (const std::string line_end : {"\r\n", "\r"}) {
    const auto saved = [&](const std::string& text) {
      std::string bytes = "\xEF\xBB\xBF";
      for (const char c : text) bytes += c == '\n' ? line_end : std::string(1, c);
      return bytes;
    };
    for (const std::string name : {"python", "kernels", "regions"})
      EXPECT_EQ(Formatted(saved(Fixture(name + ".py"))), saved(Fixture(name + ".snap"))) << name;
  }
}

TEST(Format, CountsColumnsNotBytes) {
  const std::string head = "@T.macro\ndef f():\n    g(";
  EXPECT_EQ(Formatted(head + "éééé)", {11}), head + "éééé)");
  EXPECT_EQ(Formatted(head + "变量变)", {11}), head + "\n        变量变\n    )");
}

TEST(Format, KeepsTheValueOfEachString) {
  const std::string head = "@T.macro\ndef f():\n    x = ";
  for (const char* text : {R"("\1" "2")", R"(r'\'"')", R"('''"''')", R"(f'{a["k"]}')",
                           R"(f"{ {1}}")", R"(f"{a = }")", R"(b"\U00AB")", R"("\\x0A")"})
    EXPECT_EQ(Formatted(head + text), head + text);
}

void ExpectBody(const std::string& body, const std::string& expected, const Options& options = {}) {
  const std::string head = "@T.prim_func\ndef f():\n";
  EXPECT_EQ(Formatted(head + body, options), head + expected);
}

void ExpectKept(const std::string& body, const Options& options = {}) {
  ExpectBody(body + "    z=0\n", body + "    z = 0\n", options);
}

TEST(Format, KeepsWhatASuppressionCovers) {
  const std::string ignore = "# tvmscript: ignore[undefined-name]\n";
  ExpectKept("    for i in range(nn): A[i]=0  " + ignore);
  ExpectKept("    a; b  # noqa  " + ignore);
  ExpectKept("    " + ignore + "    a; b\n");
  ExpectKept("    " + ignore + "    if a: b\n");
  ExpectKept("    g(a, b,  " + ignore + "      c)\n");
  ExpectKept("    @g(aaaa, bbbb)  " + ignore + "    def h(): ...\n\n", {12});
  ExpectBody("    x=g(a)  " + ignore + "    a;b\n", "    x = g(a)  " + ignore + "    a\n    b\n",
             {12});
  ExpectBody("    xx=abcdef  " + ignore, "    xx = (\n        abcdef\n    )  " + ignore, {14});
}

TEST(Format, MovesTheCommentsThatEndADefinition) {
  ExpectBody("  for i in x:\n    a=1\n    #inner\n  #outer\n#host\n",
             "    for i in x:\n        a = 1\n        # inner\n    # outer\n#host\n");
  ExpectBody("\t# fmt: off\n\ta=1\n\t# fmt: on\n", "    # fmt: off\n    a=1\n    # fmt: on\n");
  ExpectBody("        a=1\n      #between\n", "    a = 1\n    # between\n");
}

TEST(Format, MovesALineThatIsTurnedOffWhateverItsBlanks) {
  ExpectBody("  # fmt: off\n\f  a=1\n\t#c\n", "    # fmt: off\n\f    a=1\n          #c\n");
}

TEST(Format, DropsABackslashAtTheEnd) { ExpectBody("    x=1 \\\n\n", "    x = 1\n\n"); }

TEST(Format, SkipsAClauseOnOneLine) {
  ExpectKept("    if a:  x=1  # fmt: skip\n    else:  y=2  # fmt: skip\n");
  ExpectBody("    try:  x=1\n    except  E:  y=2; z  # fmt: skip\n",
             "    try:\n        x = 1\n    except  E:  y=2; z  # fmt: skip\n");
  const std::string definition = "@T.prim_func\ndef f( ): x=1  # fmt: skip";
  EXPECT_EQ(Formatted(definition), definition);
}

TEST(Format, IsTurnedOffInTheMiddleOfAStatement) {
  ExpectBody("  if a: x='s'\n  # fmt: off\n  else  :\n    y=2\n    #c\n  # fmt: on\n  z=3\n",
             "    if a:\n        x = \"s\"\n    # fmt: off\n    else  :\n      y=2\n      #c\n"
             "    # fmt: on\n    z = 3\n");
  const std::string definition = "@T.prim_func\n# fmt: off\ndef f(a,b):\n# fmt: on\n    x=1\n";
  EXPECT_EQ(Formatted(definition), definition);
}

TEST(Format, KeepsALineWhoseCommentHasNoPlace) {
  ExpectKept("    w = (a. # f\n b)\n");
  ExpectKept("    x = (a  # type: ignore\n .b  # noqa\n .c())\n");
  ExpectKept("    x = (lambda a, # c\n b: a+b)\n");
}

TEST(Format, BreaksWhatIsNoIndexOrConstant) {
  ExpectKept("    T.ptx[\n        f\"first.{a}\"\n        \".second\"\n    ](b)\n", {24});
  ExpectKept("    T.ptx[\n        \"first.second\"\n    ](b)\n", {24});
  ExpectKept("    np.float32(\n        [\n            1,\n            2,\n        ]\n    )\n");
  ExpectKept("    T.float32(\n        1,\n    )\n");
}

TEST(Format, JoinsStringsWhereTheResultFits) {
  ExpectBody("    x = 'abc' 'def'\n", "    x = \"abcdef\"\n");
  ExpectBody("    name = 'abc' 'def'\n", "    name = (\n        \"abcdef\"\n    )\n", {16});
  ExpectKept("    name = (\n        \"abc\"\n        \"def\"\n    )\n", {15});
  ExpectBody("    g(A[i * 'a' 'p'])\n", "    g(\n        A[i * \"ap\"]\n    )\n", {10});
  ExpectKept("    \" no \" \" docstring \"\n");
}

TEST(Format, LeavesOnlyTheParenthesesThatAContextNeeds) {
  ExpectBody("    with ((a)): ...\n", "    with a:\n        ...\n");
  ExpectBody("    with ((a, b) as c): ...\n", "    with (a, b) as c:\n        ...\n");
  ExpectKept("    with ((a, b)):\n        ...\n");
}

TEST(Format, FollowsABackslashToASemicolonOrADefinition) {
  ExpectBody("    a \\\n; b\n", "    a\n    b\n");
  EXPECT_EQ(Formatted("if a:\n  \\\n@T.macro\n  def f( ): ...\n"),
            "if a:\n  \\\n@T.macro\n  def f(): ...\n");
}

TEST(Format, FollowsNamesToTheirPackage) {
  const auto is_formatted = [](const std::string& before, const std::string& decorator) {
    const std::string text = before + "\n@" + decorator + "\ndef f( ): ...\n";
    return Formatted(text) != text;
  };
  EXPECT_FALSE(is_formatted("import tilelang\nT = tilelang.language", "T.prim_func"));
  EXPECT_FALSE(is_formatted("import tilelang.language as TL; T = TL", "T.prim_func"));
  EXPECT_FALSE(is_formatted("def prim_func(f): ...", "prim_func"));
  EXPECT_FALSE(is_formatted("from torch.jit import script", "script.function"));
  EXPECT_FALSE(is_formatted("from numba import jit\nfrom tvm.script import *", "jit"));
  EXPECT_TRUE(is_formatted("from tvm.script.tir import *", "macro"));
  EXPECT_TRUE(is_formatted("class A:\n  def T(self): ...", "T.prim_func"));
  EXPECT_TRUE(is_formatted("import pytest\ntvm = pytest.importorskip('tvm')", "tvm.ir_module"));
  const std::string late = "from tvm.script import tir as K\n";
  EXPECT_EQ(Formatted("def g():\n  @K.prim_func\n  def f( ): ...\n" + late),
            "def g():\n  @K.prim_func\n  def f(): ...\n" + late);
}

TEST(Format, FindsAPlaceForAnyCommentAtAnyWidth) {
  std::mt19937 random(1);
  for (const char* name : {"python.py", "kernels.py"}) {
    const std::string text = Fixture(name);
    for (int round = 0; round < 40 && !HasFailure(); ++round) {
      // What does not parse was inserted into a string or a comment.
      std::string changed = text;
      for (int attempt = 0; attempt < 12; ++attempt) {
        const size_t at = changed.find_first_of("([{,+=.:", random() % changed.size());
        if (at == std::string::npos) continue;
        const Source source(
            "", std::string(changed).insert(at + 1, random() % 2 ? " # c\n" : "\n# o\n"));
        if (syntax::Parse(source).diagnostics().empty()) changed = source.text();
      }
      Formatted(changed, {static_cast<uint32_t>(10 + random() % 90)});
    }
  }
}

std::string Fault(const std::string& before, const std::string& after) {
  const Source old("", before);
  const Source now("", after);
  return Fingerprint(syntax::Parse(old)).FindFault(syntax::Parse(now));
}

TEST(FindFault, NamesTheLineOfWhatChanged) {
  EXPECT_EQ(Fault("class A:' a  b'\nx=(1,'b')#c", "class A:'a b'\nx = 1, \"b\"  # c"), "");
  EXPECT_EQ(Fault("class A:'a b'", "class A:'ab'"), "would change the code on line 1");
  EXPECT_EQ(Fault("class A:x;' a'", "class A:x;'a'"), "would change the code on line 1");
  EXPECT_EQ(Fault("# a b", "# ab"), "would change the comment on line 1");
  for (const char* other : {"y = 1 + 'a'", "x = 2 + 'a'", "x = 1 - 'a'", "x = 1 + ' a'", "x = 1"})
    EXPECT_EQ(Fault("\nx = 1 + 'a'", other), "would change the code on line 2") << other;
  EXPECT_EQ(Fault("if a:\n b\n c", "if a:\n b\nc"), "would change the code on line 1");
  EXPECT_EQ(Fault("if a:\n b\n c", "if a:\n b\n d"), "would change the code on line 3");
  EXPECT_EQ(Fault("x", "x\ny"), "would add a statement");
  EXPECT_EQ(Fault("x\n# c", "x"), "would change the comment on line 2");
  EXPECT_EQ(Fault("x # c", "x # d"), "would change the comment on line 1");
  EXPECT_EQ(Fault("x", "x # c"), "would add a comment");
}

}  // namespace
}  // namespace tvmscript::format
