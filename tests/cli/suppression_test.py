#!/usr/bin/env python3
"""`# tvmscript:` comments. Usage: suppression_test.py PROGRAM [unittest's arguments]"""

from __future__ import annotations

from program import GOOD, ProgramTest, main

IGNORE = "# tvmscript: ignore[undefined-name]"
RULES = "--select=undefined-name,invalid-suppression,unused-suppression"


class Suppression(ProgramTest):
    def left(self, *body: str) -> list[str]:
        """The findings in a function whose `body` starts at row 4, the same for any line end."""
        text = GOOD + "".join(f"    {line}\n" for line in body)
        unix, windows = (
            self.found(RULES, "-", stdin=text.replace("\n", e)) for e in ["\n", "\r\n"]
        )
        self.assertEqual(unix, windows)
        return [finding[len("<stdin>:") :] for finding in unix]

    def test_covers_its_own_line(self) -> None:
        for comment in [
            IGNORE,
            f"# noqa: F821 {IGNORE}",
            f"{IGNORE}  # noqa",
            f"{IGNORE} set by the harness",
            "#tvmscript:ignore [ ill-formed , undefined-name, ]",
        ]:
            with self.subTest(comment):
                self.assertEqual(self.left(f"A[1] = x {comment}", "A[2] = y"), ["5 undefined-name"])

    def test_alone_it_covers_the_next_line_of_code(self) -> None:
        body = [IGNORE, "", "# why", "A[1] = x", "A[2] = y"]
        self.assertEqual(self.left(*body), ["8 undefined-name"])

    def test_at_either_end_of_a_statement_it_covers_all_of_it(self) -> None:
        self.assertEqual(self.left(f"A[1] = ( {IGNORE}", "x", "+ y", ")"), [])
        self.assertEqual(self.left("A[1] = (", "x", "+ y", f") {IGNORE}"), [])
        self.assertEqual(self.left("A[1] = (", f"x {IGNORE}", "+ y", ")"), ["6 undefined-name"])

    def test_covers_a_header_but_not_its_block(self) -> None:
        body = ["if (", "x  # a: b", f"): {IGNORE}", "    A[1] = y"]
        self.assertEqual(self.left(*body), ["7 undefined-name"])

    def test_whole_file(self) -> None:
        body = ["A[1] = x", "A[2] = y", "# tvmscript: file-ignore[undefined-name]"]
        self.assertEqual(self.left(*body), [])

    def test_mistaken_comment_is_reported_and_covers_nothing(self) -> None:
        for rest in [
            "ignore",
            "ignore[]",
            "ignore[undefined-name",
            "ignor[x]",
            "noqa",
            "ignore[x]",
        ]:
            with self.subTest(rest):
                findings = self.left(f"A[1] = x  # tvmscript: {rest}")
                self.assertEqual(findings, ["4 undefined-name", "4 invalid-suppression"])
        out = self.call("check", "-", stdin=GOOD + "# tvmscript: ignore[undefined-nam]").out
        self.assertIn(
            ":4:21: warning[invalid-suppression] no rule is named `undefined-nam`; did", out
        )

    def test_prose_and_strings_are_not_directives(self) -> None:
        body = ["# tvmscript: a language", f'T.evaluate(x, "{IGNORE}")']
        self.assertEqual(self.left(*body), ["5 undefined-name"])

    def test_unused(self) -> None:
        self.assertEqual(
            self.left(f"A[1] = 0 {IGNORE}", IGNORE),
            ["4 unused-suppression", "5 unused-suppression"],
        )
        self.assertEqual(self.left(f"A[1] = 0 {IGNORE[:-1]}, unused-suppression]"), [])
        self.assertEqual(self.left(f"A[1] = = x {IGNORE}"), ["4 syntax-error"])


if __name__ == "__main__":
    main()
