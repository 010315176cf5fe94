#!/usr/bin/env python3
"""`format` and what it does to files. Usage: format_test.py PROGRAM [unittest's arguments]"""

from __future__ import annotations

from program import GOOD, ProgramTest, main

UNTIDY = GOOD.replace(" = ", "=")
BROKEN = UNTIDY + "x = (\n"
WIDE = f"@T.prim_func\ndef f():\n    T.evaluate({'a' * 79})\n"


class Format(ProgramTest):
    def test_rewrites_in_place_and_keeps_links_and_permissions(self) -> None:
        self.write("real/a.py", "x=1\n" + UNTIDY)
        self.write("b.py", GOOD)
        (self.folder / "real/a.py").chmod(0o750)
        (self.folder / "link.py").symlink_to("real/a.py")
        outcome = self.call("format", "link.py", "b.py")
        self.assertEqual(outcome, (0, "", "1 file formatted, 1 file unchanged.\n"))
        self.assertEqual(self.read("real/a.py"), "x=1\n" + GOOD)
        self.assertTrue((self.folder / "link.py").is_symlink())
        self.assertEqual((self.folder / "real/a.py").stat().st_mode & 0o777, 0o750)

    def test_check_and_diff_change_nothing(self) -> None:
        self.write("a.py", UNTIDY)
        self.assertEqual(self.call("format", "--check", "-q"), (1, "a.py\n", ""))
        status, diff, summary = self.call("format", "--diff")
        self.assertEqual((status, summary), (1, "1 file would be formatted.\n"))
        self.assertEqual(self.read("a.py"), UNTIDY)
        self.git("apply", stdin=diff)
        self.assertEqual(self.read("a.py"), GOOD)
        self.assertEqual(self.call("format", "--check").status, 0)

    def test_standard_input_always_comes_out(self) -> None:
        self.assertEqual(self.call("format", "-", stdin=UNTIDY), (0, GOOD, ""))
        self.assertEqual(self.call("format", "-", stdin=BROKEN)[:2], (2, BROKEN))
        excluded = ["--force-exclude", "--exclude=a.py", "--stdin-filename=a.py"]
        self.assertEqual(self.call("format", *excluded, "-", stdin=UNTIDY), (0, UNTIDY, ""))

    def test_leaves_alone_what_it_cannot_read_or_write(self) -> None:
        for name, text in (("broken.py", BROKEN), ("locked.py", UNTIDY), ("fine.py", UNTIDY)):
            self.write(name, text)
        (self.folder / "locked.py").chmod(0o444)
        errors = self.refused(2, "format", ".", "missing.py")
        for part in (
            "broken.py:4:5: error[syntax-error]",
            "cannot write `locked.py`",
            "missing.py",
        ):
            self.assertIn(part, errors)
        self.assertIn("1 file formatted, 3 files left alone", errors)
        texts = [self.read(name) for name in ("broken.py", "locked.py", "fine.py")]
        self.assertEqual(texts, [BROKEN, UNTIDY, GOOD])

    def test_takes_the_width_from_the_settings(self) -> None:
        self.write("src/a.py", WIDE)
        ruff, black = "[tool.ruff]\nline-length = {}\n", "[tool.black]\nline-length = {}\n"
        ours = "[tool.tvmscript]\n"
        for settings, flags, fits in (
            ("", [], False),
            (ruff.format(95), [], True),
            (ruff.format(94), [], False),
            (black.format(95), [], True),
            (ruff.format(80) + black.format(95), [], False),
            (ours + ruff.format(95), [], True),
            (ours + ruff.format(95), ["--config=pyproject.toml"], True),
            (ours + "line-length = 95\n" + ruff.format(80), [], True),
            (ours + "line-length = 80\n", ["--line-length=95"], True),
            (ruff.format(95), ["--isolated"], False),
        ):
            with self.subTest(settings=settings, flags=flags):
                self.write("pyproject.toml", settings)
                self.assertEqual(self.call("format", "--check", *flags).status, 0 if fits else 1)
        self.write("src/ruff.toml", "line-length = 80\n")
        self.assertEqual(self.call("format", "--check").status, 1)
        self.write("pyproject.toml", ours + "line-length = 0\n")
        self.assertIn("expected a number from 1", self.refused(2, "format"))

    def test_refuses_a_width_that_it_cannot_read(self) -> None:
        self.write("src/a.py", WIDE)
        for name, settings, place in (
            ("pyproject.toml", "[tool.ruff]\nline-length = 120\n[x\n", "3:3"),
            ("pyproject.toml", '[tool.black]\nline-length = "120"\n', "2:15"),
            ("ruff.toml", "line-length = 0\n", "1:15"),
            (".ruff.toml", "[x\n", "1:3"),
        ):
            with self.subTest(name=name, settings=settings):
                self.write(name, settings)
                self.assertIn(f"{name}:{place}: error[invalid-settings]", self.refused(2, "format"))
                self.assertEqual(self.read("src/a.py"), WIDE)
                self.assertEqual(self.call("format", "-", stdin=UNTIDY)[:2], (2, UNTIDY))
                self.assertEqual(self.call("format", "--line-length=95").status, 0)
                self.assertEqual(self.call("check", "-", stdin=GOOD).status, 0)
        self.write("src/pyproject.toml", "{% a template %}\n")
        (self.folder / ".ruff.toml").write_text("line-length = 95\n")
        self.assertEqual(self.call("format", "--check").status, 0)

    def test_a_setting_leaves_the_rest_to_ruff(self) -> None:
        self.write("pyproject.toml", "[tool.tvmscript]\nonly-fmt-off = true\n")
        self.write("a.py", UNTIDY + "# fmt: off\n" + UNTIDY)
        self.assertEqual(self.call("format").status, 0)
        self.assertEqual(self.read("a.py"), UNTIDY + "# fmt: off\n" + GOOD)


if __name__ == "__main__":
    main()
