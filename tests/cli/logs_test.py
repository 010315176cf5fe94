"""Logs and `DumpIR` folders, as the commands read them."""

import json

from program import ProgramTest, main

HEADER = "# from tvm.script import tirx as T\n# from tvm.tirx.layout import Axis\n\n"
CALLER = """\
@R.function
def main(x: R.Tensor((4,), dtype="float32")) -> R.Tensor((4,), dtype="float32"):
    y = R.call_tir(sum, (x,), out_ty=R.Tensor((4,), dtype="float32"))
    z: R.Tensor((4,), dtype="float32") = twice(y)
    return z
"""


def dump(statement: str) -> str:
    signature = '@T.prim_func(s_tir=True)\ndef f(A: T.Buffer((4,), "int32")):\n'
    return f"{HEADER}{signature}    {statement}\n"


def after(name: str, statement: str) -> str:
    banner = f'After Running Pass: transform.PassInfo(opt_level=0, name="{name}", required=())'
    return f"{banner}\n{dump(statement)}"


LOG = after("One", "A[0] = 1") + after("Two", "A[9] = 2") + after("Same", "A[9] = 2")


class LogsTest(ProgramTest):
    def test_a_pass_is_chosen_by_name_or_index(self) -> None:
        self.write("a.log", LOG)
        for choice in ("One", "0", "-3"):
            self.assertEqual(self.printed("a.log", "--pass", choice), dump("A[0] = 1"))
        self.assertEqual(self.printed("-", "--pass=One", stdin=LOG), dump("A[0] = 1"))
        self.assertIn("did you mean `Same`?", self.refused(2, "print", "a.log", "--pass", "Sane"))
        self.assertIn("only a log", self.refused(2, "print", "-", "--pass=0", stdin=dump("pass")))

    def test_the_last_dump_is_the_default_and_a_note_says_so(self) -> None:
        status, out, err = self.call("print", "-", stdin=LOG)
        self.assertEqual((status, out), (0, dump("A[9] = 2")))
        self.assertIn("the last of 3 dumps (dump 2, after `Same`)", err)

    def test_passes_are_listed(self) -> None:
        self.assertEqual(
            self.printed("-", "--list-passes", stdin=LOG).splitlines()[2:],
            ["    1        9  after `Two`", "    2       16  after `Same` (unchanged)"],
        )

    def test_a_folder_is_read_in_the_order_of_its_numbers(self) -> None:
        self.write("ir/999_tirx.One.py", dump("A[0] = 1"))
        self.write("ir/1000_Two.py", dump("A[0] = 2"))
        self.write("ir/notes.py", "(")
        self.assertEqual(self.printed("ir", "--pass", "One"), dump("A[0] = 1"))
        self.assertEqual(self.printed("ir", "--pass", "-1"), dump("A[0] = 2"))
        self.assertIn("no files of `DumpIR`", self.refused(2, "print", "."))

    def test_check_reports_each_changed_dump_at_the_logs_own_place(self) -> None:
        lines = (LOG + after("Other", "A[9] = 3")).splitlines()
        self.write(
            "ci.txt", "".join(f"\x1b[2m0:{n:02}\x1b[0m {s}\r\n" for n, s in enumerate(lines))
        )
        found = json.loads(self.call("check", "--output-format=json", "ci.txt").out)
        self.assertEqual(
            [(f["code"], f["location"], f["related"][-1]["message"]) for f in found],
            [
                ("out-of-bounds", {"row": 14, "column": 12}, "in dump 1, after `Two`"),
                ("out-of-bounds", {"row": 28, "column": 12}, "in dump 3, after `Other`"),
            ],
        )
        self.assertEqual(self.found(), [])

    def test_a_log_that_is_cut_off_says_so(self) -> None:
        self.write("a.log", after("One", "A[0] = 12")[:-2])
        self.write("b.log", after("One", "A[0"))
        self.assertEqual(
            self.found("a.log", "b.log"),
            ["a.log:7 cut-off", "b.log:7 syntax-error", "b.log:7 cut-off"],
        )

    def test_a_fragment_or_an_empty_log_is_never_clean(self) -> None:
        self.write("loop.txt", "for i in range(4):\n    A[i] = T.float32(0.0)\n")
        self.write("empty.log", "all done\n")
        (self.folder / "wide.log").write_bytes(LOG.encode("utf-16"))
        for name, message in (
            ("loop.txt", "loop.txt:2:12: error[no-definition] this is a fragment"),
            ("empty.log", "the log holds no module"),
            ("wide.log", "UTF-16"),
        ):
            self.assertIn(message, self.refused(1, "print", name))
            status, out, _ = self.call("check", name)
            self.assertEqual(status, 1)
            self.assertIn(message, out)

    def test_a_fragment_among_dumps_gets_a_note(self) -> None:
        self.write("a.log", dump("A[0] = 1") + 'body:\nwith T.sblock("b"):\n    A[0] = 1\n')
        for command in ("check", "print"):
            status, out, err = self.call(command, "a.log")
            self.assertEqual((status, "all clean" in out), (0, False))
            self.assertIn("a.log:8:6: note[unsupported]", out + err)

    def test_a_dump_whose_end_is_in_doubt_is_not_printed(self) -> None:
        self.write("a.log", dump("A[0] = 1") + "Loaded these:\n    A[1] = 2\n")
        self.assertIn("a.log:6:13: error[cut-off]", self.refused(1, "print", "a.log"))
        self.assertIn("1 definition checked only in part", self.call("check", "a.log").out)

    def test_a_free_callee_is_a_global_only_under_tvms_header(self) -> None:
        relax = "# from tvm.script import relax as R\n\n" + CALLER
        for text in (relax, dump("g(A.data)"), dump("A[0] = g(A[1])")):
            self.assertEqual(self.printed("-", stdin=text), text)
            self.assertEqual(self.found("-", stdin=text), [])
        self.assertIn("<stdin>:4 undefined-name", self.found("-", stdin=CALLER))
        self.assertEqual(self.found("-", stdin=dump("A[0] = g")), ["<stdin>:6 undefined-name"])
        self.assertIn(
            "was not printed", self.refused(1, "print", "-", stdin=dump("A[0] = g() + 1"))
        )

    def test_nothing_rewrites_a_log(self) -> None:
        text = after("One", "A[0]=1").replace("tirx", "tir")
        self.write("a.py", text)
        for command in ("format", "migrate"):
            self.assertIn("this is a log", self.refused(2, command, "a.py"))
        self.call("check", "--fix", "a.py")
        self.assertEqual(self.read("a.py"), text)


if __name__ == "__main__":
    main()
