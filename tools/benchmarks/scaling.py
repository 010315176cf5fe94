"""What ten times the input costs, in each direction of growth.py and for each command."""

from __future__ import annotations

import argparse
import re
import resource
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Sequence

from benchmarks.growth import DIRECTIONS, LARGE_DUMP, SMALLEST, Direction
from benchmarks.timing import children_cpu, table

FACTOR = 10
#: A run that takes this much CPU time is stopped.
MOST_SECONDS = 2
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


class Growth(NamedTuple):
    """The larger run, and its ratios to the smaller."""

    large: Usage
    time: float
    memory: float

    def __str__(self) -> str:
        usage = f"{self.large.seconds * 1e3:,.0f} ms, {self.large.kilobytes * 1024 / 1e6:,.0f} MB"
        return f"{self.time:.1f} / {self.memory:.1f} ({usage})"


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


def count_instructions(command: Sequence[object], scratch: Path) -> int:
    counts = scratch / "cachegrind.out"
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"]
    subprocess.run([*counter, *map(str, command)], capture_output=True, check=False)
    return int(counts.read_text().rpartition("summary:")[2])


def grow(
    direction: Direction, name: str, options: argparse.Namespace, scratch: Path
) -> Growth | str:
    if direction.is_folder and name in ("print", "dump"):
        return ""
    is_large = direction is LARGE_DUMP
    as_dump = is_large or options.scaling_as == "dump"
    is_oldest = name == "migrate" or options.scaling_as == "0.23" or direction.is_only_oldest
    version = "0.23" if is_oldest else "0.27"
    flags = ["--isolated", *([] if name == "format" else ["--tvm-version", version])]
    worst_status = direction.has_errors + (name not in ("print", "dump"))
    command = [options.tool, *COMMANDS[name], *flags, "--jobs", 1]
    paths = [
        write(each, factor * each.size, version, as_dump, scratch / f"scaling-{number}")
        for number, (each, factor) in enumerate(
            ((SMALLEST, 1), (direction, 1), (direction, FACTOR))
        )
    ]
    if options.scaling_instructions:
        first, fewer, more = (count_instructions([*command, path], scratch) for path in paths)
        return f"{(more - first) / (fewer - first):.1f}"
    # The sizes take turns, so that a machine whose speed drifts treats them alike.
    usages: dict[Path, list[Usage]] = {path: [] for path in paths}
    for path in paths * options.runs:
        usage = use([*command, path], 60 if is_large else MOST_SECONDS, worst_status)
        if usage is None:
            return "stopped"
        usages[path].append(usage)
    start, small, large = map(min, usages.values())
    # With the start of the process left in, a short run could hide a quadratic cost.
    time = (large.seconds - start.seconds) / (small.seconds - start.seconds)
    return Growth(large, time, large.kilobytes / small.kilobytes)


def summary(column: Sequence[Growth | str], pick: Callable[[list[float]], float]) -> str:
    growths = [growth for growth in column if isinstance(growth, Growth)]
    if not growths or "stopped" in column:
        return ""
    time, memory = pick([g.time for g in growths]), pick([g.memory for g in growths])
    return f"{time:.1f} / {memory:.1f}"


def rows(options: argparse.Namespace, scratch: Path) -> Iterator[list[str]]:
    measured = []
    for direction in DIRECTIONS:
        if re.search(options.scaling, direction.name):
            measured.append(
                [grow(direction, name, options, scratch) for name in options.scaling_of]
            )
            yield [direction.name, *map(str, measured[-1])]
    if options.scaling_instructions:
        return
    yield ["the median", *(summary(column, statistics.median) for column in zip(*measured))]
    yield ["the worst", *(summary(column, max) for column in zip(*measured))]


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
    parser.add_argument(
        "--scaling-instructions",
        action="store_true",
        help="count instructions with Valgrind instead, which no cache or other load affects",
    )
    parser.add_argument("--scaling-of", nargs="+", choices=COMMANDS, default=list(COMMANDS))


def report(options: argparse.Namespace, scratch: Path) -> None:
    if options.scaling is None:
        return
    if not shutil.which("time"):
        sys.exit("--scaling needs GNU time")
    measure = "instructions" if options.scaling_instructions else "CPU / memory"
    table([f"Times the {measure} for ten times the", *options.scaling_of], rows(options, scratch))
