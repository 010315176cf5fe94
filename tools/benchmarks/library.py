"""The Python package beside a real TVM 0.27, both in the Python that has TVM."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
from pathlib import Path

from real_tvm import TOOLS

from benchmarks.inputs import add_paths, require_tvm, unpacked
from benchmarks.timing import milliseconds, run, table

TIME_IMPORT = """\
import sys, time
sys.path.insert(0, sys.argv[2])
start = time.process_time()
__import__(sys.argv[1])
print(time.process_time() - start)
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add_paths(
        parser, "--library", "a printed module, plain or .xz, on which to time the Python package"
    )


def row(work: str, ours: float, theirs: float) -> list[str]:
    return [work, milliseconds(ours), milliseconds(theirs), f"{theirs / ours:,.1f}x"]


def report(options: argparse.Namespace, scratch: Path) -> None:
    if not options.library:
        return
    require_tvm(options, "--library")
    package = options.tool.resolve().parents[1] / "python"
    # As an installer does.
    run([options.python, "-m", "compileall", "-q", package])

    def import_time(module: str, runs: int) -> float:
        command = [options.python, "-c", TIME_IMPORT, module, package]
        return statistics.median(float(run(command, stdout=subprocess.PIPE)) for _ in range(runs))

    columns = ["Our CPU", "TVM's CPU", "Speed-up"]
    imports = import_time("tvmscript", options.runs), import_time("tvm", min(options.runs, 3))
    table(["Start", *columns], [row("`import`", *imports)])
    for path in options.library:
        plain = unpacked(path, scratch / "model.py")
        worker = [options.python, TOOLS / "library_worker.py", package, plain, options.runs]
        timings = json.loads(run(worker, stdout=subprocess.PIPE))
        table([path.name, *columns], [row(*timing) for timing in timings])
