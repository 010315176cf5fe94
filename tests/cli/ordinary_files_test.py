"""Files as people really save them, and rewrites that are cut short."""

from __future__ import annotations

import os
import re
import resource
import signal
import struct
import subprocess
import textwrap
import time
import unittest
from collections.abc import Callable
from typing import Any

from program import EXAMPLES, PROGRAM, ProgramTest, main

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

    def test_an_imported_file_names_its_encoding(self) -> None:
        (self.folder / "sizes.py").write_bytes("# é\nN = 4\n".encode("latin-1"))
        for line, size in (
            ("from sizes import N", "N"),
            ("from sizes import *", "N"),
            ("import sizes", "sizes.N"),
        ):
            with self.subTest(line):
                self.write("a.py", f"{line}\n{OLD_KERNEL.replace('4,', size + ',')}")
                status, _, err = self.call("print", "a.py")
                self.assertNotEqual(status, 0)
                self.assertIn("sizes.py:1:3: the file is not UTF-8", err)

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
    def test_a_full_disk_leaves_the_old_file_and_no_other(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        self.write("a.py", OLD_KERNEL)
        for command in ("format", "migrate"):
            status, _, err = self.call(command, preexec_fn=limit)
            self.assertEqual((status, self.read("a.py")), (2, OLD_KERNEL))
            self.assertIn("cannot write `a.py`", err)
            self.assertEqual([path.name for path in self.folder.iterdir()], ["a.py"])

    def stop(self, sign: signal.Signals) -> set[str]:
        """Sends it once `format` has begun to write. Returns the files that it adds."""
        names = {f"{number:03}.py" for number in range(300)}
        for name in names:
            self.write(name, OLD_KERNEL)
        with subprocess.Popen([PROGRAM, "format", "--quiet"], cwd=self.folder) as program:
            while program.poll() is None and self.read("000.py") == OLD_KERNEL:
                time.sleep(0.001)
            program.send_signal(sign)
        tidy = OLD_KERNEL.replace("[ 4 ]", "[4]")
        self.assertEqual({self.read(name) for name in names} - {OLD_KERNEL}, {tidy})
        return {path.name for path in self.folder.iterdir()} - names

    def test_a_request_to_end_leaves_whole_files_and_no_other(self) -> None:
        self.assertEqual(self.stop(signal.SIGTERM), set())

    def test_a_kill_leaves_whole_files(self) -> None:
        for name in self.stop(signal.SIGKILL):
            self.assertRegex(name, r"^\.tvmscript-")


@unittest.skipUnless(hasattr(os, "setxattr"), "only Linux has these attributes")
class Attributes(ProgramTest):
    # The owner and user 1234 may read and write, but not the group or others.
    ACL = struct.pack("<I" + "HHi" * 5, 2, 1, 6, -1, 2, 6, 1234, 4, 0, -1, 16, 6, -1, 32, 0, -1)

    def give(self, name: str, key: str, value: bytes) -> None:
        try:
            os.setxattr(self.folder / name, key, value)
        except OSError as error:
            self.skipTest(f"this file system takes no `{key}`: {error}")

    def test_a_rewrite_neither_drops_nor_adds_any(self) -> None:
        def attributes(name: str) -> dict[str, bytes]:
            path = self.folder / name
            return {key: os.getxattr(path, key) for key in os.listxattr(path)}

        for name in ("own.py", "inheriting/plain.py"):
            self.write(name, OLD_KERNEL)
        self.give("own.py", "user.origin", b"here")
        self.give("own.py", "system.posix_acl_access", self.ACL)
        self.give("inheriting", "system.posix_acl_default", self.ACL)
        before = attributes("own.py"), attributes("inheriting/plain.py")
        self.assertEqual(self.call("format"), (0, "", "2 files formatted.\n"))
        self.assertEqual((attributes("own.py"), attributes("inheriting/plain.py")), before)


if __name__ == "__main__":
    main()
