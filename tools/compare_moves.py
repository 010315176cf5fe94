#!/usr/bin/env python3
"""Check what `migrate` does to TVM's Python names against a real TVM.

Each name in the table of moves, in `--names` and in the `--old` release is migrated to the release
that `--python` has. It must then exist there, or be reported. The status is 1 if one is neither.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from real_tvm import TOOLS, add_program_options, tvm_version

TABLE = TOOLS.parent / "src/migrate/host/moves.cc"


@dataclass(frozen=True)
class Outcome:
    name: str
    is_reported: bool


def table_names(version: str) -> list[str]:
    """The old name of each move and removal up to `version`."""
    text = re.sub(r'"\s+"', "", TABLE.read_text())
    for name, value in re.findall(r'string_view (k\w+) =\s*("[^"]*");', text):
        text = re.sub(rf"\b{name}\b(?! =)", value, text)
    moves, removals = text.split("kKeys")[0].split("kRemovals")
    rows = re.findall(r'\{k(\d+), "([^"]+)", "[^"]+"(?:,\s*"([^"]+)")?', moves)
    rows += re.findall(r'\{k(\d+), "([^"]+)",\s*"([^"]+)"', removals)
    return [
        f"{module}.{member.split('>')[0]}".rstrip(".").replace("*", "any")
        for release, module, members in rows
        if f"0.{release}" <= version
        for member in members.split(" ")
    ]


def ask(python: str, names: list[str] | None) -> list[str]:
    """Those of `names` that the release has; for None, all that it defines."""
    worker = [python, "-B", str(TOOLS / "tvm_python_names.py")]
    answer = subprocess.check_output(worker, input=json.dumps(names), text=True)
    found: list[str] = json.loads(answer.splitlines()[-1])
    return found


def migrate(tool: Path, version: str, names: list[str]) -> dict[str, Outcome]:
    command = [str(tool), "migrate", "--to", version, "-"]
    source = "\n".join(["import tvm", *names, ""])
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    reported = {int(row) for row in re.findall(r":(\d+):\d+", done.stderr)}
    lines = done.stdout.splitlines()[-len(names) :]
    return {
        name: Outcome(line, row in reported)
        for row, (name, line) in enumerate(zip(names, lines), 2)
    }


def print_share(rows: list[list[str]], outcomes: dict[str, Outcome], faults: list[str]) -> None:
    """A name has a counterpart if the table knows one, or if its row gives a lead."""
    rewritten = with_lead = others = 0
    for name, uses, lead in rows:
        if not outcomes[name].is_reported and name not in faults:
            rewritten += int(uses)
        elif lead:
            with_lead += int(uses)
        else:
            others += int(uses)
    share = rewritten / (rewritten + with_lead)
    print(f"{rewritten} of {rewritten + with_lead} uses with a counterpart rewritten ({share:.1%})")
    print(f"{others} uses have none")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_options(parser)
    parser.add_argument("--old", help="a Python that can import an earlier TVM")
    parser.add_argument("--names", type=Path, help="a header, then: name, uses, lead, with tabs")
    options = parser.parse_args()
    lines = options.names.read_text().splitlines()[1:] if options.names else []
    rows = [line.split("\t") for line in lines]
    old = ask(options.old, None) if options.old else []
    version = tvm_version(options.python)
    names = sorted({*table_names(version), *old, *(row[0] for row in rows)})
    outcomes = migrate(options.tool, version, names)
    known = set(ask(options.python, [outcome.name for outcome in outcomes.values()]))
    faults = [
        name
        for name, outcome in outcomes.items()
        if not outcome.is_reported and outcome.name not in known
    ]
    for name in faults:
        print(f"{name} becomes {outcomes[name].name}, which does not exist")
    print(f"{len(names)} names, {len(faults)} neither found nor reported")
    if rows:
        print_share(rows, outcomes, faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
