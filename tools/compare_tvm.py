#!/usr/bin/env python3
"""Feed scripts to us and to a real TVM, and show where the verdict or the text differs.

TVM, which may be 0.25 or later, runs the scripts as Python. tools/generate_programs.py writes a
supply of them; leave out its `tir-0.23` kind. The status is 1 if anything differs.
"""

from __future__ import annotations

import argparse
import difflib
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from real_tvm import Answer, Script, add_program_options, ask_tvm, load_scripts, tvm_version
from respell import respell

SECONDS_EACH = 120
# What is no disagreement. TVM has no verdict if a library is missing or its time runs out.
AGREEMENTS = ("same text", "both reject", "both accept, but we cannot print", "no verdict")
NO_VERDICT = ("ModuleNotFoundError", "TVM stopped: Alarm")
CANNOT_PRINT = "cannot print"


def ask_us(tool: Path, version: str, script: Script) -> Answer:
    """An error from `check` or from `print` is a rejection, unless it says what we lack."""

    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(tool), *arguments, f"--tvm-version={version}", "-"],
            input=script.source,
            capture_output=True,
            encoding="utf-8",
            timeout=SECONDS_EACH,
            check=False,
        )

    checked, printed = run("check"), run("print", "--name", script.name)
    for done in (checked, printed):
        if done.returncode not in (0, 1):
            return Answer(error=f"crash: status {done.returncode}\n{done.stderr}")
    if " error[" in checked.stdout:
        return Answer(error=checked.stdout)
    if re.search(r" error\[(unknown-value|unsupported)", printed.stderr):
        return Answer(error=CANNOT_PRINT)
    return Answer(error=printed.stderr) if printed.returncode != 0 else Answer(printed.stdout)


def compare(ours: Answer, theirs: Answer) -> tuple[str, list[str]]:
    """The kind of outcome, and the lines that explain it."""
    if ours.error.startswith("crash"):
        return "we crash", ours.error.splitlines()
    if theirs.error.startswith(NO_VERDICT):
        return "no verdict", []
    if ours.error == CANNOT_PRINT and not theirs.error:
        return "both accept, but we cannot print", []
    if ours.error not in ("", CANNOT_PRINT) and theirs.error:
        return "both reject", []
    if theirs.error:
        return "only TVM rejects", theirs.error.splitlines()
    if ours.error:
        return "only we reject", ours.error.splitlines()
    if ours.text == theirs.text:
        return "same text", []
    lines = difflib.unified_diff(theirs.text.splitlines(), ours.text.splitlines(), n=0)
    return "different text", [line for line in list(lines)[2:] if not line.startswith("@@")]


def choose_scripts(options: argparse.Namespace, version: str) -> list[Script]:
    scripts = [
        script
        for path in options.paths
        for script in load_scripts(path)
        if len(script.source) <= options.max_size
        and not (options.skip and re.search(options.skip, script.source))
    ]
    if options.sample < len(scripts):
        scripts = random.Random(options.seed).sample(scripts, options.sample)
    if options.respell:
        minor = int(version.split(".")[1])
        scripts = [replace(script, source=respell(script.source, minor)) for script in scripts]
    return scripts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="scripts, folders or .jsonl files")
    add_program_options(parser)
    parser.add_argument("--lines", type=int, default=8, help="to show of each difference")
    parser.add_argument("--max-size", type=int, default=sys.maxsize, help="in characters")
    parser.add_argument("--skip", metavar="REGEX", help="leave out the scripts that contain this")
    parser.add_argument("--sample", type=int, default=sys.maxsize, help="take so many at random")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--respell", action="store_true", help="rename what TVM has renamed")
    options = parser.parse_args()

    version = tvm_version(options.python)
    scripts = choose_scripts(options, version)
    if not scripts:
        parser.error("no scripts found")
    outcomes: Counter[str] = Counter()
    for script, theirs in zip(scripts, ask_tvm(options.python, scripts, SECONDS_EACH)):
        outcome, lines = compare(ask_us(options.tool, version, script), theirs)
        outcomes[outcome] += 1
        if outcome not in AGREEMENTS:
            print(f"{script.label}: {outcome}", *lines[: options.lines], sep="\n    ")
    print(", ".join(f"{outcome}: {count}" for outcome, count in outcomes.most_common()))
    return 0 if set(outcomes) <= set(AGREEMENTS) else 1


if __name__ == "__main__":
    sys.exit(main())
