// Whole files: how they may be spelt, their comments and names, and the limits.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "syntax/dump.h"
#include "tvmscript/base/limits.h"
#include "tvmscript/base/stack.h"

namespace tvmscript::syntax {
namespace {

constexpr std::array kFixtures = {"expressions.py", "statements.py", "script.py"};

std::string Replace(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(File, FixturesHaveNoMistakes) {
  for (const char* name : kFixtures) EXPECT_EQ(Mistakes(Fixture(name)), "") << name;
}

TEST(File, LineEndsAndByteOrderMarkChangeNothing) {
  for (const char* name : kFixtures) {
    const std::string text = Fixture(name);
    for (const std::string& respelt : {Replace(text, "\n", "\r\n"), Replace(text, "\n", "\r"),
                                       "\xEF\xBB\xBF" + text, text.substr(0, text.size() - 1)}) {
      EXPECT_EQ(Statements(respelt), Statements(text)) << name;
    }
  }
}

TEST(File, TabsFormFeedsAndAUniformMarginChangeNothing) {
  const std::string text = Fixture("statements.py");
  for (const std::string& respelt : {Replace(text, "    ", "\t"), Replace(text, "\n", "\n\f"),
                                     Replace(text, "\n", "\n      ")}) {
    EXPECT_EQ(Statements(respelt), Statements(text));
  }
}

TEST(File, TreeDoesNotDependOnWhereABatchOfTokensEnds) {
  const std::string text = Fixture("statements.py") + "a is not b not in (c,)\n";
  const std::string tree = Statements(text);
  for (size_t tokens = 0; tokens < 260; ++tokens) {
    EXPECT_TRUE(Statements(Repeat("~", tokens) + "a\n" + text).ends_with(tree)) << tokens;
  }
}

TEST(File, MayBeEmpty) {
  for (const char* text : {"", "\n", "  # a", "\xEF\xBB\xBF"}) {
    EXPECT_EQ(Statements(text) + Mistakes(text), "");
  }
}

TEST(File, KeepsCommentsInOrder) {
  const Source source("test.py", "#a\r\nx = ('#', # b\n  ) # c");
  const Tree tree = Parse(source);
  std::string comments;
  for (const Span comment : tree.comments()) comments += fmt::format("[{}]", source.Text(comment));
  EXPECT_EQ(comments, "[#a][# b][# c]");
}

TEST(File, NumbersEachNameOnce) {
  std::string text;
  for (int i = 0; i < 2000; ++i) text += fmt::format("if größe: a_long_name_{}_end\n", i % 1000);
  const Source source("test.py", text);
  const Tree tree = Parse(source);
  ASSERT_EQ(tree.spellings().size(), 1001);
  for (Symbol symbol = 0; symbol < tree.spellings().size(); ++symbol) {
    EXPECT_EQ(tree.Find(tree.Spelling(symbol)), symbol);
  }
  EXPECT_EQ(tree.Find("if"), std::nullopt);
  EXPECT_EQ(tree.Find("missing"), std::nullopt);
}

TEST(File, EveryPrefixOfAFixtureGivesNestedSpans) {
  const std::string text = Fixture("expressions.py");
  for (size_t size = text.find("async def"); size < text.size(); ++size) {
    const std::string prefix = text.substr(0, size);
    const bool has_error = Statements(prefix).find("(Error") != std::string::npos;
    EXPECT_EQ(has_error, !Mistakes(prefix).empty()) << prefix;
  }
}

/// The message of a refusal, or "" if `text` parses.
std::string Refusal(const std::string& text) {
  std::string message;
  RunOnLargeStack([&] {
    const Source source("test.py", text);
    const Tree tree = Parse(source);
    for (const Diagnostic& diagnostic : tree.diagnostics()) {
      EXPECT_EQ(diagnostic.code, codes::kLimitExceeded);
      message += diagnostic.message;
    }
  });
  return message;
}

TEST(Limits, Brackets) {
  const auto nest = [](size_t depth) { return Repeat("[", depth) + Repeat("]", depth); };
  EXPECT_EQ(Refusal(nest(limits::kNesting)), "");
  EXPECT_EQ(Refusal(nest(limits::kNesting + 1)), "brackets are nested more than 200 deep");
  EXPECT_EQ(Refusal(Repeat("f'{", 100'000)), "brackets are nested more than 200 deep");
}

TEST(Limits, Blocks) {
  const auto nest = [](size_t depth) {
    std::string text;
    for (size_t i = 0; i < depth; ++i) text += Repeat(" ", i) + "if a:\n";
    return text + Repeat(" ", depth) + "pass\n";
  };
  EXPECT_EQ(Refusal(nest(limits::kNesting)), "");
  EXPECT_EQ(Refusal(nest(limits::kNesting + 1)), "blocks are nested more than 200 deep");
}

TEST(Limits, Height) {
  const std::string refusal = "the syntax tree is more than 4000 levels high";
  // The module, the statement and the first term take three levels.
  EXPECT_EQ(Refusal("a" + Repeat("+a", limits::kTreeHeight - 3)), "");
  EXPECT_EQ(Refusal("a" + Repeat("+a", limits::kTreeHeight - 2)), refusal);
  for (const char* link : {"a.", "a**", "-", "not ", "lambda: ", "lambda a=", "a if a else "}) {
    EXPECT_EQ(Refusal(Repeat(link, 100'000) + "a"), refusal) << link;
  }
  EXPECT_EQ(Refusal("if a: pass\n" + Repeat("elif a: pass\n", 10'000)), refusal);
}

TEST(Limits, WidthIsNotHeight) {
  for (const char* link : {"a,", "a or ", "a<", "a;", "a=", "'a' "}) {
    EXPECT_EQ(Refusal(Repeat(link, 10'000) + "'a'"), "") << link;
  }
}

}  // namespace
}  // namespace tvmscript::syntax
