#!/usr/bin/env python3
"""What `check` reports, and `rule`. Usage: check_test.py PROGRAM [unittest's arguments]"""

from __future__ import annotations

import json
import re

from program import BAD, BETWEEN_RELEASES, GOOD, ROOT, UNSUPPORTED, ProgramTest, example, main

MACRO = """\
from tvm.script import tir as T
@T.macro
def put(A):
    A[0] = missing
"""
USER = """\
from tvm.script import tir as T
from macros import put
@T.prim_func
def f(A: T.Buffer((4,), "int32")):
    put(A)
"""


class Check(ProgramTest):
    def test_clean_file(self) -> None:
        self.assertEqual(
            self.call("check", example("cross_function"), example("mlp")),
            (0, "Checked 2 definitions in 2 files: all clean.\n", ""),
        )

    def test_all_mistakes_in_one_run(self) -> None:
        status, out, _ = self.call("check", example("mistakes"))
        self.assertEqual(status, 1)
        codes = re.findall(r"error\[(.*?)\]", out)
        self.assertEqual(codes, ["undefined-name", "undefined-member", "bare-global"])
        self.assertIn("Checked 1 definition in 1 file: 3 errors; 1 finding fixable", out)

    def test_warning_is_a_finding(self) -> None:
        status, out, _ = self.call("check", "-", stdin=BETWEEN_RELEASES)
        self.assertEqual(status, 1)
        self.assertTrue(out.endswith(": 1 warning.\n"), out)

    def test_unsupported_code_is_a_note(self) -> None:
        status, out, _ = self.call("check", "-", stdin=UNSUPPORTED)
        self.assertEqual(status, 0)
        self.assertIn("note[unsupported]", out)
        self.assertIn("with unsupported code checked only in part", out)

    def test_json(self) -> None:
        status, out, _ = self.call(
            "check", "--output-format=json", "--stdin-filename=k.py", "-", stdin=BAD
        )
        (finding,) = json.loads(out)
        self.assertEqual(status, 1)
        self.assertIn("`missing`", finding.pop("message"))
        self.assertEqual(
            finding,
            {
                "code": "undefined-name",
                "severity": "error",
                "filename": "k.py",
                "location": {"row": 3, "column": 12},
                "end_location": {"row": 3, "column": 19},
                "fix": None,
                "related": [],
            },
        )
        self.assertEqual(self.call("check", "--output-format=json", "-", stdin=GOOD).out, "[]\n")

    def test_unreadable_file_does_not_stop_the_rest(self) -> None:
        self.write("bad.py", BAD)
        status, out, _ = self.call("check", "absent.py", "bad.py")
        self.assertEqual(status, 2)
        self.assertIn("absent.py: error[unreadable-file]", out)
        self.assertRegex(out, r"in 1 file: 1 error; .*1 file could not be read.\n$")

    def test_only_what_was_checked_in_full_is_called_clean(self) -> None:
        self.assertEqual(self.call("check")[:2], (0, "Nothing checked: no Python files.\n"))
        self.assertIn("Nothing checked", self.call("check", "-", stdin="x = 1\n").out)
        status, out, _ = self.call("check", example("factory"))
        self.assertEqual(status, 0)
        self.assertIn("only in part", out)
        self.assertNotIn("clean", out)
        self.assertIn("clean", self.call("check", "-Dn=4", "-Ddtype=int8", example("factory")).out)
        self.assertNotIn("clean", self.call("check", "--ignore=undefined-name", "-", stdin=BAD).out)

    def test_no_choice_of_rules_hides_what_cannot_be_read(self) -> None:
        self.write("pyproject.toml", '[tool.tvmscript.per-file-ignores]\n"*" = ["ALL"]\n')
        self.write("a.py", GOOD + "x = = 1  # tvmscript: ignore[syntax-error]\n")
        (self.folder / "b.py").write_bytes(GOOD.encode("utf-16"))
        self.assertEqual(self.found("--ignore=ALL"), ["a.py:4 syntax-error", "b.py:1 syntax-error"])
        self.assertEqual(self.call("check", "--ignore=ALL", "--exit-zero", "absent.py").status, 2)

    def test_file_without_a_script_is_not_parsed(self) -> None:
        self.write("old.py", "print 'Python 2'\n")
        self.assertEqual(self.found(), [])

    def test_quiet_and_exit_zero(self) -> None:
        self.assertEqual(self.call("check", "-q", "-", stdin=GOOD), (0, "", ""))
        status, out, _ = self.call("check", "-qe", "--output-format=concise", "-", stdin=BAD)
        self.assertEqual(status, 0)
        self.assertRegex(out, r"\A<stdin>:3:12: error\[undefined-name\] .*\n\Z")

    def test_threads_do_not_change_the_output(self) -> None:
        self.write("macros.py", MACRO)
        for number in range(60):
            self.write(f"k{number}.py", [GOOD, BAD, USER][number % 3])
        self.assertEqual(self.call("check", "-j8"), self.call("check", "-j1"))

    def test_finding_in_an_imported_file_stands_once(self) -> None:
        for name, text in [("a.py", USER), ("b.py", USER), ("macros.py", MACRO)]:
            self.write(name, text)
        for paths in [[], ["a.py", "b.py"]]:
            self.assertEqual(self.found(*paths), ["macros.py:4 undefined-name"])
        self.write("macros.py", MACRO[:-1] + "  # tvmscript: ignore[undefined-name]\n")
        self.assertEqual(self.found(), [])

    def test_graph(self) -> None:
        self.write("good.json", self.call("dump", "--format=tvm", "-", stdin=GOOD).out)
        self.write("broken.json", "{")
        self.write("pyproject.toml", '[tool.tvmscript]\ntvm-version = "0.23"\n')
        self.assertEqual(self.found("good.json", "broken.json"), ["broken.json:1 invalid-graph"])

    def test_a_graph_under_any_name(self) -> None:
        graph = self.call("dump", "--format=tvm", "-", stdin=GOOD).out
        for name in ("a.JSON", "a.txt", "a", "/dev/stdin", "-"):
            for text, status, verdict in (
                (graph, 0, "Checked 1 definition"),
                ("\ufeff\r\n" + graph, 0, "Checked 1 definition"),
                (graph[:-30], 1, "invalid-graph"),
                (self.call("dump", "-", stdin=GOOD).out, 1, "invalid-graph"),
            ):
                if name.startswith("a"):
                    self.write(name, text)
                with self.subTest(name=name, text=text):
                    outcome = self.call("check", name, stdin=text)
                    self.assertEqual(outcome.status, status)
                    self.assertIn(verdict, outcome.out)
        self.write("data.py", '{"nodes": []}')
        self.write("run.txt", '{"epoch": 1}\nAfter Running Pass: Fuse\n' + BAD + "all done\n")
        self.assertEqual(self.found("data.py", "run.txt"), ["run.txt:5 undefined-name"])

    def test_statistics(self) -> None:
        self.write("a.py", GOOD + BAD + BAD.replace("bad", "worse"))
        arguments = ["check", "--statistics", "--select=undefined-name", "a.py", example("factory")]
        status, out, _ = self.call(*arguments)
        self.assertEqual(status, 1)
        self.assertTrue(out.startswith("Findings\n      2  error[undefined-name]\nDefin"), out)
        counts = json.loads(self.call(*arguments, "--output-format=json").out)
        self.assertEqual((counts["files"], counts["findings"][0]["count"]), (2, 2))
        self.assertEqual(sum(depth["count"] for depth in counts["definitions"].values()), 4)
        partly = counts["definitions"]["partly"]
        self.assertEqual(sum(partly["reasons"].values()), partly["count"])


class Rule(ProgramTest):
    def test_page_is_current(self) -> None:
        page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
        hint = "run `tvmscript rule --all > docs/rules.md`"
        self.assertTrue(self.call("rule", "--all").out == page, hint)

    def test_each_listed_rule_has_its_section(self) -> None:
        page = self.call("rule", "--all").out
        names = [line.split()[0] for line in self.call("rule").out.splitlines()]
        self.assertEqual(names, re.findall(r"^## (.*)", page, re.MULTILINE))
        text = self.call("rule", "unused-suppression").out
        self.assertTrue(text.startswith("## unused-suppression\n\n*warning, off by default*"))
        self.assertIn(text, page)


if __name__ == "__main__":
    main()
