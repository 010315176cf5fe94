"""`diff` beside a real TVM 0.27, which reads both models and asks only whether they are equal."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from real_tvm import Script, ask_tvm, read_text

from benchmarks.inputs import TVM_SECONDS, require_tvm
from benchmarks.timing import measure, milliseconds, ratio, table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--diff",
        action="append",
        default=[],
        nargs=2,
        type=Path,
        metavar=("BEFORE", "AFTER"),
        help="two printed modules to compare, plain or .xz",
    )


def compare(paths: list[Path], options: argparse.Namespace, scratch: Path) -> list[str]:
    texts = [read_text(path) for path in paths]
    files = [scratch / "before.py", scratch / "after.py"]
    for file, text in zip(files, texts):
        file.write_bytes(text.encode())
    script = Script("", texts[0], from_source=True, against=texts[1])
    (theirs,) = ask_tvm(options.python, [script], TVM_SECONDS)
    if theirs.error:
        sys.exit(f"TVM cannot compare {paths[0]} and {paths[1]}: {theirs.error}")
    status = 1 if theirs.text == "different" else 0
    ours = measure([options.tool, "diff", "--isolated", *files], options.runs, accept=[status]).cpu
    times = [milliseconds(ours), milliseconds(theirs.seconds), ratio(theirs.seconds, ours)]
    return [f"{paths[0].name}, {paths[1].name}", theirs.text, *times]


def report(options: argparse.Namespace, scratch: Path) -> None:
    if not options.diff:
        return
    require_tvm(options, "--diff")
    rows = (compare(paths, options, scratch) for paths in options.diff)
    table(["Models", "Both find them", "`diff`", "TVM's CPU", "Speed-up"], rows)
