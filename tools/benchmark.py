#!/usr/bin/env python3
"""Time us beside a real TVM 0.27 and beside ruff, and print the figures as Markdown tables.

Our times are those of the whole process, and the median of several runs. Each job runs if its
inputs are given. tools/build_models.py writes models to time.
"""

from __future__ import annotations

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import (
    checking,
    comparing,
    extracting,
    formatting,
    interfaces,
    library,
    migrating,
    printing,
    scaling,
    serving,
)
from real_tvm import add_program_options

JOBS = (
    printing,
    checking,
    formatting,
    migrating,
    comparing,
    extracting,
    serving,
    library,
    interfaces,
    scaling,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_options(parser, needs_tvm=False)
    parser.add_argument("--runs", type=int, default=11, help="of each of our commands")
    parser.add_argument("--ruff", default="ruff", help="the ruff program")
    for job in JOBS:
        job.add_options(parser)
    options = parser.parse_args()

    print(f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        for job in JOBS:
            job.report(options, Path(scratch))


if __name__ == "__main__":
    main()
