"""`format` beside `ruff format`, neither with settings or a cache. Each run gets fresh copies."""

from __future__ import annotations

import argparse
import shutil
import statistics
from pathlib import Path

from real_tvm import load_scripts

from benchmarks.timing import Command, measure, milliseconds, table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        action="append",
        default=[],
        type=Path,
        help="scripts to format beside ruff: a file, a folder or a .jsonl file",
    )


def compare(path: Path, folder: Path, options: argparse.Namespace) -> list[str]:
    sources = [script.source.encode() for script in load_scripts(path)]

    def cpu(command: Command) -> float:
        folder.mkdir()
        for number, source in enumerate(sources):
            (folder / f"script_{number}.py").write_bytes(source)
        cost = measure([*command, "--isolated", folder], 1)
        shutil.rmtree(folder)
        return cost.cpu

    commands = ([options.tool, "format"], [options.ruff, "format", "--no-cache"])
    runs = [[cpu(command) for command in commands] for _ in range(options.runs)]
    we, they = map(statistics.median, zip(*runs))
    row = [path.name, f"{len(sources):,}", f"{sum(map(len, sources)) / 1e6:.1f} MB"]
    return [*row, milliseconds(we), milliseconds(they), f"{we / they:.2f}"]


def report(options: argparse.Namespace, scratch: Path) -> None:
    if options.format:
        rows = (compare(path, scratch / "format", options) for path in options.format)
        table(["Scripts", "Files", "Size", "Our CPU", "Ruff's CPU", "We / ruff"], rows)
