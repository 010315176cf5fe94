#!/usr/bin/env python3
"""Accepting old findings. Usage: baseline_test.py PROGRAM [unittest's arguments]"""

from __future__ import annotations

import json
import os

from program import BAD, GOOD, ROOT, ProgramTest, main

VERSION_1 = ROOT / "tests/cli/fixtures/baseline_v1"


class Baseline(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("pyproject.toml", '[tool.tvmscript]\nbaseline = "known.json"\n')
        self.write("a.py", BAD)
        self.write("pkg/b.py", BAD)
        self.accept()

    def accept(self, *arguments: str) -> list[str]:
        """The files that then have entries."""
        self.assertEqual(self.found("--write-baseline", *arguments), [])
        return list(json.loads(self.read("known.json"))["files"])

    def test_old_findings_are_counted_but_not_reported(self) -> None:
        status, out, _ = self.call("check")
        self.assertEqual(status, 0)
        self.assertIn("nothing new; 2 findings in the baseline", out)

    def test_survives_moved_lines_other_line_ends_and_another_working_folder(self) -> None:
        moved = GOOD + "\n" + BAD.replace("= missing", "=   missing  # soon")
        self.write("pkg/b.py", "\ufeff" + moved.replace("\n", "\r\n"))
        self.assertEqual(self.found(), [])
        self.assertEqual(self.found("b.py", "../a.py", cwd=self.folder / "pkg"), [])
        self.assertEqual(self.found("-", "--stdin-filename=a.py", stdin=BAD), [])

    def test_finding_in_a_macro_belongs_to_its_own_file(self) -> None:
        head = "from tvm.script import tirx as T\n"
        self.write("macros.py", head + "@T.inline\ndef clear(A):\n    A[0] = missing\n")
        self.assertEqual(self.accept(), ["a.py", "macros.py", "pkg/b.py"])
        caller = "from macros import clear\n" + GOOD + "    clear(A)\n"
        self.write("c.py", head + caller)
        self.assertEqual(self.found(), [])
        self.assertEqual(self.found("--isolated", "c.py"), ["macros.py:4 undefined-name"])
        self.assertEqual(self.found("--isolated", "--exclude=macros.py", "c.py"), [])

    def test_new_findings_are_reported(self) -> None:
        self.write("a.py", BAD.replace("bad", "other") + BAD)
        self.write("c.py", BAD)
        self.assertEqual(self.found(), ["a.py:3 undefined-name", "c.py:3 undefined-name"])

    def test_repeats_are_counted(self) -> None:
        self.write("a.py", BAD + BAD)
        self.assertEqual(self.found(), ["a.py:6 undefined-name"])
        self.accept()
        self.assertIn('"text": "missing", "count": 2}', self.read("known.json"))

    def test_update_keeps_what_it_did_not_look_for(self) -> None:
        before = self.read("known.json")
        self.accept("a.py")
        self.accept("--select=ill-formed")
        self.write("a.py", BAD.replace("missing", "= 1"))
        self.assertEqual(self.found("--write-baseline"), ["a.py:3 syntax-error"])
        self.assertEqual(self.read("known.json"), before)

    def test_update_drops_what_is_gone(self) -> None:
        self.write("a.py", GOOD)
        self.assertIn("1 finding of the baseline gone", self.call("check").out)
        self.assertEqual(self.accept("a.py"), ["pkg/b.py"])
        (self.folder / "pkg/b.py").unlink()
        self.assertEqual(self.accept("a.py"), [])

    def test_update_keeps_the_line_ends(self) -> None:
        windows = self.read("known.json").replace("\n", "\r\n")
        self.write("known.json", windows)
        self.accept()
        self.assertEqual(self.read("known.json"), windows)

    def test_flag_names_a_file_anywhere(self) -> None:
        self.accept("--baseline=pkg/own.json")
        self.assertEqual(list(json.loads(self.read("pkg/own.json"))["files"]), ["../a.py", "b.py"])
        self.assertEqual(self.found("--isolated", "--baseline=pkg/own.json"), [])
        self.assertIn("--write-baseline", self.refused(2, "check", "--baseline=absent.json"))
        status, _, err = self.call("check", "--baseline=no/folder.json", "--write-baseline")
        self.assertEqual(status, 2)
        self.assertIn("cannot write", err)

    def test_what_cannot_be_written_is_not_accepted(self) -> None:
        self.write("c.py", BAD)
        (self.folder / "known.json").chmod(0o444)
        status, out, err = self.call("check", "--write-baseline")
        self.assertEqual((status, out), (2, self.call("check").out))
        self.assertIn(": 1 error; 2 findings in the baseline", out)
        self.assertIn("cannot write", err)

    def test_a_name_that_json_cannot_hold_keeps_no_other_out(self) -> None:
        for name in ("c.py", os.fsdecode(b"\xe9.py")):
            self.write(name, BAD)
        status, out, err = self.call("check", "--write-baseline")
        self.assertEqual(status, 2)
        self.assertIn(": 1 error; 3 findings in the baseline", out)
        self.assertIn("whose name is not UTF-8", err)
        self.assertIn("c.py", json.loads(self.read("known.json"))["files"])

    def test_other_files_are_refused_and_left_alone(self) -> None:
        good = self.read("known.json")
        for text, words in [
            (good.replace('baseline": 1', 'baseline": 2'), "version 2 of the format"),
            (good.replace('"count": 1', '"count": -1'), "`a.py` has no valid `count`"),
            (good.replace('"count": 1', '"count": 1e999'), "out of range"),
            (good.replace('"scope"', '"in"'), "`a.py` has no string `scope`"),
            (good.replace('  "files', '<<<<<<< ours\n  "files'), "known.json:3:1: error"),
            ("[]", "not a baseline"),
        ]:
            with self.subTest(words):
                self.write("known.json", text)
                self.assertIn(words, self.refused(2, "check"))
                self.assertIn(words, self.refused(2, "check", "--write-baseline"))
                self.assertEqual(self.read("known.json"), text)

    def test_version_1_stays_readable(self) -> None:
        flags = ["--isolated", "--select=undefined-name", str(VERSION_1)]
        self.assertNotEqual(self.found(*flags), [])
        self.assertEqual(self.found(f"--baseline={VERSION_1}/baseline.json", *flags), [])


if __name__ == "__main__":
    main()
