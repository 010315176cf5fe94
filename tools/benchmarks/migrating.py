"""`migrate` beside our own `check`. It runs with `--check`, which does all but write the files."""

from __future__ import annotations

import argparse
from pathlib import Path

from benchmarks.inputs import as_folder
from benchmarks.timing import measure, milliseconds, table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--migrate",
        action="append",
        default=[],
        nargs=2,
        metavar=("VERSION", "PATH"),
        help="files of that release to migrate: a folder or a .jsonl file",
    )


def compare(version: str, label: str, folder: Path, options: argparse.Namespace) -> list[str]:
    flags = ["--isolated", "--tvm-version", version, folder]
    migrate = measure([options.tool, "migrate", "--check", *flags], options.runs, accept=(0, 1)).cpu
    check = measure([options.tool, "check", "--exit-zero", *flags], options.runs).cpu
    return [label, version, milliseconds(migrate), milliseconds(check), f"{migrate / check:.2f}"]


def report(options: argparse.Namespace, scratch: Path) -> None:
    if not options.migrate:
        return
    rows = (
        compare(version, path, as_folder(Path(path), scratch / f"migrate_{number}"), options)
        for number, (version, path) in enumerate(options.migrate)
    )
    table(["Folder", "From", "`migrate`", "`check`", "Ratio"], rows)
