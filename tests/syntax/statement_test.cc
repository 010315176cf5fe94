#include <gtest/gtest.h>

#include "syntax/dump.h"

namespace tvmscript::syntax {
namespace {

void ExpectTrees(std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
  for (const auto& [text, tree] : cases) EXPECT_EQ(Statements(text), tree) << text;
}

TEST(Statement, Simple) {
  ExpectTrees({
      {"a = b, c = 1; pass;", "(Assign a (Tuple b c) 1) (Pass)"},
      {"a: int; b: int = 1", "(Annotated a int _) (Annotated b int 1)"},
      {"return; raise a from b; raise", "(Return _) (Raise a b) (Raise _ _)"},
      {"assert a; del b, c; global d, e", "(Assert a _) (Delete b c) (Global d e)"},
      {"import a.b as c, d", "(Import (Alias (DottedName a b) c) (Alias (DottedName d) _))"},
      {"from .... import *", "(ImportFrom 4 (DottedName) (Alias (DottedName) _))"},
      {"from a import (b as c,)", "(ImportFrom 0 (DottedName a) (Alias (DottedName b) c))"},
  });
}

TEST(Statement, AugmentedAssignmentHasItsOperator) {
  for (const std::string op :
       {"+", "-", "*", "@", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"}) {
    EXPECT_EQ(Statements("a " + op + "= 1"), "(Augmented " + op + " a 1)");
  }
}

TEST(Statement, Compound) {
  ExpectTrees({
      {"if a: pass\nelif b: break\nelse: continue",
       "(If a (Block (Pass)) (Block (If b (Block (Break)) (Block (Continue)))))"},
      {"async for a, b in c:\n  pass", "(For async (Tuple a b) c (Block (Pass)) _)"},
      {"while a: pass\nelse: break", "(While a (Block (Pass)) (Block (Break)))"},
      {"try: pass\nfinally: break", "(Try (Block (Pass)) _ (Block (Break)))"},
      {"try: pass\nexcept* A as b: pass",
       "(Try (Block (Pass)) (Handler group A b (Block (Pass))) _ _)"},
  });
}

TEST(Statement, ParenthesesAfterWithHoldItemsOrAnExpression) {
  ExpectTrees({
      {"with (a as b, c,): pass", "(With (WithItem a b) (WithItem c _) (Block (Pass)))"},
      {"with (a, c): pass", "(With (WithItem a _) (WithItem c _) (Block (Pass)))"},
      {"with (a, c) as b: pass", "(With (WithItem (Tuple a c) b) (Block (Pass)))"},
      {"async with (a := c): pass", "(With async (WithItem (Named a c) _) (Block (Pass)))"},
  });
}

TEST(Statement, Definitions) {
  ExpectTrees({
      {"@d\ndef f[T: int](a, /, b: int = 1, *, c, **e) -> r: pass",
       "(Function (Decorators d) f (TypeParameters (Parameter positional T int _)) (Parameters "
       "(Parameter positional-only a _ _) (Parameter positional b int 1) "
       "(Parameter keyword-only c _ _) (Parameter ** e _ _)) r (Block (Pass)))"},
      {"async def f(*a, b): pass",
       "(Function async (Decorators) f (TypeParameters) (Parameters (Parameter * a _ _) "
       "(Parameter keyword-only b _ _)) _ (Block (Pass)))"},
      {"class A(B, c=1): pass",
       "(Class (Decorators) A (TypeParameters) (Arguments B (Keyword c 1)) (Block (Pass)))"},
      {"type A[*T] = b", "(TypeAlias A (TypeParameters (Parameter * T _ _)) b)"},
  });
}

TEST(Statement, SoftKeywordsAreAlsoNames) {
  ExpectTrees({
      {"match(case)[type]: int", "(Annotated (Subscript (Call match case) type) int _)"},
      {"match (a):\n  case A(b, c=-1) | [*_] as d if e: pass",
       "(Match a (Case (AsPattern (Binary | (Call A b (Keyword c (Unary - 1))) "
       "(List (Starred _))) d) e (Block (Pass))))"},
      {"match a:\n  case 1:\n    case = 2", "(Match a (Case 1 _ (Block (Assign case 2))))"},
  });
}

TEST(Statement, SpanRunsFromTheDecoratorToTheLastToken) {
  const Source source("test.py", "# a\n@d\ndef f():\n    pass  # b\n\nx");
  const Tree tree = Parse(source);
  EXPECT_EQ(source.Text(tree.root()[0].span), "@d\ndef f():\n    pass");
  EXPECT_EQ(source.Text(tree.root()[0].back().span), "pass");
}

}  // namespace
}  // namespace tvmscript::syntax
