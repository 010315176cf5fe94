#!/usr/bin/env python3
"""Fail if a layer includes another's private header, or a header of a layer that it does not use.

The linker sees neither. What each layer uses stands in CMakeLists.txt.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent


def visible_layers() -> dict[str, set[str]]:
    """For each layer: itself, and all that it uses, directly or not."""
    visible: dict[str, set[str]] = {}
    pattern = r"tvmscript_layer\((\w+)(?: USES ([a-z ]+))?"
    for layer, used in re.findall(pattern, (ROOT / "CMakeLists.txt").read_text()):
        visible[layer] = {layer}.union(*(visible[other] for other in used.split()))
    return visible


def faults(path: Path, layer: str, visible: dict[str, set[str]]) -> Iterator[str]:
    for header in re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE):
        if public := re.match(r"tvmscript/(\w+)/", header):
            if public[1] not in visible[layer]:
                yield f"{header} is of a layer that `{layer}` does not use"
            continue
        candidates = ((folder / header).resolve() for folder in (path.parent, ROOT / "src"))
        found = next(filter(Path.exists, candidates), None)
        if found is not None and ROOT / "src" / layer not in found.parents:
            yield f"{header} is private to another layer"


def main() -> int:
    visible = visible_layers()
    lines = [
        f"{path.relative_to(ROOT)}: {fault}"
        for layer in visible
        for folder in ("include/tvmscript", "src")
        for path in sorted((ROOT / folder / layer).rglob("*.*"))
        for fault in faults(path, layer, visible)
    ]
    print("\n".join(lines) or f"the includes of {len(visible)} layers are in order")
    return 1 if lines else 0


if __name__ == "__main__":
    sys.exit(main())
