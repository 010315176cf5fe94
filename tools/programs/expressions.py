"""Well-typed TIR expressions over the names in scope."""

from __future__ import annotations

import random
from dataclasses import dataclass

from programs.writer import Writer

INTEGERS = ("int32", "int32", "int64")
FLOATS = ("float32", "float32", "float16", "float64")
NARROW = ("int8", "uint8", "uint32", "int16")
MATH = ("exp", "log", "sqrt", "rsqrt", "tanh", "sigmoid", "erf", "floor", "ceil", "round", "abs")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class Scalar:
    name: str
    dtype: str


@dataclass(frozen=True)
class Buffer:
    name: str
    shape: tuple[str, ...]
    dtype: str
    scope: str = "global"


class ExpressionWriter(Writer):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance)
        self.index_dtype = self.pick(*INTEGERS)
        self.indices: list[str] = []
        self.scalars: list[Scalar] = []
        self.buffers: list[Buffer] = []

    def size(self, value: int) -> str:
        return str(value) if self.index_dtype == "int32" else f"T.int64({value})"

    def index(self, depth: int = 2) -> str:
        """Quasi-affine in the loop variables or the block's axes."""
        if not self.indices or self.maybe(0.1):
            return self.size(self.pick(0, 0, 1, 3))
        if depth == 0 or self.maybe(0.55):
            return self.pick(*self.indices)
        a, b, k = self.index(depth - 1), self.pick(*self.indices), self.pick(1, 2, 3, 4, 8)
        return self.pick(
            f"{a} + {k}",
            f"{a} - {k}",
            f"{a} + {b}",
            f"{b} * {k} + {a}",
            f"({a}) // {k}",
            f"({a}) % {k}",
            f"{k} - {b}",
            f"T.min({b}, {k})",
        )

    def element(self, buffer: Buffer) -> str:
        return f"{buffer.name}[{', '.join(self.index() for _ in buffer.shape) or '()'}]"

    def literal(self, dtype: str) -> str:
        """A bare number, to stand beside a value of `dtype`."""
        if dtype in FLOATS and dtype != "float16":  # A bare float is a float32.
            return self.pick("0.0", "1.0", "0.5", "2", "0.1", "-1.5", "1e-05", "1")
        return self.pick("0", "1", "1", "2", "3", "7")

    def leaf(self, dtype: str) -> str:
        choices = [scalar.name for scalar in self.scalars if scalar.dtype == dtype]
        choices += [self.element(buffer) for buffer in self.buffers if buffer.dtype == dtype]
        if dtype == self.index_dtype:
            choices += self.indices
        if choices and self.maybe(0.85):
            return self.pick(*choices)
        if self.maybe():
            return f'T.Cast("{dtype}", {self.element(self.pick(*self.buffers))})'
        return f"T.{dtype}({self.literal(dtype)})"

    def value(self, dtype: str, depth: int = 2) -> str:
        if depth == 0 or self.maybe(0.2):
            return self.leaf(dtype)
        if dtype in NARROW:  # Arithmetic on constants could leave the range.
            return f'T.cast({self.element(self.pick(*self.buffers))}, "{dtype}")'
        a = self.value(dtype, depth - 1)
        b = self.value(dtype, depth - 1) if self.maybe(0.6) else self.literal(dtype)
        form = self.chance.randrange(10)
        if form < 4:
            a, b = self.pick((a, b), (b, a))
            return f"({a} {self.pick('+', '-', '*')} {b})"
        if form == 4:
            return self.pick(f"T.min({a}, {b})", f"T.max({a}, {b})", f"(-{a})")
        if form == 5:
            choose = self.pick("T.if_then_else", "T.Select")
            return f"{choose}({self.condition(depth - 1)}, {a}, {self.leaf(dtype)})"
        if form == 6:
            return self.promoted(dtype, a)
        return self.float_only(dtype, a) if dtype in FLOATS else self.integer_only(dtype, a)

    def promoted(self, dtype: str, a: str) -> str:
        """`a` with an operand of a dtype that yields to its own."""
        weaker = {
            "int32": ("int8", "int16"),
            "int64": ("int32", "int8"),
            "float16": ("int32",),
            "float32": ("int32", "int64", "float16"),
            "float64": ("int32", "float32"),
        }[dtype]
        a, b = self.chance.sample([a, self.leaf(self.pick(*weaker))], 2)
        return f"({a} {self.pick('+', '*')} {b})"

    def float_only(self, dtype: str, a: str) -> str:
        return self.pick(
            f"T.{self.pick(*MATH)}({a})",
            f"T.{self.pick(*MATH)}({a})",
            f"({a} / {self.pick('3', '1', f'T.{dtype}(2)')})",
            f"T.pow({a}, {self.leaf(dtype)})",
            f'T.call_extern("{dtype}", "helper", {a})',
            f'T.max({a}, T.min_value("{dtype}"))',
        )

    def integer_only(self, dtype: str, a: str) -> str:
        k = self.pick(1, 2, 3, 4)
        return self.pick(
            f"({a} {self.pick('//', '%')} {k})",
            f"({a} {self.pick('<<', '>>')} {k - 1})",
            f"({a} {self.pick('&', '|', '^')} {self.leaf(dtype)})",
            f"T.{self.pick('truncdiv', 'truncmod', 'ceildiv', 'floordiv')}({a}, {k})",
            self.pick(f"T.abs({a})", f"T.popcount({a})", f"(~{a})"),
        )

    def condition(self, depth: int = 1) -> str:
        if depth > 0 and self.maybe(0.35):
            a, b = self.condition(depth - 1), self.condition(depth - 1)
            return self.pick(f"({a} and {b})", f"({a} or {b})", f"(not {a})")
        if self.indices and self.maybe(0.7):
            left = self.pick(
                self.pick(*self.indices), f"{self.pick(*self.indices)} + {self.index(1)}"
            )
            return f"{left} {self.pick(*COMPARISONS)} {self.pick(1, 2, 4, 7)}"
        buffer = self.pick(*self.buffers)
        return f"{self.element(buffer)} {self.pick(*COMPARISONS)} {self.literal(buffer.dtype)}"
