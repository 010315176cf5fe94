#!/usr/bin/env python3
"""Compare our parser's verdicts with CPython's.

We must accept each file of a standard library that its own Python accepts, and agree with CPython
on seeded corruptions of the fixtures in tests/syntax/fixtures.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST, NEWEST = (3, 8), (3, 13)
LEFT_OUT = {"test", "tests", "idle_test", "site-packages", "dist-packages"}
PIECE = re.compile(r"\w+|[-+*/<>=!:]+|\n *|.")
# What a corruption may insert, besides the pieces of the fixtures.
STRAYS = ["$", "?", "\\", "\t", "\f", "\n", "\n  ", "\r", "#", "'''", "\u201c", "0x", "1_", "\\x"]

DESCRIBE = """
import json, sys, sysconfig
print(json.dumps([sys.version_info[:3], sysconfig.get_path("stdlib")]))
"""
# Speaks the protocol of tools/parse_probe.
JUDGE = """
import ast, sys, warnings
warnings.simplefilter("ignore")
for size in sys.stdin.buffer:
    try:
        ast.parse(sys.stdin.buffer.read(int(size)))
        print(0)
    except (SyntaxError, ValueError) as error:
        print(1, ascii(error))
"""


@dataclass(frozen=True, order=True)
class Python:
    version: tuple[int, ...]
    program: Path
    library: Path

    def __str__(self) -> str:
        return "Python " + ".".join(map(str, self.version))

    def judge(self, texts: list[bytes]) -> list[Verdict]:
        return ask([str(self.program), "-I", "-c", JUDGE], texts)


@dataclass(frozen=True)
class Verdict:
    mistakes: int
    first: str

    def __str__(self) -> str:
        return self.first or "accepted"


def ask(command: list[str], texts: list[bytes]) -> list[Verdict]:
    request = b"".join(b"%d\n%s" % (len(text), text) for text in texts)
    reply = subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True).stdout
    lines = [line.decode().partition(" ") for line in reply.splitlines()]
    if len(lines) != len(texts):
        sys.exit(f"{command[0]} judged {len(lines)} of {len(texts)} texts")
    return [Verdict(int(count), first) for count, _, first in lines]


def describe(program: Path) -> Python | None:
    """None for a program that does not run, such as the shim of an inactive version."""
    done = subprocess.run([program, "-c", DESCRIBE], capture_output=True, check=False)
    if done.returncode != 0:
        return None
    version, library = json.loads(done.stdout)
    return Python(tuple(version), program, Path(library))


def installed_pythons() -> list[Python]:
    """One for each supported minor version on the PATH or under pyenv, oldest first."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [*map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]
    minors = range(OLDEST[1], NEWEST[1] + 1)
    programs = [folder / f"python3.{minor}" for folder in folders for minor in minors]
    found = filter(None, (describe(program) for program in programs if program.is_file()))
    return list({python.version[:2]: python for python in sorted(found)}.values())


def compare_library(probe: str, python: Python) -> bool:
    paths = [
        path
        for path in sorted(python.library.rglob("*.py"))
        if LEFT_OUT.isdisjoint(path.relative_to(python.library).parts)
    ]
    ours = ask([probe], [path.read_bytes() for path in paths])
    refused = [(path, verdict) for path, verdict in zip(paths, ours) if verdict.mistakes]
    theirs = python.judge([path.read_bytes() for path, _ in refused])
    wrong = [case for case, verdict in zip(refused, theirs) if not verdict.mistakes]
    for path, verdict in wrong:
        print(f"{path}: {verdict}")
    print(f"{python}: {len(paths)} files of its library, {len(wrong)} wrongly refused")
    return bool(paths) and not wrong


def corrupt(text: str, strays: list[str], chance: random.Random) -> str:
    """Drops, repeats, inserts, replaces or swaps one piece, or cuts the text off."""
    pieces = PIECE.findall(text)
    at = chance.choice([index for index, piece in enumerate(pieces) if piece != " "])
    before, piece, after = pieces[:at], pieces[at], pieces[at + 1 :]
    stray = chance.choice(strays)
    choices = [
        [*before, *after],
        [*before, piece, " ", piece, *after],
        [*before, stray, piece, *after],
        [*before, " ", stray, " ", piece, *after],
        [*before, stray, *after],
        [*before, *after[:1], piece, *after[1:]],
        before,
    ]
    return "".join(chance.choice(choices))


def corruptions(python: Python, count: int, seed: int) -> list[bytes]:
    """Made from the paragraphs that `python` accepts."""
    paragraphs = [
        paragraph + "\n"
        for path in sorted((ROOT / "tests/syntax/fixtures").glob("*.py"))
        for paragraph in path.read_text(encoding="utf-8").strip().split("\n\n")[1:]
    ]
    verdicts = python.judge([paragraph.encode() for paragraph in paragraphs])
    valid = [text for text, verdict in zip(paragraphs, verdicts) if not verdict.mistakes]
    strays = sorted({*STRAYS, *PIECE.findall("".join(valid))})
    chance = random.Random(seed)
    # The first line keeps an indented text from being read as a pasted definition.
    texts = ("pass\n" + corrupt(chance.choice(valid), strays, chance) for _ in range(count))
    return [text.encode() for text in texts]


def compare_corruptions(probe: str, python: Python, count: int, seed: int) -> bool:
    """An older Python rejects newer syntax, so it can only show that we refuse too much."""
    both_ways = python.version[:2] == NEWEST
    texts = corruptions(python, count, seed)
    ours = ask([probe], texts)
    wrong = 0
    for text, our, their in zip(texts, ours, python.judge(texts)):
        if bool(our.mistakes) != bool(their.mistakes) and (our.mistakes or both_ways):
            wrong += 1
            print(f"{text.decode()}\n--- we: {our}\n--- CPython: {their}\n")
    measure = "disagreements" if both_ways else "wrongly refused"
    refused = [verdict.mistakes for verdict in ours if verdict.mistakes]
    print(
        f"{python}: {count} corruptions, {wrong} {measure};"
        f" we refuse {len(refused)}, {refused.count(1)} of them with one message"
    )
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probe", default=str(ROOT / "build/bin/parse_probe"))
    parser.add_argument("--corruptions", type=int, default=100_000, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--this-python", action="store_true", help="do not look for other Pythons")
    options = parser.parse_args()

    this = describe(Path(sys.executable))
    pythons = [this] if options.this_python and this else installed_pythons()
    if not pythons:
        sys.exit("found no Python from 3.8 to 3.13")
    agreed = [compare_library(options.probe, python) for python in pythons]
    agreed.append(
        compare_corruptions(options.probe, pythons[-1], options.corruptions, options.seed)
    )
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
