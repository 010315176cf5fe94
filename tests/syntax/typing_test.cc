#include "tvmscript/syntax/typing.h"

#include <gtest/gtest.h>

namespace tvmscript::syntax {
namespace {

using Words = std::vector<std::string>;

/// `|` is the cursor.
Typing At(std::string text) {
  const size_t cursor = text.find('|');
  return FindTyping(text.erase(cursor, 1), cursor);
}

TEST(Typing, FindsTheOwnerOfAWord) {
  EXPECT_EQ(At("x = T.axis.|\ny = 1").owner.parts, (Words{"T", "axis"}));
  EXPECT_EQ(At("f(a,\n  T.if|").owner.parts, Words{"T"});
  EXPECT_EQ(At("x = T.al|loc(").word, (Span{6, 11}));
  EXPECT_EQ(At("x = T.al|loc(").owner.offset, 4);
  for (const char* text : {"|", "T|", ".|", "f().x.|", "1.|", "# T.|", "x = 'T.|", "x = 'T.|'",
                           "x = '''\nT.|", "T. # a|", "T.\n|"})
    EXPECT_EQ(At(text).owner.parts, Words{}) << text;
}

TEST(Typing, FindsTheArgumentOfAnOpenCall) {
  const OpenCall call = *At("x = T.f((1, 2), g(3, 4), lambda i, j=1: i, a=[5,\n 6], b=(7, |").call;
  EXPECT_EQ(call.callee.parts, (Words{"T", "f"}));
  EXPECT_EQ(call.positional, 3);
  EXPECT_EQ(call.keywords, Words{"a"});
  EXPECT_EQ(call.keyword, "b");
  EXPECT_EQ(At("f(1, 'a, b|").call->positional, 1);
  for (const char* text : {"f()|", "def f(|", "f(1)\n|", "f(\nreturn |", ")|"})
    EXPECT_FALSE(At(text).call) << text;
}

TEST(Typing, KnowsWhereAnArgumentStarts) {
  for (const char* text : {"f(|", "f(1, dt|", "f(1,  # a\n  |"})
    EXPECT_TRUE(At(text).starts_argument) << text;
  for (const char* text : {"f(a=|", "f((1, |", "f(1, 'a|", "f(1, # a|", "f(1 + |", "f(1, '''\n|"})
    EXPECT_FALSE(At(text).starts_argument) << text;
}

}  // namespace
}  // namespace tvmscript::syntax
