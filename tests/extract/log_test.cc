#include "tvmscript/extract/log.h"

#include <gtest/gtest.h>

#include <random>

#include "tvmscript/base/error.h"

namespace tvmscript::extract {
namespace {

using Texts = std::vector<std::string>;

const std::string kHead =
    "# from tvm.script import tirx as T\n\n@T.prim_func\ndef f(A: T.handle):\n";
const std::string kDump = kHead + "    T.evaluate(0)\n    T.evaluate(1)\n";

std::string Banner(const std::string& moment, const std::string& pass) {
  return moment + " Running Pass: transform.PassInfo(opt_level=0, name=\"" + pass + "\")\n";
}

Texts DumpsIn(const std::string& text) {
  const Source file("a.log", text);
  const Log log(file);
  Texts texts;
  for (size_t i = 0; i < log.labels().size(); ++i) texts.push_back(log.Excerpt(i)->text());
  return texts;
}

Texts NamesIn(const std::string& text) {
  const Source file("a.log", text);
  const Log log(file);
  Texts names;
  for (const DumpLabel& label : log.labels()) names.push_back(Describe(label));
  return names;
}

/// `margin` gets each line's number.
template <class Margin>
std::string WithMargin(const std::string& text, Margin margin, const std::string& end = "\n") {
  std::string result;
  int row = 6;
  for (size_t at = 0; at < text.size(); at = text.find('\n', at) + 1)
    result += margin(std::to_string(++row)) + text.substr(at, text.find('\n', at) - at) + end;
  return result;
}

TEST(Log, SeesPastMarginsAndLineEnds) {
  using Margin = std::string (*)(const std::string&);
  const std::vector<Margin> margins{
      [](const std::string&) { return std::string(); },
      [](const std::string&) { return std::string("E       "); },
      [](const std::string& n) { return "job\tstep\t2027-01-02T10:00:" + n + ".5Z "; },
      [](const std::string& n) { return std::string(3 - n.size(), ' ') + n + " "; },
      [](const std::string& n) { return "\x1b[1;32m#4 " + n + ".1\x1b[0m \x1b[K"; },
  };
  const std::string log = Banner("After", "A") + kDump + "    ^^^^\ndone\n" + kDump;
  for (const Margin margin : margins) {
    for (const char* end : {"\n", "\r\n", "\r\r\n", "  \n", "\r", "\r\x1b[0m\n"}) {
      const std::string text = WithMargin(log, margin, end);
      EXPECT_EQ(DumpsIn(text), Texts(2, kDump)) << text;
      EXPECT_EQ(NamesIn(text), (Texts{"after `A`", ""})) << text;
    }
  }
}

TEST(Log, KeepsThePlacesThatATerminalShows) {
  const std::string body = "    T.evaluate(0)\n    ^^^^^\n    \x1b[1mT\x1b[0m.evaluate(7)\n";
  const Source file("a.log", "one\ntwo\n" + WithMargin(kHead + body, [](const std::string&) {
                               return std::string("\x1b[31m\xC3\xA9\x1b[0m ");
                             }));
  const auto dump = Log(file).Excerpt(0);
  EXPECT_EQ(dump->Place(0), (Position{3, 3}));
  EXPECT_EQ(dump->Place(dump->text().find('7')), (Position{9, 18}));
}

TEST(Log, NamesDumpsByWhatStandsAbove) {
  EXPECT_EQ(NamesIn(Banner("Before", "tirx.A") + kDump +
                    "After Running Pass: The meta data of the pass - pass name: B, opt\n\n" +
                    kDump + "[10:00:00] a.cc:1: PrintIR(x (y)):\n" + kDump + "== tiled ==\n" +
                    kDump + "mod: " + kDump + "lhs = " + kDump + "and rhs at <root>:\n\n" + kDump),
            (Texts{"before `tirx.A`", "after `B`", "`x (y)`", "`tiled`", "`mod`", "", "`rhs`"}));
}

TEST(Log, GoesOnAfterAnotherStreamsLines) {
  for (const char* noise :
       {"[10:00:00] a.cc:1: Warning: late\n", "a.py:1: Warning: x\n  warn(x)\n"})
    EXPECT_EQ(DumpsIn(kHead + "    T.evaluate(0)\n" + noise + "    T.evaluate(1)\n"), Texts{kDump});
}

TEST(Log, GoesOnWithAnyStatement) {
  for (const char* rest : {"    Tx.copy(A)\n", "    g(A)\n", "    break\n", "    elif a:\n",
                           "    a = 1\n    A[a] = 1\n", "    a = T.int32()\n"})
    EXPECT_EQ(DumpsIn(kDump + "INFO done\n" + rest), Texts{kDump + rest});
}

TEST(Log, EndsADumpInsideAListOrADict) {
  const std::string plain = kHead + R"x(    T.evaluate(f("]\",", 1)))x";
  for (const std::string& f : {plain, plain + "\n\n# Metadata omitted. Use script()."}) {
    for (const std::string& text :
         {"[" + f + ", " + f + "]", "all: (" + f + ", " + f + ", 3) ok", f + " " + f,
          "{I.GlobalVar(\"a\"): " + f + ", 'b': " + f + "}", "[(1, " + f + "), (2, " + f + ")]"}) {
      EXPECT_EQ(DumpsIn(text + "\n"), Texts(2, f + "\n")) << text;
      EXPECT_EQ(NamesIn(text + "\n"), Texts(2, "")) << text;
    }
  }
  EXPECT_EQ(DumpsIn(plain + "]\n"), Texts{plain + "]\n"});
}

TEST(Log, FindsScriptBetweenTheDumps) {
  const Source file("a.log", "    A[0] = T.int64(1)\n    T.evaluate(0)\n" + kDump +
                                 "ok\nE with T.sblock(\"a\"):\n" + kDump +
                                 "Check failed: T.int64(1) vs 2\n  File \"a\"\n    x = T.f()\n" +
                                 kDump + R"({"text": "\n@T.prim_func(s_tir=True)\n"})");
  std::vector<uint32_t> rows;
  for (const auto& fragment : Log(file).Fragments()) rows.push_back(fragment->Place(0).row);
  EXPECT_EQ(rows, (std::vector<uint32_t>{1, 10, 26}));
}

TEST(Log, KeepsWhatMakesADumpWrong) {
  for (const char* line : {"T.evaluate(2)\n", "  T.evaluate(2)\n", "(... 3 lines skipped ...)\n"}) {
    const std::string dump = kDump + line + "    T.evaluate(3)\n";
    EXPECT_EQ(DumpsIn(dump), Texts{dump});
  }
}

TEST(Log, EndsADumpBeforeOtherIndentedText) {
  for (const char* rest :
       {"Traceback (most recent call last):\n  File \"a\"\n    x = f()\n", "  File \"a\"\n",
        "\n    def test(a):\n        x = 1\n", "the loop is:\n    T.evaluate(5)\n",
        "\nbest config\n    tile = 32\n", "body\nfor i in range(4):\n    A[i] = 0\n",
        "void f() {\n    return 0;\n", "best\n    a = 1\n    b = 2\n", "  File \"a\"\n    f(x)\n",
        "\n    @pytest.mark.slow\n    def test():\n        @T.prim_func\n        def g():\n"})
    EXPECT_EQ(DumpsIn(kDump + rest), Texts{kDump}) << rest;
}

TEST(Log, TakesWhatTvmPrintsAroundADefinition) {
  const std::string dump =
      "metadata = tvm.ir.load_json(\"\"\"{\n  \\\"root_index\\\": 1\n}\"\"\")\n"
      "# from typing import TypeVar\n\nn = TypeVar(\"n\")\n@R.function\ndef f(\n    x,\n) -> "
      "R.Any:\n"
      "    # from tvm.script import relax as R\n\n    @R.function\n    def g():\n        return x\n"
      "\n    return g\n\n# Metadata omitted. Use it.\n";
  EXPECT_EQ(DumpsIn("a\n" + dump + "b\n"), Texts{dump});
  EXPECT_EQ(DumpsIn(WithMargin(dump, [](const std::string& n) { return n + "s "; })), Texts{dump});
}

TEST(Log, LeavesOutWhatPytestHasShortened) {
  EXPECT_EQ(DumpsIn("lhs = " + kHead + "    T.eva...ate(1)\n"), Texts());
}

TEST(Log, TellsHowADumpEnds) {
  const auto ending = [](const std::string& text) {
    const Source file("a.log", text);
    return Log(file).EndingOf(0);
  };
  EXPECT_EQ(ending(kDump + "bye"), Log::Ending::kBeforeMore);
  EXPECT_EQ(ending(kDump + "\n"), Log::Ending::kWithLog);
  EXPECT_EQ(ending(kDump + "    T.e"), Log::Ending::kWithinLine);
  std::string flood;
  for (int i = 0; i < 20; ++i) flood += "INFO step\n";
  for (const std::string& other : {std::string("Loaded these:\n"), flood})
    EXPECT_EQ(ending(kDump + other + "    A[1] = 2\n"), Log::Ending::kInterrupted);
  for (const char* other : {"best:\n    tile = 32\n", "loop:\nfor i in x:\n    A[i] = 0\n",
                            "Traceback:\n  File \"a\"\n    f(x)\n"})
    EXPECT_EQ(ending(kDump + other), Log::Ending::kBeforeMore) << other;
}

TEST(Log, GivesOnlyTheLogsOwnLinesHoweverItIsCut) {
  const std::string whole = Banner("After", "A") + "x: " + kDump + "^^^\n\x1b]0;t\a" + kDump;
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text = whole;
    text.erase(random() % text.size(), random() % 30);
    text.resize(random() % text.size());
    const Source file("a.log", text);
    const Log log(file);
    for (size_t index = 0; index < log.labels().size(); ++index) {
      const auto dump = log.Excerpt(index);
      for (uint32_t row = 1; dump->Line(row).begin < dump->text().size(); ++row) {
        const std::string_view line = file.Text(file.Line(dump->InFile({row, 1}).row));
        ASSERT_TRUE(line.find('\x1b') != line.npos ||
                    line.find(dump->Text(dump->Line(row))) != line.npos)
            << text;
      }
    }
  }
}

TEST(IsLog, TakesOutputForALog) {
  for (const std::string& text :
       {"\x1b[1m" + kDump, Banner("After", "A") + kDump, "building the model\n" + kDump,
        kDump + "=====\n", kDump + "    ^^^\n", "mod: " + kDump, "me@host:~$ python a.py\n" + kDump,
        ">>> f\n" + kDump, "(Pdb) p f\n" + kDump,
        "```python\nimport tvm\n```\n```\n" + kDump + "```\n"})
    EXPECT_TRUE(IsLog(Source("<stdin>", text))) << text;
  EXPECT_TRUE(IsLog(Source("a.py", "\x1b[1m" + kDump)));
}

TEST(IsLog, NeverTakesPythonForOne) {
  const std::string output = Banner("After", "A") + "\x1b[1mtwo words\n^^^\n";
  for (const std::string& text :
       Texts{kDump, kDump + kDump, kDump + "def broken(:\n", "import tvm\n" + output + kDump,
             "x = '\"\"\"'\ny = \"\"\"\n" + output + "\"\"\"\n" + kDump + "    (\n",
             "x = 'a\\\n[10:00:00] a: b'\n", "two words\n", "x = '\x1b[1m'\n" + kDump})
    EXPECT_FALSE(IsLog(Source("<stdin>", text))) << text;
  EXPECT_FALSE(IsLog(Source("a.py", kDump + output)));
}

TEST(SelectDump, TakesAnIndexOrANameThatOneDumpHas) {
  using enum DumpLabel::Moment;
  const std::vector<DumpLabel> labels{{3, "tirx.Fold", kBeforePass},
                                      {4, "tirx.Fold", kAfterPass},
                                      {5, "Twice", kAfterPass},
                                      {6, "Twice", kAfterPass},
                                      {7, "Failed", kBeforePass}};
  const auto select = [&](std::string_view wanted) -> std::string {
    try {
      return std::to_string(labels[SelectDump(labels, wanted)].index);
    } catch (const Error& error) {
      return error.what();
    }
  };
  EXPECT_EQ(select("005"), "5");
  EXPECT_EQ(select("-5"), "3");
  EXPECT_EQ(select("Fold"), "4");
  EXPECT_EQ(select("before:tirx.Fold"), "3");
  EXPECT_EQ(select("Failed"), "7");
  EXPECT_EQ(select("after:Fold"), "4");
  EXPECT_TRUE(select("after:Failed").starts_with("no dump is from after `Failed`"));
  EXPECT_EQ(SelectDump(std::vector<DumpLabel>{{0, "a"}, {1, "INFO root: tiled"}}, "tiled"), 1);
  EXPECT_EQ(select("Twice"), "2 dumps are named `Twice`; choose one by its index: 5, 6");
  EXPECT_EQ(select("Twise"), "no dump is named `Twise`; did you mean `Twice`?");
  EXPECT_EQ(select("-6"), "there is no dump -6; the indexes run from 3 to 7");
  EXPECT_EQ(select("0"), "there is no dump 0; the indexes run from 3 to 7");
}

}  // namespace
}  // namespace tvmscript::extract
