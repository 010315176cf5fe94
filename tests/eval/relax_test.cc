#include <gtest/gtest.h>

#include "files/script.h"
#include "tvmscript/ir/structural.h"
#include "tvmscript/print/print.h"

namespace tvmscript::eval {
namespace {

using dialect::Version;
using files::Script;

const std::string kImports = "import tvm\nfrom tvm.script import ir as I, relax as R, tirx as T\n";

/// A function of the vector `x` and the flag `c`, with its imports.
std::string Function(const std::string& body) {
  return kImports + "@R.function\ndef f(x: R.Tensor((4,), 'float32'), c: R.Tensor((), 'bool')):\n" +
         body;
}

/// Each diagnostic of `check` as its code and the text that it marks.
std::string Findings(const std::string& text, Version version = dialect::kNewest) {
  const Script script("test.py", text, {.version = version, .verify = true});
  std::string findings;
  for (const Diagnostic& diagnostic : script.result.diagnostics) {
    findings += std::string(findings.empty() ? "" : "; ") + std::string(diagnostic.code.name()) +
                " " +
                text.substr(diagnostic.span.begin, diagnostic.span.end - diagnostic.span.begin);
  }
  return findings;
}

std::string Printed(const std::string& text, Version version = dialect::kNewest,
                    print::Options options = {}) {
  const Script script("test.py", text, {.version = version});
  if (HasErrors(script.result.diagnostics)) return script.result.diagnostics[0].message;
  options.version = version;
  return print::Print(*script.result.definitions.back().ir, options);
}

testing::AssertionResult Has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no `" << part << "` in:\n" << text;
}

/// A definition as a printer would write it prints the same again.
void ExpectKept(const std::string& dump, Version version = dialect::kNewest) {
  EXPECT_TRUE(Has(Printed(dump + "\n", version), dump));
}

TEST(RelaxMistakes, EachIsReportedOnceWhereItIs) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" y = R.exp(R.add(x, R.zeros((3,), 'float32')))\n return R.exp(y)",
       "type-mismatch R.add(x, R.zeros((3,), 'float32'))"},
      {" y: R.Tensor((5,), 'float32') = R.exp(x)\n return y",
       "type-mismatch R.Tensor((5,), 'float32')"},
      {" y: R.Tensor((4,), 'flaot32') = R.exp(x)\n return y", "type-mismatch 'flaot32'"},
      {" y = x + 1\n return y", "type-mismatch x + 1"},
      {" t = (x, x)\n return t[2]", "type-mismatch t[2]"},
      {" R.exp(x)\n return x", "invalid-statement R.exp(x)"},
      {" y = R.exp(x)", "invalid-statement f"},
      {" for i in range(2):\n  x = R.exp(x)\n return x", "invalid-statement for i"},
      {" if c:\n  y = x\n return y", "invalid-statement if c"},
      {" if c:\n  y = x\n else:\n  z = x\n return y", "invalid-statement if c"},
      {" if c:\n  y = R.exp(q)\n else:\n  y = x\n return y", "undefined-name q"},
      {" with R.dataflow():\n  y = R.exp(x)\n  R.output(yy)\n return y", "undefined-name yy"},
      {" with R.dataflow():\n  y = R.exp(q)\n  R.output(y)\n return y", "undefined-name q"},
      {" with R.dataflow():\n  y = R.exp(x)\n  R.output(x, y)\n return y",
       "invalid-call R.output(x, y)"},
      {" with R.dataflow():\n  y = R.exp(x)\n  z = y\n  R.output(z)\n return y", "scope-escape y"},
      {" def g(y: R.Any):\n  return y\n return g(x)", "invalid-statement g"},
      {" return R.const([[1], [2, 3]])", "type-mismatch R.const([[1], [2, 3]])"},
      {" return R.const(300, 'int8')", "type-mismatch R.const(300, 'int8')"},
  };
  for (const auto& [body, finding] : cases)
    EXPECT_EQ(Findings(Function(body + "\n")), finding) << body;
}

TEST(RelaxMistakes, AnOldResultCannotIntroduceASymbol) {
  const auto findings = [](const std::string& type) {
    return Findings("from tvm.script import relax as R\n@R.function\ndef f(x: " + type +
                        ") -> R.Shape(['n']):\n return x\n",
                    Version::k23);
  };
  EXPECT_EQ(findings("R.Shape(['n'])"), "");
  EXPECT_EQ(findings("R.Shape(ndim=1)"), "undefined-name ['n']");
  EXPECT_EQ(findings("R.Shap(['n'])"), "undefined-member Shap");
}

TEST(RelaxUnknowns, AFactoryChecksClean) {
  const std::string factory = kImports + R"(
def make(n, dtype, shape, axis, weights):
    @R.function
    def f(x: R.Tensor((n, 4), dtype), y: R.Tensor(shape, dtype)) -> R.Tensor((n, 4), dtype):
        with R.dataflow():
            a = R.add(x, R.const(1, dtype))
            b = R.sum(R.matmul(y, R.const(weights)), axis=axis)
            c, d = R.split(b, n)
            e: R.Tensor((n, 4), dtype) = R.reshape(c + d, (n, 4))
            g = R.match_cast(R.multiply(a, e), R.Tensor((n, 4), dtype))
            R.output(g, b)
        if n:
            h = b
        else:
            h = g
        return h
)";
  EXPECT_EQ(Findings(factory), "");
  const Script script("test.py", factory, {});
  EXPECT_TRUE(script.result.definitions.at(0).ir->partial());
  EXPECT_EQ(script.result.definitions[0].gaps.size(), 5U);
}

TEST(RelaxReading, AnAnnotationFromTheHostGetsEachFunctionsSymbols) {
  const std::string text = kImports +
                           "ROWS = R.Tensor(('n', 2), 'int8')\n@R.function\ndef f(a: ROWS, b: "
                           "R.Tuple(ROWS)):\n return a + b[0]\n";
  EXPECT_TRUE(Has(Printed(text), "-> R.Tensor((n, 2), dtype=\"int8\"):"));
}

TEST(RelaxReading, AComputedSizeIsABindingOnlyInNewVersions) {
  const std::string text =
      "from tvm.script import relax as R, tir as T\n@R.function\ndef f(x: R.Shape(['n'])):\n n = "
      "T.int64()\n m = n * 2\n return R.shape([m])\n";
  EXPECT_TRUE(Has(Printed(text, Version::k23), "    n = T.int64()\n    return R.shape([n * 2])"));
  const std::string current = kImports + text.substr(text.find('@'));
  EXPECT_TRUE(Has(Printed(current), "    m: T.int64 = n * 2\n    return R.shape([m])"));
}

TEST(RelaxReading, ALocalFunctionCanCallItself) {
  const std::string text =
      Function(" @R.function\n def g(y: R.Any) -> R.Any:\n  return g(y)\n return g(x)\n");
  EXPECT_EQ(Findings(text), "");
  EXPECT_TRUE(
      Has(Printed(text), "        gv: R.Any = g(y)\n        return gv\n\n    gv: R.Any = g(x)"));
}

TEST(RelaxDumps, WhatTvmCannotReadPrintsTheSame) {
  ExpectKept(R"(@R.function
def f(x: R.Shape([]), g: R.Callable((T.int64,), R.Any, True)) -> R.Any:
    lost: R.Any
    a: R.Any = x
    b: R.Tensor((), dtype="float32") = R.const("-inf", "float32")
    c: R.Shape([]) = (x, lost)[0]
    d: R.Tuple(T.bool, T.int64) = True, 1
    e = R.call_tir(kernel, (b,), out_ty=[R.Tensor((2,), dtype="int8")])
    nothing: R.Tuple
    with R.dataflow():
        R.tuple()
        R.output(nothing)
    with R.dataflow():
        R.output()
    return a)");
}

TEST(RelaxDumps, ARepeatedAnnotationFollowsItsNames) {
  const std::string text =
      "@R.function\ndef f(s: R.Shape(ndim=1), t: R.Shape(ndim=2), x: R.Any):\n a: R.Tensor(s) = "
      "x\n s = t\n b: R.Tensor(s) = x\n return b\n";
  EXPECT_TRUE(Has(Printed(text), "a: R.Tensor(s) = x"));
  EXPECT_TRUE(Has(Printed(text), "b: R.Tensor(s_1) = x"));
}

TEST(RelaxMetadata, AMissingTableGetsOneNote) {
  const std::string dump = R"(@R.function
def f(x: R.Tensor((2,), dtype="int8")) -> R.Tuple(R.Tensor((2,), dtype="int8"), R.Tensor((3,), dtype="int8")):
    y: R.Tensor((2,), dtype="int8") = R.add(x, metadata["ir.GenericConst"][0])
    return (y, metadata["ir.GenericConst"][1]))";
  ExpectKept(dump);
  EXPECT_EQ(Findings(dump + "\n"), "missing-metadata metadata");
}

TEST(RelaxMetadata, ConstantsKeepTheirDataInPlaceAndInATable) {
  const std::string text =
      "from tvm.script import relax as R\n@R.function\ndef f():\n return R.const([[0.5, 1e999], "
      "[-0.0, 3]], 'float16')\n";
  for (const Version version : {Version::k23, Version::k27}) {
    const std::string in_place = Printed(text, version);
    EXPECT_TRUE(Has(in_place, R"(R.const([[0.5, "inf"], [-0.0, 3.0]], "float16"))"));
    EXPECT_EQ(Printed(in_place, version), in_place);
    for (const bool imports : {false, true}) {
      const std::string with_table =
          Printed(text, version, {.show_meta = true, .imports = imports});
      EXPECT_TRUE(Has(with_table, "return metadata["));
      EXPECT_EQ(Printed(with_table, version), in_place);
    }
  }
}

TEST(RelaxMetadata, ALargeConstantGoesToTheTable) {
  const std::string printed =
      Printed(Function(" metadata = x\n return (metadata, R.const([7] * 5000, 'int8'))\n"));
  EXPECT_TRUE(printed.starts_with("metadata = tvm.ir.load_json("));
  EXPECT_EQ(Printed(printed), printed);
}

}  // namespace
}  // namespace tvmscript::eval
