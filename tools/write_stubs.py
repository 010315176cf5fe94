"""Writes the stubs of `tvmscript.nodes`, whose classes are made when the package is imported."""

from __future__ import annotations

import sys
from keyword import iskeyword
from pathlib import Path

from tvmscript import _core, nodes
from tvmscript._object import Object

HEADER = """\
# Written by the build, from the field lists of the nodes.
import builtins
from typing import Any

from . import _methods
from ._object import Object as Object

CLASSES: list[type[Object]]
"""
PLAIN = {"bool": "bool", "int": "int", "float": "float", "str": "str", "ints": "tuple[int, ...]"}


def node_type(first: int, last: int) -> str:
    """The narrowest class that has all of these kinds."""
    holders = [cls for cls in nodes.CLASSES if cls._kinds[0] <= first and last <= cls._kinds[1]]
    # A field for any node may hold plain data too.
    return "Any" if holders[-1] is Object else holders[-1].__name__


def field_types(kind: int) -> dict[str, str]:
    types = {}
    for index, (name, holds, first, last, _) in enumerate(_core.fields(kind)):
        item = node_type(first, last)
        if name != "ty" and item not in ("Map", "Any") and _core.may_be_none(kind, index):
            item += " | None"
        if holds in ("node", "nodes"):
            types[name] = item if holds == "node" else f"tuple[{item}, ...]"
        else:
            types[name] = "builtins.bytes" if name == "bytes" else PLAIN[holds]
    return types


def shared_fields(cls: type[Object]) -> dict[str, str]:
    """The fields that every kind of the class has, with one type."""
    first, *others = (field_types(kind) for kind in range(cls._kinds[0], cls._kinds[1] + 1))
    return {name: held for name, held in first.items() if all(o.get(name) == held for o in others)}


def stub(cls: type[Object]) -> str:
    bases = [
        base.__name__ if base in nodes.CLASSES else f"_methods.{base.__name__}"
        for base in cls.__bases__
    ]
    written = [base for base in cls.__mro__ if base is Object or base not in nodes.CLASSES]
    lines = [f"\nclass {cls.__name__}({', '.join(bases)}):"]
    if cls._type_key:
        lines.append(f"    __match_args__ = {cls._parameters!r}")
    for name, held in shared_fields(cls).items():
        if not any(name in vars(base) for base in written):
            lines += [
                "    @property",
                f"    def {name}{'_' * iskeyword(name)}(self) -> {held}: ...",
            ]
    return "\n".join(lines if len(lines) > 1 else [*lines, "    ..."]) + "\n"


def main() -> None:
    names = f"\n__all__ = {nodes.__all__!r}\n"
    stubs = "".join(stub(cls) for cls in nodes.CLASSES if cls is not Object)
    Path(sys.argv[1]).write_text(HEADER + names + stubs, encoding="utf-8")


if __name__ == "__main__":
    main()
