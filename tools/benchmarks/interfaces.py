"""The same work through the program, the Python package and the C++ library, beside `print`."""

from __future__ import annotations

import argparse
import importlib
import subprocess
import sys
from pathlib import Path
from typing import Callable

from library_worker import seconds

from benchmarks.inputs import add_paths, unpacked
from benchmarks.timing import Command, measure, milliseconds, run, table

Timings = dict[str, float]


def add_options(parser: argparse.ArgumentParser) -> None:
    add_paths(
        parser,
        "--interfaces",
        "a module, plain or .xz, on which to time each command and library call",
    )


def time_program(script: Path, options: argparse.Namespace) -> Timings:
    graph = script.with_suffix(".json")
    graph.write_bytes(run([options.tool, "dump", "--format=tvm", script], stdout=subprocess.PIPE))
    commands: dict[str, Command] = {
        "print": ["print", "--jobs=1", script],
        "check": ["check", script],
        "format": ["format", "--check", script],
        "migrate": ["migrate", "--check", script],
        "dump": ["dump", "--jobs=1", "--format=tvm", script],
        "print a graph": ["print", "--jobs=1", graph],
        "diff": ["diff", "--jobs=1", script, script],
        "graph": ["graph", "--jobs=1", script],
    }
    return {
        work: measure([options.tool, *command], options.runs, accept=(0, 1)).cpu
        for work, command in commands.items()
    }


def time_python(script: Path, options: argparse.Namespace) -> Timings:
    sys.path.insert(0, str(options.tool.resolve().parents[1] / "python"))
    ts = importlib.import_module("tvmscript")
    text = script.read_text(encoding="utf-8")
    node, twin = ts.parse(text), ts.parse(text)
    graph = ts.save_json(node)
    calls: dict[str, Callable[[], object]] = {
        "print": lambda: ts.parse(text).script(),
        "check": lambda: ts.check(text),
        "format": lambda: ts.format_source(text),
        "migrate": lambda: ts.migrate(text),
        "dump": lambda: ts.save_json(ts.parse(text)),
        "print a graph": lambda: ts.load_json(graph).script(),
        "diff": lambda: ts.diff(ts.parse(text), ts.parse(text)),
        "graph": lambda: ts.graph(ts.parse(text)),
        "equality": lambda: ts.structural_equal(node, twin),
        "hash": lambda: ts.structural_hash(node),
        "walk": lambda: ts.post_order_visit(node, lambda part: None),
        "mutate": lambda: ts.mutate(node, lambda part: None),
        "simplify": lambda: ts.simplify(node, node),
    }
    return {work: seconds(call, options.runs) for work, call in calls.items()}


def time_cpp(script: Path, options: argparse.Namespace) -> Timings:
    probe = options.tool.with_name("library_probe")
    lines = run([probe, script, options.runs], stdout=subprocess.PIPE).decode().splitlines()
    return {work: float(cpu) for work, cpu in (line.split("\t") for line in lines)}


def cell(timings: Timings, work: str) -> str:
    if work not in timings:
        return ""
    return f"{milliseconds(timings[work])} ({timings[work] / timings['print']:.2f})"


def report(options: argparse.Namespace, scratch: Path) -> None:
    for path in options.interfaces:
        script = unpacked(path, scratch / "module.py")
        columns = [time(script, options) for time in (time_program, time_python, time_cpp)]
        rows = ([work, *(cell(timings, work) for timings in columns)] for work in columns[-1])
        table([path.name, "Program", "Python", "C++"], rows)
