"""Input past each limit is refused in little time and memory, and no import leaves the project."""

from __future__ import annotations

import json
import os
import re
import resource
from typing import Any, Callable

from program import BAD, GOOD, KERNEL, Outcome, ProgramTest, main

#: A sanitizer reserves terabytes of address space, and takes fifty times as long.
IS_SANITIZED = os.environ.get("TVMSCRIPT_SANITIZED") == "1"
GIGABYTE = 10**9
SECONDS = 600 if IS_SANITIZED else 10
#: Far more than the height of a tree.
MANY = 10**5 if IS_SANITIZED else 10**6
#: It uses up 95% of a file's steps at next to no cost.
SPENDER = KERNEL.format("spend", 'len(["x" * 1000 * 500 for _ in range(9)])')

EVALUATING = (["print"], ["dump"], ["check"])
MIGRATE = ["migrate", "--check", "--tvm-version=0.26"]
PARSING = (*EVALUATING, MIGRATE, ["format", "--check"])


def kernel(value: str, host: str = "") -> str:
    return f"from tvm.script import relax as R, tirx as T\n{host}\n{KERNEL.format('f', value)}"


def doubled(first: str, pattern: str, times: int = 60, margin: str = "") -> str:
    """`v0 = first`, and then each `vN` is `pattern` of the one before."""
    lines = [f"v{i + 1} = " + pattern.replace("#", f"v{i}") for i in range(times)]
    return "".join(f"\n{margin}{line}" for line in [f"v0 = {first}", *lines])


def relax(body: str) -> str:
    head = "from tvm.script import relax as R, tirx as T\n@R.function\n"
    return f'{head}def f(x: R.Tensor((4,), "float32")):\n    {body}\n    return x\n'


def hastened(script: str) -> str:
    """In a slow build, the script meets the limit on steps twenty times as soon."""
    return script.replace("\n", "\n" + SPENDER, 1) if IS_SANITIZED else script


def looping(statement: str, first: str = "0") -> str:
    loop = f"for _ in range({MANY}):\n        {statement}"
    return f"def g():\n    x = {first}\n    {loop}\n    return 0"


PAST_SYNTAX = {
    "brackets": kernel("(" * 201 + "1" + ")" * 201),
    "blocks": kernel("0" + "".join(f"\n{' ' * (4 + i)}if A[0]:" for i in range(201)) + " pass"),
    "a sum": kernel("A[0]" + " + A[0]" * 100_000),
    "signs": kernel("-" * 100_000 + "1"),
    "attributes": kernel("A" + ".a" * 100_000),
    "conditions": kernel("1 if 1 else " * 100_000 + "1"),
}
PAST_EVALUATION = {
    "a repeated string": kernel('len("x" * 10**10)'),
    "a repeated list": kernel("len([0] * 10**10)"),
    "a padded string": kernel('len(f"{1:10000000000}")'),
    "a range": kernel("len(list(range(10**10)))"),
    "nested comprehensions": kernel("len([0 for i in range(10**4) for j in range(10**4)])"),
    "a doubling string": kernel("len(v60)", doubled("'x'", "# + #")),
    "a doubling list": kernel("len(v60)", doubled("[0]", "# + #")),
    "a list of shared lists": kernel("len(repr(v60))", doubled("[0]", "[#, #]")),
    "many strings": kernel("g()", looping("x = 'x' * 10**6")),
    "copies of a string": kernel("0; T.func_attr({'a': ['x' * 10**6] * 10**5})"),
    "arguments of one string": kernel("T.call_extern('int32', 'f', *['x' * 10**6] * 10**5)"),
    "parts of a split": relax("y = R.split(x, 10**9)"),
    "a huge constant": relax("y = R.const([[0.0] * 10**6] * 10**6)"),
    "many lists": kernel("g()", looping("x = [x] * 10**6")),
    "an endless loop": hastened(kernel("g()", "def g():\n    while True:\n        pass")),
    "a recursive helper": kernel("g()", "def g():\n    return g()"),
    "a recursive macro": kernel("0; m(A)", "@T.inline\ndef m(A):\n    m(A)"),
    "a doubling macro": hastened(
        kernel(
            "0; m(A, 60)",
            "@T.inline\ndef m(A, n):\n    A[0] = n\n"
            "    if n > 0:\n        m(A, n - 1); m(A, n - 1)",
        )
    ),
    "a doubling expression": hastened(
        kernel("0" + doubled("A[0]", "T.meta_var(# * #)", margin="    "))
    ),
    "a doubling tuple": hastened(relax("pass" + doubled("x", "(#, #)", margin="    "))),
    "a growing expression": kernel("g()", looping("x = x + 1", "T.int32()")),
    "a grid of many loops": kernel(f"0\n    for v in T.grid(*[2] * {MANY}): A[0] = 0"),
}
#: Spends all but about 250,000 steps in a few milliseconds, and gives 0.
SPEND = """
import functools
def spend():
    text = "x" * 1000 * 1000
    return sum(text.find("y") + 1 for _ in range(47))
"""


def repeated(statement: str, first: str = "0") -> str:
    loop = f"for _ in range(100):\n        {statement}"
    return kernel("spend() + g()", f"{SPEND}def g():\n    x = {first}\n    {loop}\n    return 0")


def expanded(statement: str, first: str = "0") -> str:
    macro = f"{SPEND}x = {first}\n@T.inline\ndef m(A):\n    {statement}"
    return kernel("spend()" + "; m(A)" * 100, macro)


def in_relax(statement: str, shape: str = "4,") -> str:
    macro = f"{SPEND}@R.macro\ndef m(x):\n    {statement}\n    return x\n@R.function"
    text = relax("n = I.meta_var(spend())" + "; y = m(x)" * 100)
    return "from tvm.script import ir as I\n" + text.replace("@R.function", macro).replace(
        "(4,)", f"({shape})"
    )


def terms(term: str, count: int) -> str:
    return f"({', '.join([term] * count)},)"


#: By a size: each is within the limit for 1, and past it for 4,000 only if that work is counted.
COSTLY: dict[str, Callable[[int], str]] = {
    "a helper's statement": lambda n: repeated(f"y = {terms('_', n)}"),
    "a condition": lambda n: repeated(f"if {terms('_', n)}: pass"),
    "a lambda": lambda n: repeated("x()", f"lambda: {terms('0', n)}"),
    "an element": lambda n: kernel(f"spend() + len([{terms('i', n)} for i in range(100)])", SPEND),
    "a macro's statements": lambda n: expanded("; ".join(["A[0] = 1"] * (1 + n // 7))),
    "a Relax macro": lambda n: in_relax("; ".join(["y = R.add(x, x)"] * (1 + n // 100))),
    "a definition": lambda n: repeated(
        f"@T.prim_func\n        def k(): T.call_extern('int32', 'f', *{terms('0', n)})"
    ),
    "a shape": lambda n: repeated("T.Buffer(x)", f"[2] * {n}"),
    "a constant": lambda n: repeated("R.const(x)", f"[2] * {n}"),
    "a Relax tuple": lambda n: in_relax("y = z").replace("@R.macro", f"z = (1,) * {n}\n@R.macro"),
    "a tensor's axes": lambda n: in_relax("y = R.add(x, x)", "1," * n),
    "a wide call": lambda n: expanded("A[0] = x", f"T.call_extern('int32', 'f', *[1] * {8 * n})"),
    "a scope's name": lambda n: expanded("T.handle('int8', x)", f"f'{{0:{50 * n}}}'"),
    "a key": lambda n: repeated("{}.get(x)", f"f'{{0:{100 * n}}}'"),
    "a tuple as a key": lambda n: repeated("y = {x: 0}", f"(0,) * {4 * n}"),
    "a spread dict": lambda n: repeated("y = {**x}", f"dict(enumerate(range({n})))"),
    "a copy": lambda n: repeated("y = list(x)", f"[0] * {4 * n}"),
    "a deep comparison": lambda n: repeated("y = x == 1", f"[[0] * {4 * n}]"),
    "a long pattern": lambda n: repeated("x('')", f"('{{0}}' * {n}).format"),
    "a partial function": lambda n: repeated("x()", f"functools.partial(print, *[0] * {n})"),
    "unknown values": lambda n: repeated(f"y = {terms('hasattr(0, x)', 1 + n // 11)}", "'a'"),
    "nested `T.abs`": lambda n: kernel(
        "spend() + " + "T.abs(" * n.bit_length() + "A[1]" + ")" * n.bit_length(), SPEND
    ),
    "an inferred size": lambda n: relax(
        "y = " + "R.strided_slice(" * n.bit_length() + "x" + ", [0], [1], [-1])" * n.bit_length()
    ).replace("(4,)", '("n",)'),
}
HUGE_NUMBERS = {
    "a power": kernel("2**10**10"),
    "a shift": kernel("1 << 10**10"),
    "a product": kernel("3" + " * 3" * 1000),
    "a literal": kernel("9" * 100_000),
}
#: Their numbers are only written down.
WITHIN = {
    "a grid": kernel("0\n    for i, j in T.grid(10**9, 10**9): A[(i + j) % 4] = 0"),
    "a loop": kernel("0\n    for i in range(T.int64(10**18)): A[i % 4] = 0"),
    "a buffer": kernel(
        "0\n    B = T.alloc_buffer((10**9, 10**9), 'int32'); B[0, 0] = 1; A[0] = B[0, 0]"
    ),
    "a tensor": relax('y = R.zeros((10**9, 10**9), "float32")'),
    "a range of values": relax("y = R.arange(0, 10**15)"),
}


def graph(*nodes: object) -> str:
    """Its root is the last of `nodes`, which are numbered from 4, after a variable."""
    first = [
        {"type": "None"},
        {"type": "ir.PrimType", "data": {"dtype": "int32"}},
        {"type": "ffi.String", "data": "a"},
        {"type": "ir.Var", "data": {"ty": 1, "name": 2}},
    ]
    return json.dumps(
        {
            "metadata": {"tvm_version": "0.27.0"},
            "nodes": [*first, *nodes],
            "root_index": len(nodes) + 3,
        }
    )


def add(a: int, b: int) -> object:
    return {"type": "prim.Add", "data": {"ty": 1, "a": a, "b": b}}


BAD_GRAPHS = {
    "cyclic": (graph(add(5, 3), add(4, 3)), "invalid-graph"),
    "its own part": (graph(add(4, 4)), "invalid-graph"),
    "dangling": (graph(add(3, 10**9)), "invalid-graph"),
    "doubling": (graph(*(add(i, i) for i in range(3, 103))), "limit-exceeded"),
    "high": (graph(*(add(i, 3) for i in range(3, 10_003))), "limit-exceeded"),
    "nested": ('{"nodes": ' + "[" * 10**6 + "]" * 10**6 + "}", "invalid-graph|limit-exceeded"),
}


def capped(size: int) -> Callable[[], None]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (size, size))

    return cap


class CappedTest(ProgramTest):
    def run_capped(self, *arguments: str, size: int = GIGABYTE) -> Outcome:
        return self.call(*arguments, preexec_fn=capped(size), timeout=20 * SECONDS)

    def codes(self, *arguments: str) -> list[str]:
        status, out, err = self.run_capped(*arguments)
        self.assertIn(status, (0, 1, 2), err)
        self.assertNotIn("out of memory", err)
        return re.findall(r": (?:error|warning|note)\[(.*?)\]", out + err)


class Limits(CappedTest):
    def expect(self, scripts: dict[str, str], commands: tuple[Any, ...], codes: list[str]) -> None:
        for name, text in scripts.items():
            self.write("script.py", text)
            # The commands share the evaluator, so a slow build runs only one.
            for command in commands[: 1 if IS_SANITIZED else None]:
                with self.subTest(name, command=command[0]):
                    self.assertEqual(self.codes(*command, "script.py"), codes)

    def test_a_long_sum_within_the_limit_prints(self) -> None:
        text = self.printed("-", stdin=KERNEL.format("f", " + ".join(["A[1]"] * 3000)))
        self.assertEqual(text.count("A[1]"), 3000)

    def test_long_sums_of_tensors_cost_no_steps(self) -> None:
        script = relax("\n    ".join(3 * ["y = " + " + ".join(["x"] * 3500)]))
        self.assertEqual(self.printed("-", stdin=script).count("R.add("), 3 * 3499)

    def test_most_of_the_steps_may_be_used(self) -> None:
        self.assertIn("A[0] = 9", self.printed("-", stdin=SPENDER + GOOD))

    def test_syntax_past_a_limit_is_one_error(self) -> None:
        self.expect(PAST_SYNTAX, PARSING, ["limit-exceeded"])

    def test_evaluation_past_a_limit_is_one_error(self) -> None:
        self.expect(PAST_EVALUATION, EVALUATING, ["limit-exceeded"])

    def test_repeated_work_counts_by_its_size(self) -> None:
        for size, codes in ((1, []), (4000, ["limit-exceeded"])):
            for name, script in COSTLY.items():
                self.write("script.py", script(size))
                with self.subTest(name, size=size):
                    self.assertEqual(
                        self.codes("check", "--select=limit-exceeded", "script.py"), codes
                    )

    def test_what_is_spelt_out_costs_no_steps(self) -> None:
        row = f"R.const({terms('0', 4000)})"
        self.write("script.py", in_relax("pass").replace("y = m(x)", f"y = {row}"))
        self.assertEqual(self.codes("check", "--select=limit-exceeded", "script.py"), [])

    def test_migrate_leaves_what_it_cannot_evaluate(self) -> None:
        for name in ("a repeated string", "a recursive macro", "a doubling expression"):
            self.write("script.py", PAST_EVALUATION[name])
            self.assertEqual(set(self.codes(*MIGRATE, "script.py")), {"not-migrated"})

    def test_a_definition_may_not_build_itself(self) -> None:
        for call, decorator in (("T.prim_func(g)", ""), ("g.specialize()", "@T.jit\n")):
            self.write("script.py", kernel(call, f"{decorator}def g():\n    {call}"))
            self.assertIn("limit-exceeded", self.codes("print", "script.py"))

    def test_a_huge_number_is_not_computed(self) -> None:
        self.expect(HUGE_NUMBERS, EVALUATING, ["unsupported"])

    def test_huge_extents_cost_nothing(self) -> None:
        self.expect(WITHIN, PARSING, [])

    def test_a_bad_graph_is_one_error(self) -> None:
        for name, (text, code) in BAD_GRAPHS.items():
            self.write("graph.json", text)
            for command in ("print", "dump", "check"):
                with self.subTest(name, command=command):
                    self.assertRegex(" ".join(self.codes(command, "graph.json")), f"^({code})$")

    def test_a_file_past_the_limit_is_not_read(self) -> None:
        self.write("script.py", GOOD)
        os.truncate(self.folder / "script.py", 4 * GIGABYTE)
        for command in PARSING:
            self.assertEqual(self.codes(*command, "script.py"), ["limit-exceeded"])

    def test_an_endless_stream_is_refused(self) -> None:
        for command in ("print", "check"):
            self.assertEqual(self.codes(command, "/dev/zero"), ["limit-exceeded"])

    def test_many_cores_leave_room_for_the_work(self) -> None:
        for number in range(64):
            self.write(f"script_{number}.py", GOOD)
        self.write("large.py", kernel("len(v19)", doubled("[0]", "# + #", 19)))
        self.assertEqual(self.run_capped("check", "--jobs=64", "--quiet"), (0, "", ""))

    def test_running_out_of_memory_is_a_message(self) -> None:
        if IS_SANITIZED:
            self.skipTest("the sanitizers have an allocator of their own")
        self.write("script.py", kernel("0" + "\n    A[1] = A[0] + A[2]" * 200_000))
        self.write("small.py", BAD.replace(" = ", "="))
        for command in PARSING:
            takes_many = command[0] not in ("print", "dump")
            paths = ["script.py", "small.py"] if takes_many else ["script.py"]
            for megabytes in (300, 330):
                status, out, err = self.run_capped(*command, *paths, size=megabytes * 10**6)
                self.assertEqual(status, 2, command)
                if takes_many:
                    self.assertIn("script.py: error[unreadable-file] out of memory", out + err)
                    self.assertIn("small.py", out + err)
                else:
                    self.assertEqual((out, err), ("", "error: out of memory\n"))
        status, _, err = self.run_capped("print", "script.py", size=100 * 10**6)
        self.assertEqual(status, 2)
        self.assertIn("cannot reserve 256 MiB of address space", err)


class Imports(CappedTest):
    """Opening a FIFO would wait for ever, so that a run which ends has not opened one."""

    def setUp(self) -> None:
        super().setUp()
        self.write("project/pyproject.toml", "")
        self.write("project/package/__init__.py", "")
        self.write("project/package/inside.py", "N = 7\n")
        self.write("outside/sizes.py", "N = 7\n")
        self.package = self.folder / "project/package"

    def reads(self, statement: str) -> bool:
        self.write("project/package/script.py", kernel("N", statement))
        self.assertEqual(self.codes("check", "project/package/script.py"), [])
        status, out, err = self.run_capped("print", "project/package/script.py")
        self.assertIn(*(("A[0] = 7", out) if status == 0 else ("error[unknown-value]", err)))
        return status == 0

    def test_dots_stop_at_the_root(self) -> None:
        self.assertTrue(self.reads("from ..package.inside import N"))
        self.assertFalse(self.reads("from ...outside.sizes import N"))

    def test_an_absolute_path_is_no_module(self) -> None:
        outside = self.folder / "outside"
        self.assertFalse(
            self.reads(f"import sys; sys.path.append('{outside}')\nfrom sizes import N")
        )
        if all(part.isidentifier() for part in outside.parts[1:]):
            self.assertFalse(
                self.reads(f"from {'.' * 99}{'.'.join(outside.parts[1:])}.sizes import N")
            )
        self.assertFalse(self.reads(f"N = int(open('{outside}/sizes.py').read()[4:])"))

    def test_links_are_followed_only_within_the_project(self) -> None:
        (self.package / "near.py").symlink_to("inside.py")
        (self.package / "far.py").symlink_to(self.folder / "outside/sizes.py")
        (self.package / "folder").symlink_to("../../outside")
        (self.package / "circle.py").symlink_to("circle.py")
        self.assertTrue(self.reads("from .near import N"))
        for module in ("far", "folder.sizes", "circle"):
            self.assertFalse(self.reads(f"from .{module} import N"))

    def test_a_fifo_or_a_device_is_no_module(self) -> None:
        os.mkfifo(self.package / "pipe.py")
        (self.package / "device.py").symlink_to("/dev/zero")
        for module in ("pipe", "device"):
            self.assertFalse(self.reads(f"from .{module} import N"))
        for name in ("pyproject.toml", ".gitignore"):
            os.mkfifo(self.package / name)
        (self.folder / "project/.git").mkdir()
        self.assertEqual(self.codes("check", "project"), [])


if __name__ == "__main__":
    main()
