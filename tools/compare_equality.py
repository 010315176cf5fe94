#!/usr/bin/env python3
"""Check that `tvmscript diff` and a real TVM's `structural_equal` agree on changed scripts.

The first file holds JSON lines with an `id` and a `source`. Those of the second are changed copies:
their `id` is that of the original, a `~` and anything else, and `name` selects the definition.
Copies with an `error`, which TVM rejects, are left out. TVM runs the scripts, so trust them first.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from real_tvm import Script, add_program_options, ask_tvm, read_records, tvm_version

TVM_SECONDS = 60
# `diff` pairs the variables that neither side defines, since two files cannot share one.
AGREEING = {("equal", "equal"), ("mapped", "equal"), ("different", "different")}


def our_verdict(tool: Path, version: str, pair: Script, folder: Path) -> str:
    (folder / "a.py").write_bytes(pair.source.encode())
    (folder / "b.py").write_bytes(pair.against.encode())
    flags = ["--isolated", "--tvm-version", version, "--name", pair.name]
    command = [str(tool.resolve()), "diff", *flags, "a.py", "b.py"]
    status = subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode
    return {0: "equal", 1: "different", 2: "not compared"}.get(status, f"status {status}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_options(parser)
    parser.add_argument("originals", type=Path)
    parser.add_argument("copies", type=Path)
    options = parser.parse_args()

    originals = {record["id"]: record["source"] for record in read_records(options.originals)}
    pairs = [
        Script(copy["id"], originals[copy["id"].split("~")[0]], copy["name"], False, copy["source"])
        for copy in read_records(options.copies)
        if "error" not in copy
    ]
    version = tvm_version(options.python)
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for pair, answer in zip(pairs, ask_tvm(options.python, pairs, TVM_SECONDS)):
            verdicts = (
                answer.text or "failed",
                our_verdict(options.tool, version, pair, Path(folder)),
            )
            counts[verdicts] += 1
            if verdicts not in AGREEING:
                print(f"{pair.label}: TVM {verdicts[0]}, we {verdicts[1]} {answer.error[:100]}")
    for (theirs, ours), count in counts.most_common():
        print(f"{count:6}  TVM {theirs}, we {ours}")
    return 0 if counts.keys() <= AGREEING else 1


if __name__ == "__main__":
    sys.exit(main())
