"""`tvmscript diff`: its operands, statuses and formats, logs, and git."""

from __future__ import annotations

import json
import shlex

from program import BAD, COLOUR, KERNEL, PROGRAM, ProgramTest, example, main

MODULE = """\
@I.ir_module
class Module:
    @T.prim_func
    def first(A: T.Buffer((4,), "int32")):
        A[0] = {}

    @T.prim_func
    def second(A: T.Buffer((4,), "int32")):
        A[1] = {}
"""
OLD_RELEASE = """\
from tvm.script import tir as T
@T.prim_func
def f(A: T.Buffer((4,), "int32")):
    A[0] = 1
"""
FACTORY = """\
def make(n):
    @T.prim_func
    def f(A: T.Buffer((4,), "int32")):
        A[0] = n + {}
"""
REGION = """\
@I.ir_module
class Module:
    @T.prim_func
    def f(A: T.Buffer((4, 4), "int32"), i: T.int32, j: T.int32):
        Module.g({})

    @T.prim_func
    def g(x: T.handle):
        T.evaluate(0)
"""
PACKED = """\
@T.prim_func
def f(data: T.handle("int32")):
    A = T.Buffer((4,), "int32")
    with T.attr(A, "storage_alignment", 64):
        A = T.decl_buffer((4,), "int32", data=data)
        A[0] = 1
"""
LOWERED = """\
@T.prim_func(s_tir=True)
def f(A: T.Buffer((4,), "int32"), B: T.Buffer((1,), "int32")):
    n = T.int32()
    C = T.decl_buffer((n,), "int32", data=A.data)
    i = T.int32()
    T.attr(i, "pragma_unroll_explicit", 1)
    for i in T.thread_binding(4, thread="threadIdx.x"):
        with T.sblock("sum"):
            v = T.axis.reduce(4, i)
            T.tvm_thread_allreduce(T.uint32(1), C[v], T.bool(True), B[0], i)
"""
BANNER = 'After Running Pass: transform.PassInfo(opt_level=0, name="{}", required=())\n'


class FilesTest(ProgramTest):
    def diff(self, before: str, after: str, *flags: str) -> tuple[int, str, str]:
        self.write("a.py", before)
        self.write("b.py", after)
        return self.call("diff", "a.py", "b.py", *flags)

    def test_equal_files_give_nothing(self) -> None:
        text = MODULE.format(1, 2)
        saved = "\ufeff" + text.replace("A", "B").replace("Module", "Net").replace("\n", "\r\n")
        self.assertEqual(self.diff(text, saved), (0, "", ""))
        self.assertEqual(self.diff(text, text, "--output-format=json"), (0, "[]\n", ""))

    def test_formats(self) -> None:
        texts = MODULE.format(1, 2), "\n" + MODULE.format(1, 3)
        plain = self.diff(*texts)
        self.assertEqual(plain[0], 1)
        self.assertIn("changed function `second`\n  a.py:9 -> b.py:10: `2` became `3`\n", plain[1])
        coloured = self.diff(*texts, "--color=always")[1]
        lines = [line for line in plain[1].split("\n") if "^" not in line]
        self.assertEqual(COLOUR.sub("", coloured).split("\n"), lines)
        self.assertIn("`second` (a.py:7 -> b.py:8): 1 difference\n", self.diff(*texts, "-q")[1])

        (entry,) = json.loads(self.diff(*texts, "--output-format=json")[1])
        self.assertEqual((entry["change"], entry["after"]["name"]), ("changed", "second"))
        (piece,) = entry["differences"][0]["pieces"]
        place = {"row": 10, "column": 9}
        self.assertEqual(piece["after"], {"text": "3", "filename": "b.py", "location": place})

    def test_long_text_is_cut_short_around_the_difference(self) -> None:
        terms = " + ".join(["A[1]"] * 60)
        texts = [KERNEL.format("f", f"{terms} + {last}") for last in (77, 88)]
        self.assertRegex(self.diff(*texts)[1], r"\+ \.\.\..* \+ 88\n +\^\^\n")
        self.assertIn(f"{terms} + 88\n", self.diff(*texts, "--full")[1])

    def test_a_name_selects_and_is_part_of_a_public_function(self) -> None:
        text = KERNEL.format("f", 1) + KERNEL.format("g", 1)
        self.write("a.py", text)
        status, out, _ = self.call("diff", "a.py::f", "a.py::g")
        self.assertEqual(status, 1)
        self.assertIn('`global_symbol`: `"f"` became `"g"` (a function\'s name is part of', out)
        self.write("a.py", text.replace("prim_func", "prim_func(private=True)"))
        self.assertEqual(self.call("diff", "a.py::f", "a.py::g"), (0, "", ""))
        self.assertEqual(self.call("diff", "a.py", "-", "--name=g", stdin=text)[0], 1)
        self.assertIn("`h`", self.refused(2, "diff", "a.py::f", "a.py::h"))

    def test_definitions_pair_by_name(self) -> None:
        before = KERNEL.format("gone", 1) + MODULE.format(1, 2)
        after = MODULE.format(5, 2) + KERNEL.format("new", 2)
        titles = [line.split(" (")[0] for line in self.diff(before, after, "-q")[1].split("\n")]
        expected = ["removed function `gone`", "changed function `Module.first`"]
        self.assertEqual(titles[:3], [*expected, "added function `new`"])
        self.assertIn("added module `Module`", self.call("diff", "/dev/null", "b.py")[1])

    def test_what_is_not_whole_is_never_equal(self) -> None:
        factory = FACTORY.format(1)
        status, out, err = self.diff(factory + MODULE.format(1, 2), factory + MODULE.format(1, 3))
        self.assertEqual(status, 2)
        self.assertIn("`2` became `3`", out)
        self.assertIn("-D n=...", err)
        self.assertEqual(self.diff(factory, factory, "-Dn=1"), (0, "", ""))
        self.assertEqual(self.diff(BAD, BAD)[:2], (2, ""))
        self.assertEqual(self.diff("x = 1\n", "x = 1\n")[:2], (2, ""))
        self.assertIn("missing.py", self.refused(2, "diff", "a.py", "missing.py"))
        self.assertIn("second file", self.refused(2, "diff", example("mlp")))

    def test_releases(self) -> None:
        unmarked = KERNEL.format("f", 1)
        self.assertEqual(self.diff(OLD_RELEASE, unmarked), (0, "", ""))
        status, out, err = self.diff(
            OLD_RELEASE, KERNEL.format("f", 2), "--new-tvm-version", "0.27"
        )
        self.assertEqual(status, 1)
        self.assertIn("`1` became `2`", out)
        self.assertIn("read as TVM 0.27 and `a.py` as 0.23", err)

    def test_a_pipe_is_read_once(self) -> None:
        self.write("old.py", OLD_RELEASE)
        log = BANNER.format("Start") + KERNEL.format("f", 1)
        self.assertEqual(self.call("diff", "/dev/stdin", "old.py", stdin=log), (0, "", ""))

    def test_a_function_that_is_renamed_and_changed(self) -> None:
        def module(*names: str, value: int = 1) -> str:
            calls = "".join(f"        Module.{name}()\n" for name in names)
            body = f"    @T.prim_func\n    def {{}}():\n        T.evaluate({value})\n"
            main = f"    @T.prim_func\n    def main():\n{calls}"
            return "@I.ir_module\nclass Module:\n" + "".join(map(body.format, names)) + main

        out = self.diff(module("a"), module("b", value=2))[1]
        self.assertIn("changed function `a` -> `b`\n  a.py:5 -> b.py:5: `1` became `2`", out)
        self.assertIn("\n1 function changed; 1 difference\n", out)
        out = self.diff(module("a", "b"), module("c", "d", value=2))[1]
        self.assertIn("2 functions added, 2 functions removed", out)
        self.assertIn("\n2 functions renamed\n", self.diff(module("a", "b"), module("d", "c"))[1])

    def test_a_key_is_quoted_and_placed(self) -> None:
        text = "@T.prim_func\ndef f():\n    'k'\n    T.func_attr({{'k': {0}, 'a\\n\"': {0}}})\n"
        out = self.diff(*(text.format(value) + "    T.evaluate(0)\n" for value in (1, 2)))[1]
        self.assertIn("a.py:4 -> b.py:4: `k`", out)
        self.assertIn('+ "a\\n\\"": 2\n', out)

    def test_a_python_function_in_an_attribute(self) -> None:
        text = "@T.prim_func\ndef f():\n    T.func_attr({{'k': {}}})\n    T.evaluate(0)\n".format
        status, out, err = self.diff(text("1"), text("T.exp"))
        self.assertEqual((status, err), (1, ""))
        self.assertIn("`k`: `1` became", out)
        status, _, err = self.diff(text("T.exp"), text("T.exp"))
        self.assertEqual(status, 2)
        self.assertIn("both sides hold a Python function", err)

    def test_a_region_as_an_argument(self) -> None:
        text = REGION.format("A[j]")
        self.assertEqual(self.diff(text, REGION.format("A[j, 0:4]")), (0, "", ""))
        self.assertIn("`j` became `i`", self.diff(text, REGION.format("A[i]"))[1])
        self.assertIn("became `A[j, 0]`", self.diff(text, REGION.format("A[j, 0]"))[1])
        self.assertIn("(A[j, 0:4])", self.call("print", "a.py").out)
        self.write("a.json", self.call("dump", "--format=tvm", "a.py").out)
        self.assertEqual(self.call("diff", "a.py", "a.json"), (0, "", ""))

    def test_a_graph_equals_its_script(self) -> None:
        self.write("mlp.json", self.call("dump", "--format=tvm", example("mlp")).out)
        self.assertEqual(self.call("diff", example("mlp"), "mlp.json"), (0, "", ""))


class PassesTest(ProgramTest):
    DUMPS = (
        ("Start", MODULE.format(1, 2)),
        ("Rename", MODULE.format(1, 2).replace("A", "B")),
        ("Fold", MODULE.format(7, 2)),
        ("Filter", "@I.ir_module\nclass Module:\n    pass\n"),
        ("Merge", MODULE.format(7, 3)),
        ("Break", MODULE.format(7, "T.Buffer((1,), 'int32')[0]")),
        ("Idle", MODULE.format(7, "T.Buffer((1,), 'int32')[0]")),
    )

    def setUp(self) -> None:
        super().setUp()
        self.write("build.log", "".join(BANNER.format(name) + text for name, text in self.DUMPS))
        for index, (name, text) in enumerate(self.DUMPS):
            self.write(f"dumps/{index:03}_{name}.py", text)

    def passes(self, *arguments: str) -> list[str]:
        document = json.loads(self.call("diff", "--output-format=json", *arguments).out)
        return [step["pass"] for step in document["steps"]]

    def test_it_names_the_pass_that_broke_it(self) -> None:
        for path in ("build.log", "dumps"):
            self.assertEqual(self.passes(path), ["Fold", "Filter", "Merge", "Break"])
            status, out, err = self.call("diff", path)
            self.assertEqual((status, err), (1, ""))
            self.assertIn("brings back functions of dump 2", out)
            self.assertIn("the first new error comes from pass `Break` (dump 5", out)

    def test_places_are_those_of_the_log(self) -> None:
        out = self.call("diff", "build.log", "--pass", "Fold").out
        self.assertIn("build.log:16 -> build.log:26: `1` became `7`", out)
        self.assertIn("1 of 1 steps changed the IR; none brings a new error", out)
        self.assertEqual(self.call("diff", "build.log", "--pass", "Rename").status, 0)
        flags = "--old-pass=Start", "--new-pass=Merge"
        self.assertIn("2 functions changed", self.call("diff", "build.log", "dumps", *flags).out)

    def test_one_function(self) -> None:
        self.assertEqual(self.passes("dumps", "--name=first"), ["Fold", "Filter", "Merge"])
        self.assertIn("none brings a new error", self.call("diff", "dumps::first").out)
        self.assertEqual(self.call("diff", "dumps", "--name=third").status, 2)

    def test_it_goes_past_a_dump_that_cannot_be_read(self) -> None:
        self.write("dumps/002_Fold.py", MODULE.format("missing", 2))
        status, out, _ = self.call("diff", "dumps")
        self.assertEqual(status, 2)
        self.assertIn("the first new error comes from pass `Fold`", out)
        self.assertIn("`1` became `7`", out)

    def walk(self, *dumps: str, banner: str = BANNER, flag: str = "-q") -> tuple[int, str, str]:
        self.write("a.log", "".join(banner.format(name) + text for name, text in zip("ABC", dumps)))
        return self.call("diff", "a.log", flag)

    def test_a_bug_that_tvm_accepts_is_blamed_once(self) -> None:
        good, bad = KERNEL.format("f", "A[0]"), KERNEL.format("f", "A[999]")
        copied = bad + "    A[0] = A[998]\n"
        self.assertIn("the first new bug comes from pass `B`", self.walk(good, bad, copied)[1])
        self.assertIn("already; none brings a new error", self.walk(bad, copied)[1])

    def test_healthy_passes_are_not_blamed(self) -> None:
        unused = KERNEL.format("f", 1) + "    B = T.alloc_buffer((4,))\n"
        self.assertIn("; none brings a new", self.walk(KERNEL.format("f", 1), unused, PACKED)[1])
        self.assertIn("IR; none brings a new", self.walk(KERNEL.format("f", 1), LOWERED)[1])
        # TVM rejects that from a person, but not the buffer before its declaration.
        imports = "from tvm.script import tirx as T\n"
        self.assertEqual(self.call("check", "-", stdin=imports + LOWERED).status, 1)
        attribute = PACKED.replace("A = T.decl", "B = T.decl").replace("A[0]", "B[0]")
        self.assertEqual(self.call("check", "-", stdin=imports + attribute).status, 0)

    def test_the_end_of_the_log_is_not_blamed(self) -> None:
        for end in ("    A[", "    A[1]"):
            status, out, err = self.walk(KERNEL.format("f", 1), KERNEL.format("f", 2) + end)
            self.assertEqual(status, 2)
            self.assertIn("1 could not be compared; none brings a new error", out)
            self.assertIn("cut-off", err)

    def test_a_pass_in_a_log_of_dumps_before_passes(self) -> None:
        dumps = [KERNEL.format("f", value) for value in (1, 2, 3)]
        banner = BANNER.replace("After", "Before")
        out = self.walk(*dumps, banner=banner, flag="--pass=A")[1]
        self.assertRegex(out, "(?s)^=== pass `A`.*`1` became `2`")
        self.assertIn("ends before", self.walk(*dumps, banner=banner, flag="--pass=C")[2])


class GitTest(ProgramTest):
    def changed(self, before: dict[str, str], after: dict[str, str]) -> str:
        """A file that `after` lacks is deleted."""
        self.git("init", "-q")
        self.git("config", "diff.tvmscript.command", f"{shlex.quote(PROGRAM)} diff --git --")
        self.write(".git/info/attributes", "* diff=tvmscript\n")
        for name, text in before.items():
            self.write(name, text)
        self.git("add", "-A")
        tree = self.git("write-tree").strip()
        for name in before:
            (self.folder / name).unlink()
        for name, text in after.items():
            self.write(name, text)
        self.git("add", "-A")
        return self.git("diff", "--cached", "-M", tree)

    def test_definitions_are_compared_as_ir_and_the_rest_as_text(self) -> None:
        gap = "\n" * 9
        out = self.changed(
            {"-k.py": f"LIMIT = 1{gap}{MODULE.format(1, 2)}", "same.py": KERNEL.format("f", 1)},
            {
                "-k.py": f"LIMIT = 2{gap}{MODULE.format(1, 3)}",
                "same.py": KERNEL.format("f", "1  # one"),
            },
        )
        self.assertIn("-k.py:18 -> -k.py:18: `2` became `3`", out)
        self.assertIn("@@ -1,4 +1,4 @@\n-LIMIT = 1\n+LIMIT = 2\n", out)
        self.assertNotIn("+        A[1] = 3", out)
        self.assertIn("b/same.py\nthe IR is the same in `f`", out)

    def test_definitions_that_move(self) -> None:
        first, second = KERNEL.format("f", 1), KERNEL.format("g", 2)
        out = self.changed({"a.py": first + second}, {"a.py": second + first})
        self.assertEqual(out.count("definitions have moved"), 1)

    def test_what_cannot_be_compared_is_shown_as_text(self) -> None:
        out = self.changed(
            {"a.py": KERNEL.format("f", 1), "b.py": FACTORY.format(1), "c.py": "\0a"},
            {"a.py": KERNEL.format("f", "(1"), "b.py": FACTORY.format(2), "c.py": "\0b"},
        )
        for text in ("\n+    A[0] = (1\n", "\n+        A[0] = n + 2\n", "binary files differ"):
            self.assertIn(text, out)

    def test_added_deleted_and_renamed_files(self) -> None:
        out = self.changed(
            {"gone.py": "x = 1\n", "old.py": MODULE.format(1, 2)},
            {"new.py": MODULE.format(1, 3), "added.py": "y = 2\n"},
        )
        self.assertIn("new file mode 100644\n@@ -0,0 +1,1 @@\n+y = 2\n", out)
        self.assertIn("deleted file mode 100644\n@@ -1,1 +0,0 @@\n-x = 1\n", out)
        self.assertIn("rename to new.py\n", out)
        self.assertIn("old.py:9 -> new.py:9: `2` became `3`", out)

    def test_other_calls(self) -> None:
        self.assertEqual(self.call("diff", "--git", "a.py"), (0, "* Unmerged path a.py\n", ""))
        self.assertIn("7 or 9", self.refused(2, "diff", "--git", "a.py", "b.py"))
        self.assertIn("`--git`", self.refused(2, "diff", *"abcdefg"))


if __name__ == "__main__":
    main()
