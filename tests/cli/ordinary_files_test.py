"""Files as people really save them, and rewrites that are cut short."""

from __future__ import annotations

import re
import resource
import signal
import textwrap
from collections.abc import Callable
from typing import Any

from program import EXAMPLES, Outcome, ProgramTest, main

FORMS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: re.sub(r"(?m)^(    )+", lambda found: "\t" * (len(found[0]) // 4), text),
    "form feeds": lambda text: re.sub(r"(?m)^@", "\f@", text),
    "no final newline": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "pasted with its indentation": lambda text: textwrap.indent(text, "    "),
}
OLD_KERNEL = """\
from tvm.script import tir as T
@T.prim_func
def größe(长: T.Buffer((4,), "int32")):
    with T.block("é"):
        长[ 4 ] = 1
"""
COMMANDS = ("print", "check", "dump", "format", "migrate")


class OrdinaryFiles(ProgramTest):
    def results(self, text: str) -> list[Any]:
        self.write("données 一/é.py", text)
        results: list[Any] = [self.printed("données 一/é.py"), self.found()]
        for command in ("format", "migrate"):
            self.assertEqual(self.call(command).status, 0)
            results.append(self.printed("données 一/é.py"))
        return results

    def test_each_form_gives_the_result_of_the_clean_file(self) -> None:
        for text in (OLD_KERNEL, (EXAMPLES / "mlp.py").read_text()):
            clean = self.results(text)
            for name, form in FORMS.items():
                with self.subTest(name):
                    self.assertEqual(self.results(form(text)), clean)

    def test_names_and_paths_outside_ascii(self) -> None:
        printed, found, _, migrated = self.results(OLD_KERNEL)
        self.assertIn('"global_symbol": "größe"', printed)
        self.assertEqual(found, ["données 一/é.py:5 out-of-bounds"])
        self.assertIn('with T.sblock("é")', migrated)

    def test_every_command_names_the_cause_and_the_place(self) -> None:
        ascii_only = OLD_KERNEL.replace("长", "A").replace("größe", "f")
        for data, message in (
            (OLD_KERNEL.encode("utf-16"), "a.py:1:1: .* not UTF-8 but UTF-16"),
            (OLD_KERNEL.encode("utf-32"), "a.py:1:1: .* not UTF-8 but UTF-32"),
            (ascii_only.encode("latin-1"), "a.py:4:19: .* not UTF-8: invalid byte 0xE9"),
            (ascii_only.encode()[:-23], "a.py:4:1.: .* not closed before the end of the file"),
        ):
            for command in COMMANDS:
                with self.subTest(command=command, message=message):
                    (self.folder / "a.py").write_bytes(data)
                    status, out, err = self.call(command, "a.py")
                    self.assertNotEqual(status, 0)
                    self.assertRegex(out + err, message)
                    self.assertEqual((self.folder / "a.py").read_bytes(), data)

    def test_every_kind_of_file_names_its_encoding(self) -> None:
        texts = {
            "a.json": '{"nodes": [\n"é"]}',
            "a.ipynb": '{"cells": [\n"é tvm"]}',
            "a.md": f"```python\n{OLD_KERNEL}```\n",
            "a.log": OLD_KERNEL,
        }
        cases = [(name, "latin-1", "2:2: .* invalid byte 0xE9") for name in ("a.json", "a.ipynb")]
        for name in texts:
            cases += [
                (name, f"utf-{n}{order}", f"1:1: .* but UTF-{n}")
                for n in (16, 32)
                for order in ("le", "be")
            ]
        for name, encoding, message in cases:
            mark = "" if encoding == "latin-1" else "\ufeff"
            (self.folder / name).write_bytes((mark + texts[name]).encode(encoding))
            for command in ("check", "print"):
                with self.subTest(command=command, name=name, encoding=encoding):
                    status, out, err = self.call(command, name)
                    self.assertNotEqual(status, 0)
                    self.assertRegex(out + err, f"{name}:{message}")


class InterruptedRewrite(ProgramTest):
    def rewrite(self, command: str, on_signal: signal.Handlers) -> Outcome:
        """The system lets no file grow past 16 bytes: it kills the writer, or fails the write."""

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))
            signal.signal(signal.SIGXFSZ, on_signal)

        self.write("a.py", OLD_KERNEL)
        outcome = self.call(command, preexec_fn=limit)
        self.assertEqual(self.read("a.py"), OLD_KERNEL)
        return outcome

    def test_a_full_disk_leaves_the_old_file_and_no_other(self) -> None:
        for command in ("format", "migrate"):
            status, _, err = self.rewrite(command, signal.SIG_IGN)
            self.assertEqual(status, 2)
            self.assertIn("cannot write `a.py`", err)
            self.assertEqual([path.name for path in self.folder.iterdir()], ["a.py"])

    def test_a_kill_leaves_the_old_file(self) -> None:
        for command in ("format", "migrate"):
            self.assertEqual(self.rewrite(command, signal.SIG_DFL).status, -signal.SIGXFSZ)


if __name__ == "__main__":
    main()
