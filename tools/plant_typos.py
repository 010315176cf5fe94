#!/usr/bin/env python3
"""Measures how many slips `check` finds in the factories of a real package.

Each trial misspells one identifier of a function that holds a definition, and passes if `check`
then gives a new error on that line. Nothing is written to the package.
"""

from __future__ import annotations

import argparse
import ast
import builtins
import json
import random
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from real_tvm import add_tool_option

DECORATORS = {"prim_func", "ir_module", "function"}
DIALECTS = {"I", "T", "R"}


@dataclass(frozen=True)
class Site:
    """An identifier that ends at `column`, counted in bytes."""

    path: Path
    row: int
    column: int
    kind: str
    in_definition: bool


def is_definition(node: ast.AST) -> bool:
    decorators = getattr(node, "decorator_list", [])
    callees = [d.func if isinstance(d, ast.Call) else d for d in decorators]
    return any(isinstance(c, ast.Attribute) and c.attr in DECORATORS for c in callees)


def kind_of(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        return "built-in" if hasattr(builtins, node.id) else "variable"
    if not isinstance(node, ast.Attribute) or not isinstance(node.ctx, ast.Load):
        return None
    root: ast.expr = node
    while isinstance(root, ast.Attribute):
        root = root.value
    in_dialect = isinstance(root, ast.Name) and root.id in DIALECTS
    return "dialect member" if in_dialect else "other member"


def sites_below(path: Path, node: ast.AST, in_definition: bool) -> Iterator[Site]:
    in_definition = in_definition or is_definition(node)
    if isinstance(node, ast.expr) and (kind := kind_of(node)):
        yield Site(path, node.end_lineno or 0, node.end_col_offset or 0, kind, in_definition)
    for child in ast.iter_child_nodes(node):
        yield from sites_below(path, child, in_definition)


def sites_in(path: Path) -> Iterator[Site]:
    text = path.read_bytes()
    if not any(f".{name}".encode() in text for name in DECORATORS):
        return
    for node in ast.parse(text).body:
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            is_plain = isinstance(function, ast.FunctionDef) and not is_definition(function)
            if is_plain and any(map(is_definition, ast.walk(function))):
                for statement in getattr(function, "body", []):
                    yield from sites_below(path, statement, in_definition=False)


def is_found(tool: str, site: Site) -> bool:
    lines = site.path.read_bytes().splitlines(keepends=True)
    line = lines[site.row - 1]
    lines[site.row - 1] = line[: site.column] + b"q" + line[site.column :]
    command = [tool, "check", "--output-format=json", "--stdin-filename", str(site.path), "-"]
    run = subprocess.run(command, input=b"".join(lines), capture_output=True, check=False)
    findings = json.loads(run.stdout)
    return any(f["severity"] == "error" and f["location"]["row"] == site.row for f in findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="a folder in which `check` finds no error")
    add_tool_option(parser)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the slips that are missed")
    options = parser.parse_args()

    sites = [site for path in sorted(options.package.rglob("*.py")) for site in sites_in(path)]
    planted: Counter[tuple[str, str]] = Counter()
    found: Counter[tuple[str, str]] = Counter()
    for site in random.Random(options.seed).sample(sites, min(options.trials, len(sites))):
        group = ("definition" if site.in_definition else "host code", site.kind)
        planted[group] += 1
        if is_found(str(options.tool), site):
            found[group] += 1
        elif options.show:
            line = site.path.read_bytes().splitlines()[site.row - 1][: site.column]
            print(f"{site.path}:{site.row}: {line.decode().strip()}")
    for group in sorted(planted):
        print(f"{group[0]:12}{group[1]:16}{found[group]:5} of {planted[group]}")
    print(f"{'all':28}{sum(found.values()):5} of {sum(planted.values())}")


if __name__ == "__main__":
    main()
