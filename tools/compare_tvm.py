#!/usr/bin/env python3
"""Feed scripts to us and to a real TVM 0.27, and show where the verdict or the text differs.

TVM runs the scripts as Python. tools/generate_programs.py writes a supply of them; leave out its
`tir-0.23` kind. The status is 1 if anything differs.
"""

from __future__ import annotations

import argparse
import difflib
import subprocess
import sys
from collections import Counter
from pathlib import Path

from real_tvm import Answer, Script, add_program_options, ask_tvm, load_scripts

SECONDS_EACH = 120
AGREEMENTS = ("same text", "both reject")


def ask_us(tool: Path, script: Script) -> Answer:
    """An error from `check` or from `print` is a rejection."""

    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(tool), *arguments, "--tvm-version=0.27", "-"],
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
    if printed.returncode != 0:
        return Answer(error=printed.stderr)
    return Answer(error=checked.stdout) if " error[" in checked.stdout else Answer(printed.stdout)


def compare(ours: Answer, theirs: Answer) -> tuple[str, list[str]]:
    """The kind of outcome, and the lines that explain it."""
    if ours.error.startswith("crash"):
        return "we crash", ours.error.splitlines()
    if ours.error and theirs.error:
        return "both reject", []
    if ours.error:
        return "only we reject", ours.error.splitlines()
    if theirs.error:
        return "only TVM rejects", theirs.error.splitlines()
    if ours.text == theirs.text:
        return "same text", []
    lines = difflib.unified_diff(theirs.text.splitlines(), ours.text.splitlines(), n=0)
    return "different text", [line for line in list(lines)[2:] if not line.startswith("@@")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="scripts, folders or .jsonl files")
    add_program_options(parser)
    parser.add_argument("--lines", type=int, default=8, help="to show of each difference")
    options = parser.parse_args()

    scripts = [script for path in options.paths for script in load_scripts(path)]
    if not scripts:
        parser.error("no scripts found")
    outcomes: Counter[str] = Counter()
    for script, theirs in zip(scripts, ask_tvm(options.python, scripts, SECONDS_EACH)):
        outcome, lines = compare(ask_us(options.tool, script), theirs)
        outcomes[outcome] += 1
        if outcome not in AGREEMENTS:
            print(f"{script.label}: {outcome}", *lines[: options.lines], sep="\n    ")
    print(", ".join(f"{outcome}: {count}" for outcome, count in outcomes.most_common()))
    return 0 if set(outcomes) <= set(AGREEMENTS) else 1


if __name__ == "__main__":
    sys.exit(main())
