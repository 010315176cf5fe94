"""What ten times the input costs, in each direction of growth.py and for each command."""

from __future__ import annotations

import argparse
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Sequence

from benchmarks.growth import DIRECTIONS, LARGE_DUMP, Direction
from benchmarks.timing import children_cpu, table

FACTOR = 10
#: A run that takes this much CPU time is stopped.
MOST_SECONDS = 1
IMPORTS = "from tvm.script import ir as I, relax as R, tir as T\n"
NEWER_SPELLINGS = {
    "tir as T": "tirx as T",
    "T.prim_func": "T.prim_func(s_tir=True)",
    "T.block": "T.sblock",
    "T.alloc_buffer": "T.sblock_alloc_buffer",
    "T.macro": "T.inline",
    "out_sinfo": "out_ty",
}
COMMANDS = {
    "print": ["print"],
    "check": ["check"],
    "dump": ["dump"],
    "format": ["format", "--check"],
    "migrate": ["migrate", "--check"],
}


class Usage(NamedTuple):
    seconds: float
    kilobytes: int


def write(direction: Direction, size: int, version: str, as_dump: bool, folder: Path) -> Path:
    text = ("" if as_dump else IMPORTS) + direction.script(size)
    for old, new in NEWER_SPELLINGS.items() if version == "0.27" else ():
        text = text.replace(old, new)
    if version == "0.23":
        text = text.replace("T.let[T.int32]", "T.int32")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number in range(size if direction.is_folder else 1):
        (folder / f"script_{number}.py").write_bytes(text.encode())
    return folder if direction.is_folder else folder / "script_0.py"


def use(command: Sequence[object], seconds: int, worst_status: int) -> Usage | None:
    """None for a run that was stopped. GNU time reports the memory; see `peak_memory`."""
    before = children_cpu()
    done = subprocess.run(
        ["time", "-f", "%M", *map(str, command)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        check=False,
    )
    used = children_cpu() - before
    if done.returncode > 128 and used > 0.9 * seconds:
        return None
    if not 0 <= done.returncode <= worst_status:
        sys.exit(f"`{' '.join(map(str, command))}` failed:\n{done.stderr.decode()[:2000]}")
    return Usage(used, int(done.stderr.split()[-1]))


def cell(direction: Direction, name: str, options: argparse.Namespace, scratch: Path) -> str:
    if direction.is_folder and name in ("print", "dump"):
        return ""
    is_large = direction is LARGE_DUMP
    version = "0.23" if name == "migrate" or options.scaling_as == "0.23" else "0.27"
    flags = ["--isolated", *([] if name == "format" else ["--tvm-version", version])]
    worst_status = direction.has_errors + (name not in ("print", "dump"))
    least = []
    for size in (direction.size, FACTOR * direction.size):
        as_dump = is_large or options.scaling_as == "dump"
        path = write(direction, size, version, as_dump, scratch / "scaling")
        command = [options.tool, *COMMANDS[name], *flags, "--jobs", 1, path]
        usages = []
        for _ in range(options.runs):
            usage = use(command, 60 if is_large else MOST_SECONDS, worst_status)
            if usage is None:
                return "stopped"
            usages.append(usage)
        least.append(min(usages))
    launch = min(filter(None, (use(["true"], MOST_SECONDS, 0) for _ in range(3)))).seconds
    small, large = (Usage(usage.seconds - launch, usage.kilobytes) for usage in least)
    ratios = f"{large.seconds / small.seconds:.1f} / {large.kilobytes / small.kilobytes:.1f}"
    return f"{ratios} ({large.seconds * 1e3:,.0f} ms, {large.kilobytes * 1024 / 1e6:,.0f} MB)"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scaling",
        nargs="?",
        const="",
        metavar="REGEX",
        help="time ten times the input, in all directions or in those whose names match",
    )
    parser.add_argument(
        "--scaling-as",
        choices=("0.27", "0.23", "dump"),
        default="0.27",
        help="how the scripts are spelt; `migrate` always reads 0.23",
    )
    parser.add_argument("--scaling-of", nargs="+", choices=COMMANDS, default=list(COMMANDS))


def report(options: argparse.Namespace, scratch: Path) -> None:
    if options.scaling is None:
        return
    if not shutil.which("time"):
        sys.exit("--scaling needs GNU time")
    rows = (
        [direction.name, *(cell(direction, name, options, scratch) for name in options.scaling_of)]
        for direction in DIRECTIONS
        if re.search(options.scaling, direction.name)
    )
    table(["Times the CPU / memory for ten times the", *options.scaling_of], rows)
