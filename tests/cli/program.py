"""What the tests of the program share. The program is the first argument of the test run."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PROGRAM = str(Path(sys.argv[1]).resolve())
COLOUR = re.compile("\x1b\\[[0-9;]*m")

KERNEL = """\
@T.prim_func
def {}(A: T.Buffer((4,), "int32")):
    A[0] = {}
"""
GOOD = KERNEL.format("good", 1)
BAD = KERNEL.format("bad", "missing")
UNSUPPORTED = """\
@T.prim_func
def f():
    T.call_kernel()
"""
BETWEEN_RELEASES = """\
from tvm.script import tir as T
@T.prim_func
def f():
    with T.sblock("b"):
        T.evaluate(0)
"""


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def example(name: str) -> str:
    return str(EXAMPLES / f"{name}.py")


class ProgramTest(unittest.TestCase):
    """Each test has an empty working folder."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def call(self, *arguments: str, stdin: str = "", **options: Any) -> Outcome:
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("cwd", self.folder)
        done = subprocess.run(
            [PROGRAM, *arguments],
            input=stdin.encode(),
            stderr=subprocess.PIPE,
            check=False,
            **options,
        )
        return Outcome(done.returncode, (done.stdout or b"").decode(), done.stderr.decode())

    def read(self, name: str) -> str:
        return (self.folder / name).read_bytes().decode()

    def found(self, *arguments: str, **options: Any) -> list[str]:
        """The findings of `check`, each as `file:row code`."""
        status, out, err = self.call("check", "--output-format=json", *arguments, **options)
        self.assertIn(status, (0, 1), err)
        return [f"{f['filename']}:{f['location']['row']} {f['code']}" for f in json.loads(out)]

    def git(self, *arguments: str, stdin: str = "") -> str:
        """Whoever runs the tests may have settings of their own, or be inside a hook."""
        home = str(self.folder / ".home")
        environment = {"PATH": os.environ["PATH"], "HOME": home, "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *arguments],
            input=stdin.encode(),
            capture_output=True,
            cwd=self.folder,
            env=environment,
            check=False,
        )
        self.assertIn(done.returncode, (0, 1) if "check-ignore" in arguments else (0,), done.stderr)
        return done.stdout.decode()

    def printed(self, *arguments: str, stdin: str = "") -> str:
        status, out, err = self.call("print", *arguments, stdin=stdin)
        self.assertEqual((status, err), (0, ""))
        return out

    def refused(self, status: int, *arguments: str, stdin: str = "") -> str:
        outcome = self.call(*arguments, stdin=stdin)
        self.assertEqual(outcome[:2], (status, ""), outcome.err)
        return outcome.err


def main() -> None:
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
