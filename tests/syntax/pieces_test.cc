// A large class on several threads.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "syntax/dump.h"

namespace tvmscript::syntax {
namespace {

bool AreIdentical(const Node& one, const Node& other) {
  return one.kind == other.kind && one.op == other.op && one.flags == other.flags &&
         one.span == other.span && (one.kind != Kind::kName || one.symbol() == other.symbol()) &&
         std::ranges::equal(one.children(), other.children(), AreIdentical);
}

std::string Members() {
  std::string text;
  for (int i = 0; i < 30; ++i) {
    text += fmt::format("\n    @d\n    def f{0}(a{0}):\n        return f'{{a{0}=}}\\n'  #{1}\n", i,
                        std::string(14'000, '-'));
  }
  return text;
}

TEST(Pieces, GiveTheTreeOfOneParser) {
  const std::string members = Members();
  for (const std::string& text : {
           "import a\nclass M:" + members + "# the end",
           "class M:" + members + "    x = 1; y = 2",
           "class M:" + members + "class N:" + members,
           "class M:\n  class N:" + members,
           "class M: \\\n    x = 1\n" + members,
           "def f():" + members,
           "class M:" + members + "    x = '''" + members + "'''\n" + members,
           "class M:" + members + "    x = (a" + members,
           members,
       }) {
    const Source source("", text);
    const Tree alone = Parse(source);
    for (const size_t threads : {2, 3, 4}) {
      const Tree shared = Parse(source, threads);
      EXPECT_TRUE(AreIdentical(shared.root(), alone.root())) << text.substr(0, 20);
      EXPECT_EQ(Dump(shared, shared.root()), Dump(alone, alone.root()));
      EXPECT_TRUE(std::ranges::equal(shared.spellings(), alone.spellings()));
      EXPECT_TRUE(std::ranges::equal(shared.comments(), alone.comments()));
      EXPECT_EQ(shared.diagnostics().size(), alone.diagnostics().size());
    }
  }
}

}  // namespace
}  // namespace tvmscript::syntax
