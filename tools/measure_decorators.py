#!/usr/bin/env python3
"""Runs scripts through the decorators with only their imports changed, and compares the text.

The input is JSON lines, plain or xz, each with a `source`, the `name` of a definition in it, and
the `canonical` text that TVM printed for that. The scripts are run, in this process.
"""

from __future__ import annotations

import argparse
import collections
import linecache
import re
import sys
from pathlib import Path
from typing import Any

from real_tvm import read_records

# TVM completes an LLVM target from the machine that it runs on.
TRIPLE = re.compile(r'"mtriple": "[^"]*", ')


def group_of(case: dict[str, Any]) -> str:
    source = case["source"]
    if case["id"].startswith("tirx/") or re.search(
        r"\bT\.(cuda|metal|ptx|ptx_legacy|s_tir)\.", source
    ):
        return "tirx"
    return "relax" if re.search(r"@[\w.]*(R|relax)\.function", source) else "tir"


def with_our_imports(source: str) -> str:
    """`import tvm.testing` only binds `tvm`, and so becomes `import tvmscript as tvm` too."""
    source = re.sub(r"(?m)^import tvm(\.[\w.]+)?(?=\s*(#.*)?$)", "import tvmscript as tvm", source)
    return re.sub(r"(?m)^from tvm\b", "from tvmscript", source)


def failure(case: dict[str, Any]) -> str | None:
    source, filename = with_our_imports(case["source"]), f"<{case['id']}>"
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    names: dict[str, Any] = {"__name__": "case"}
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), names)
        text = names[case["name"]].script() + "\n"
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    wanted = case["canonical"]
    if "mtriple" not in source:
        text, wanted = TRIPLE.sub("", text), TRIPLE.sub("", wanted)
    pairs = zip(text.splitlines(), wanted.splitlines())
    difference = next((f"{a}\nwanted\n{b}" for a, b in pairs if a != b), "another length")
    return None if text == wanted else f"printed\n{difference}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the group and the id")
    parser.add_argument("--show", type=int, default=0, help="how many failures to explain")
    parser.add_argument("--least", type=float, default=98, help="the percentage that must pass")
    options = parser.parse_args()
    passed: collections.Counter[str] = collections.Counter()
    total: collections.Counter[str] = collections.Counter()
    for case in read_records(options.cases):
        group = group_of(case)
        if not case.get("reprints") or not re.search(options.only, f"{group} {case['id']}"):
            continue
        why = failure(case)
        total[group] += 1
        passed[group] += why is None
        if why is not None and sum((total - passed).values()) <= options.show:
            print(f"{case['id']}: {why[:600]}\n")
    for group in sorted(total):
        print(f"{group}: {passed[group]} / {total[group]} ({passed[group] / total[group]:.1%})")
    required = [group for group in total if group != "tirx"]
    return int(any(100 * passed[group] < options.least * total[group] for group in required))


if __name__ == "__main__":
    sys.exit(main())
