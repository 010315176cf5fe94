#!/usr/bin/env python3
"""Compare the members of `I`, `T` and `R`, and their parameters, with those of real TVMs.

Each name and keyword that any of the releases has is put to `check` as each release. What that
release has must pass, and what it lacks must be an error. The status is 1 if anything differs.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Tuple

from real_tvm import TOOLS, add_tool_option, tvm_version

# As tvm_members.py writes them.
Parameters = List[Tuple[str, str, bool]]
Members = Dict[str, Optional[Parameters]]

HEADER = "from tvm.script import ir as I, relax as R, tirx as T\ndef factory(u):\n"
LINES_EACH = 3

# Of these only the keywords are compared, and not their order or which are required.
ONLY_KEYWORDS = {
    # TVM's signature allows a call that then fails.
    *("I.lookup_vdevice", "T.assume", "T.buffer_decl", "T.thread_binding", "T.TMEMPool"),
    # Ours allows more: the forms that TVM prints, a `dtype=` at the end, a decorator's brackets.
    *("R.assert_op", "T.call_intrin", "I.pyfunc"),
    # We miss their types only once the other arguments are known, which no probe's are.
    *("R.call_inplace_packed", "R.call_pure_packed", "R.call_py_func"),
    *("R.invoke_closure", "R.invoke_pure_closure"),
}


@dataclass(frozen=True)
class Probe:
    """An expression, in which `u` is unknown, and whether TVM has a certain complaint about it."""

    expression: str
    # A pattern for our message.
    complaint: str
    is_made: bool


def call_probes(name: str, parameters: Parameters, keywords: set[str]) -> Iterator[Probe]:
    kinds = {kind for _, kind, _ in parameters}
    named = [p for p in parameters if not p[1].startswith("VAR_")]
    own = {keyword for keyword, _, _ in named}
    if "VAR_KEYWORD" not in kinds:
        for keyword in sorted(keywords - own):
            yield Probe(f"{name}({keyword}=u)", "has no parameter", True)
    for keyword in sorted(own):
        yield Probe(f"{name}({keyword}=u)", "has no parameter", False)
    if name in ONLY_KEYWORDS:
        return
    for position, (keyword, kind, _) in enumerate(named):
        # A script has no span to pass, and a leading `dtype=` moves the other arguments along.
        is_placed = keyword != "span" and (position, keyword) != (0, "dtype")
        if kind == "POSITIONAL_OR_KEYWORD" and is_placed:
            yield Probe(
                f"{name}({'u, ' * (position + 1)}{keyword}=u)", "twice|at most one value", True
            )
    required = [f"{keyword}=u" for keyword, _, has_default in named if not has_default]
    yield Probe(f"{name}({', '.join(required)})", "needs the argument", False)
    for left_out in required:
        rest = ", ".join(argument for argument in required if argument != left_out)
        yield Probe(f"{name}({rest})", "needs the argument", True)


def probes(members: Members, keywords: dict[str, set[str]]) -> Iterator[Probe]:
    for name in sorted(keywords):
        yield Probe(name, "has no `", name not in members)
        parameters = members.get(name)
        if parameters is not None:
            yield from call_probes(name, parameters, keywords[name])


def ask_us(tool: Path, version: str, asked: list[Probe]) -> list[list[dict[str, str]]]:
    """The diagnostics of each probe, which has a function of its own."""
    functions = (
        f"    @{'R.function' if probe.expression[0] == 'R' else 'T.prim_func'}\n"
        f"    def f():\n        {probe.expression}\n"
        for probe in asked
    )
    done = subprocess.run(
        [str(tool), "check", f"--tvm-version={version}", "--output-format=json", "-"],
        input=HEADER + "".join(functions),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    found: list[list[dict[str, str]]] = [[] for _ in asked]
    for diagnostic in json.loads(done.stdout):
        row = diagnostic["location"]["row"] - 1 - HEADER.count("\n")
        found[row // LINES_EACH].append(diagnostic)
    return found


def count_differences(tool: Path, version: str, members: Members, asked: list[Probe]) -> int:
    differences, unsupported, missing = 0, set(), set()
    for probe, found in zip(asked, ask_us(tool, version, asked)):
        name, is_call, _ = probe.expression.partition("(")
        is_made = any(re.search(probe.complaint, diagnostic["message"]) for diagnostic in found)
        if name in members and any(d["code"] == "unsupported" for d in found):
            unsupported.add(name)
        elif is_made != probe.is_made and name not in missing:
            who = "we" if is_made else "TVM"
            print(f'{version}: {probe.expression}: only {who}: "{probe.complaint}"')
            differences += 1
            if not is_call:
                missing.add(name)
    print(
        f"{version}: {len(members)} members, {len(unsupported)} not supported, "
        f"{len(asked)} probes, {differences} differ"
    )
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+", help="each can import a TVM, 0.25 or later")
    add_tool_option(parser)
    options = parser.parse_args()

    releases: dict[str, Members] = {
        tvm_version(python): json.loads(
            subprocess.check_output([python, "-B", str(TOOLS / "tvm_members.py")])
        )
        for python in options.pythons
    }
    keywords: dict[str, set[str]] = defaultdict(set)
    for members in releases.values():
        for name, parameters in members.items():
            keywords[name].update(keyword for keyword, _, _ in parameters or ())
    differences = sum(
        count_differences(options.tool, version, members, list(probes(members, keywords)))
        for version, members in releases.items()
    )
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
