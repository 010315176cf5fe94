"""`tvmscript graph`. Where Graphviz is installed, it reads the labels back."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from program import GOOD, ProgramTest, main

MODULE = """\
@I.ir_module
class Module:
    @T.prim_func
    def kernel(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32")):
        B[0] = T.call_extern("float32", "erfc", A[0])

    @R.function
    def end(x: R.Tensor((4,), "float32")) -> R.Tensor((4,), "float32"):
        cls = Module
        y = R.call_tir(cls.kernel, (x,), out_ty=R.Tensor((4,), "float32"))
        z = R.call_tir(cls.kernel, (y,), out_ty=R.Tensor((4,), "float32"))
        return z

    @R.function
    def main(x: R.Tensor(("n", 4), "float32"), w: R.Tensor((4,), "float32")):
        v = Module.end(w)
        a = R.multiply(x, v)
        b = R.sum(a, axis=[0])
        c = R.add(b, R.const(1, "float32"))
        return (c, a)
"""
AWKWARD = 'a"b\\N <i>&lt; #35; `c` **d** $$e$$ %% fa:fa-f\nend'
CALLER = f"""\
@R.function(pure=False)
def f(x: R.Any):
    y = R.call_packed({json.dumps(AWKWARD)}, x, ty_args=R.Any)
    return y
"""
SHOWN = AWKWARD.replace("\n", "\ufffd")


class GraphTest(ProgramTest):
    def drawn(self, *flags: str, text: str = MODULE) -> str:
        status, out, err = self.call("graph", "-", *flags, stdin=text)
        self.assertEqual((status, err), (0, ""))
        return out

    def edges(self, *flags: str, text: str = MODULE) -> list[str]:
        dot = self.drawn(*flags, text=text).replace("\\n", "/")
        labels = dict(re.findall(r'^  (n\d+) \[label="(.*?)"', dot, re.MULTILINE))
        found = re.findall(r'(n\d+) -> (n\d+)(?: \[label="(.*?) ")?', dot)
        return [f"{labels[start]} -> {labels[end]}{label}" for start, end, label in found]

    def test_calls(self) -> None:
        self.assertEqual(self.edges(), ["end -> kernel 2\xd7", "kernel -> erfc", "main -> end"])
        self.assertEqual(self.edges("--from=kernel"), ["kernel -> erfc"])
        self.assertEqual(self.edges("--depth=1"), ["main -> end/calls 1 more"])

    def test_operands_that_look_alike_are_numbered(self) -> None:
        text = "@R.function\ndef f(x: R.Tensor((4,), 'int8'), y: R.Tensor((4,), 'int8')):\n"
        text += "    z = R.{}(y, x)\n    return z\n"
        expected = ["y -> subtract/z 1: (4,) int8", "x -> subtract/z 2: (4,) int8"]
        self.assertEqual(self.edges(text=text.format("subtract"))[:2], expected)
        self.assertEqual(self.edges(text=text.format("add"))[0], "y -> add/z (4,) int8")

    def test_recursion_has_no_root(self) -> None:
        function = "    @T.prim_func\n    def {}():\n        Module.{}()\n"
        text = "@I.ir_module\nclass Module:\n" + "".join(map(function.format, "abc", "bac"))
        self.assertEqual(self.edges(text=text), ["a -> b", "b -> a", "c -> c"])

    def test_many_numbered_kernels_share_a_box(self) -> None:
        text = "@I.ir_module\nclass Module:\n    @T.prim_func\n    def main():\n"
        text += "".join(f"        Module.add{i}()\n" for i in range(50))
        text += "".join(f"    @T.prim_func\n    def add{i}():\n        pass\n" for i in range(50))
        text = text.replace("pass", "T.evaluate(0)")
        self.assertEqual(self.edges(text=text), ["main -> add0/and 49 like it 50\xd7"])

    def test_dataflow(self) -> None:
        expected = [
            "w -> end/v (4,) float32",
            "x -> multiply/a (n, 4) float32",
            "end/v -> multiply/a (4,) float32",
            "multiply/a -> sum/b (n, 4) float32",
            "sum/b -> add/c (4,) float32",
            "const 1.0 -> add/c () float32",
            "add/c -> return (4,) float32",
            "multiply/a -> return (n, 4) float32",
        ]
        self.assertEqual(self.edges("--name=main"), expected)
        rest = ["multiply/a -> 2 more uses (n, 4) float32"]
        self.assertEqual(self.edges("--name=main", "--depth=1"), expected[1:3] + rest)
        self.assertEqual(self.edges("--name=main", "--from=b")[:2], expected[3:5])

    def test_mermaid(self) -> None:
        lines = self.drawn("--format=mermaid").split("\n")
        self.assertEqual(lines[:2], ["flowchart LR", '  n0["end"]:::relax'])
        self.assertIn('  n0 -->|"2\xd7"| n1', lines)
        (label,) = re.findall(r'\["(.*)<br>y"\]', self.drawn("--format=mermaid", text=CALLER))
        self.assertRegex(label, r"^(#\d+;|[\w /\ufffd])*$")
        self.assertEqual(re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label), SHOWN)

    @unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
    def test_graphviz_shows_text_as_it_is(self) -> None:
        svg = subprocess.check_output(["dot", "-Tsvg"], input=self.drawn(text=CALLER).encode())
        self.assertIn(SHOWN, [element.text for element in ElementTree.fromstring(svg).iter()])

    def test_refusals(self) -> None:
        err = self.refused(2, "graph", "-", "--from=kernal", stdin=MODULE)
        self.assertIn("no function `kernal`; did you mean `kernel`?", err)
        self.assertIn("only a module or a Relax", self.refused(2, "graph", "-", stdin=GOOD))
        self.assertIn("`--name good`", self.refused(1, "graph", "-", stdin=MODULE + GOOD))
        self.assertIn("expected 0 to", self.refused(2, "graph", "-", "--depth=-1", stdin=MODULE))


if __name__ == "__main__":
    main()
