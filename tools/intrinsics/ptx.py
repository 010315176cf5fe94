"""The rows of src/dialect/ptx/*.inc, found by trying every combination of modifiers on TVM.

src/dialect/ptx/grammar.h describes their notation.
"""

from __future__ import annotations

import importlib
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from .conditions import Axis, Points, cover, decide, spell

HEADING = "// Written by tools/compare_intrinsics.py --write. grammar.h describes the notation."
# An open constant is tried with these values, and taken for unbounded if it accepts them all.
TRIED_CONSTANTS = range(-1024, 1025)
Modifiers = Mapping[str, str]


class Watched(Mapping[str, str]):
    """Modifiers that note which of them are read."""

    def __init__(self, tokens: Modifiers, read: set[str]) -> None:
        self.tokens, self.read = tokens, read

    def __getitem__(self, name: str) -> str:
        self.read.add(name)
        return self.tokens[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tokens)

    def __len__(self) -> int:
        return len(self.tokens)


class Form:
    """One entry of TVM's table."""

    def __init__(self, table: Any, entry: Any, register_types: set[str]) -> None:
        self.table, self.entry, self.register_types = table, entry, register_types
        self.axes = [Axis(s.name, ("",) * s.optional + tuple(s.choices)) for s in entry.slots]
        self.names = [axis.name for axis in self.axes]
        self.valid = self.try_all()
        self.examples: dict[tuple[int, ...], dict[tuple[int, ...], Modifiers]] = {}

    def try_all(self) -> Points:
        shape = [len(axis.tokens) for axis in self.axes]
        if self.entry.check is None:
            return np.ones(shape, bool)
        combinations = itertools.product(*(axis.tokens for axis in self.axes))
        verdicts = (
            not self.entry.check(dict(zip(self.names, tokens, strict=True)))
            for tokens in combinations
        )
        return np.fromiter(verdicts, bool, math.prod(shape)).reshape(shape)

    def examples_along(self, kept: tuple[int, ...]) -> dict[tuple[int, ...], Modifiers]:
        """One valid combination for each choice on the kept axes that has any."""
        if kept not in self.examples:
            self.examples[kept] = {}
            for point in np.ndindex(*(self.valid.shape[axis] for axis in kept)):
                at = dict(zip(kept, point, strict=True))
                axes = range(self.valid.ndim)
                part = self.valid[
                    tuple(slice(at[a], at[a] + 1) if a in at else np.s_[:] for a in axes)
                ]
                if part.any():
                    first = np.unravel_index(part.argmax(), part.shape)
                    self.examples[kept][point] = {
                        self.names[a]: self.axes[a].tokens[at.get(a, int(first[a]))] for a in axes
                    }
        return self.examples[kept]

    def choice(self, function: Callable[[Modifiers], object]) -> str:
        """The function's value for any valid modifiers. Only those that it reads are varied."""
        read: set[str] = set()
        kept: tuple[int, ...] = ()
        while True:
            examples = self.examples_along(kept)
            values = {at: str(function(Watched(tokens, read))) for at, tokens in examples.items()}
            needed = tuple(axis for axis, name in enumerate(self.names) if name in read)
            if needed == kept:
                return decide(values, [self.axes[axis] for axis in kept])
            kept = needed

    def register_type(self, operand: Any, modifiers: Modifiers) -> str:
        token: str = self.table.operand_type(operand, modifiers)
        dtypes = self.table.operand_dtypes(operand, modifiers)
        is_usual = token in self.register_types and dtypes == self.table.PTX_TYPE_DTYPES[token]
        return token if is_usual or token == "pred" else "|".join(dtypes)

    def address_space(self, operand: Any, modifiers: Modifiers) -> str:
        space: str = self.table.operand_space(operand, modifiers)
        return "shared" if space.startswith("shared") else "tmem" if space == "tmem" else "generic"

    def constants(self, operand: Any, modifiers: Modifiers) -> str:
        check = self.entry.imm_check or (lambda *_: None)
        tried = list(map(int, operand.choices or TRIED_CONSTANTS))
        accepted = [value for value in tried if not check(modifiers, operand.name, value)]
        if operand.choices:
            return "|".join(map(str, accepted))
        if accepted != list(range(accepted[0], accepted[-1] + 1)):
            raise ValueError(f"the values of {self.entry.name}'s {operand.name} are no range")
        return "any" if accepted == tried else f"{accepted[0]}..{accepted[-1]}"

    def operand(self, operand: Any) -> str:
        role, kind = {
            "reg": ({"r": "in", "w": "out", "rw": "inout"}[operand.rw], self.register_type),
            "imm": ("const", self.constants),
            "ptr": ("pointer", lambda *_: "any"),
            "addr": ("address+" if operand.allow_imm_offset else "address", self.address_space),
        }[operand.kind]
        sink = operand.sinkable
        fields = [
            operand.name,
            role,
            self.choice(lambda modifiers: kind(operand, modifiers)),
            self.choice(lambda modifiers: self.table.lanes_of(operand, modifiers)),
            self.choice(lambda modifiers: int(bool(sink(modifiers) if callable(sink) else sink))),
        ]
        for default in ("0", "1"):
            if fields[-1] != default:
                break
            fields.pop()
        return "/".join(fields)

    def row(self) -> str:
        entry = self.entry
        modifiers = (
            ("" if slot.choices == (slot.name,) else slot.name + "=")
            + "|".join(slot.choices)
            + "?" * slot.optional
            for slot in entry.slots
        )
        operands = (self.operand(operand) for operand in entry.operands if operand.literal is None)
        exclusions = (spell(box, self.axes) for box in cover(~self.valid, ~self.valid))
        texts = [
            entry.family,
            f"ptx.{entry.name}",
            *map(" ".join, (modifiers, operands, exclusions)),
        ]
        return "Form(" + ", ".join(f'"{text}"' for text in texts) + "),"


def derive_files() -> dict[str, list[str]]:
    """The lines of each file, by its name. Nothing if this TVM has no table of instructions."""
    try:
        table = importlib.import_module("tvm.backend.cuda.ptx.table")
    except ModuleNotFoundError:
        return {}
    entries = sorted(table.TABLE.values(), key=lambda entry: str(entry.family))
    tokens = {token for entry in entries for slot in entry.slots for token in slot.choices}
    register_types = tokens & set(table.PTX_TYPE_DTYPES)
    types = [f'{{"{t}", "{"|".join(table.PTX_TYPE_DTYPES[t])}"}},' for t in sorted(register_types)]
    return {
        "register_types.inc": [HEADING, *types],
        "forms.inc": [HEADING, *(Form(table, entry, register_types).row() for entry in entries)],
    }
