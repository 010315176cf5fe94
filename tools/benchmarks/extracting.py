"""A long log, and a folder of notebooks beside ruff."""

from __future__ import annotations

import argparse
import base64
import json
import os
from pathlib import Path

from real_tvm import load_scripts

from benchmarks.timing import measure, milliseconds, peak_memory, table

LOG_BYTES = 50_000_000
CELLS = 10
PICTURE_BYTES = 30_000


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--log", nargs="+", default=[], type=Path, help="dumps to string together into a 50 MB log"
    )
    parser.add_argument(
        "--notebooks", type=Path, help="a .jsonl file whose `source`s become the cells of notebooks"
    )


def write_log(dumps: list[str], path: Path, margin: str) -> int:
    """As in a real pipeline, two passes in three change nothing. Returns the number of dumps."""
    count = 0
    with path.open("w") as log:
        while log.tell() < LOG_BYTES:
            banner = f'After Running Pass: transform.PassInfo(opt_level=0, name="Pass{count}")'
            lines = [banner, *dumps[count // 3 % len(dumps)].splitlines()]
            log.writelines(f"{margin}{line}\n" for line in lines)
            count += 1
    return count


def time_log(label: str, margin: str, options: argparse.Namespace, scratch: Path) -> list[str]:
    path = scratch / "passes.log"
    count = write_log([dump.read_text() for dump in options.log], path, margin)
    commands = [
        [options.tool, *flags, "--isolated", path]
        for flags in (["print", "--list-passes"], ["print"], ["check", "--exit-zero"])
    ]
    times = [milliseconds(measure(command, options.runs).cpu) for command in commands]
    return [label, str(count), *times, peak_memory(commands[-1])]


def write_notebooks(sources: list[str], folder: Path, picture: bytes) -> None:
    data = {"image/png": base64.b64encode(picture).decode()}
    outputs = [{"output_type": "display_data", "data": data, "metadata": {}}] if picture else []
    code: dict[str, object] = {"cell_type": "code", "execution_count": None, "metadata": {}}
    folder.mkdir()
    for start in range(0, len(sources), CELLS):
        cells = [
            {**code, "outputs": outputs if number == 0 else [], "source": source.splitlines(True)}
            for number, source in enumerate(sources[start : start + CELLS])
        ]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        (folder / f"lesson_{start}.ipynb").write_text(json.dumps(notebook, indent=1))


def time_notebooks(label: str, folder: Path, options: argparse.Namespace) -> list[str]:
    files = list(folder.iterdir())
    row = [label, str(len(files)), f"{sum(file.stat().st_size for file in files) / 1e6:.1f} MB"]
    for flags in (["check", "--output-format=concise"], ["format", "--check"]):
        for tool in ([options.tool, *flags], [options.ruff, *flags, "--no-cache"]):
            cost = measure([*tool, "--isolated", folder], options.runs, accept=(0, 1))
            row.append(milliseconds(cost.cpu))
    return row


def report(options: argparse.Namespace, scratch: Path) -> None:
    if options.log:
        margins = {"Plain": "", "Time stamps and colour": "\x1b[2m2027-01-02T10:00:00.123Z\x1b[0m "}
        table(
            ["Log", "Dumps", "`--list-passes`", "`print`", "`check`", "Peak memory"],
            (time_log(label, margin, options, scratch) for label, margin in margins.items()),
        )
    if options.notebooks:
        sources = [script.source for script in load_scripts(options.notebooks)]
        pictures = {"No outputs": b"", "A picture each": os.urandom(PICTURE_BYTES)}
        for label, picture in pictures.items():
            write_notebooks(sources, scratch / label, picture)
        table(
            ["Notebooks", "Files", "Size", "`check`", "Ruff", "`format --check`", "Ruff"],
            (time_notebooks(label, scratch / label, options) for label in pictures),
        )
