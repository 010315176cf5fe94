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

/// All after the first line must stay as it is.
void ExpectRefused(const std::string& text, const std::string& why, const Options& options = {}) {
  const Migrated migrated = MigrateText(text, options);
  EXPECT_TRUE(migrated.text.ends_with(text.substr(text.find('\n')))) << migrated.text;
  ASSERT_FALSE(migrated.findings.empty()) << text;
  ExpectHas(testing::PrintToString(migrated.findings), why);
  EXPECT_EQ(MigrateText(migrated.text, options).text, migrated.text);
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
      return finding.find("not proven") == std::string::npos;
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
  EXPECT_TRUE(MigrateText(Read("tests/migrate/fixtures/relax.py")).findings.empty());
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
  ExpectRefused(Kernel("    A[0] = missing\n"), "mend it first");
}

TEST(Migrate, RefusesWhatItsOwnCheckFindsDifferent) {
  // Without its `with`, the attribute would cover the last store too.
  ExpectRefused(Kernel("    with T.LetStmt(1) as x:\n        T.attr(0, 'k', 1)\n"
                       "        A[0] = x\n    A[1] = 2\n"),
                "would mean something else");
  // From 0.25 on, this stores to the outer buffer.
  ExpectRefused(Kernel("    x = T.decl_buffer((1,), 'int32')\n    for i in range(4):\n"
                       "        with T.block('b'):\n            x = T.axis.spatial(4, i)\n"
                       "            A[x] = 0\n"),
                "by hand");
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

TEST(Migrate, ListsEveryStepInItsManual) {
  const std::string manual = Read("docs/migrate.md");
  for (const Step* step : Steps()) ExpectHas(manual, std::string(step->summary));
}

}  // namespace
}  // namespace tvmscript::migrate
