"""Answer compare_names.py with the members of `I`, `T` and `R`. This runs under TVM's Python."""

from __future__ import annotations

import inspect
import json
from typing import Any, Iterator

from tvm.script import ir, relax, tirx

# What lies under `T` in other namespaces belongs to TIRx, and these two repeat `R` itself.
INNER_OF_T = ("T.axis",)
COPIES_OF_R = ("R.builder", "R.parser")


def parameters(member: Any) -> list[tuple[str, str, bool]] | None:
    """Each parameter's name, its kind, and whether it has a default."""
    try:
        listed = inspect.signature(member).parameters.values()
    except (TypeError, ValueError):
        return None
    return [(p.name, p.kind.name, p.default is not p.empty) for p in listed]


def members(path: str, space: Any) -> Iterator[tuple[str, Any]]:
    for name in dir(space):
        if name.startswith("_"):
            continue
        member, inner = getattr(space, name), f"{path}.{name}"
        yield inner, parameters(member)
        is_operators = path == "R" and inspect.ismodule(member) and inner not in COPIES_OF_R
        if inner in INNER_OF_T or (is_operators and member.__name__.startswith("tvm.")):
            yield from members(inner, member)


if __name__ == "__main__":
    spaces = {"I": ir, "T": tirx, "R": relax}
    print(json.dumps({k: v for path in spaces for k, v in members(path, spaces[path])}))
