#!/usr/bin/env python3
"""Count the definitions that `tvmscript format` lays out as `ruff format` does.

It also checks that no line outside the definitions changes. A definition is an outermost function
or class with one of TVM's decorators. Those whose lines all fit must agree, up to `--least`.
"""

from __future__ import annotations

import argparse
import ast
import difflib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from real_tvm import add_tool_option, load_scripts, write_scripts

DECORATOR = re.compile(r"(\w+\.)*(prim_func|ir_module|function|macro|inline|jit)\b")


def definitions(node: ast.AST) -> Iterator[tuple[int, int]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.ClassDef)) and any(
            DECORATOR.match(ast.unparse(decorator)) for decorator in child.decorator_list
        ):
            yield child.decorator_list[0].lineno - 1, child.end_lineno or child.lineno
        elif not isinstance(child, ast.expr):
            yield from definitions(child)


def end_with_comments(lines: list[str], begin: int, end: int) -> int:
    """The comments after a definition belong to it if they are indented further."""
    margin = len(lines[begin]) - len(lines[begin].lstrip())
    for row in range(end, len(lines)):
        if lines[row].lstrip().startswith("#") and lines[row].index("#") > margin:
            end = row + 1
        elif lines[row].strip():
            break
    return end


def split(text: str) -> tuple[list[list[str]], list[list[str]]]:
    """The lines of each definition, and those between them."""
    lines = text.split("\n")
    cuts = [0]
    for begin, end in definitions(ast.parse(text)):
        cuts += [begin, end_with_comments(lines, begin, end)]
    cuts.append(len(lines))
    parts = [lines[begin:end] for begin, end in zip(cuts, cuts[1:])]
    return parts[1::2], parts[0::2]


def formatted(program: list[str], sources: list[str], width: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        paths = write_scripts(sources, Path(folder))
        subprocess.run([*program, "-q", "--isolated", f"--line-length={width}", folder], check=True)
        return [path.read_bytes().decode() for path in paths]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="+", type=Path, help="folders or .jsonl files")
    add_tool_option(parser)
    parser.add_argument("--ruff", default="ruff")
    parser.add_argument("--line-length", type=int, default=88)
    parser.add_argument("--least", type=float, default=99, help="the share to reach, in percent")
    parser.add_argument("--show", type=int, default=0, help="how many differences to print")
    options = parser.parse_args()

    width = options.line_length
    sources = sorted({script.source for path in options.scripts for script in load_scripts(path)})
    ours = formatted([str(options.tool), "format"], sources, width)
    theirs = formatted([options.ruff, "format", "--no-cache"], sources, width)
    agreements: dict[bool, list[bool]] = {True: [], False: []}
    overreaches = 0
    for source, our_text, their_text in zip(sources, ours, theirs):
        written, around = split(source)
        ourselves, now_around = (written, around) if our_text == source else split(our_text)
        themselves = written if their_text == source else split(their_text)[0]
        overreaches += around != now_around
        for lines, we, they in zip(written, ourselves, themselves):
            fits = all(len(line) <= width for line in lines)
            agreements[fits].append(we == they)
            if fits and we != they and agreements[fits].count(False) <= options.show:
                print(*difflib.unified_diff(they, we, "ruff", "we", n=1, lineterm=""), sep="\n")

    for fits, label in ((True, "whose lines all fit"), (False, "with a longer line")):
        equal, count = sum(agreements[fits]), len(agreements[fits])
        print(f"{equal} of {count} definitions {label} are equal ({equal / max(count, 1):.2%})")
    print(f"{overreaches} of {len(sources)} files changed outside their definitions")
    is_enough = 100 * sum(agreements[True]) >= options.least * len(agreements[True])
    return 0 if is_enough and not overreaches else 1


if __name__ == "__main__":
    sys.exit(main())
