#!/usr/bin/env python3
"""Fail if any conformance group passes fewer cases than tests/conformance.json records.

That file maps each suite to its groups' counts. Only the suites in it are run.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECORD = ROOT / "tests/conformance.json"


def measure(scorer: str, tool: str, suites: list[str]) -> dict[str, dict[str, int]]:
    # The scorer's status is 1 whenever a case fails, so only its output tells whether it ran.
    command = [scorer, "--json", "--tool", tool, *suites]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    if not output:
        sys.exit(f"{scorer} gave no scores")
    counts: dict[str, dict[str, int]] = {}
    for row in json.loads(output):
        counts.setdefault(row["suite"], {})[f"{row['version']} {row['group']}"] = row["passed"]
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", help="the corpus's `conformance` program")
    parser.add_argument("--tool", default=str(ROOT / "build/bin/tvmscript"))
    parser.add_argument(
        "--update",
        nargs="*",
        metavar="SUITE",
        help="record the present counts, and start recording any suites that are named",
    )
    options = parser.parse_args()

    recorded: dict[str, dict[str, int]] = json.loads(RECORD.read_text())
    suites = sorted({*recorded, *(options.update or [])})
    counts = measure(options.scorer, options.tool, suites) if suites else {}
    if options.update is not None:
        RECORD.write_text(json.dumps(counts, indent=2, sort_keys=True) + "\n")
        return 0

    falls = 0
    for suite, groups in recorded.items():
        for group, before in groups.items():
            now = counts.get(suite, {}).get(group, 0)
            falls += now < before
            if now != before:
                print(
                    f"{suite} {group}: {'fell' if now < before else 'rose'} from {before} to {now}"
                )
    print(f"{falls} of {sum(map(len, recorded.values()))} conformance groups fell")
    return 1 if falls else 0


if __name__ == "__main__":
    sys.exit(main())
