#include <gtest/gtest.h>

#include "syntax/dump.h"

namespace tvmscript::syntax {
namespace {

/// Each pair is an expression and its tree.
void ExpectTrees(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [text, tree] : cases) {
    EXPECT_EQ(Statements(text), "(Expression " + tree + ")") << text;
  }
}

TEST(Expression, OperatorsBindAsInPython) {
  ExpectTrees({
      {"a - b - c * d", "(Binary - (Binary - a b) (Binary * c d))"},
      {"a | b ^ c & d << e + f",
       "(Binary | a (Binary ^ b (Binary & c (Binary << d (Binary + e f)))))"},
      {"a ** b ** c", "(Binary ** a (Binary ** b c))"},
      {"-a ** -b // c", "(Binary // (Unary - (Binary ** a (Unary - b))) c)"},
      {"await a ** ~b", "(Binary ** (Await a) (Unary ~ b))"},
      {"-(a + b) % (c)", "(Binary % (Unary - (Binary + a b)) c)"},
      {"a or b and c and not d or e", "(Boolean or a (Boolean and b c (Unary not d)) e)"},
      {"(a or b) or c", "(Boolean or (Boolean or a b) c)"},
      {"not a < b + 1 <= c",
       "(Unary not (Compare a (Comparison < (Binary + b 1)) (Comparison <= c)))"},
      {"a is not b not in c", "(Compare a (Comparison is-not b) (Comparison not-in c))"},
      {"a if b else c if d else e", "(Conditional a b (Conditional c d e))"},
  });
}

TEST(Expression, CallsAndSubscripts) {
  ExpectTrees({
      {"a.b(c, *d, e=1, **f)",
       "(Call (Attribute a b) c (Starred d) (Keyword e 1) (DoubleStarred f))"},
      {"f(x for x in y if z)", "(Call f (Generator x (ForClause x y z)))"},
      {"a[1]", "(Subscript a 1)"},
      {"a[1,]", "(Subscript a (Tuple 1))"},
      {"a[*b]", "(Subscript a (Tuple (Starred b)))"},
      {"a[:, 1:, :2, ::3]",
       "(Subscript a (Tuple (Slice _ _ _) (Slice 1 _ _) (Slice _ 2 _) (Slice _ _ 3)))"},
  });
}

TEST(Expression, Displays) {
  ExpectTrees({
      {"(), (a), (a,), [], [a]", "(Tuple (Tuple) a (Tuple a) (List) (List a))"},
      {"{}, {a}, {a: b, **c}", "(Tuple (Dict) (Set a) (Dict (Pair a b) (DoubleStarred c)))"},
      {"[a for a, b in c async for d in e]",
       "(ListComprehension a (ForClause (Tuple a b) c) (ForClause async d e))"},
      {"{a: b for a in c}", "(DictComprehension (Pair a b) (ForClause a c))"},
      {"{a for a in c}", "(SetComprehension a (ForClause a c))"},
      {"(a := ...), (yield), (yield from b)",
       "(Tuple (Named a (Ellipsis)) (Yield _) (YieldFrom b))"},
      {"(yield a,), ((yield a),)", "(Tuple (Yield (Tuple a)) (Tuple (Yield a)))"},
      {"lambda a=1: None", "(Lambda (Parameters (Parameter positional a _ 1)) (None))"},
  });
}

TEST(Expression, Numbers) {
  ExpectTrees({
      {"0, 1_000, 0xfF, 0o17, 0B11, 0_0", "(Tuple 0 1000 255 15 3 0)"},
      {"18446744073709551615, 18446744073709551616", "(Tuple 18446744073709551615 huge)"},
      {"1., .5, 1_0.2_5, 1e3, 09.5, 2.5J", "(Tuple 1f 0.5f 10.25f 1000f 9.5f 2.5j)"},
      {"1e999, 1e-999, 5e-324", "(Tuple inff 0f 5e-324f)"},
      {"1if 2else 3", "(Conditional 1 2 3)"},
  });
}

TEST(Expression, Strings) {
  ExpectTrees({
      {R"('a' "b" '''c'd''' '')", "'abc'd'"},
      {R"('' '')", "''"},
      {R"('\n\\\'\x41\101\u00e9\xe9\U0001F600\q')", "'\n\\'AAéé😀\\q'"},
      {R"(r'\n\'')", R"('\n\'')"},
      {R"(b'\xe9\u0041' Rb'\n')", "b'\xe9\\u0041\\n'"},
      {"'a\\\nb'", "'ab'"},
      {R"('\N{DASH}')", R"('\N{DASH}')"},
  });
}

TEST(Expression, FormattedStrings) {
  ExpectTrees({
      {"f''", "(FString)"},
      {R"('a' f'{{\t{b}}}' 'c')", "(FString 'a{\t' (Field b _) '}c')"},
      {"f'{a!s:>{b}x}'", "(FString (Field !s a (FString '>' (Field b _) 'x')))"},
      {"f'a{b = }'", "(FString 'ab = ' (Field !r b _))"},
      {"f'{b=:3}'", "(FString 'b=' (Field b (FString '3')))"},
      {"f'{a:x\n}'", "(FString (Field a (FString 'x')))"},
      {"f'{a:=1}'", "(FString (Field a (FString '=1')))"},
      {"f'{f'{a['b']}'}'", "(FString (Field (FString (Field (Subscript a 'b') _)) _))"},
  });
}

TEST(Expression, SpansLeaveOutRedundantParentheses) {
  const Source source("test.py", "((a) + (b, c))");
  const Tree tree = Parse(source);
  const Node& sum = tree.root()[0][0];
  EXPECT_EQ(source.Text(sum.span), "(a) + (b, c)");
  EXPECT_EQ(source.Text(sum[0].span), "a");
  EXPECT_EQ(source.Text(sum[1].span), "(b, c)");
  EXPECT_TRUE(sum[0].Has(Node::kParenthesized));
}

}  // namespace
}  // namespace tvmscript::syntax
