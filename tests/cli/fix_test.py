#!/usr/bin/env python3
"""`check --fix` and `--diff`. Usage: fix_test.py PROGRAM [unittest's arguments]"""

from __future__ import annotations

import subprocess

from program import BAD, ProgramTest, main

FIXED = """\
@I.ir_module
class Module:
    @R.function
    def same(x: R.Tensor((4,), "float32")) -> R.Tensor((4,), "float32"):
        return x

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        cls = Module
        y = cls.same(x)  # é
        z = cls.same(y)
        return z"""
BROKEN = FIXED.replace("        cls = Module\n", "")


def from_windows(text: str) -> str:
    return "\ufeff" + text.replace("\n", "\r\n")


class Fix(ProgramTest):
    def test_rewrites_and_reports_what_is_left(self) -> None:
        self.write("a.py", f"{BROKEN}\n{BAD}")
        self.assertIn("fixable with `--fix`", self.call("check").out)
        self.assertEqual(self.found("--fix"), ["a.py:15 undefined-name"])
        self.assertEqual(self.read("a.py"), f"{FIXED}\n{BAD}")

    def test_keeps_the_form_of_the_file(self) -> None:
        self.write("real/a.py", from_windows(BROKEN))
        (self.folder / "real/a.py").chmod(0o750)
        (self.folder / "link.py").symlink_to("real/a.py")
        self.assertEqual(self.found("--fix"), [])
        self.assertEqual(self.read("real/a.py"), from_windows(FIXED))
        self.assertEqual((self.folder / "real/a.py").stat().st_mode & 0o777, 0o750)
        self.assertTrue((self.folder / "link.py").is_symlink())

    def test_standard_input_goes_to_standard_output(self) -> None:
        for text, status, result in [(BROKEN, 0, FIXED), (BAD, 1, BAD), ("x = 1", 0, "x = 1")]:
            self.assertEqual(self.call("check", "--fix", "-", stdin=text)[:2], (status, result))
        excluded = ["--force-exclude", "--exclude=a.py", "--stdin-filename=a.py"]
        self.assertEqual(self.call("check", "--fix", "-", *excluded, stdin=BROKEN).out, BROKEN)

    def test_leaves_alone_what_is_broken_suppressed_or_accepted(self) -> None:
        texts = {
            "accepted.py": BROKEN,
            "broken.py": BROKEN + "\nx = = 1\n",
            "suppressed.py": "# tvmscript: file-ignore[unbound-alias]\n" + BROKEN,
        }
        for name, text in texts.items():
            self.write(name, text)
        self.call("check", "--baseline=known.json", "--write-baseline", "accepted.py")
        self.assertNotIn("fix", self.call("check", "--baseline=known.json", "--fix").out)
        self.assertEqual({name: self.read(name) for name in texts}, texts)

    def test_read_only_file_does_not_stop_the_rest(self) -> None:
        self.write("a.py", BROKEN)
        self.write("b.py", BROKEN)
        (self.folder / "a.py").chmod(0o444)
        status, out, err = self.call("check", "--fix")
        self.assertEqual((status, err), (2, "error: cannot write `a.py`: Permission denied\n"))
        self.assertIn("a.py:9:", out)
        self.assertEqual((self.read("a.py"), self.read("b.py")), (BROKEN, FIXED))

    def test_diff_is_taken_by_git_and_by_patch(self) -> None:
        names = ["a.py", "sub/with space.py", 'sub/é"\t.py']
        for command in ["git apply", "patch --quiet --binary -p1"]:
            for name in names:
                self.write(name, BROKEN)
            self.write("windows.py", from_windows(BROKEN))
            status, diff, _ = self.call("check", "--diff")
            self.assertEqual((status, self.read("a.py")), (1, BROKEN))
            if command == "git apply":
                self.git("apply", stdin=diff)
            else:
                subprocess.run(command.split(), input=diff.encode(), cwd=self.folder, check=True)
            self.assertEqual({self.read(name) for name in names}, {FIXED})
            self.assertEqual(self.read("windows.py"), from_windows(FIXED))
            self.assertEqual(self.call("check", "--diff")[:2], (0, ""))


if __name__ == "__main__":
    main()
