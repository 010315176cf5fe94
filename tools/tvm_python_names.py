"""Runs under a real TVM for compare_moves.py. Reads JSON: dotted names to look up, or null."""

from __future__ import annotations

import builtins
import importlib
import json
import sys
from types import ModuleType

PACKAGES = ("arith", "ir", "relax", "runtime", "s_tir", "target", "te", "tirx")


def exists(name: str) -> bool:
    """A name in a module that needs a missing package is taken on trust."""
    value: object = builtins
    parts = name.split(".")
    for count, part in enumerate(parts, 1):
        if hasattr(value, part):
            value = getattr(value, part)
        elif isinstance(value, ModuleType):
            try:
                value = importlib.import_module(".".join(parts[:count]))
            except ImportError as error:
                return not (error.name or "").startswith("tvm")
        else:
            return False
    return True


def public_names() -> list[str]:
    """The classes and functions that the main packages, and those directly under them, export."""
    importlib.import_module("tvm")
    return [
        f"{path}.{name}"
        for path, module in list(sys.modules.items())
        if path.startswith(tuple(f"tvm.{package}" for package in PACKAGES))
        and path.count(".") <= 2
        and hasattr(module, "__path__")
        and not path.endswith(".script")
        for name, value in vars(module).items()
        if not name.startswith("_")
        and callable(value)
        and str(getattr(value, "__module__", "")).startswith("tvm.")
    ]


if __name__ == "__main__":
    names = json.load(sys.stdin)
    print(json.dumps(public_names() if names is None else list(filter(exists, names))))
