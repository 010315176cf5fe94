#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tvmscript/lint/check.h"

namespace tvmscript::lint {
namespace {

std::string CoverageOf(const std::string& text) {
  const Source source("kernels.py", "from tvm.script import tirx as T\n" + text);
  const syntax::Tree tree = syntax::Parse(source);
  std::string summary;
  for (const Coverage& coverage : Check(tree).coverage) {
    summary +=
        fmt::format("{} {} {}/{} {};", coverage.name,
                    std::array{"fully", "partly", "not"}[static_cast<size_t>(coverage.depth)],
                    coverage.evaluated_statements, coverage.statements, coverage.reason);
  }
  return summary;
}

TEST(Coverage, CountsStatementsAndGivesTheCause) {
  const std::string head = "@T.prim_func\ndef f(A: T.Buffer((4,), 'int32')):\n";
  EXPECT_EQ(CoverageOf(head + "  for i in range(4):\n    A[i] = 0\n"), "f fully 2/2 ;");
  EXPECT_EQ(CoverageOf(head + "  A[0] = x\n"), "f partly 1/1 errors;");
  EXPECT_EQ(CoverageOf(head + "  A[0] = 2**70\n"), "f not 0/1 code that is not supported;");
  EXPECT_EQ(CoverageOf("import other\n" + head + "  A[0] = other.x\n"),
            "f partly 1/1 host code that is not run;");
  EXPECT_EQ(CoverageOf("def make(n):\n @T.prim_func\n def f():\n  T.evaluate(n)\n"),
            "make.f partly 1/1 a factory's parameters;");
  EXPECT_EQ(CoverageOf("@T.inline\ndef m(A):\n  A[0] = 0\n"),
            "m partly 1/1 a macro that nothing calls;");
}

TEST(Screening, KeepsWhateverMayHoldADefinition) {
  for (const char* text :
       {"@T.prim_func\n", "\xEF\xBB\xBF@R.function\n", "x\r  @ I.ir_module(\n", "@prim_func\n",
        "@T.prim_fnuc\n", "@tvm.script.ir_module\n", "@kernel\ndef f(a: T.handle): ...\n"}) {
    EXPECT_TRUE(MayHoldScript(text)) << text;
  }
  for (const char* text : {"", "c = a @ T.b\n", "@property\ndef prim_func(self): ...\n"})
    EXPECT_FALSE(MayHoldScript(text)) << text;
}

}  // namespace
}  // namespace tvmscript::lint
