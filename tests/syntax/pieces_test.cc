// A large class on several threads.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "syntax/identical.h"

namespace tvmscript::syntax {
namespace {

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
    for (const size_t threads : {2, 3, 4})
      EXPECT_TRUE(AreIdenticalTrees(Parse(source, threads), alone)) << text.substr(0, 20);
  }
}

}  // namespace
}  // namespace tvmscript::syntax
