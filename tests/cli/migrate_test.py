"""`tvmscript migrate` on files and on standard input."""

from program import ProgramTest, main

OLD = """\
from tvm.script import tir as T
@T.prim_func
def f(A: T.Buffer((4,), "int32")):
    T.func_attr({"tir.noalias": True})
    x = A[0]  # kept
    A[1] = x
"""
NEW = """\
from tvm.script import tirx as T
@T.prim_func(s_tir=True)
def f(A: T.Buffer((4,), "int32")):
    T.func_attr({"tirx.noalias": True})
    x: T.let = A[0]  # kept
    A[1] = x
"""


class MigrateTest(ProgramTest):
    def test_rewrites_files_once(self) -> None:
        self.write("a.py", OLD)
        self.assertEqual(self.call("migrate", "--check")[:2], (1, "a.py\n"))
        self.assertIn("+    x: T.let = A[0]  # kept\n", self.call("migrate", "--diff").out)
        self.assertEqual(self.read("a.py"), OLD)
        self.assertEqual(self.call("migrate").status, 0)
        self.assertEqual(self.read("a.py"), NEW)
        self.assertEqual(self.call("migrate", "--check", "--tvm-version=0.23")[:2], (0, ""))

    def test_stops_at_the_release_and_steps_given(self) -> None:
        halfway = OLD.replace("tir", "tirx")
        self.assertEqual(self.call("migrate", "--to=0.24", "-", stdin=OLD), (0, halfway, ""))
        selected = self.call("migrate", "--select=attribute-keys", "-", stdin=OLD)
        self.assertEqual(selected, (0, halfway, ""))

    def test_follows_the_prefix_of_a_dump(self) -> None:
        old, new = ("# " + text.replace("T.", "t.").replace("as T", "as t") for text in (OLD, NEW))
        self.assertEqual(self.call("migrate", "-", stdin=old), (0, new, ""))

    def test_leaves_what_needs_a_person(self) -> None:
        old = OLD + "    T.create_barriers(1)\n"
        status, out, err = self.call("migrate", "-", stdin=old)
        marked = old.replace("tir as T\n", "tirx as T\n# tvmscript-migrate: written for 0.23\n")
        self.assertEqual((status, out), (1, marked))
        self.assertIn(":7:5: error[not-migrated] TVM 0.25 removed `T.create_barriers`", err)
        self.assertEqual(self.call("migrate", "-", stdin=marked)[:2], (1, marked))
        mended = marked.replace("    T.create_barriers(1)\n", "")
        self.assertEqual(self.call("migrate", "-", stdin=mended), (0, NEW, ""))

    def test_refuses_misuse(self) -> None:
        self.assertIn("did you mean `blocks`", self.refused(2, "migrate", "--select=block"))
        self.assertIn("go back", self.refused(2, "migrate", "--tvm-version=0.26", "--to=0.24"))


if __name__ == "__main__":
    main()
