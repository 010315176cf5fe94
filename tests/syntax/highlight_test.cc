#include "tvmscript/syntax/highlight.h"

#include <gtest/gtest.h>

#include "syntax/dump.h"

namespace tvmscript::syntax {
namespace {

/// `text` with `open` for each escape that sets a colour, and `close` for each that resets it.
std::string Uncolour(std::string text, std::string_view open, std::string_view close) {
  for (size_t at = 0; (at = text.find('\x1b', at)) != std::string::npos;) {
    text.replace(at, text.find('m', at) + 1 - at, text[at + 2] == '0' ? close : open);
  }
  return text;
}

TEST(Highlight, ColoursKeywordsLiteralsDecoratorsAndComments) {
  EXPECT_EQ(Uncolour(Highlight("@T.prim_func(a)\ndef f():  # c\n  g(1, 'if') @ b\n"), "<", ">"),
            "<@T.prim_func>(a)\n<def> <f>():  <# c>\n  g(<1>, <'if'>) @ b\n");
}

TEST(Highlight, OnlyAddsColours) {
  for (const std::string& text :
       {Fixture("expressions.py"), Fixture("statements.py"), Repeat("(", 1000),
        std::string("if '\xFF\n\xFE \0 1", 10), std::string("(a is # b\n not c")}) {
    EXPECT_EQ(Uncolour(Highlight(text), "", ""), text);
  }
}

}  // namespace
}  // namespace tvmscript::syntax
