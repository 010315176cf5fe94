"""Relax modules: operator calls among tuples, branches, casts and calls of other functions."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, replace

from programs.operators import IMPURE, OPERATORS, SPREAD
from programs.writer import Writer, python_tuple

SYMBOLS = ("n", "m")
PURE_OPERATORS = [operator for operator in OPERATORS if operator[0] not in IMPURE]

HEADER = """\
from tvm.script import ir as I, tirx as T
from tvm.script.parser import relax as R
@I.ir_module
class Module:
    I.module_global_infos(
        {"vdevice": [I.vdevice("cuda")], "mesh": [R.dist.device_mesh((2,), I.Range(0, 2))]}
    )
    @T.prim_func(private=True, s_tir=True)
    def copy(source: T.Buffer((2, 3), "float32"), result: T.Buffer((2, 3), "float32")):
        result[0, 0] = source[0, 0]
    @T.prim_func(private=True, s_tir=True)
    def fill(source: T.handle, result: T.handle):
        T.evaluate(0)
    @R.function(private=True)
    def same(x: R.Tensor(("p", "q"), "float32")):
        return x
"""


@dataclass(frozen=True)
class Tensor:
    """A type. Without a shape, `ndim` may still be known."""

    shape: tuple[str, ...] | None
    dtype: str | None
    ndim: int | None = None

    def annotation(self, quoted: bool = False) -> str:
        parts = []
        if self.shape is not None:
            parts.append(
                python_tuple(f'"{d}"' if quoted and d in SYMBOLS else d for d in self.shape)
            )
        if self.dtype is not None:
            parts.append(f'dtype="{self.dtype}"')
        if self.ndim is not None:
            parts.append(f"ndim={self.ndim}")
        return f"R.Tensor({', '.join(parts)})"


MATRIX = Tensor(SYMBOLS, "float32")


class RelaxWriter(Writer):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance)
        self.depth = 2
        self.parameters = {"x": MATRIX, "flag": Tensor((), "bool")}
        self.matrices = ["x"]  # The variables in scope whose type is MATRIX.
        self.results: list[str] = []

    def program(self, operator: tuple[str, str], flawed: bool) -> str:
        self.line("n, m = T.int64(), T.int64()")
        for _ in self.times(0, 0 if flawed else 3):
            self.pick(self.step, self.step, self.dataflow, self.branch, self.local_function)()
        self.results.append(self.bind(self.call(*operator, flawed=flawed)))

        signature = ", ".join(f"{n}: {t.annotation(True)}" for n, t in self.parameters.items())
        if any("spread" in line for line in self.lines):
            signature += f", spread: {SPREAD}"
        purity = "(pure=False)" if operator[0] in IMPURE else ""
        self.line(f"return {python_tuple([self.matrices[-1], *self.results])}")
        opening = [f"    @R.function{purity}", f"    def main({signature}):"]
        return HEADER + "\n".join(opening + self.lines) + "\n"

    def bind(self, value: str, annotation: str = "") -> str:
        name = self.fresh("v")
        self.line(f"{name}{annotation and ': '}{annotation} = {value}")
        return name

    def call(self, name: str, template: str, flawed: bool = False) -> str:
        """Fills in a template of operators.py. Each operand is a new parameter."""
        text = re.sub(r"\{(.*?)\}", lambda choice: self.pick(*choice[1].split("|")), template)
        words = {
            "f": self.pick("float32", "float32", "float16"),
            "i": self.pick("int32", "int64"),
            "n": self.pick("float32", "float16", "int32"),
        }
        extents = {"*": " ".join(self.extent("a") for _ in self.times(0, 2))}

        def extent(word: str) -> str:
            return word if word.isdigit() else extents.setdefault(word, self.extent(word))

        operands: list[str] = []

        def operand(match: re.Match[str]) -> str:
            dtype, *shape = match[1].split()
            operands.append(self.fresh("p"))
            shape = " ".join(map(extent, shape)).split()
            self.parameters[operands[-1]] = Tensor(tuple(shape), words.get(dtype, dtype))
            return operands[-1]

        text = re.sub(r"\$(\w)", lambda match: extent(match[1]), re.sub(r"<(.*?)>", operand, text))
        if flawed and operands:
            victim = self.pick(*operands)
            self.parameters[victim] = self.spoil(self.parameters[victim])
        return f"R.{name}({text})"

    def extent(self, letter: str) -> str:
        symbolic = letter.islower() and self.maybe(0.3)
        return self.pick(*SYMBOLS) if symbolic else self.pick("6", "7", "8", "12", "32")

    def spoil(self, tensor: Tensor) -> Tensor:
        shape = tensor.shape or ()
        at = self.chance.randrange(len(shape) or 1)
        other = (*shape[:at], self.pick("1", "5", "n"), *shape[at + 1 :])
        return self.pick(
            replace(tensor, shape=other),
            replace(tensor, shape=other),
            replace(tensor, shape=shape[1:]),
            replace(tensor, shape=("2", *shape)),
            replace(tensor, shape=None, ndim=len(shape)),
            replace(tensor, shape=None),
            replace(tensor, dtype=self.pick("float64", "int8", "bool")),
            replace(tensor, dtype=None),
        )

    def matrix(self, depth: int = 2) -> str:
        """An expression whose type is MATRIX."""
        if depth == 0:
            return self.pick(*self.matrices)
        a, b = self.matrix(self.chance.randrange(depth)), self.matrix(0)
        return self.pick(
            f"R.{self.pick('exp', 'nn.relu', 'nn.softmax')}({a})",
            f"R.{self.pick('add', 'multiply')}({a}, {b})",
            f"({a} {self.pick('+', '-', '*', '/')} {b})",
            f'R.add({a}, R.const({self.pick("1", "0.5", "-2.25")}, "float32"))',
            f"R.permute_dims(R.permute_dims({a}))",
            f"R.reshape(R.flatten({a}), (n, m))",
            f"R.tuple({a}, {b})[{self.pick(0, 1)}]",
            f"Module.same({a})",
            f"R.call_tir(Module.fill, ({a},), {MATRIX.annotation()})",
            f'R.call_dps_packed("extern", ({a}, R.shape([n * 2])), {MATRIX.annotation()})',
        )

    def step(self) -> None:
        form = self.chance.randrange(6)
        if form == 0:
            self.results.append(self.bind(self.call(*self.pick(*PURE_OPERATORS))))
        elif form == 1:
            pair = self.bind(python_tuple([self.matrix(), self.matrix(0)]))
            names = [self.fresh("v"), self.fresh("v")]
            self.line(f"{', '.join(names)} = {pair}")
            self.matrices += names
        elif form == 2:
            symbol = self.fresh("k")
            self.line(f"{symbol} = T.int64()")
            vague = self.bind(f"R.unique({self.matrix()})")
            cast = self.bind(f'R.match_cast({vague}, R.Tensor(({symbol},), "float32"))')
            self.results.append(self.bind(f"R.concat(({cast}, {cast}))"))
        else:
            self.matrices.append(self.bind(self.matrix(), self.pick("", "", MATRIX.annotation())))

    def dataflow(self) -> None:
        matrices, results = len(self.matrices), len(self.results)
        with self.indented("with R.dataflow()"):
            for _ in self.times(0, 3):
                self.step()
            self.matrices[matrices:] = [self.bind(self.matrix())]
            self.line(f"R.output({', '.join([self.matrices[-1], *self.results[results:]])})")

    def branch(self) -> None:
        name, matrices, results = self.fresh("v"), len(self.matrices), len(self.results)
        differ = self.maybe(0.3)
        for header in ("if flag", "else"):
            with self.indented(header):
                for _ in self.times(0, 1):
                    self.pick(self.step, self.dataflow)()
                call = self.pick("R.permute_dims", "R.sum", "R.exp") if differ else "R.abs"
                self.line(f"{name} = {call}({self.matrix()})")
            del self.matrices[matrices:], self.results[results:]
        (self.results if differ else self.matrices).append(name)

    def local_function(self) -> None:
        name, annotation = self.fresh("inner"), MATRIX.annotation()
        self.line("@R.function")
        with self.indented(f"def {name}(y: {annotation}) -> {annotation}"):
            self.line(f"return {self.bind(f'R.add(y, {self.matrix()})')}")
        self.matrices.append(self.bind(f"{name}({self.matrix(0)})"))
