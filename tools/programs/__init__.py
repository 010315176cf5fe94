"""Seeded random TVMScript programs."""

from __future__ import annotations

import random

from programs.operators import OPERATORS
from programs.relax import RelaxWriter
from programs.tir import TirWriter

KINDS = ("tir", "tir-0.23", "relax", "flawed")


def generate(kind: str, seed: int) -> str:
    """One definition with its imports. The first line says whether TVM must accept it.

    Consecutive seeds of the Relax kinds go through all operators. A `flawed` program has one
    operand changed at random, which the operator may or may not allow.
    """
    chance = random.Random(f"{kind} {seed}")
    verdict = "perhaps ill typed" if kind == "flawed" else "well typed"
    if kind.startswith("tir"):
        text = TirWriter(chance, old=kind == "tir-0.23").program()
    else:
        operator = OPERATORS[seed % len(OPERATORS)]
        text = RelaxWriter(chance).program(operator, flawed=kind == "flawed")
    return f"# {verdict}: {kind} {seed}\n{text}"
