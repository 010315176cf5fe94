#include <gtest/gtest.h>

#include "support.h"

namespace tvmscript::migrate {
namespace {

using enum dialect::Version;

/// `reports` holds a part of each finding, in order. A second run must change nothing.
void Expect(const std::string& before, const std::string& after,
            const std::vector<std::string>& reports = {}, dialect::Version to = k27) {
  SCOPED_TRACE(before);
  const Migrated migrated = MigrateText(before, {.to = to});
  EXPECT_EQ(migrated.text, after);
  EXPECT_EQ(MigrateText(migrated.text, {.to = to}).text, migrated.text);
  ASSERT_EQ(migrated.findings.size(), reports.size()) << testing::PrintToString(migrated.findings);
  for (size_t i = 0; i < reports.size(); ++i)
    EXPECT_NE(migrated.findings[i].find(reports[i]), std::string::npos) << migrated.findings[i];
}

void ExpectSame(const std::string& text, const std::vector<std::string>& reports = {}) {
  Expect(text, text, reports);
}

TEST(HostNames, FollowEachRelease) {
  const std::string old = "import tvm\ntvm.tir.Block, tvm.tir.layout, tvm.arith.Analyzer\n";
  Expect(old, "import tvm\ntvm.tirx.SBlock, tvm.s_tir.layout, tvm.arith.Analyzer\n", {}, k24);
  Expect(old, "import tvm\ntvm.tirx.SBlock, tvm.s_tir.slayout, tvm.arith.Analyzer\n", {}, k26);
  Expect(old, "import tvm\ntvm.s_tir.SBlock, tvm.s_tir.slayout, tvm.sym.Analyzer\n");
  Expect("import tvm\ntvm.tirx.Schedule\n", "import tvm\ntvm.s_tir.Schedule\n");
  Expect("import tvm\ntvm.tir.analysis.verify_well_formed\n",
         "import tvm\ntvm.s_tir.analysis.verify_well_formed\n");
  ExpectSame("import tvm\ntvm.tirx.analysis.verify_well_formed, tvm.tirx.layout, tvm.tirade\n");
}

TEST(HostNames, RewriteEachFormOfImport) {
  Expect("from tvm import te, tir\ntir.Var, tir.Schedule\n",
         "from tvm import te, s_tir, tirx\ntirx.Var, s_tir.Schedule\n");
  Expect("from tvm import tir\ntir.Schedule\n", "from tvm import s_tir\ns_tir.Schedule\n");
  Expect("from tvm.tir import Schedule as S\nS()\n", "from tvm.s_tir import Schedule as S\nS()\n");
  Expect("import tvm.meta_schedule as ms\nms.tune_tir\n",
         "import tvm.s_tir.meta_schedule as ms\nms.tune_tir\n");
  Expect("import tvm.contrib.cc\ntvm.contrib.cc.f\n", "import tvm.support.cc\ntvm.support.cc.f\n");
  Expect("from tvm.relax import TensorStructInfo\nTensorStructInfo()\n",
         "from tvm.relax import TensorType\nTensorType()\n");
  Expect("from tvm.tir import *\nVar, Schedule\n", "from tvm.tirx import *\nVar, Schedule\n",
         {"2: `import *` no longer gives `Schedule`; import `tvm.s_tir.Schedule`"});
  ExpectSame("from .tvm import tir\nimport tvm\nfrom mine import arith\ntir.Var, arith.f\n");
}

TEST(HostNames, SplitAnImportAndKeepItsComments) {
  Expect("from tvm.tir import Var, Schedule  # noqa: F401\n",
         "from tvm.tirx import Var  # noqa: F401\nfrom tvm.s_tir import Schedule  # noqa: F401\n");
  Expect("from tvm.tir import (  # noqa\n  Var,  # a\n  # b\n  Schedule,  # c\n  For,\n)\n",
         "from tvm.tirx import (  # noqa\n  Var,  # a\n  # b\n  For,\n)\n"
         "from tvm.s_tir import Schedule  # c  # noqa\n");
  Expect("from tvm import (te\n , dlight\n , topi)\n",
         "from tvm import (te\n , \n  topi)\nfrom tvm.s_tir import dlight\n");
  Expect("from tvm import te, \\\n  dlight\n",
         "from tvm import te\nfrom tvm.s_tir import dlight\n");
  Expect("if a: from tvm import te, dlight; f()\n",
         "if a: from tvm import te; from tvm.s_tir import dlight; f()\n");
  Expect(
      "\xEF\xBB\xBF"
      "from tvm import dlight, te\r\nx\r\n",
      "\xEF\xBB\xBF"
      "from tvm import te\r\nfrom tvm.s_tir import dlight\r\nx\r\n");
  Expect("import tvm\n(tvm.tir  # a.b\n .function.TensorIntrin)\n",
         "import tvm\n(tvm.s_tir  # a.b\n .TensorIntrin)\n");
}

TEST(HostNames, AddAndDropImports) {
  Expect("import tvm\nimport tvm.testing\ntvm.ir.structural_equal\n",
         "import tvm\nimport tvm_ffi\nimport tvm.testing\ntvm_ffi.structural_equal\n");
  Expect("from tvm import TVMError\nraise TVMError\n", "raise Exception\n");
  Expect("from tvm import TVMError  # why\nraise TVMError\n", "# why\nraise Exception\n");
  Expect("if a:\n  from tvm import TVMError\nTVMError\n", "if a:\n  pass\nException\n");
  Expect("from tvm import tir\nfrom tvm import tirx\ntir.Var\n",
         "from tvm import tirx\ntirx.Var\n");
  Expect("from tvm import ir, relax\nir.structural_hash, relax.StringImm\n",
         "from tvm import ir\nimport tvm_ffi\ntvm_ffi.structural_hash, ir.StringImm\n");
  Expect("def f():\n  from tvm.tir import transform\n  transform.ThreadSync, transform.Apply\n",
         "def f():\n  from tvm import s_tir\n  from tvm.tirx import transform\n"
         "  s_tir.transform.ThreadSync, transform.Apply\n");
}

TEST(HostNames, CaptureNothing) {
  Expect("from tvm import arith\ndef f(sym): arith.Analyzer\n",
         "from tvm import sym as arith\ndef f(sym): arith.Analyzer\n");
  Expect("from tvm import tir\ns_tir = tir.Schedule\n",
         "from tvm import s_tir as tvm_s_tir\ns_tir = tvm_s_tir.Schedule\n");
  Expect("from mine import *\nfrom tvm import tir\ntirx, tir.Var\n",
         "from mine import *\nfrom tvm import tirx as tir\ntirx, tir.Var\n");
  Expect("if a: from tvm import tirx\ndef f():\n  tirx.For\n  from tvm import tir\n  tir.Var\n",
         "if a: from tvm import tirx\ndef f():\n  tirx.For\n  from tvm import tirx as tir\n  "
         "tir.Var\n");
}

TEST(HostNames, KeepNamesThatOthersMayUse) {
  Expect("from tvm import tir\n", "from tvm import tirx as tir\n");
  Expect("from tvm import tir\n__all__ = ['tir']\ntir.Var\n",
         "from tvm import tirx as tir\n__all__ = ['tir']\ntir.Var\n");
  Expect("try: from tvm import tir\nexcept E: tir = None\ntir.Var\n",
         "try: from tvm import tirx as tir\nexcept E: tir = None\ntir.Var\n");
  Expect("from tvm import tir\ntir = f()\ntir.Schedule\n",
         "from tvm import tirx as tir\ntir = f()\ntir.Schedule\n",
         {"3: `tir` is bound more than once"});
}

TEST(HostNames, RespectScopes) {
  for (const std::string shadowed :
       {"def f(tir): tir.Var", "def f():\n  tir.Var\n  tir = 1", "lambda *tir: tir.Var",
        "[tir.Var for tir in x]", "def f():\n  with x as (a, tir): tir.Var",
        "def f():\n  try: pass\n  except E as tir: tir.Var",
        "def f(): [(tir := 1) for a in b], tir.Var",
        "def f():\n  match x:\n    case A(b=[tir]): tir.Var", "x.tir.Var(tir=1), 'tir.Var'",
        "def f(tir):\n  def g():\n    nonlocal tir\n    tir.Var"}) {
    Expect("from tvm import tir\ntir.For\n" + shadowed + "\n",
           "from tvm import tirx\ntirx.For\n" + shadowed + "\n");
  }
  Expect(
      "from tvm import tir\n[0 for tir in tir.a]\ndef f(tir=tir.b): f'{tir.c}'\nf'{tir.d}'\n",
      "from tvm import tirx\n[0 for tir in tirx.a]\ndef f(tir=tirx.b): f'{tir.c}'\nf'{tirx.d}'\n");
  Expect("from tvm import tir\nclass A:\n  tir = tir.a\n  tir.b\n  def f(): tir.c\n",
         "from tvm import tirx\nclass A:\n  tir = tirx.a\n  tir.b\n  def f(): tirx.c\n");
}

TEST(HostNames, ReadAClassBeforeItsOwnBinding) {
  const std::string head = "from tvm import arith\narith.f\nclass A:\n";
  const std::string moved = "from tvm import sym\nsym.f\nclass A:\n";
  Expect(head + "  arith: arith.A\n  b: arith.B\n", moved + "  arith: sym.A\n  b: sym.B\n");
  Expect(head + "  def arith(a=arith.a) -> arith.A: 0\n  arith.b\n",
         moved + "  def arith(a=sym.a) -> sym.A: 0\n  arith.b\n");
  Expect(head + "  arith, b = arith.a\n", moved + "  arith, b = sym.a\n");
  Expect(head + "  for arith in arith.a: arith.b\n", moved + "  for arith in sym.a: arith.b\n");
}

TEST(HostNames, AddNoLocalImportForAGlobal) {
  const std::string use = "\ndef g(): tir.Schedule\n";
  Expect("def f():\n  global tir\n  from tvm import tir" + use,
         "def f():\n  global tir\n  from tvm import tirx as tir" + use,
         {"4: `tir` is bound in a function"});
}

TEST(HostNames, ReportAnAliasThatCannotBeFollowed) {
  for (const std::string alias : {"t = tvm.tir\nt = other", "t = self.t = tvm.tir",
                                  "class A: t = tvm.tir", "def f(t):\n  t = tvm.tir"})
    ExpectSame("import tvm\n" + alias + "\n", {"both `tirx` and `s_tir`"});
}

TEST(HostNames, FollowNamesIntoStrings) {
  const std::string head = "from tvm import arith\narith.f\n";
  for (const std::string reader : {"__all__.append('arith')", "x = eval('arith.g')"})
    Expect(head + reader + "\n", "from tvm import sym as arith\narith.f\n" + reader + "\n");
  Expect(head + "A = Optional['arith.A']\nb = cast('arith.B', 'arith.c')\n",
         "from tvm import sym\nsym.f\nA = Optional['sym.A']\nb = cast('sym.B', 'arith.c')\n");
}

TEST(HostKeywords, ChangeInAModulesPythonFunction) {
  const std::string head =
      "from tvm import relax\nfrom tvm.script import ir as I\n@I.ir_module\nclass M:\n"
      "  @I.pyfunc\n  def f(a): relax.Call(a, ";
  EXPECT_EQ(MigrateText(head + "sinfo_args=a)\n").text, head + "ty_args=a)\n");
}

TEST(HostNames, FollowAliasesAndQuotedTypes) {
  Expect("import tvm\nt = tvm.tir\nt.Var, t.Block\n",
         "import tvm\nfrom tvm import s_tir\nt = tvm.tirx\nt.Var, s_tir.SBlock\n");
  Expect(
      "from tvm import tir\ndef f(a: 'list[tir.Var]', b: Literal['tir.Var']) -> A['tir.Block']: "
      "0\n",
      "from tvm import s_tir, tirx\n"
      "def f(a: 'list[tirx.Var]', b: Literal['tir.Var']) -> A['s_tir.SBlock']: 0\n");
}

TEST(HostNames, WidenAClassOnlyInAnnotations) {
  Expect("from tvm.tir import PrimExpr\nx: list[PrimExpr]\n",
         "from tvm import ir\nx: list[ir.Expr]\n");
  ExpectSame("import tvm\nisinstance(x, tvm.ir.PrimExpr)\n", {"is_prim_expr"});
}

TEST(HostNames, ReportWhatHasNoCounterpart) {
  Expect("from tvm import tir\ntir.SizeVar\n", "from tvm import tirx\ntirx.SizeVar\n",
         {"2: TVM 0.26 dropped `tvm.tirx.SizeVar`; use a plain variable"});
  Expect("from tvm import tir\ntir.LetStmt, tir.Var\n",
         "from tvm import tirx, tir\ntir.LetStmt, tirx.Var\n", {"has no body"});
  ExpectSame("from tvm import tir\ngetattr(tir, name)\n", {"both `tirx` and `s_tir`"});
  ExpectSame("import tvm.testing\ntvm.testing.requires_cuda\n", {"pytest's marks"});
}

TEST(HostNames, StayUsableInADefinitionThatIsRefused) {
  const std::string head = "from tvm.script import tirx as T\n";
  const std::string rest =
      "def helper(a): return tir.floordiv(a, 2)\n"
      "@T.prim_func(s_tir=True)\ndef f(a: T.int32):\n  T.evaluate(helper(a))\n";
  EXPECT_EQ(MigrateText(head + "from tvm import tir\n" + rest).text,
            head + "from tvm import tirx as tir\n" + rest);
}

TEST(HostCalls, LoseOnlyADTypeThatTheyHave) {
  const std::string script = "from tvm.script import tirx as T\n";
  ExpectSame(script + "from tvm.ir import Call\nCall(f, a), Call(f, a, attrs)\n");
  ExpectSame(script + "T.Call(f, a)\n");
  Expect(script + "T.Call('int8', f, a)\n", script + "T.Call(f, a, ret_ty='int8')\n");
}

TEST(HostKeywords, ChangeOnlyForTvm) {
  Expect("from tvm import relax\nrelax.Call(f, sinfo_args=a), relax.Var('x', struct_info=s)\n",
         "from tvm import relax\nrelax.Call(f, ty_args=a), relax.Var('x', ty=s)\n");
  Expect("import tvm\ntvm.tir.Var('x', dtype=d), tvm.tir.const(1, dtype=d)\n",
         "import tvm\ntvm.tirx.Var('x', ty=d), tvm.tirx.const(1, dtype=d)\n");
  Expect("import tvm\ntvm.relax.TensorStructInfo(s, 'void')\n",
         "import tvm\ntvm.relax.TensorType(s, None)\n");
  ExpectSame("import tvm\ndef f(out_sinfo): pass\nf(out_sinfo=1)\n");
  ExpectSame("import tvm\nx.f(out_sinfo=1)\n", {"write `out_ty=`"});
  ExpectSame("import tvm\ntvm.relax.call_tir(f, a, t, tir_vars=v)\n", {"dropped `tir_vars=`"});
  ExpectSame("from tvm.script import relax as R\nR.call_tir(f, a, t, tir_vars=[n])\n",
             {"removed `tir_vars`"});
  Expect("import tvm\ntvm.tir.PrimFunc(p, b, r, m)\n",
         "import tvm\ntvm.tirx.PrimFunc(p, b, r, m)\n", {"`buffer_map`"});
  ExpectSame("import tvm\nisinstance(x, (A, tvm.tirx.Buffer))\n", {"is_buffer_var"});
}

TEST(HostKeywords, LeaveADtypeOpenWithNone) {
  Expect("import tvm.tir\ntvm.relax.op.matmul(a, b, out_dtype='void')\n",
         "import tvm.tirx\ntvm.relax.op.matmul(a, b, out_dtype=None)\n");
  ExpectSame("from tvm import relax\nrelax.op.matmul(a, b, out_dtype='void')\n", {"write `None`"});
  ExpectSame("from tvm import relax\nrelax.op.matmul(a, b, 'void')\n", {"write `None`"});
  ExpectSame("import tvm\nlayer(out_dtype='void')\n", {"write `None`"});
  ExpectSame("import tvm\ntvm.tirx.call_extern('void', 'f')\n");
}

TEST(HostStrings, SpellATargetAsADict) {
  const std::string dict = R"(({"kind": "llvm", "mcpu": "skylake"}))";
  Expect("import tvm\ntvm.target.Target('llvm -mcpu=skylake')\n",
         "import tvm\ntvm.target.Target" + dict + "\n");
  Expect("from tvm.target import Target\nTarget('llvm -mcpu=skylake')\n",
         "from tvm.target import Target\nTarget" + dict + "\n");
  ExpectSame("import tvm\ntvm.get_global_func('tir.Mine')\n", {"start it with `tirx.`"});
}

TEST(HostNames, LeaveCodeThatServesSeveralReleases) {
  ExpectSame(
      "try: from tvm import tirx\nexcept ImportError: from tvm import tir as tirx\ntirx.Var\n");
  ExpectSame("try: from tvm import s_tir as t\nexcept ImportError: from tvm import tir as t\n");
  ExpectSame("import tvm\nif tvm.__version__ < '0.24':\n  KEY = 'tir.noalias'\n");
}

TEST(HostMembers, ChangeOnlyForKnownTypes) {
  Expect(
      "from tvm.tir import Schedule\ndef f(a: Schedule, b):\n  c = Schedule(m)\n"
      "  a.get_block, b.get_block, c.get_block\n",
      "from tvm.s_tir import Schedule\ndef f(a: Schedule, b):\n  c = Schedule(m)\n"
      "  a.get_sblock, b.get_block, c.get_sblock\n",
      {"4: the type before `.get_block` is not known"});
  ExpectSame("import tvm\nx.struct_info\n", {"write `.ty`"});
  ExpectSame("x.struct_info\n");
}

TEST(HostStrings, ChangeOnlyKnownKeys) {
  Expect("import tvm\nf.with_attr('tir.noalias', 1), {'tir.Simplify': 1}, open('tir.txt')\n",
         "import tvm\nf.with_attr('tirx.noalias', 1), {'tirx.StmtSimplify': 1}, open('tir.txt')\n");
  ExpectSame("import tvm\nf.attrs['tir.mine']\n", {"start it with `tirx.`"});
  ExpectSame("patch('tvm.tir.Schedule')\n", {"write `tvm.s_tir.Schedule`"});
}

}  // namespace
}  // namespace tvmscript::migrate
