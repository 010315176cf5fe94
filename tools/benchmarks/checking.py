"""`check` beside ruff's default rules, on one thread and without settings or a cache."""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path

from benchmarks.inputs import add_paths, as_folder
from benchmarks.timing import measure, milliseconds, on_one_thread, peak_memory, run, table


def add_options(parser: argparse.ArgumentParser) -> None:
    add_paths(
        parser,
        "--check",
        "files to check beside ruff: a folder, or a .jsonl file whose `source`s become one",
    )


def compare(label: str, folder: Path, options: argparse.Namespace) -> list[str]:
    flags = ["check", "--isolated", "--exit-zero", "--output-format=concise", folder]
    ours, theirs = [options.tool, *flags, "--jobs=1"], [options.ruff, *flags, "--no-cache"]
    files = run([*ours, "--show-files"], stdout=subprocess.PIPE).decode().splitlines()
    size = sum(Path(file).stat().st_size for file in files)
    we, they = measure(ours, options.runs).cpu, measure(on_one_thread(theirs), options.runs).cpu
    row = [label, f"{len(files):,}", f"{size / 1e6:.1f} MB"]
    return [*row, milliseconds(we), milliseconds(they), f"{we / they:.2f}", peak_memory(ours)]


def report(options: argparse.Namespace, scratch: Path) -> None:
    if not options.check:
        return
    rows = (
        compare(path.name, as_folder(path, scratch / f"check_{number}"), options)
        for number, path in enumerate(options.check)
    )
    table(["Folder", "Files", "Size", "Our CPU", "Ruff's CPU", "We / ruff", "Peak memory"], rows)
