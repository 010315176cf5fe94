"""Time commands, and write the figures."""

from __future__ import annotations

import os
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Sequence

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float


def run(
    command: Command,
    stdin: Path = Path(os.devnull),
    stdout: int = subprocess.DEVNULL,
    accept: Sequence[int] = (0,),
) -> bytes:
    with stdin.open("rb") as source:
        arguments = [str(part) for part in command]
        done = subprocess.run(
            arguments, stdin=source, stdout=stdout, stderr=subprocess.PIPE, check=False
        )
    if done.returncode not in accept:
        sys.exit(f"`{' '.join(arguments)}` failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def on_one_thread(ruff: Command) -> Command:
    return ["env", "RAYON_NUM_THREADS=1", *ruff]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(
    command: Command, runs: int, stdin: Path = Path(os.devnull), accept: Sequence[int] = (0,)
) -> Cost:
    cpus, walls = [], []
    for _ in range(runs):
        cpu, wall = children_cpu(), time.perf_counter()
        run(command, stdin, accept=accept)
        walls.append(time.perf_counter() - wall)
        cpus.append(children_cpu() - cpu)
    return Cost(statistics.median(cpus), statistics.median(walls))


def peak_memory(command: Command) -> str:
    """GNU time measures it: a child of this process would report at least our own peak."""
    if not shutil.which("time") or platform.system() != "Linux":
        return "needs GNU time"
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "-f", "%M", "-o", report.name, *command])
        return f"{int(report.read()) * 1024 / 1e6:.1f} MB"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{2 if seconds < 0.01 else 1}f} ms"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:,.0f}x"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("\n|", " | ".join(columns), "|\n|---|" + "--:|" * (len(columns) - 1))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
