#include "tvmscript/eval/detect_version.h"

#include <gtest/gtest.h>

namespace tvmscript::eval {
namespace {

/// The version, then the marked text and the message of any finding.
std::string Detect(const std::string& text) {
  const Source source("test.py", text);
  const syntax::Tree tree = syntax::Parse(source);
  EXPECT_TRUE(tree.diagnostics().empty()) << text;
  Diagnostics diagnostics;
  std::string answer = Name(DetectVersions(tree, diagnostics).last);
  for (const Diagnostic& finding : diagnostics) {
    EXPECT_EQ(finding.code, codes::kMixedVersions);
    answer += " [" + std::string(source.Text(finding.span)) + "] " + finding.message;
  }
  return answer;
}

TEST(DetectVersionTest, FileWithoutMarkersIsTheNewest) {
  EXPECT_EQ(Detect(""), "0.27");
  EXPECT_EQ(Detect("@T.prim_func\ndef f():\n  T.evaluate(0)\n"), "0.27");
}

TEST(DetectVersionTest, ReadsEveryFormOfImport) {
  EXPECT_EQ(Detect("from tvm.script import ir as I, tir as T"), "0.23");
  EXPECT_EQ(Detect("from tvm.script.parser import tir"), "0.23");
  EXPECT_EQ(Detect("import tvm.script.tir as T"), "0.23");
  EXPECT_EQ(Detect("from tvm.tir import *"), "0.23");
  EXPECT_EQ(Detect("def make():\n  from tvm.script import tir as T"), "0.23");
  EXPECT_EQ(Detect("import tvm\n@tvm.script.tir.prim_func\ndef f(): pass"), "0.23");
  EXPECT_EQ(Detect("from tvm.script import tirx as T"), "0.27");
}

TEST(DetectVersionTest, ReadsTheCommentedImportsOfADump) {
  const std::string tirx = "# from tvm.script import tirx as T\n";
  const std::string axis = "# from tvm.tirx.layout import Axis\n";
  EXPECT_EQ(Detect("# from tvm.script import tir as T\nx"), "0.23");
  EXPECT_EQ(Detect(tirx + "x"), "0.24");
  EXPECT_EQ(Detect(tirx + axis + "x"), "0.27");
  EXPECT_EQ(Detect(tirx + axis + "R.call_tir(f, (), out_sinfo=t)"), "0.25");
}

TEST(DetectVersionTest, RealImportOutweighsOneThatIsCommentedOut) {
  EXPECT_EQ(Detect("# from tvm.script import tir as T\nfrom tvm.script import tirx as T"), "0.27");
  EXPECT_EQ(Detect("# from tvm.script import tirx as T\nfrom tvm.script import tir as T"), "0.23");
}

TEST(DetectVersionTest, FallbackImportIsNoConflict) {
  const std::string imports =
      "try:\n  from tvm.script import tirx as T\n"
      "except ImportError:\n  from tvm.script import tir as T\n";
  EXPECT_EQ(Detect(imports), "0.27");
  EXPECT_EQ(Detect(imports + "T.block('b')"), "0.23");
}

TEST(DetectVersionTest, TakesTheNewestThatAllMarkersAllow) {
  EXPECT_EQ(Detect("T.block('b')"), "0.23");
  EXPECT_EQ(Detect("T.func_attr({'tir.noalias': True})"), "0.23");
  EXPECT_EQ(Detect("T.sblock('b')"), "0.24");
  EXPECT_EQ(Detect("T.prim_func(s_tir=True)\nT.sblock('b')"), "0.27");
  EXPECT_EQ(Detect("T.prim_func(s_tir=True)\nT.ret(0)"), "0.25");
  EXPECT_EQ(Detect("R.Prim(value='n')"), "0.25");
  EXPECT_EQ(Detect("f(x).struct_info.shape"), "0.25");
  EXPECT_EQ(Detect("R.matmul(a, b, out_dtype='void')"), "0.25");
  EXPECT_EQ(Detect("R.Any\nT.ptx.cp_async(a)"), "0.26");
}

TEST(DetectVersionTest, ReadsTheKeysOfMetadataAndPredicates) {
  EXPECT_EQ(Detect("metadata['tir.StringImm'][0]"), "0.23");
  EXPECT_EQ(Detect("metadata['tirx.StringImm'][0]"), "0.26");
  EXPECT_EQ(Detect("metadata['relax.expr.Constant'][0]"), "0.26");
  EXPECT_EQ(Detect("metadata['ir.GenericConst'][0]\nR.matmul(a, b, out_dtype='void')"), "0.27");
  EXPECT_EQ(Detect("other['relax.expr.Constant']\nmetadata['author']"), "0.27");
  EXPECT_EQ(Detect("A.vload([0], predicate=p)"), "0.26");
  EXPECT_EQ(Detect("A.vstore([0], v, predicate=p)"), "0.26");
  EXPECT_EQ(Detect("A.vload([0])\nsearch(predicate=p)"), "0.27");
}

TEST(DetectVersionTest, TypeVariableCountsOnlyInADefinitionsSignature) {
  const std::string old = "T.sblock('b')\nn = TypeVar('n')\n";
  EXPECT_EQ(Detect(old + "def first(items: list[n]): pass"), "0.24");
  EXPECT_EQ(Detect(old + "def first[k](items: list[k]): pass"), "0.24");
  EXPECT_EQ(Detect(old + "@T.prim_func\ndef f(A: T.Buffer((m,))): pass"), "0.24");
  EXPECT_EQ(Detect(old + "@T.prim_func\ndef f(A: T.Buffer((n,))): pass"), "0.27");
  EXPECT_EQ(Detect(old + "@I.ir_module\nclass M:\n  @R.function\n  def f[k](x): pass"), "0.27");
}

TEST(DetectVersionTest, AnyLaterSpellingShowsThatBareBlocksAreAMistake) {
  for (const std::string later : {"T.inline", "T.alloc_local(4)", "T.serial(4, unroll=True)"})
    EXPECT_EQ(Detect("T.sblock('b')\n" + later), "0.27") << later;
}

TEST(DetectVersionTest, ReadsHowPointersAreBound) {
  EXPECT_EQ(Detect("p: T.handle('int8') = f()"), "0.24");
  EXPECT_EQ(Detect("p: T.let[T.handle] = T.call_extern('handle', 'f')"), "0.27");
  EXPECT_EQ(Detect("p: T.let[T.handle('int8')] = A.data"), "0.27");
}

TEST(DetectVersionTest, HintYieldsToProof) {
  EXPECT_EQ(Detect("from tvm.script import tirx as T\nT.func_attr({'tir.noalias': 1})"), "0.27");
  EXPECT_EQ(Detect("R.matmul(a, b, out_dtype='void')\nR.Any"), "0.27");
}

TEST(DetectVersionTest, OldSpellingThatStillWorksCountsOnlyInADump) {
  EXPECT_EQ(Detect("from tvm.script import relax as R\nR.Object"), "0.27");
  EXPECT_EQ(Detect("# from tvm.script import relax as R\nR.Object"), "0.25");
}

TEST(DetectVersionTest, FollowsTheImportAndNotTheLetter) {
  EXPECT_EQ(Detect("from tvm.script import relax as rx\nrx.call_tir(f, out_sinfo=t)"), "0.25");
  EXPECT_EQ(Detect("import tilelang.language as T\nT.block('b')"), "0.27");
  EXPECT_EQ(Detect("block = sch.block(ret, out_sinfo=1)\nR.Tensor(value=1)"), "0.27");
  EXPECT_EQ(Detect("from other import tir\nfrom .tvm import tir"), "0.27");
}

TEST(DetectVersionTest, FileBetweenReleasesGetsOneFinding) {
  EXPECT_EQ(Detect("from tvm.script import tir as T\nT.sblock('a')\nT.sblock('b')\nT.bind(1)"),
            "0.23 [T.sblock] the file is between releases: `T.sblock` needs TVM 0.24 or later, but "
            "`tir` needs TVM 0.23 or earlier; it is read as 0.23");
  EXPECT_EQ(Detect("R.Any\nR.call_tir(f, out_ty=t, tir_vars=v)"),
            "0.27 [tir_vars] the file is between releases: `tir_vars` needs TVM 0.25 or earlier, "
            "but `R.Any` needs TVM 0.26 or later; it is read as 0.27");
}

}  // namespace
}  // namespace tvmscript::eval
