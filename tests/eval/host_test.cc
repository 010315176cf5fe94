#include <gtest/gtest.h>

#include "python_script.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::eval {
namespace {

std::string SeenX(const std::string& host) { return Seen(host + Probe("x")); }

Options Setting(std::vector<Define> defines) { return {.defines = std::move(defines)}; }

TEST(Host, TakesTheBindingInForce) {
  EXPECT_EQ(Seen("x = 1\nx = x + 1\nx *= 5" + Probe("x") + "x = 0"), "10");
  EXPECT_EQ(SeenX("a = 1\nx = a\na = 2"), "1");
  EXPECT_EQ(SeenX("a, (b, x) = 1, (2, 3)"), "3");
  EXPECT_EQ(Seen(Probe("x") + "x = 1"), "error: `x` is not defined");
}

TEST(Host, AFunctionSeesTheMomentOfItsCall) {
  EXPECT_EQ(Seen("def f(): return n\nn = 1\nx = f()\nn = 2" + Probe("(x, f())") + "n = 3"),
            "(1, 2)");
}

TEST(Host, EvaluatesOnlyWhatIsUsed) {
  EXPECT_EQ(SeenX("huge = [0] * 10**12\nbad = 1 // 0\nx = 1"), "1");
  EXPECT_EQ(SeenX("x = 1 // 0"), "unknown x");
}

TEST(Host, FollowsALongChain) {
  std::string host = "x = 0\n";
  for (int i = 0; i < 1000; ++i) host += "x += 1\n";
  EXPECT_EQ(SeenX(host), "1000");
}

TEST(Host, TheInnermostBindingWins) {
  EXPECT_EQ(Seen("x = 1\ndef make():\n    x = 2" + Probe("x", 4)), "2");
  EXPECT_EQ(Seen("x = 1\nclass C:\n    x = 2\n    def make(self):" + Probe("x", 8)), "1");
  EXPECT_EQ(SeenX("n = 1\nclass C:\n    n = n + 1\nn = 5\nx = C.n"), "2");
  EXPECT_EQ(SeenX("import enum\nclass E(enum.IntEnum):\n    A = 3\nx = E.A + E.A.value"), "6");
}

TEST(Host, DecidesConditionsWhereItCan) {
  EXPECT_EQ(SeenX("k = 2\nif k == 1: x = 'a'\nelif k == 2: x = 'b'\nelse: x = 'c'"), "'b'");
  EXPECT_EQ(SeenX("import os\nif os.name: x = 1\nelse: x = 1"), "1");
  EXPECT_EQ(SeenX("import os\nx = 1\nif os.name: x = 2"), "unknown x");
  EXPECT_EQ(Seen("def make(k):\n    x = 1\n    if k: x = 2" + Probe("x", 4)), "unknown k");
  EXPECT_EQ(Seen("import os\nx = 1\nif os.name: x = 2\nelse:" + Probe("x", 4)), "1");
  EXPECT_EQ(SeenX("try: x = 1\nexcept OSError: x = 2"), "unknown x");
  EXPECT_EQ(SeenX("try: from tvm import DataType\nexcept ImportError: DataType = None\nx = "
                  "DataType('int8').bits"),
            "8");
}

TEST(Host, RunsALoopOnlyForWhatFollowsIt) {
  EXPECT_EQ(SeenX("x = 0\nfor i in range(3): x += i"), "3");
  EXPECT_EQ(SeenX("x = 64\nwhile x > 5: x //= 2"), "4");
  EXPECT_EQ(
      Seen("def make(k):\n    x = 1\n    for i in (1, 2):\n        if k: x = 2" + Probe("x", 4)),
      "unknown k");
  EXPECT_EQ(Seen("for x in (1, 2):" + Probe("x", 4)), "unknown x");
  EXPECT_EQ(Seen("x = 1\nfor i in (1, 2):" + Probe("x", 4) + "    x = 2"), "unknown x");
  EXPECT_EQ(Seen("for i in (1, 2):\n    x = 1" + Probe("x", 4) + "    x = 2"), "1");
}

TEST(Host, DistrustsWhatSkippedCodeMayChange) {
  for (const std::string change :
       {"x.append(2)", "x[0] = 2", "del x[0]", "y = x\ny.clear()", "y = x\ny += [2]", "y = x.pop()",
        "import random\nrandom.shuffle(x)", "def f(): x.append(2)",
        "def f(a): a.append(2)\ny = f(x)", "def f():\n global x\n x = 2"})
    EXPECT_EQ(SeenX("x = [1]\n" + change), "unknown x") << change;
  for (const std::string harmless : {"print(x)", "y = len(x)", "def f():\n x = []\n x.append(2)"})
    EXPECT_EQ(SeenX("x = [1]\n" + harmless), "[1]") << harmless;
  EXPECT_EQ(Seen("x = [1]" + Probe("x") + "x.append(2)"), "[1]");
}

TEST(Host, FollowsAListIntoTheFunctionsThatAreHandedIt) {
  const std::string take = "def take(a): return a.pop()\n";
  for (const std::string change :
       {"def f(a): return take(a)\ny = f(x)", "f = lambda a: a.pop()\ny = f(x)",
        "f = take\ny = f(x)", "class C:\n def f(a): return take(a)\ny = C.f(x)",
        "def f(): return take(x)\ny = f()", "import heapq\ny = heapq.heappop(x)"})
    EXPECT_EQ(SeenX(take + "x = [1]\n" + change), "unknown x") << change;
  for (const std::string harmless : {"def f(a): return f(a) + len(a)\ny = f(x)",
                                     "y = x.index(x[0])", "import numpy\ny = numpy.zeros(x)"})
    EXPECT_EQ(SeenX("x = [1]\n" + harmless), "[1]") << harmless;
  EXPECT_EQ(Seen(take + "def make():\n    x = [1]\n    y = take(x)" + Probe("x", 4)), "unknown x");
}

TEST(Host, DistrustsACallWhoseResultIsDroppedInAnExpression) {
  for (const std::string change : {"[mix(x)]", "[mix(x) for _ in range(2)]", "c and mix(x)",
                                   "mix(x) if c else 0", "_ = mix(x)"})
    EXPECT_EQ(SeenX("from other import c, mix\nx = [1]\n" + change), "unknown x") << change;
  EXPECT_EQ(SeenX("from other import mix\nx = [1]\ny = [mix(x)]"), "[1]");
}

TEST(Host, FollowsAListIntoObjects) {
  const std::string classes =
      "class Reader:\n def __init__(self, a): self.a = a\n def size(self): return len(self.a)\n"
      "class Stack:\n def __init__(self, a=()): self.a = a\n def load(self, a): self.a = a\n"
      " def take(self): return self.a.pop()\n"
      "class Heir(Stack): pass\nx = [1]\n";
  for (const std::string change :
       {"o = Stack(x)\no.take()", "y = Stack(x).take()", "y = Heir(x).take()",
        "o = Stack()\ny = o.load(x)", "with Stack(x) as o: pass", "o = Reader(x)\no.a.append(2)",
        "import types\no = types.SimpleNamespace(a=x)\no.a.clear()",
        "class C:\n a = x\n def grow(self): self.a.append(2)\nC().grow()"})
    EXPECT_EQ(SeenX(classes + change), "unknown x") << change;
  for (const std::string harmless :
       {"o = Reader(x)\ny = o.size()", "o = Stack([])\no.take()", "o = Reader(x)\no.b = 1"})
    EXPECT_EQ(SeenX(classes + harmless), "[1]") << harmless;
  EXPECT_EQ(SeenX("class C:\n a = [1]\n @classmethod\n def grow(cls): cls.a.append(2)\n"
                  "C.grow()\nx = C.a"),
            "unknown C");
}

TEST(Host, FollowsAListThroughResultsAndCopies) {
  const std::string start = "def same(a): return a\ndef size(a): return len(a)\nx = [[1]]\n";
  for (const std::string change :
       {"y = same(x)\ny.append(2)", "same(x).append(2)", "f = lambda a: a\ny = f(x)\ny += [2]",
        "def get(): return x\nget().append(2)", "def get(): return x\ny = get()\ny[0] = 2",
        "add = x.append\nadd(2)", "def f(a=x): a.append(2)\nf()", "(y := x).append(2)",
        "import functools\nf = functools.partial(lambda a: a.pop(), x)\nf()",
        "y = list(x)\ny[0].append(2)", "y = x + []\nfor row in y: row.clear()",
        "for i, row in enumerate(x): row.append(i)", "y = [row for row in x]\ny[0][0] = 2",
        "d = {'k': x}\nd.get('k').append(2)", "d = {'k': x}\nfor y in d.values(): y.pop()"})
    EXPECT_EQ(SeenX(start + change), "unknown x") << change;
  for (const std::string harmless :
       {"y = list(x)\ny.append(2)\nz = y[0]", "y = x.copy()\ny[0] = 2", "y = size(x)\ny += 1",
        "import numpy\ny = numpy.zeros(x)\ny[0][0] = 1", "y = []\nn = x[0][0] * 2\ny.append(n)",
        "import log\nfor i, row in enumerate(x): log.info(i)"})
    EXPECT_EQ(SeenX(start + harmless), "[[1]]") << harmless;
  EXPECT_EQ(SeenX("def same(a): return a\ny = [1]\nx = same(y)\ny.append(2)"), "unknown x");
  EXPECT_EQ(SeenX("d = {'k': [1]}\nx = d.get('k')\nd['k'].append(2)"), "unknown x");
}

TEST(Host, FollowsAListThatAFunctionReturns) {
  const std::string start = "x = [1]\ndef get(): return x\ndef same(a): return a\n";
  for (const std::string change :
       {"f = lambda: x\ny = f()\ny.pop()", "def f(): return get()\ny = f()\ny.pop()",
        "def f():\n y = get()\n return y\nf().pop()", "f = get\ny = f()\ny += [2]",
        "y = get()\nz = y\nz.pop()", "def add(a): a.append(2)\nadd(get())",
        "def f():\n y = get()\n y.pop()", "def f(a=x): return a\nf().pop()",
        "class C:\n def f(self): return x\nC().f().pop()", "y = same(x)\nz = same(y)\nz.pop()",
        "y = same(x)\nz = same(y)\nw = z\nw.pop()", "y = same(x)\nz = same(y)\nz += [2]",
        "def f(): return same(x)\nf().pop()", "f = lambda a=x: a\nf().pop()",
        "def f(): return get\ng = f()\ny = g()\ny.pop()",
        "def f(): return take(get())\ndef take(a): a.pop()"})
    EXPECT_EQ(SeenX(start + change), "unknown x") << change;
  EXPECT_EQ(SeenX("y = [1]\ndef get(): return y\nx = get()\ny.pop()"), "unknown x");
}

TEST(Host, GivesUpAFunctionThatChangesWhatItKeeps) {
  for (const std::string function :
       {"def f(k, seen=[]):\n seen.append(k)\n return len(seen)",
        "f = lambda k, c={}: c.setdefault(k, len(c))",
        "def m():\n s = []\n def g(k):\n  s.append(k)\n  return len(s)\n return g\nf = m()",
        "def f(k, a=[1]): return a\nf(0).append(2)",
        "import functools\n@functools.cache\ndef f(k): return [1]\nf(2).append(2)"})
    EXPECT_EQ(SeenX(function + "\ny = f(1)\nx = f(2)"), "unknown f") << function;
  EXPECT_EQ(SeenX("def f(k, a=[1]): return a + [k]\ny = f(1)\nx = f(2)"), "[1, 2]");
  EXPECT_EQ(SeenX("def make():\n a = []\n a.append(1)\n return lambda: a[0]\nf = make()\nx = f()"),
            "1");
}

TEST(Host, GivesUpAClassThatIsChangedUnderAnotherName) {
  for (const std::string rest :
       {" @classmethod\n def grow(cls): cls.n = [2]\nC.grow()\nx = C.n",
        " def __init__(self): type(self).n = [2]\nC()\nx = C.n",
        " def __init__(self): self.__class__.n += [2]\nC()\nx = C.n",
        " def grow(self): self.n.append(2)\no = C()\ny = o.grow()\nx = C.n",
        "o = C()\no.n.append(2)\nx = C.n", "class D(C): pass\nC.n = [2]\nx = D.n"})
    EXPECT_TRUE(SeenX("class C:\n n = [1]\n" + rest).starts_with("unknown")) << rest;
  EXPECT_EQ(SeenX("class C:\n n = [1]\n def f(self): self.m.append(2)\n @classmethod\n def g(cls): "
                  "return cls.n\nx = C.n"),
            "[1]");
}

TEST(Host, AViewFollowsItsDict) {
  EXPECT_EQ(SeenX("d = {'a': 1}\nx = d.values()\nd['b'] = 2"), "unknown x");
}

TEST(Host, KeepsAListThatNoResultReaches) {
  for (const std::string code :
       {"def new(): return [1]\nx = new()\ny = new()\ny.pop()",
        "x = [1]\na = [2]\ndef both(): return a, x\na.append(3)",
        "x = [1]\nimport log, d\nkeys = x[0]\ndef f(): return d\nlog.info(d.keys())",
        "x = [1]\nkey = lambda x: x[0]\ny = key([[2]])\ny.pop()"})
    EXPECT_EQ(SeenX(code), "[1]") << code;
}

TEST(Host, OtherPackagesAreUnknown) {
  EXPECT_EQ(SeenX("import numpy as np\nx = np.random.rand(4)"), "unknown x");
  EXPECT_EQ(SeenX("from config import x"), "unknown x");
  EXPECT_EQ(Seen("from config import *" + Probe("len([x])")), "unknown x");
  EXPECT_EQ(SeenX("from math import *\nx = floor(pi)"), "3");
  EXPECT_EQ(Seen("import tilelang.language as T" + Probe("1")), "no definition");
}

TEST(Factory, ListsEveryMissingName) {
  EXPECT_EQ(Seen("def make(a, b, c):\n    d = T.int64(b) + 1" + Probe("(a, d)", 4)), "unknown a b");
}

TEST(Factory, TakesItsArgumentsFromDefines) {
  const std::string script =
      "k = 1\ndef make(a, b=k + 1, unused=0):\n    a = a * 2" + Probe("(a, b, k)", 4);
  EXPECT_EQ(Seen(script, Setting({{"a", "4"}})), "(8, 2, 1)");
  EXPECT_EQ(Seen(script, Setting({{"a", "int8"}, {"b", "(-1, None)"}, {"unused", "1"}})),
            "('int8int8', (-1, None), 1)");
  EXPECT_EQ(Seen(script, Setting({{"a", "1.5"}, {"k", "tvm.DataType('int8').bits"}})),
            "(3.0, 9, 8)");
}

TEST(Factory, ACheckDoesNotAssumeDefaults) {
  EXPECT_EQ(Seen("def make(a=0):" + Probe("1 // a", 4), {.verify = true}), "unknown a");
}

TEST(Factory, RejectsADefineThatNothingUses) {
  EXPECT_EQ(Seen("def make(size=1):" + Probe("size", 4), Setting({{"sise", "4"}})),
            "error: `-D` sets `sise`, which no definition uses; did you mean `size`?");
}

TEST(Helper, ForgetsAListThatAnUnknownValueMayChange) {
  const auto seen = [](const std::string& code) {
    return Seen(
        "def push(a):\n a.append(2)\n return 1\n"
        "def relay(a): return push(a)\n"
        "def maybe(a, n):\n if n: a.append(2)\n return 1\n"
        "def build(n):\n x = [1]\n k = 0\n " +
        code + "\n return x\ndef make(n):\n    x = build(n)" + Probe("x", 4));
  };
  for (const std::string change :
       {"if n: k = push(x)", "if n: k = relay(x)", "k = maybe(x, n)", "k = 1 + maybe(x, n)",
        "k += maybe(x, n)", "n and x.append(2)", "x.append(2) if n else None",
        "[x.append(i) for i in range(n)]", "[maybe(x, n)]", "k = len([maybe(x, n)])",
        "for k in [maybe(x, n)]: pass", "assert maybe(x, n)",
        "def add(): x.append(2)\n if n: add()",
        "add = lambda: x.append(2)\n def twice(): add(), add()\n if n: twice()"})
    EXPECT_EQ(seen(change), "unknown n") << change;
  for (const std::string harmless : {"if n: k = len(x)", "k = n + len(x)", "k = [n, len(x)]",
                                     "def first(): return x[0]\n if n: k = first()"})
    EXPECT_EQ(seen(harmless), "[1]") << harmless;
}

TEST(Helper, MayRaiseWhereItMayNotBeCalled) {
  for (const std::string use :
       {"n and fail()", "n or fail()", "[fail() for i in n]", "[fail() for i in (1,) if n]"}) {
    EXPECT_EQ(Seen("def fail(): raise ValueError\ndef make(n):" + Probe(use, 4)), "unknown n")
        << use;
  }
}

TEST(Helper, EmitsIntoTheCallingFunction) {
  const auto build = [](const std::string& helpers, const std::string& body) {
    const Source source(
        "script.py", "from tvm.script import tirx as T\n" + helpers +
                         "@T.prim_func(s_tir=True)\ndef f(A: T.Buffer((2,), 'int32')):\n" + body);
    const Result result = Evaluate(syntax::Parse(source));
    EXPECT_TRUE(result.diagnostics.empty());
    return result.definitions.at(0).ir;
  };
  const std::string helpers = R"(
def fill(buffer):
    frame = T.If(buffer[0] > 0)
    frame.__enter__()
    with T.Then():
        for i in range(2):
            T.buffer_store(buffer, i, [i])
    frame.__exit__(None, None, None)
)";
  EXPECT_TRUE(
      ir::StructuralEqual(*build(helpers, "    fill(A)"),
                          *build("", "    if A[0] > 0:\n        A[0] = 0\n        A[1] = 1")));
}

TEST(Macro, SeesTheNamesAroundItsDefinitionUnlessUnhygienic) {
  const auto seen = [](const std::string& decorator) {
    return Seen("x = 1\n" + decorator + "\ndef m(k=10):\n    T.func_attr({'seen': repr(x + k)})\n" +
                "@T.prim_func\ndef probe():\n    x = T.meta_var(2)\n    m()\n    T.evaluate(0)\n");
  };
  EXPECT_EQ(seen("@T.macro"), "11");
  EXPECT_EQ(seen("@T.macro(hygienic=False)"), "12");
}

}  // namespace
}  // namespace tvmscript::eval
