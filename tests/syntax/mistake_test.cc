#include <gtest/gtest.h>

#include "syntax/dump.h"

namespace tvmscript::syntax {
namespace {

using namespace std::string_view_literals;

void ExpectMistakes(std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
  for (const auto& [text, mistakes] : cases) EXPECT_EQ(Mistakes(text), mistakes) << text;
}

TEST(Mistake, NamesWhatWasExpected) {
  ExpectMistakes({
      {"if a\n  pass\n", "1:5 [] expected `:` after `a`, found the end of the line"},
      {"def f(a b): pass\n", "1:9 [b] expected `,` or `)` after `a`, found `b`"},
      {"a = 1 +\n", "1:8 [] expected an expression after `+`, found the end of the line"},
      {"a = 1 if b\n", "1:11 [] expected `else` after `b`, found the end of the line"},
      {"a.class\n", "1:3 [class] expected a name after `.`, found `class`"},
      {"a[]\n", "1:3 []] expected an index after `[`, found `]`"},
      {"print 'a'\n", "1:7 ['a'] unexpected string after `print`"},
      {"f(a,,)\n", "1:5 [,] unexpected `,` after `,`"},
      {"else: pass\n", "1:1 [else] unexpected `else`"},
      {"@a\nb = 1\n", "2:1 [b] expected `def` or `class`, found `b`"},
      {"try: pass\na\n", "1:1 [try] expected `except` or `finally` after the block of this `try`"},
  });
}

TEST(Mistake, WhatTheGrammarAcceptsAndPythonDoesNot) {
  ExpectMistakes({
      {"a, 1 = b", "1:4 [1] cannot assign to a literal"},
      {"a, b += 1", "1:1 [a, b] cannot update a tuple"},
      {"del f()", "1:5 [f()] cannot delete a call"},
      {"(a.b := 1)", "1:2 [a.b] `:=` cannot bind an attribute"},
      {"a + not b", "1:5 [not] `not` needs parentheses after `+`"},
      {"f(a+b=1)", "1:3 [a+b] expected a name before `=`; did you mean `==`?"},
      {"f(a=1, b)", "1:8 [b] a positional argument cannot follow a keyword argument"},
      {"f(a for a in b, c)", "1:3 [a for a in b] a generator needs parentheses here"},
      {"{a: 1, b}", "1:8 [b] expected `:` and a value after this key"},
      {"lambda a=1, b: 0",
       "1:13 [b] a parameter without a default cannot follow one with a default"},
      {"def f(*): pass", "1:7 [*] expected a named parameter after a bare `*`"},
  });
}

TEST(Mistake, InLiterals) {
  ExpectMistakes({
      {"a = 010", "1:5 [010] an integer cannot start with `0`; an octal one starts with `0o`"},
      {"a = 1_x", "1:5 [1_x] invalid number"},
      {"f('a)\nb\n", "1:3 ['] the string is not closed before the end of the line"},
      {R"('a\x4')", R"(1:3 [\x4] expected 2 hexadecimal digits after `\x`)"},
      {"b'a' 'b'", "1:1 [b'a' 'b'] cannot join a bytes literal and a string"},
      {"f(f'{a')\nb\n", "1:5 [{] `{` is never closed"},
      {"f'a}'", "1:4 [}] a `}` in an f-string must be doubled"},
      {"f'{a!x}'", "1:5 [!x] expected `!r`, `!s` or `!a`"},
  });
}

TEST(Mistake, InCharacters) {
  ExpectMistakes({
      {"a = $b", "1:5 [$] invalid character `$`"},
      {"é = “b”", "1:5 [“] invalid character U+201C"},
      {"a \\ b", "1:3 [\\] expected a new line after `\\`"},
      {"'''\\N{a\n}'''", "1:4 [\\N{] expected `{name}` after `\\N`"},
      {"a\n# caf\xE9\n", "2:6 [\xE9] the file is not UTF-8: invalid byte 0xE9"},
      {"a\nb\0"sv, "2:2 [\0] the file contains a NUL byte"sv},
  });
}

TEST(Mistake, InBrackets) {
  ExpectMistakes({
      {"a)\n", "1:2 [)] `)` closes no bracket"},
      {"f(a[1)\nb\n", "1:6 [)] `)` does not close the open `[`"},
      {"def f():\n  a = g(1,\n  if b:\n    if c:\n      return\n    d\n  e\n",
       "2:8 [(] `(` is never closed"},
  });
}

TEST(Mistake, AnOpenBracketLeavesTheNextDefinitionItsDecorators) {
  for (const std::string decorators :
       {"@a\n", "@a.b(c=')',  # (\n  d=[1])\n\n# e\n@f\n", "@a\r\n@b\r\n"}) {
    const Source source("a.py", "x = g(1,\n\n" + decorators + "def f(): pass\n");
    const Tree tree = Parse(source);
    ASSERT_EQ(tree.root().count, 2) << decorators;
    EXPECT_EQ(tree.diagnostics().size(), 1) << decorators;
    EXPECT_EQ(source.Text(tree.root()[1].span), decorators + "def f(): pass");
  }
}

TEST(Mistake, AnOpenBracketLeavesTheNextLinesOfItsBlock) {
  for (const std::string end : {"", "return c\n", "def h(): pass\n"}) {
    const Source source("a.py", "a = g(1,\n      2,\n\nb = h(')')  # )\nfor i in b: c = i\n" + end);
    const Tree tree = Parse(source);
    ASSERT_GE(tree.root().count, 3) << end;
    EXPECT_EQ(tree.diagnostics().size(), 1) << end;
    EXPECT_EQ(source.Text(tree.root()[1].span), "b = h(')')");
  }
}

TEST(Mistake, ABracketThatClosesMayHoldLinesOfAnyIndentation) {
  ExpectMistakes({
      {"a = g(1,\nb = '(',  # (\nc = [\n2])\n", ""},
      {"a = g(\nb,\n'''\nreturn ''')\n", ""},
      {"a = (f'''{\nb\n}\nreturn ''')\n", ""},
  });
}

TEST(Mistake, AProductAtTheStartOfALineIsNoDecorator) {
  ExpectMistakes({
      {"x = (a\n@b)\ndef f(): pass\n", ""},
      {"x = (a\n@b\n@c(d)\n)\nclass C: pass\n", ""},
      {"x = (a\n@b['''\n''']\n@'''\ndef ''')\n", ""},
  });
}

TEST(Mistake, FileCutOff) {
  ExpectMistakes({
      {"a = [1,\n  2", "1:5 [[] `[` is not closed before the end of the file"},
      {"a = '''b\n", "1:5 ['''] the string is not closed before the end of the file"},
      {"a = b.", "1:7 [] expected a name after `.`, found the end of the file"},
      {"a = \\\n", "1:5 [\\] the file ends after `\\`"},
      {"def f():\n", "1:8 [:] expected an indented block after `:`"},
  });
}

TEST(Mistake, InIndentation) {
  ExpectMistakes({
      {"a\n  b\n  c\nd\n", "2:1 [  ] unexpected indentation"},
      {"  a\nb\nc\n", "1:1 [  ] unexpected indentation"},
      {"if a:\n    b\n  c\n  d\n    e\n", "3:1 [  ] the indentation matches no enclosing block"},
      {"if a:\n        b\n\tc\n\td\n",
       "3:1 [\t] the indentation mixes tabs and spaces inconsistently"},
      {"if a:\nb\n", "1:5 [:] expected an indented block after `:`"},
  });
}

TEST(Recovery, GoesOnAtTheNextStatement) {
  const std::string_view text = "def f():\n  a b\n  c\nd = = 1\ne\n";
  EXPECT_EQ(Mistakes(text),
            "2:5 [b] unexpected `b` after `a`\n"
            "4:5 [=] expected an expression after `=`, found `=`");
  EXPECT_EQ(Statements(text),
            "(Function (Decorators) f (TypeParameters) (Parameters) _ "
            "(Block (Error) (Expression c))) (Error) (Expression e)");
}

TEST(Recovery, KeepsTheBlocksOfABrokenHeader) {
  const std::string_view text = "if a b:\n  pass\nelse:\n  break\nc\n";
  EXPECT_EQ(Mistakes(text), "1:6 [b] expected `:` after `a`, found `b`");
  EXPECT_EQ(Statements(text), "(Error (Block (Pass) (Break))) (Expression c)");
}

TEST(Recovery, InMatch) {
  ExpectMistakes({
      {"match a\n  case 1:\n    pass\n  case 2: pass\n",
       "1:8 [] expected `:` after `a`, found the end of the line"},
      {"match a:\n  case +1:\n    pass\n  case 2: pass\n",
       "2:8 [+] expected a pattern after `case`, found `+`"},
  });
  EXPECT_EQ(Statements("match a:\n  case +1: pass\nb\n"), "(Error) (Expression b)");
}

}  // namespace
}  // namespace tvmscript::syntax
