"""Does the same work with our package and with TVM, and prints `[work, ours, theirs]` in seconds.

Usage: library_worker.py PACKAGE_FOLDER SCRIPT RUNS
"""

from __future__ import annotations

import importlib
import json
import pickle
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

ENOUGH_SECONDS = 2


def seconds(work: Callable[[], object], runs: int) -> float:
    """The median CPU time. Slow work is run fewer times."""
    times: list[float] = []
    while len(times) < runs and sum(times) < ENOUGH_SECONDS:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    text, runs = Path(sys.argv[2]).read_text(encoding="utf-8"), int(sys.argv[3])
    ts, tvm, ffi = map(importlib.import_module, ("tvmscript", "tvm", "tvm_ffi"))
    from_source = importlib.import_module("tvm.script").from_source
    read: list[Any] = []
    reading = seconds(lambda: read.append(from_source(text)), runs)
    ours, theirs = ts.parse(text), read.pop()
    our_twin, their_twin = ts.parse(text), tvm.ir.load_json(tvm.ir.save_json(theirs))
    if not (ts.structural_equal(ours, our_twin) and ffi.structural_equal(theirs, their_twin)):
        sys.exit("a module does not equal its twin, so equality would stop early")

    def visit(node: object) -> None:
        """What a walk does at each node."""

    def walk() -> None:
        for node in ours.walk():
            visit(node)

    printing = seconds(theirs.script, runs)
    rows = [
        ["parse and print", seconds(lambda: ts.parse(text).script(), runs), reading + printing],
        ["read into TVM", seconds(lambda: ts.to_tvm(ts.parse(text)), runs), reading],
    ]
    pairs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "equality": (
            lambda: ts.structural_equal(ours, our_twin),
            lambda: ffi.structural_equal(theirs, their_twin),
        ),
        "hash": (lambda: ts.structural_hash(ours), lambda: ffi.structural_hash(theirs)),
        "JSON and back": (
            lambda: ts.load_json(ts.save_json(ours)),
            lambda: tvm.ir.load_json(tvm.ir.save_json(theirs)),
        ),
        "pickle and back": (
            lambda: pickle.loads(pickle.dumps(ours)),
            lambda: pickle.loads(pickle.dumps(theirs)),
        ),
        "walk": (walk, lambda: ffi.structural_walk(theirs, visit)),
    }
    rows += [[work, seconds(we, runs), seconds(they, runs)] for work, (we, they) in pairs.items()]
    print(json.dumps(rows))


if __name__ == "__main__":
    main()
