#include <gtest/gtest.h>

#include <initializer_list>

#include "python_script.h"

namespace tvmscript::eval {
namespace {

using Cases = std::initializer_list<std::pair<std::string, std::string>>;

/// Through a lambda, since a script's own operators are not all Python's.
void Expect(Cases cases) {
  for (const auto& [expression, expected] : cases) {
    EXPECT_EQ(Seen("import functools, itertools, math, operator, tvm" +
                   Probe("(lambda: " + expression + ")()")),
              expected)
        << expression;
  }
}

/// Calls `f(u)`, whose argument is unknown, for each body.
void ExpectCalls(Cases cases) {
  for (const auto& [body, expected] : cases)
    EXPECT_EQ(Seen("def f(u):\n " + body + "\ndef make(n):" + Probe("f(n)", 4)), expected) << body;
}

/// Calls `f()` for each body.
void ExpectRuns(Cases cases) {
  for (const auto& [body, expected] : cases)
    EXPECT_EQ(Seen("def f():\n " + body + Probe("f()")), expected) << body;
}

TEST(Python, DividesTowardsMinusInfinity) {
  Expect(
      {{"(-7 // 2, 7 // -2, -7 % 2, 7 % -2, divmod(-9, 4))", "(-4, -4, 1, -1, (-3, 3))"},
       {"(-7.5 // 2, -7.5 % 2, 1 // 0.1, 7 / 2)", "(-4.0, 0.5, 9.0, 3.5)"},
       {"(-8 >> 1, -1 >> 200, ~5, 6 & 3, True & False, True + True)", "(-4, -1, -6, 2, False, 2)"},
       {"1e16 // 3", "3333333333333333.0"},
       {"1 // 0", "error: this divides by zero"},
       {"1 << -1", "error: a shift count cannot be negative"}});
}

TEST(Python, ALargeDictFindsEqualKeys) {
  const std::string large = "d = {(i, 'k'): i for i in range(50)} | {i: -i for i in range(50)}\n ";
  ExpectRuns({{large + "return d[1.0], d[True], d[(2.0, 'k')], d.get(50), d[-0.0]",
               "(-1, -1, 2, None, 0)"},
              {large + "d[7]; del d[3]; d[3] = 9\n return d[3], d[49], len(d)", "(9, -49, 100)"},
              {large + "d[7]; d.clear()\n return d.get(7)", "None"},
              {"return len({i % 30_000 for i in range(60_000)})", "30000"}});
}

TEST(Python, IntsNeverWrap) {
  Expect({{"(2**63, 2**64 - 1 - 1)", "unknown"},
          {"(2**63, -2**63, (2**63 - 1) * 2 + 1)",
           "(9223372036854775808, -9223372036854775808, 18446744073709551615)"},
          {"(-2**63) // -1", "9223372036854775808"},
          {"(2**-1, (-1)**10**10, 0**0)", "(0.5, 1, 1)"},
          {"(2**53 + 1 == 2.0**53, 2**53 + 1 > 2.0**53)", "(False, True)"},
          {"2**10**10", "unknown"},
          {"1 << 64", "unknown"},
          {"int(1e300)", "unknown"}});
}

TEST(Python, RefusesHugeValues) {
  const std::string refusal = "error: this value has more than 1048576 items";
  Expect({{"[0] * 10**12", refusal},
          {"'ab' * 10**18", refusal},
          {"range(10**15)", refusal},
          {"[] * 10**18", "[]"},
          {"f'{1:>99999999999}'", "error: this format is too wide"}});
  ExpectRuns({{"while True: pass", "error: reading this file takes more than 5000000 steps"},
              {"return f()", "error: calls are nested more than 100 levels deep"}});
}

TEST(Python, IndexesAndSlices) {
  Expect(
      {{"([1, 2, 3][-1], (1, 2, 3)[::-1], [1, 2, 3][5:], 'añb'[1:])", "(3, (3, 2, 1), [], 'ñb')"},
       {"list(range(9))[7:-99:-3]", "[7, 4, 1]"},
       {"((4, 5)[T.int64(1)], list(range(T.int32(2))), int(T.int64(7)))", "(5, [0, 1], 7)"},
       {"[1][1]", "error: index 1 is out of range for a length of 1"},
       {"{'a': 1}['b']", "error: this dict has no key `'b'`"}});
}

TEST(Python, Compares) {
  Expect({{"((1, 2) < (1, 2, 0), [1] == (1,), 1 == 1.0, 'a' < 'b')", "(True, False, True, True)"},
          {"({1: 2, 3: 4} == {3: 4, 1: 2}, 2 in {1, 2}, 'at' in 'float')", "(True, True, True)"},
          {"(math.nan == math.nan, None is None, 0 is None)", "(False, True, False)"},
          {"1 < 'a'", "error: Python cannot tell whether an int is less than a string"}});
}

TEST(Python, Formats) {
  Expect({{R"(f'{3:03d}|{255:#x}|{1.5:+.2f}|{"a":^4}|{1234567:,}|{"q"!r}')",
           R"("003|0xff|+1.50| a  |1,234,567|'q'")"},
          {"'%s_%03d_%-3s|%.1e%%' % ('a', -5, 'b', 1234.5)", "'a_-05_b  |1.2e+03%'"},
          {"'{1}{0}{{}}{k:>3}'.format('a', 'b', k=1)", "'ba{}  1'"},
          {"(1e16, 1e15, 1e-5, -0.0, float('-inf'))",
           "(1e+16, 1000000000000000.0, 1e-05, -0.0, -inf)"},
          {"f'{1:.2d}'", "error: the format `.2d` does not fit an int"},
          {"'%d %d' % (1,)", "error: this format needs more values"}});
}

TEST(Python, StringMethods) {
  Expect({{"('a.b.c'.split('.', 1), ' a  b '.split(), '_'.join(['x', 'y']))",
           "(['a', 'b.c'], ['a', 'b'], 'x_y')"},
          {"('int8'.replace('8', '32').upper(), 'float16'.startswith(('int', 'fl')))",
           "('INT32', True)"},
          {R"(('é\x1fb'.split(), ' é '.strip()))", "(['é', 'b'], 'é')"},
          {R"('a\u00a0b'.split())", "unknown"},
          {R"('\u3000a'.strip())", "unknown"},
          {"'a'.title()", "unknown"},
          {"'a'.nope", "error: a string has no attribute `nope`"}});
}

TEST(Python, Builtins) {
  Expect({{"(round(2.5), round(3.5), round(2.675, 2), int(-2.9), abs(-3))", "(2, 4, 2.67, -2, 3)"},
          {"(max(1, 3, 2), min([], default=7), max(['a', 'bb', 'cc'], key=len))", "(3, 7, 'bb')"},
          {"list(enumerate(zip('ab', [1, 2, 3]), 1))", "[(1, ('a', 1)), (2, ('b', 2))]"},
          {"(sorted({3, 1, 2}, reverse=True), sum([1, 2.5]), any([]), all([]))",
           "([3, 2, 1], 3.5, False, True)"},
          {"(isinstance(True, int), isinstance((), (list, dict)))", "(True, False)"},
          {"list({1, 2})", "unknown"}});
}

TEST(Python, Comprehensions) {
  Expect({{"[(i, j) for i in range(3) for j in range(i) if j != 1]", "[(1, 0), (2, 0)]"},
          {"{k: v * 2 for k, v in dict(a=1, b=2).items()}", "{'a': 2, 'b': 4}"},
          {"[f() for f in [lambda: i for i in range(2)]]", "[1, 1]"}});
}

TEST(Python, Modules) {
  Expect(
      {{"(math.ceil(7 / 2), math.log2(8), math.gcd(12, 18), math.prod((2, 3)))", "(4, 3.0, 6, 6)"},
       {"functools.reduce(operator.mul, [2, 3, 4], 1)", "24"},
       {"functools.partial(lambda a, b, c: (a, b, c), 1, c=3)(2)", "(1, 2, 3)"},
       {"list(itertools.product('a', (1, 2)))", "[('a', 1), ('a', 2)]"},
       {"math.sqrt(-1)", "error: `math.sqrt` has no value at -1"},
       {"(tvm.DataType('int8x4').bits, tvm.DataType('int8x4').lanes)", "(8, 4)"},
       {"tvm.target.Target('cuda').kind.name", "'cuda'"},
       {"tvm.target.Target('cuda').attrs['max_num_threads']", "1024"}});
}

TEST(Python, BindsArguments) {
  Expect({{"(lambda a, /, b=2, *c, d, **e: (a, b, c, d, e))(1, 5, 6, d=7, a=8)",
           "(1, 5, (6,), 7, {'a': 8})"},
          {"(lambda a: a)()", "error: the lambda needs an argument for `a`"},
          {"(lambda a: a)(1, 2)", "error: the lambda takes at most 1 positional argument"},
          {"(lambda a: a)(1, a=2)", "error: the lambda gets `a` twice"},
          {"(lambda size: 0)(sise=2)",
           "error: the lambda has no parameter `sise`; did you mean `size`?"}});
}

TEST(Helper, RunsStatements) {
  ExpectRuns({
      {"a = b = []\n for i in range(9):\n  if i == 1: continue\n  if i > 3: break\n  a += [i]\n "
       "else: a = 0\n return b",
       "[0, 2, 3]"},
      {"n = 1\n while n < 100: n *= 3\n else: n += 1\n return n", "244"},
      {"d = {}\n d['a'], (x, *y) = 1, 'pqr'\n d.setdefault('b', y).pop()\n del d['a']\n return d",
       "{'b': ['q']}"},
      {"n = 0\n def bump():\n  nonlocal n\n  n += 2\n bump()\n bump()\n return n", "4"},
      {"pass", "None"},
      {"assert 1 > 2", "error: this assertion fails"},
      {"yield 1", "unknown"},
  });
}

TEST(Helper, ReadsEveryPathOfAnUnknownCondition) {
  ExpectCalls({{"if u: return 1\n return oops", "error: `oops` is not defined"},
               {"for i in range(u): oops", "error: `oops` is not defined"},
               {"if u: raise ValueError()\n assert u\n return 1", "unknown n"},
               {"return f(u - 1) if u else 1", "unknown n"},
               {"while True:\n  if u: break", "unknown n"},
               {"xs = []\n if u: xs.append(1)\n return xs[0]", "unknown n"}});
}

TEST(Helper, KeepsWhatAllPathsAgreeOn) {
  const auto seen = [](const std::string& body) {
    return Seen("def f(u):\n " + body + "\ndef make(n):\n    x = f(n)" + Probe("x", 4));
  };
  EXPECT_EQ(seen("if u: a, b = 1, 2\n else: a, b = 1, 3\n return a"), "1");
  EXPECT_EQ(seen("if u: a, b = 1, 2\n else: a, b = 1, 3\n return b"), "unknown n");
  EXPECT_EQ(seen("if u: return 1\n return 1.0"), "unknown n");
  EXPECT_EQ(seen("a = 1\n if u:\n  a = 2\n  raise ValueError()\n return a"), "1");
  EXPECT_EQ(seen("a = 0\n for i in range(3):\n  if u: break\n  a += 1\n return a"), "unknown n");
  EXPECT_EQ(seen("a = b = []\n if u: b.append(1)\n return len(a)"), "unknown n");
  EXPECT_EQ(seen("a = []\n def add(xs):\n  if u: xs.append(1)\n add(a)\n return len(a)"),
            "unknown n");
}

}  // namespace
}  // namespace tvmscript::eval
