#include <gtest/gtest.h>

#include <algorithm>

#include "support.h"
#include "tvmscript/base/file.h"

namespace tvmscript::migrate {
namespace {

using enum dialect::Version;

std::string Read(const std::string& path) {
  return ReadSource(TVMSCRIPT_SOURCE_DIR "/" + path)->text();
}

std::string WithCrLf(const std::string& text) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? "\r\n" : std::string(1, c);
  return changed;
}

/// A file of 0.23 with one function.
std::string Kernel(const std::string& body, const std::string& above = "") {
  return "from tvm.script import tir as T\n" + above +
         "@T.prim_func\ndef f(A: T.Buffer((4,), 'int32'), h: T.handle):\n" + body;
}

void ExpectHas(const std::string& text, const std::string& part) {
  EXPECT_NE(text.find(part), std::string::npos) << text;
}

std::string Replaced(std::string text, const std::string& before, const std::string& after) {
  return text.replace(text.find(before), before.size(), after);
}

std::string WithoutMarks(std::string text) {
  for (size_t at = 0; (at = text.find("# tvmscript-migrate:")) != std::string::npos;) {
    const size_t line = text.rfind('\n', at) + 1;
    text.erase(line, text.find('\n', at) + 1 - line);
  }
  return text;
}

/// All after the first line must stay as it is, and a second run must refuse it alike.
void ExpectRefused(const std::string& text, const std::string& why, const Options& options = {}) {
  const Migrated migrated = MigrateText(text, options);
  EXPECT_TRUE(WithoutMarks(migrated.text).ends_with(WithoutMarks(text.substr(text.find('\n')))))
      << migrated.text;
  ExpectHas(testing::PrintToString(migrated.findings), why);
  const Migrated again = MigrateText(migrated.text, options);
  EXPECT_EQ(again.text, migrated.text);
  ExpectHas(testing::PrintToString(again.findings), why);
}

TEST(Migrate, NamesArgumentsOnlyIfItCanNameAll) {
  for (const std::string rest : {"*more", "scope='local'", "1, 1, '', None, 0"}) {
    ExpectRefused(
        Kernel("    T.decl_buffer((4,), 'int32', A.data, None, 0, 'global', " + rest + ")\n"),
        "pass them by name");
  }
}

TEST(Migrate, TakesAKernelThatItCannotReadAsOneWithAllInside) {
  // After the error in `early`, `f` is not read as a definition, and so the class is one.
  const std::string early = "@T.prim_func\ndef early():\n    pass\n";
  const std::string block =
      "    with T.LetStmt(A[0]) as x:\n        @I.ir_module\n        class M:\n            a[0] = "
      "x\n";
  const std::string text = early + Kernel(block, "from tvm.script import ir as I\n");
  const Migrated migrated = MigrateText(text);
  EXPECT_EQ(WithoutMarks(migrated.text), Replaced(text, "import tir", "import tirx"));
  ExpectHas(testing::PrintToString(migrated.findings), "mend it first");
  EXPECT_EQ(MigrateText(migrated.text).text, migrated.text);
}

TEST(Migrate, ComparesTheKernelsOfAModuleThatItCannotRead) {
  ExpectRefused(
      "from tvm.script import tir as T\nimport helpers\n@helpers.ir_module\nclass M:\n"
      "    @T.prim_func\n    def f(A: T.Buffer((4,), 'int32')):\n"
      "        with T.LetStmt(1) as x:\n            T.attr(0, 'k', 1); A[0] = x\n"
      "        A[1] = 2\n",
      "would mean something else");
}

TEST(Migrate, CountsAMarginFromItsFormFeed) {
  const std::string clean =
      Kernel("    with T.LetStmt(A[0]) as v:\n        A[1] = v\n        A[2] = v\n");
  for (const std::string line : {"    with", "        A[1]", "        A[2]"}) {
    Migrated migrated = MigrateText(Replaced(clean, line, '\f' + line));
    EXPECT_EQ(std::erase(migrated.text, '\f'), 1) << line;
    EXPECT_EQ(migrated.text, MigrateText(clean).text) << line;
  }
}

TEST(Migrate, MovesARefusedDefinitionWithItsBlock) {
  const std::string helper =
      "from tvm.script import ir as I\n@T.macro\ndef g(A):\n    with T.LetStmt(A[0]) as x:\n"
      "        @I.ir_module\n        class M:\n            a[0] = x\n";
  const Migrated migrated = MigrateText(Kernel("    g(A)\n", helper));
  ExpectHas(migrated.text, "\n    @I.ir_module\n    class M:\n        a[0] = x\n");
  ExpectHas(testing::PrintToString(migrated.findings), "mend it first");
  EXPECT_EQ(MigrateText(migrated.text).text, migrated.text);
}

class Fixture : public testing::TestWithParam<std::string> {
 protected:
  const std::string stem_ = "tests/migrate/fixtures/" + GetParam();
  const std::string old_ = Read(stem_ + ".py");
  const std::string expected_ = Read(stem_ + ".snap");
};

TEST_P(Fixture, BecomesItsSnapshot) {
  EXPECT_EQ(MigrateText(old_).text, expected_);
  EXPECT_EQ(MigrateText(WithCrLf(old_)).text, WithCrLf(expected_));
}

TEST_P(Fixture, ChangesNoMoreTheSecondTime) {
  for (const dialect::Version to : {k24, k25, k26, k27}) {
    const std::string once = MigrateText(old_, {.to = to}).text;
    EXPECT_EQ(MigrateText(once, {.to = to}).text, once);
    EXPECT_EQ(MigrateText(once, {.from = k23, .to = to}).text, once);
  }
}

TEST_P(Fixture, NeedsNoMoreOfAPersonReleaseByRelease) {
  const auto refusals = [](const Migrated& migrated) {
    return std::ranges::count_if(migrated.findings, [](const std::string& finding) {
      return finding.find("not proven") == std::string::npos &&
             finding.find("any caller") == std::string::npos;
    });
  };
  std::string text = old_;
  dialect::Version from = k23;
  for (const dialect::Version to : {k24, k25, k26, k27}) {
    Migrated migrated = MigrateText(text, {.from = std::exchange(from, to), .to = to});
    EXPECT_EQ(refusals(migrated), refusals(MigrateText(old_)))
        << testing::PrintToString(migrated.findings);
    text = std::move(migrated.text);
  }
}

INSTANTIATE_TEST_SUITE_P(Migrate, Fixture, testing::Values("kernels", "relax", "factory"));

TEST(Migrate, SaysWhatItCannotProve) {
  const Migrated migrated = MigrateText(Read("tests/migrate/fixtures/factory.py"));
  ASSERT_EQ(migrated.findings.size(), 2U);
  ExpectHas(migrated.findings[0], "6: `kernel` is rewritten, but not proven");
  ExpectHas(migrated.findings[1], "21: TVM 0.24 removed `T.allocate_const`");
  EXPECT_TRUE(MigrateText(Read("tests/migrate/fixtures/kernels.py")).findings.empty());
  const Migrated relax = MigrateText(Read("tests/migrate/fixtures/relax.py"));
  ASSERT_EQ(relax.findings.size(), 1U);
  ExpectHas(relax.findings[0], "change any caller that names it");
}

TEST(Migrate, RefusesWhatHasNoFaithfulRewrite) {
  ExpectRefused(Kernel("    p = T.allocate([4], 'int32', 'local', A[0] > 0)\n"), "no condition");
  ExpectRefused(Kernel("    B = T.match_buffer(h, (4,), 'int32', data=A.data)\n"), "no alias");
  ExpectRefused(Kernel("    B = T.alloc_buffer((2, 2), axis_separators=[1])\n"), "axis_separators");
  ExpectRefused(Kernel("    T.evaluate(T.ret(  # why\n        1))\n"), "this comment");
  ExpectRefused(Kernel("    A[0] = T.reinterpret('float64', h)\n"), "64-bit integer");
  ExpectRefused(Kernel("    B = T.decl_buffer((4,), strides=[h])\n"), "not a pointer");
  ExpectRefused(
      Kernel("    B = T.Buffer((2,), 'int32')\n"
             "    T.attr([B, A], 'buffer_bind_scope', T.tvm_tuple(0, 2))\n    B[0] = 1\n"),
      "not declared");
  ExpectRefused(Kernel("    p: T.handle = T.address_of(-0.0)\n"), "reject this pointer");
  ExpectRefused(Kernel("    A[0] = missing\n"), "mend it first");
}

TEST(Migrate, EndsAnAttributeOrThreadWhereItsScopeDid) {
  const std::string let = "    with T.LetStmt(1) as x:\n";
  const std::string attribute = "        T.attr(0, 'k', 1)  # why\n        A[0] = x\n";
  const std::string after = "    A[1] = 2\n";
  const std::string kept = "    with T.attr(0, 'k', 1):  # why\n        A[0] = x\n";
  for (const auto& [before, expected] : std::vector<std::pair<std::string, std::string>>{
           {let + attribute + after, kept + after},
           {let + attribute, "    T.attr(0, 'k', 1)  # why\n    A[0] = x\n"},
           {let +
                "        with T.LetStmt(2) as y:\n            T.attr(0, 'k', 1)  # why\n"
                "            A[0] = x\n" +
                after,
            kept + after},
           {"    with T.allocate([4], 'int32') as p:\n        tx = T.launch_thread('threadIdx.x', "
            "4)\n"
            "        T.attr(0, 'k', 1)\n        A[tx] = 1\n" +
                after,
            "    with T.launch_thread('threadIdx.x', 4) as tx:\n        T.attr(0, 'k', 1)\n"
            "        A[tx] = 1\n" +
                after},
       }) {
    const Migrated migrated = MigrateText(Kernel(before));
    EXPECT_TRUE(migrated.text.ends_with(expected)) << migrated.text;
    EXPECT_EQ(migrated.findings, std::vector<std::string>());
  }
}

TEST(Migrate, RefusesWhatItsOwnCheckFindsDifferent) {
  // Without its `with`, the attribute would cover the last store too.
  ExpectRefused(Kernel("    with T.LetStmt(1) as x:\n        T.attr(0, 'k', 1); A[0] = x\n"
                       "    A[1] = 2\n"),
                "would mean something else in TVM 0.27: its body gains a store to `A`");
  // From 0.25 on, this stores to the outer buffer.
  ExpectRefused(Kernel("    x = T.decl_buffer((1,), 'int32')\n    for i in range(4):\n"
                       "        with T.block('b'):\n            x = T.axis.spatial(4, i)\n"
                       "            A[x] = 0\n"),
                "by hand");
}

TEST(Migrate, RefusesAVariableThatAFlatBindingWouldReach) {
  const auto unchecked = [](const std::string& body) {
    return Replaced(Kernel("    x = T.int32()\n" + body), "@T.prim_func",
                    "@T.prim_func(check_well_formed=False)");
  };
  const std::string bind = "    with T.LetStmt(1, var=x):\n        A[0] = x\n";
  const std::string inner = "        with T.LetStmt(2, var=x):\n            A[1] = x\n";
  const std::string use = "    A[2] = x\n";
  for (const std::string& body : {bind + bind, bind + inner, use + bind, bind + use})
    ExpectRefused(unchecked(body), "`x` is also bound or used outside");
  const std::string loop = "    for i in range(4):\n" + inner;
  const Migrated apart = MigrateText(unchecked(loop + loop + bind));
  ExpectHas(apart.text, "    T.bind(1, var=x)\n    A[0] = x\n");
  EXPECT_TRUE(apart.findings.empty()) << testing::PrintToString(apart.findings);
}

TEST(Migrate, SpellsWhatOnlyTheMiddleReleasesReject) {
  const std::string slices = Kernel("    A[0:2] = A[0:2] + A[2:4]\n");
  ExpectHas(MigrateText(slices, {.to = k25}).text, "A[T.Ramp(0, 1, 2)] + A[T.Ramp(2, 1, 2)]");
  ExpectHas(MigrateText(slices, {.to = k24}).text, "A[0:2] + A[2:4]");
  const std::string reduce =
      Kernel("    T.attr(0, 'reduce_scope', T.reinterpret('handle', T.uint64(0)))\n    A[0] = 1\n");
  ExpectHas(MigrateText(reduce, {.to = k26}).text, "'reduce_scope', 0)");
  ExpectHas(MigrateText(reduce).text, "T.reinterpret");
  ExpectRefused(Replaced(reduce, "uint64(0)", "uint64(8)"), "something else", {.to = k26});
}

TEST(Migrate, NamesTheInstructionForACopyBetweenPointers) {
  ExpectRefused(
      "from tvm.script import tirx as T\n@T.prim_func\ndef f(h: T.handle):\n"
      "    T.ptx.cp_async(h, h, 16)\n",
      "cp.async.ca.shared.global", {.from = k26});
}

TEST(Migrate, RefusesAnAmbiguousStartOnlyWhereItMatters) {
  const std::string text =
      "from tvm.script import tirx as T\n@T.prim_func\ndef f(A: T.Buffer((4,), 'int32')):\n"
      "    x = A[0]\n";
  ExpectRefused(text, "give `--tvm-version`");
  ExpectHas(MigrateText(text, {.from = k24}).text, "x: T.let = A[0]");
  EXPECT_EQ(MigrateText(text, {.from = k25}).text, text);
  const std::string relax = "from tvm.script import relax as R\n@R.function\ndef f(x: R.Tensor):\n";
  EXPECT_TRUE(MigrateText(relax + "    return x\n").findings.empty());
  ExpectRefused(relax + "    return R.ones_like(x, dtype='void')\n", "step `void`");
}

TEST(Migrate, FinishesAFileBetweenReleases) {
  const Migrated migrated = MigrateText(
      Kernel("    B = T.alloc_buffer((4,))\n    with T.sblock('b'):\n        B[0] = 0.0\n"));
  ExpectHas(migrated.text, "B = T.sblock_alloc_buffer((4,))");
  EXPECT_TRUE(migrated.findings.empty());
}

TEST(Migrate, EndsTheSameAfterAnyOneStep) {
  const std::string old = Kernel(
      "    T.func_attr({'tir.noalias': True})\n    B = T.alloc_buffer((4,), 'int32')\n"
      "    with T.block('b'):\n        x = A[0]\n        B[0] = x\n");
  for (const Step* step : Steps())
    EXPECT_EQ(MigrateText(MigrateText(old, {.steps = {step}}).text).text, MigrateText(old).text)
        << step->name;
  const std::string keys = MigrateText(old, {.steps = {FindStep("attribute-keys")}}).text;
  ExpectHas(keys, "'tirx.noalias'");
  ExpectHas(keys, "T.block('b')");
}

TEST(Migrate, FollowsImportsAndNotLetters) {
  const std::string other = "import tvm\nimport tilelang.language as T\nT.block, T.alloc_buffer\n";
  EXPECT_EQ(MigrateText(other, {.from = k23}).text, other);
  EXPECT_EQ(MigrateText("from tvm.script import tir\ntir.block\ndef f(tir):\n    tir.block\n").text,
            "from tvm.script import tirx as tir\ntir.sblock\ndef f(tir):\n    tir.block\n");
  EXPECT_EQ(
      MigrateText("# from tvm.script import tir as T\n@T.prim_func\ndef f():\n    pass\n").text,
      "# from tvm.script import tirx as T\n@T.prim_func(s_tir=True)\ndef f():\n    pass\n");
}

TEST(Migrate, LeavesANameThatHidesAnImport) {
  for (const std::string hidden :
       {"lambda T: T.block", "[T.block for T in x]", "{T.block: 0 for a in b for c, T in a}",
        "def f():\n  for T in x: T.block", "def f():\n  with x as [a, *T]: T.block",
        "def f():\n  try: pass\n  except E as T: T.block", "def f():\n  a = T = x\n  T.block",
        "def f():\n  class T: pass\n  T.block", "T = x\nT.block",
        "def f():\n  from mine import Target\n  Target('a -b=c')",
        "def Target(a): pass\nTarget('a -b=c')"}) {
    const std::string rest = " as T\nfrom tvm.target import Target\n" + hidden + "\n";
    const Migrated migrated = MigrateText("from tvm.script import tir" + rest);
    EXPECT_EQ(migrated.text, "from tvm.script import tirx" + rest);
    EXPECT_TRUE(migrated.findings.empty()) << hidden;
  }
  for (const std::string seen :
       {"[0 for T in T.block]", "lambda T=T.block: 0", "class A:\n  T = 1\n  def f(): T.block",
        "if a: T = None\nT.block", "def f():\n  for T in T.block: pass"})
    ExpectHas(MigrateText("from tvm.script import tir as T\n" + seen + "\n").text, "T.sblock");
}

constexpr const char* kRemoved = "    T.create_barriers(1)\n";

/// Only its imports tell that `f` is for 0.23, and `g` makes the file look newer once migrated.
std::string TwoKernels(const std::string& last) {
  return Kernel("    B = T.alloc_buffer((4,), 'int32')\n    x = A[0]\n    B[0] = x\n" + last,
                "@T.prim_func\ndef g():\n    T.evaluate(0)\n");
}

TEST(Marks, LetAMendedDefinitionEndAsIfNeverRefused) {
  const std::string expected = MigrateText(TwoKernels("")).text;
  ExpectHas(expected, "x: T.let");
  for (const Options& options : {Options{}, Options{.from = k23}}) {
    const std::string once = MigrateText(TwoKernels(kRemoved), options).text;
    ExpectHas(once, "(0)\n# tvmscript-migrate: written for 0.23\n@T.prim_func\ndef f");
    EXPECT_EQ(MigrateText(WithCrLf(TwoKernels(kRemoved)), options).text, WithCrLf(once));
    EXPECT_EQ(MigrateText(once, options).text, once);
    const std::string mended = Replaced(once, kRemoved, "");
    EXPECT_EQ(MigrateText(mended, options).text, expected);
    EXPECT_EQ(MigrateText(WithCrLf(mended), options).text, WithCrLf(expected));
  }
}

TEST(Marks, OutlastAPartialRunAndNewerNames) {
  const std::string once = MigrateText(TwoKernels(kRemoved)).text;
  const std::string mended = Replaced(once, kRemoved, "");
  for (const Step* step : Steps()) {
    EXPECT_EQ(MigrateText(MigrateText(mended, {.steps = {step}}).text).text,
              MigrateText(mended).text)
        << step->name;
  }
  EXPECT_EQ(MigrateText(MigrateText(mended, {.to = k24}).text).text, MigrateText(mended).text);
  ExpectHas(MigrateText(Replaced(once, kRemoved, "    y: T.let = A[1]\n")).text, "x: T.let");
  ExpectRefused(Replaced(mended, "@T.prim_func\n", "@T.prim_func(s_tir=True)\n"), "its comment");
}

TEST(Marks, KeepAnAmbiguityAndTheIndentation) {
  const std::string text =
      "from tvm.script import tirx as T\n@T.prim_func\ndef g():\n    with T.block('b'):\n"
      "        T.evaluate(0)\ndef make():\n    @T.prim_func\n    def f(a: T.int32):\n"
      "        x = a + 1\n";
  const std::string once = MigrateText(text).text;
  ExpectHas(once, "\n    # tvmscript-migrate: written for 0.24 to 0.27\n    @T.prim_func\n");
  ExpectHas(testing::PrintToString(MigrateText(once).findings), "give `--tvm-version`");
  ExpectHas(MigrateText(once, {.from = k24}).text, "make():\n    @T.prim_func(s_tir=True)");
}

TEST(Marks, AreOfferedWhereTheImportsOverruleTheOption) {
  const std::string text = Replaced(Kernel("    B = T.alloc_buffer((4,))\n"), "tir ", "tirx ");
  ExpectRefused(text, "`# tvmscript-migrate: written for 0.23` above `f`", {.from = k23});
  ExpectHas(MigrateText(Replaced(text, "@", "# tvmscript-migrate: written for 0.23\n@")).text,
            "T.sblock_alloc_buffer");
}

TEST(Migrate, KeepsASelectedAllocationInPlace) {
  const std::string old = Kernel(
      "    with T.block('b'):\n        p = T.allocate([4], 'int32', 'local')\n"
      "        T.evaluate(T.call_extern('int32', 'g', p))\n");
  EXPECT_EQ(MigrateText(MigrateText(old, {.steps = {FindStep("allocate")}}).text).text,
            MigrateText(old).text);
}

std::string Macro(const std::string& body) {
  return "from tvm.script import tir as T\n@T.macro\ndef m(A, v):\n" + body;
}

TEST(Migrate, BindsAnUnknownValueOnlyIfItIsAScalar) {
  ExpectRefused(Macro("    B = v\n    T.call_extern('int32', 'f', B)\n"),
                "whether `B` is a scalar");
  ExpectRefused(Macro("    B = v[1:]\n    A(B)\n"), "whether `B` is a scalar");
  ExpectHas(MigrateText(Macro("    d = v[1:]\n    B = T.alloc_buffer(d)\n")).text,
            "d = T.meta_var(v[1:])");
  ExpectHas(MigrateText(Macro("    d = v + (1,)\n    A(d)\n")).text, "d = T.meta_var(v + (1,))");
  ExpectHas(MigrateText(Macro("    B = v\n    A[0] = B[0]\n")).text, "B = v\n");
  for (const std::string use : {"A[0] = y", "A[y] = 0", "A(y.equal(0))", "A(T.exp(y))", "A(-y)"})
    ExpectHas(MigrateText(Macro("    y = v()\n    " + use + "\n")).text, "y: T.let = v()");
}

TEST(Migrate, TakesItsOwnMacroForMigrated) {
  const std::string once =
      MigrateText(Macro("    n = v * 2\n    p = T.allocate([4], 'int32', 'local')\n    A(p, n)\n"))
          .text;
  const Migrated again = MigrateText(once, {.from = k23});
  EXPECT_EQ(again.text, once);
  EXPECT_TRUE(again.findings.empty()) << testing::PrintToString(again.findings);
}

TEST(Migrate, RefusesAStoredSliceInAnIdleMacro) {
  ExpectRefused(Macro("    A[0:4] = v[0:4] + 1\n"), "no vector");
}

TEST(Migrate, SpellsASliceWhoseLanesAFactoryGives) {
  const auto factory = [](const std::string& value) {
    return "from tvm.script import tir as T\ndef make(n, name):\n  @T.prim_func\n"
           "  def f(A: T.Buffer((4, 4), 'int32')):\n    A[0, 0:n] = " +
           value + "\n";
  };
  for (const std::string call : {"T.abs(", "T.call_extern(name, name[1:], "}) {
    ExpectHas(MigrateText(factory(call + "A[1, 0:n])")).text,
              "A[0, 0:n] = " + call + "A[1, T.Ramp(0, 1, n) if int(n) > 1 else 0])");
  }
  ExpectRefused(factory("T.call_extern(name, name, A[1, n:4])"), "no vector");
  const Migrated handed_on = MigrateText(factory("name(A[1, 0:4])"));
  ASSERT_EQ(handed_on.findings.size(), 2);
  ExpectHas(handed_on.findings.back(), "unless this function takes a region");
}

TEST(Migrate, KeepsTheConstantOfASliceOfOneLane) {
  ExpectHas(MigrateText("LANES = 1\n" + Kernel("    A[0] = A[2 : 2 + LANES]\n")).text,
            "A[T.Ramp(2, 1, LANES) if int(LANES) > 1 else 2]");
}

TEST(Migrate, BindsAroundParentheses) {
  const std::string old =
      Kernel("    (w) = A[0]\n    if w > 0:\n        (w) += (  # why\n  1)\n        A[1] = w\n");
  ExpectHas(MigrateText(old).text,
            "    w: T.let = A[0]\n    if w > 0:\n        w: T.let = w + (  # why\n  1)\n");
}

TEST(Migrate, LeavesANameThatHidesAPointer) {
  ExpectHas(
      MigrateText(Macro("    p = T.allocate([4], 'int32', 'local')\n"
                        "    v(p, lambda p: p, [p for p in A(p)])\n"
                        "    for p in range(4):\n        A[p] = 0\n"))
          .text,
      "v(p.data, lambda p: p, [p for p in A(p.data)])\n    for p in range(4):\n        A[p] = 0");
}

TEST(Migrate, MasksOnlyTheAccessesOfBuffers) {
  const std::string host = "def emit(asm):\n    asm.vstore(1, 2, 3)\n    asm.vstore(1, 2, None)\n";
  const Migrated migrated = MigrateText(Kernel(
      "    A.vstore([T.Ramp(0, 1, 4)], T.Broadcast(1, 4), T.Broadcast(T.bool(True), 4))\n", host));
  ExpectHas(migrated.text, host);
  ExpectHas(migrated.text, "T.masked_store(A, T.Broadcast(1, 4), T.Ramp(0, 1, 4), ");
  EXPECT_EQ(migrated.findings.size(), 2U);
}

/// A module that calls `f` with `tir_vars`.
std::string WithTirVars(const std::string& parameters, const std::string& others = "") {
  return "from tvm.script import ir as I, tir as T, relax as R\n@I.ir_module\nclass M:\n"
         "  @T.prim_func(private=False)\n  def f(" +
         parameters + "):\n    T.evaluate(0)\n" + others +
         "  @R.function\n  def main(x: R.Tensor(('n',), 'int8')):\n    n = T.int64()\n"
         "    y = R.call_tir(M.f, (x,), R.Tensor((n,), 'int8'), tir_vars=R.shape([n]))\n"
         "    return y\n";
}

TEST(Migrate, HeedsAMarkAboveAnyFunction) {
  const std::string head =
      "from tvm.script import tirx as T\n# tvmscript-migrate: written for 0.23\ndef make():\n";
  ExpectRefused(head + "  @T.prim_func\n  def f():\n    x = 1\n", "above each definition");
  ExpectHas(MigrateText(head + "  T.Buffer(s, d, p, (), 0, 'local')\n").text, "scope='local'");
}

TEST(Migrate, ReordersNoMethodOfAClassThatIsNoModule) {
  std::string text = WithTirVars("a: T.handle, b: T.handle, n: T.int64");
  text.replace(text.find("@I."), 3, "@mine.");
  const Migrated migrated = MigrateText(text);
  ExpectHas(migrated.text, "a: T.handle, b: T.handle, n: T.int64");
  ExpectHas(testing::PrintToString(migrated.findings), "removed `tir_vars`");
}

TEST(Migrate, ReordersACalleeOnlyForAllItsCallers) {
  const std::string parameters = "a: T.handle, b: T.handle, n: T.int64";
  const std::string caller = "  @T.prim_func\n  def g(a: T.handle):\n    ";
  ExpectRefused(WithTirVars(parameters, caller + "M.f(a, a, T.int64(4))\n"), "a copy");
  ExpectHas(testing::PrintToString(MigrateText(WithTirVars(parameters)).findings), "any caller");
}

TEST(Migrate, MovesACommentWithItsParameter) {
  ExpectHas(
      MigrateText(WithTirVars("a: T.handle,  # in\n b: T.handle,  # out\n n: T.int64\n")).text,
      "a: T.handle,  # in\n n: T.int64,\n b: T.handle  # out\n");
  ExpectRefused(WithTirVars("a: T.handle, b: T.handle,  # out\n n: T.int64"), "cannot follow");
  ExpectRefused(WithTirVars("a: T.handle,\n # out\n b: T.handle, n: T.int64"), "cannot follow");
}

TEST(Migrate, NotesARenamedParameter) {
  const Migrated migrated = MigrateText(
      "from tvm.script import relax as R\n@R.function\ndef f(p: R.Prim(value='n')):\n  return p\n");
  ExpectHas(testing::PrintToString(migrated.findings), "`p` is now `n`");
}

TEST(Migrate, KeepsInHostCodeTheValueThatItRefuses) {
  ExpectRefused("from tvm.script import relax as R\nsize = R.Prim('int64', 4)\n", "has no value");
}

TEST(Migrate, FollowsVoidThroughAFactory) {
  const std::string text =
      "from tvm.script import tir as T, relax as R\ndef make(od='void'):\n  @R.function\n"
      "  def f(w: R.Tensor((4, 4), 'float32')):\n    return R.matmul(w, w, out_dtype=od)\n";
  ExpectRefused(text, "pass `None`");
  ExpectRefused(Replaced(text, "out_dtype=", ""), "pass `None`");
  ExpectRefused(Replaced(text, "='void'", "") + "make(od='void')\n", "pass `None`");
  ExpectHas(testing::PrintToString(MigrateText(Replaced(text, "='void'", "")).findings),
            "a caller may");
}

TEST(Migrate, HoldsBackTheCallersOfARefusedMacro) {
  ExpectRefused(Kernel("    g(A)\n", "@T.macro\ndef g(A):\n    T.create_barriers(1)\n"), "removed");
}

class OneModule final : public eval::Host {
 public:
  explicit OneModule(std::string text)
      : source_("common.py", std::move(text)), tree_(syntax::Parse(source_)) {}
  const syntax::Tree* Import(const Source& /*from*/, std::string_view module,
                             uint32_t /*dots*/) override {
    return module == "common" ? &tree_ : nullptr;
  }

 private:
  Source source_;
  syntax::Tree tree_;
};

TEST(Migrate, ChecksWithImportedMacrosAsTheyWillBe) {
  OneModule host(
      "from tvm.script import tir as T\n@T.macro\ndef g(A):\n    with T.block('b'):\n"
      "        x = A[1]\n        A[0] = x\n");
  const Migrated migrated =
      MigrateText(Kernel("    g(A)\n", "from common import g\n"), {.host = &host});
  ExpectHas(migrated.text, "s_tir=True");
  EXPECT_TRUE(migrated.findings.empty());
}

TEST(Migrate, GivesTheSameWithACacheOfImports) {
  OneModule host(
      "from tvm.script import tir as T\n@T.macro\ndef g(A):\n    with T.block('b'):\n"
      "        x = A[1]\n        A[0] = x\n");
  const std::string text = Kernel("    g(A)\n", "from common import g\n");
  ImportCache cache;
  for (const dialect::Version to : {k24, k27, k24, k27}) {
    const Migrated cached = MigrateText(text, {.to = to, .host = &host, .cache = &cache});
    EXPECT_EQ(cached.text, MigrateText(text, {.to = to, .host = &host}).text);
    EXPECT_TRUE(cached.findings.empty()) << testing::PrintToString(cached.findings);
  }
}

TEST(Migrate, ListsEveryStepInItsManual) {
  const std::string manual = Read("docs/migrate.md");
  for (const Step* step : Steps()) ExpectHas(manual, std::string(step->summary));
}

}  // namespace
}  // namespace tvmscript::migrate
