"""`print` beside a real TVM 0.27, whose times leave its import out except in the start-up table."""

from __future__ import annotations

import argparse
import io
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

from real_tvm import TOOLS, Script, ask_tvm, load_scripts, read_text

from benchmarks.inputs import TVM_SECONDS, add_paths
from benchmarks.timing import measure, milliseconds, peak_memory, ratio, run, table

SMALL_FILE = TOOLS.parent / "examples/mlp.py"
PRINT_WITH_TVM = "import runpy, sys; print(runpy.run_path(sys.argv[1])['MLP'].script())"


@dataclass(frozen=True)
class Benchmark:
    tool: Path
    python: str
    runs: int
    scratch: Path

    def model(self, path: Path) -> list[str]:
        text = read_text(path)
        plain = self.scratch / "model.py"
        plain.write_bytes(text.encode())
        command = [self.tool, "print", "--jobs", 1, plain]
        printed = run(command, stdout=subprocess.PIPE).decode()
        ours = measure(command, self.runs)
        row = [path.name, f"{plain.stat().st_size / 1e3:,.0f} KB"]
        shared = [self.tool, "print", "--jobs", 2, plain]
        row += [milliseconds(ours.cpu), milliseconds(ours.wall)]
        row += [f"{ours.wall / measure(shared, self.runs).wall:.2f}", peak_memory(shared)]
        row.append(peak_memory([self.tool, "check", "--exit-zero", plain]))
        dumping = measure([self.tool, "dump", "--jobs", 1, plain], self.runs)
        row.append(f"{dumping.cpu / ours.cpu:.2f}")

        (theirs,) = ask_tvm(self.python, [Script(path.name, text, from_source=True)], TVM_SECONDS)
        if theirs.error:
            return [*row, "cannot read it", "", "as the input" if printed == text else "differs"]
        verdict = "same" if printed == theirs.text else "differs"
        return [*row, milliseconds(theirs.seconds), ratio(theirs.seconds, ours.cpu), verdict]

    def start_up(self) -> list[list[str]]:
        ours = measure([self.tool, "print", SMALL_FILE], self.runs * 10)
        theirs = measure([self.python, "-c", PRINT_WITH_TVM, SMALL_FILE], min(self.runs, 3))
        return [
            [clock, milliseconds(we), milliseconds(they), ratio(they, we)]
            for clock, we, they in [("CPU", ours.cpu, theirs.cpu), ("Wall", ours.wall, theirs.wall)]
        ]

    def write_records(self, scripts: Iterable[Script]) -> Path:
        """The input of tools/print_probe."""
        path = self.scratch / "records"
        with path.open("wb") as records:
            for script in scripts:
                source = script.source.encode()
                records.write(f"{len(source)} {script.name}\n".encode() + source)
        return path

    def many(self, path: Path) -> list[str]:
        """Only the scripts that both sides print are timed."""
        scripts = load_scripts(path)
        probe = [self.tool.with_name("print_probe")]
        output = io.BytesIO(run(probe, self.write_records(scripts), subprocess.PIPE))
        texts = [output.read(int(output.readline())).decode() for _ in scripts]
        answers = ask_tvm(self.python, scripts, TVM_SECONDS)
        both = [i for i in range(len(scripts)) if texts[i] and answers[i].text]
        if not both:
            sys.exit(f"{path} has no script that both sides print")

        ours = measure(probe, self.runs, self.write_records(scripts[i] for i in both)).cpu
        theirs = sum(answers[i].seconds for i in both)
        same = sum(texts[i] == answers[i].text for i in both)
        counts = [f"{count:,}" for count in (len(scripts), len(both), same)]
        return [path.name, *counts, milliseconds(ours), milliseconds(theirs), ratio(theirs, ours)]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", type=Path, help="printed modules, plain or .xz")
    add_paths(
        parser,
        "--scripts",
        "small scripts to time in one process: a folder, or a .jsonl file with `source`s",
    )


def report(options: argparse.Namespace, scratch: Path) -> None:
    if not options.python:
        if options.models or options.scripts:
            sys.exit("models and --scripts are timed beside TVM, so they need --python")
        return
    versus = ["TVM's CPU", "Speed-up"]
    benchmark = Benchmark(options.tool, options.python, options.runs, scratch)
    if options.models:
        ours = ["Our CPU", "Our wall", "Gain of two threads", "Peak memory", "That of `check`"]
        ours.append("`dump` / `print`")
        table(["Model", "Size", *ours, *versus, "Text"], map(benchmark.model, options.models))
    table([SMALL_FILE.name, "We", "Python with TVM", "Speed-up"], benchmark.start_up())
    if options.scripts:
        counts = ["Scripts", "Both print", "Same text"]
        table(["Set", *counts, "Our CPU", *versus], map(benchmark.many, options.scripts))
