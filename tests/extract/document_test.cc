#include "tvmscript/extract/document.h"

#include <gtest/gtest.h>

#include <random>

#include "tvmscript/base/edits.h"
#include "tvmscript/base/error.h"

namespace tvmscript::extract {
namespace {

using Texts = std::vector<std::string>;

/// The text of each shared block.
Texts BlocksIn(const std::string& name, const std::string& text) {
  const Source file(name, text);
  const Document document(file);
  Texts texts;
  for (const Document::Part::Member& member : document.parts()[0].members)
    texts.push_back(member.block->Text());
  return texts;
}

/// The file after the first `old_code` in its code has become `new_code`, or "refused".
std::string Edited(const std::string& name, const std::string& text, const std::string& old_code,
                   const std::string& new_code) {
  const Source file(name, text);
  const Document document(file);
  const Document::Part& part = document.parts()[0];
  const auto begin = static_cast<uint32_t>(part.source->text().find(old_code));
  const Edit edit{{begin, static_cast<uint32_t>(begin + old_code.size())}, new_code};
  const auto edits = Document::InFile(part, {&edit, 1});
  if (!edits) return "refused";
  const Fix fix{"", *edits};
  return ApplyFixes(text, {&fix, 1}).text;
}

std::string Notebook(const std::string& source) {
  return R"({"cells": [{"source": )" + source + R"(, "cell_type": "code"}], "n": 1.50})";
}

TEST(Markdown, FindsFencesInContainers) {
  for (const char* page : {
           "```python\na\n b = 1\n```\n```py\nif a:\n    b\n```",
           "~~~ Python3 title=\"a\"\r\nif a:\r\n    b\r\n~~~~\r\n",
           "\xEF\xBB\xBF```py\rif a:\r    b\r",
           "1. one\n\n   - two\nlazy\n     ```py\n     if a:\n         b\n     ```\n",
           "> - ```py\n>   if a:\n>       b\nafter\n",
           "-\t```py\n\tif a:\n\t    b\n\t```\n",
           "  ```py\n      if a:\n          b\n  ```\n",
           "````{note}\n```{code-cell} ipython3\n:tags: [a]\nif a:\n    b\n```\n````\n",
           "```{code-cell}\n---\ntags: [a]\n---\nif a:\n    b\n```\n",
           "!!! note\n\n    ```{.python .input}\n    if a:\n        b\n    ```\n",
       })
    EXPECT_EQ(BlocksIn("a.md", page), Texts{"if a:\n    b\n"}) << page;
}

TEST(Markdown, LeavesOutWhatIsNoPythonFence) {
  for (const char* page :
       {"````markdown\n```python\na\n```\n````\n", "    ```python\n    a\n    ```\n",
        "<!--\n```python\na\n```\n-->\n", "```python` a\nb\n", "```pythonic\na\n```\n",
        "```\na\n```\n", "~~~text\n```\n```python\na\n~~~\n", "```{code-block} cpp\na\n```\n",
        "<!-- tvmscript: off -->\n```python\na\n```\n", "TileLang:\n```python\nT.f()\n```\n"})
    EXPECT_EQ(BlocksIn("a.md", page), Texts()) << page;
}

TEST(Markdown, GivesNewLinesTheMarginAndTheLineEnd) {
  EXPECT_EQ(Edited("a.md", ">1. ```py\r\n>    a\r\n>  \r\n>    b\r\n", "a\n\nb", "a\n\nc\n\nd"),
            ">1. ```py\r\n>    a\r\n>  \r\n>    c\r\n>\r\n>    d\r\n");
  EXPECT_EQ(Edited("a.md", "> ```py\n> a\n> ```", "a\n", ""), "> ```py\n>\n> ```");
}

TEST(Notebook, MasksMagicsOnlyWhereAStatementStarts) {
  EXPECT_EQ(
      BlocksIn("a.ipynb",
               Notebook(R"("%%time\nif a:\n  !ls \\\n x\nb, c = %who\nT.f?\npip install a\n)"
                        R"(time = (1\n%2)\n'''\n!a'''\nd = 1 # why?")")),
      Texts{"pass  # %%time\nif a:\n  pass  # !ls \\\n   # x\nb, c = get_ipython()  # b, c = %who\n"
            "pass  # T.f?\npass  # pip install a\ntime = (1\n%2)\n'''\n!a'''\nd = 1 # why?\n"});
  EXPECT_EQ(BlocksIn("a.ipynb", Notebook(R"(["\n", "%%bash\n", "a"])")), Texts());
}

TEST(Notebook, KeepsTheFormOfItsSource) {
  const auto edited = [](const std::string& source, const char* from, const char* to) {
    return Edited("a.ipynb", Notebook(source), from, to);
  };
  EXPECT_EQ(edited(R"("a\r\nb")", "b", "c\n\"\t\""), Notebook(R"("a\r\nc\r\n\"\t\"")"));
  EXPECT_EQ(edited("[\n \"a\"\n]", "a", "a\nb"), Notebook("[\n \"a\\n\",\n \"b\"\n]"));
  EXPECT_EQ(edited(R"(["a\n","b\n","c\n"])", "b\nc\n", ""), Notebook(R"(["a\n"])"));
  EXPECT_EQ(edited(R"(["a", "b # \u00E9\ud83d\ude00\/\n", "c"])", "ab", "d"),
            Notebook(R"(["d # \u00E9\ud83d\ude00\/\n", "c"])"));
  EXPECT_EQ(edited(R"(["a # \f\t\"\\\n", "c"])", "a", "d"), Notebook(R"(["d # \f\t\"\\\n", "c"])"));
  EXPECT_EQ(edited(R"("%a\nb")", "b", "c"), Notebook(R"("%a\nc")"));
  EXPECT_EQ(edited(R"("%a\nb")", "pass", "c"), "refused");
}

TEST(Notebook, EditsTheStatementThatAMagicRuns) {
  for (const std::string command : {"%time ", "%timeit  -n 3 -r2 -o ", "x, y = %time ", "%%timeit ",
                                    "time ", "if a:\\n  %prun -s time "}) {
    const auto cell = [&](const char* code) { return Notebook('"' + command + code + '"'); };
    EXPECT_EQ(Edited("a.ipynb", cell("old(1) # why\\nb"), "old", "new"), cell("new(1) # why\\nb"));
  }
  EXPECT_EQ(Edited("a.ipynb", Notebook(R"("a\n%time b")"), "a\nb", "c\nd\ne"),
            Notebook(R"("c\nd\n%time e")"));
  EXPECT_EQ(Edited("a.ipynb", Notebook(R"("%time b\nc")"), "b  # %time\n", ""), "refused");
  EXPECT_EQ(Edited("a.ipynb", Notebook(R"("%%time\nb")"), "", "import a\n"), "refused");
  EXPECT_EQ(Edited("a.ipynb", Notebook(R"("%%timeit a\nb")"), "", "import a\n"), "refused");
}

TEST(Notebook, NamesWhatIsWrongWithIt) {
  const auto error = [](const std::string& text) -> std::string {
    try {
      return std::to_string(BlocksIn("a.ipynb", text).size());
    } catch (const Error& thrown) {
      return thrown.what();
    }
  };
  EXPECT_EQ(error(""), "the notebook ends before its JSON does");
  EXPECT_EQ(error("{\n<<<<<<< HEAD\n}"), "the notebook is not valid JSON");
  EXPECT_EQ(error("[1]"), "this is no notebook of format 4: it has no `cells`");
  for (const char* source : {"1", "{}", "[[]]", "[null]"})
    EXPECT_EQ(error(Notebook(source)),
              "the `source` of a cell must be a string or a list of strings");
  EXPECT_EQ(error(R"({"cells": [{"cell_type": "code", "source": "a"}],
                      "metadata": {"kernelspec": {"language": "julia"}}})"),
            "0");
}

TEST(Document, IsRewrittenOnlyIfItReadsBack) {
  const auto rewritten = [](const char* name, const std::string& text, const char* code) {
    const Source file(name, text);
    const std::vector<Edit> edits{{{0, 2}, code}};
    return Document(file).Rewritten({&edits, 1}).value_or("refused");
  };
  EXPECT_EQ(rewritten("A.IPYNB", Notebook(R"(["a"])"), ""), Notebook(R"([""])"));
  EXPECT_EQ(rewritten("a.md", "```py\na\n```\n", "(\n"), "refused");
  EXPECT_EQ(rewritten("A.MD", "```py\na\n```\n", "b\n"), "```py\nb\n```\n");
  EXPECT_EQ(rewritten("a.md", "```py\na\n```\n", "'''\n```\n'''\n"), "refused");
}

TEST(Document, AnyEditOfWholeLinesReadsBack) {
  const Texts pool{"a\n", "\n", "b = \"\\\\\"\n", "if a:\n    c\n", "# \xC3\xA9\n"};
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.md", "- > ```py\n  > first\n  >\n  > second\n  >\n  > last\n  > ```\n"},
      {"a.md", "```py\r\nfirst\r\n\r\nsecond\r\n\r\nlast"},
      {"a.ipynb", Notebook(R"(["fir", "st\n\n", "second\n", "\n", "last"])")},
      {"a.ipynb", Notebook(R"("first\n\nsecond\n\nlast\n")")}};
  const Texts lines{"first\n", "\n", "second\n", "\n", "last\n"};
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    std::string code;
    for (const std::string& line : lines) {
      if (random() % 3 == 0) code += pool[random() % pool.size()];
      if (random() % 3 != 0) code += line;
    }
    code += i % 2 == 0 || code.empty() || code.ends_with("\n\n") || code == "\n" ? "end\n" : "";
    for (const auto& [name, text] : files) {
      const std::string changed = Edited(name, text, "first\n\nsecond\n\nlast\n", code);
      ASSERT_EQ(BlocksIn(name, changed), Texts{code}) << changed;
    }
  }
}

}  // namespace
}  // namespace tvmscript::extract
