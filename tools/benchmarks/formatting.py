"""`format` beside `ruff format`, on one thread and without settings or a cache."""

from __future__ import annotations

import argparse
import shutil
import statistics
from pathlib import Path

from real_tvm import load_scripts, write_scripts

from benchmarks.inputs import add_paths
from benchmarks.timing import Command, measure, milliseconds, on_one_thread, table


def add_options(parser: argparse.ArgumentParser) -> None:
    add_paths(
        parser, "--format", "scripts to format beside ruff: a file, a folder or a .jsonl file"
    )


def compare(path: Path, folder: Path, options: argparse.Namespace) -> list[str]:
    sources = [script.source for script in load_scripts(path)]

    def cpu(command: Command) -> list[float]:
        """That of a run that rewrites the files, and of the next, which changes nothing."""
        write_scripts(sources, folder)
        # Both tools exit with 2 if one file of a repository has a syntax error.
        costs = [measure([*command, "--isolated", folder], 1, accept=(0, 2)).cpu for _ in range(2)]
        shutil.rmtree(folder)
        return costs

    ours, theirs = (
        [options.tool, "format", "--jobs=1"],
        on_one_thread([options.ruff, "format", "--no-cache"]),
    )
    runs = [[*cpu(ours), *cpu(theirs)] for _ in range(options.runs)]
    medians = [statistics.median(column) for column in zip(*runs)]
    size = sum(len(source.encode()) for source in sources)
    row = [path.name, f"{len(sources):,}", f"{size / 1e6:.1f} MB"]
    for we, they in zip(medians[:2], medians[2:]):
        row += [milliseconds(we), milliseconds(they), f"{we / they:.2f}"]
    return row


def report(options: argparse.Namespace, scratch: Path) -> None:
    if options.format:
        rows = (compare(path, scratch / "format", options) for path in options.format)
        both = ["Ruff", "We / ruff"]
        table(["Scripts", "Files", "Size", "First run", *both, "Second run", *both], rows)
