"""Well-formed TIR functions, written as people write them."""

from __future__ import annotations

import random
from contextlib import contextmanager
from typing import Iterator

from programs.expressions import FLOATS, INTEGERS, NARROW, Buffer, ExpressionWriter, Scalar
from programs.writer import python_tuple

DEEPEST = 5


class TirWriter(ExpressionWriter):
    def __init__(self, chance: random.Random, old: bool) -> None:
        """`old` writes for TVM 0.23, and otherwise for 0.27."""
        super().__init__(chance)
        self.old = old
        self.has_blocks = self.maybe(0.65)
        self.block_call = "T.block" if old else "T.sblock"
        self.block_alloc = "T.alloc_buffer" if old else "T.sblock_alloc_buffer"
        self.sizes = [self.size(value) for value in (4, 8, 16, 128)]

    def program(self) -> str:
        self.line(f"from tvm.script import {'tir' if self.old else 'tirx'} as T")
        flags = ["private=True"] if self.maybe(0.2) else []
        if not self.old and (self.has_blocks or self.maybe()):
            flags.append("s_tir=True")
        self.line(f"@T.prim_func({', '.join(flags)})" if flags else "@T.prim_func")
        parameters, prologue = self.signature()
        with self.indented(f"def kernel({', '.join(parameters)})"):
            if self.maybe(0.3):
                self.line(f'T.func_attr({{"{"tir" if self.old else "tirx"}.noalias": True}})')
            for text in prologue:
                self.line(text)
            if self.has_blocks and self.maybe(0.3):
                self.allocate(self.block_alloc)
            self.body()
        return "\n".join(self.lines) + "\n"

    def new_buffer(self, stem: str, scope: str = "global") -> Buffer:
        shape = tuple(self.pick(*self.sizes) for _ in range(self.pick(0, 1, 1, 1, 2, 2, 2, 3)))
        dtype = self.pick(*INTEGERS, *FLOATS, self.pick(*NARROW))
        buffer = Buffer(self.fresh(stem), shape, dtype, scope)
        self.buffers.append(buffer)
        return buffer

    def signature(self) -> tuple[list[str], list[str]]:
        """The parameters, and the lines that must open the body."""
        parameters, prologue = [], []
        for _ in self.times(1, 3):
            buffer = self.new_buffer("A")
            shape = python_tuple(buffer.shape)
            parameters.append(f'{buffer.name}: T.Buffer({shape}, "{buffer.dtype}")')
        if self.maybe(0.3):
            buffer = Buffer("V", ("n", self.pick(*self.sizes)), "float32")
            parameters.append("v: T.handle")
            prologue.append(f"n = T.{self.index_dtype}()")
            prologue.append(f"V = T.match_buffer(v, {python_tuple(buffer.shape)})")
            self.buffers.append(buffer)
            self.sizes.append("n")
        if self.maybe(0.3):
            self.scalars.append(Scalar("alpha", self.pick(*INTEGERS, *FLOATS)))
            parameters.append(f"alpha: T.{self.scalars[-1].dtype}")
        return parameters, prologue

    @contextmanager
    def scope(self, header: str) -> Iterator[None]:
        saved = self.indices[:], self.scalars[:], self.buffers[:]
        with self.indented(header):
            yield
        self.indices, self.scalars, self.buffers = saved

    def body(self) -> None:
        if self.maybe(0.25):
            self.pick(self.let, self.let, self.let if self.has_blocks else self.local, self.check)()
        for _ in self.times(1, 2 if self.depth > 1 else 3):
            self.statement()

    def statement(self) -> None:
        if self.chance.randint(1, DEEPEST) < self.depth:
            self.store()
        elif self.has_blocks and self.maybe(0.6):
            self.nest()
        else:
            self.pick(self.loop, self.loop, self.loop, self.grid, self.branch, self.scoped)()

    def store(self) -> None:
        buffer = self.pick(*self.buffers)
        updates = buffer.dtype not in NARROW and self.maybe(0.25)
        operator = self.pick("+=", "*=", "-=") if updates else "="
        self.line(f"{self.element(buffer)} {operator} {self.value(buffer.dtype)}")

    def let(self) -> None:
        scalar = Scalar(self.fresh("x"), self.pick(*INTEGERS, *FLOATS))
        value = self.value(scalar.dtype)
        # A mutable scalar is a buffer, and a block's inferred regions would name it too early.
        forms = ["", f": T.{scalar.dtype}"] if self.old or not self.has_blocks else []
        if not self.old:
            forms += [": T.let", f": T.let[T.{scalar.dtype}]"]
        self.line(f"{scalar.name}{self.pick(*forms)} = {value}")
        self.scalars.append(scalar)

    def allocate(self, call: str) -> None:
        buffer = self.new_buffer("tmp", self.pick("global", "local", "shared"))
        scope = "" if buffer.scope == "global" else f', scope="{buffer.scope}"'
        self.line(f'{buffer.name} = {call}({python_tuple(buffer.shape)}, "{buffer.dtype}"{scope})')

    def local(self) -> None:
        self.allocate("T.decl_buffer" if self.old else "T.alloc_buffer")

    def check(self) -> None:
        self.line(f'assert {self.condition()}, "out of range"')

    def loop(self) -> None:
        name, extent = self.fresh("i"), self.pick(*self.sizes)
        start = self.size(self.pick(0, 1, 2))
        iterable = self.pick(
            f"range({extent})",
            f"range({start}, {extent})",
            f"range({start}, {extent}, {self.size(2)})",
            f"T.serial({self.index()}, {extent} + {self.index()})",
            f'T.serial({extent}, annotations={{"pragma_unroll": 1}})',
            f"T.{self.pick('parallel', 'unroll', 'vectorized')}({extent})",
            f'T.thread_binding({extent}, thread="{self.pick("blockIdx.x", "threadIdx.y")}")',
        )
        with self.scope(f"for {name} in {iterable}"):
            self.indices.append(name)
            self.body()

    @contextmanager
    def loops(self) -> Iterator[dict[str, str]]:
        """A `T.grid`; gives each variable's extent."""
        extents = {self.fresh("i"): self.pick(*self.sizes) for _ in self.times(1, 3)}
        call = "T.grid" if len(extents) > 1 else "range"
        with self.scope(f"for {', '.join(extents)} in {call}({', '.join(extents.values())})"):
            self.indices += extents
            yield extents

    def grid(self) -> None:
        with self.loops():
            self.body()

    def branch(self) -> None:
        headers = [f"if {self.condition()}"]
        headers += [f"elif {self.condition()}"] * self.maybe(0.2) + ["else"] * self.maybe()
        for header in headers:
            with self.scope(header):
                self.body()

    def scoped(self) -> None:
        if self.maybe():
            with self.scope(f"while {self.condition()}"):
                self.body()
        elif self.has_blocks or self.maybe():  # A thread's index would leak into inferred regions.
            with self.scope(f'with T.attr(0, "{self.pick("pragma_a", "compute_scope")}", 1)'):
                self.body()
        else:
            name = self.fresh("tx")
            with self.scope(f'with T.launch_thread("threadIdx.x", {self.size(32)}) as {name}'):
                self.indices.append(name)
                self.body()

    def nest(self) -> None:
        with self.loops() as extents, self.scope(f'with {self.block_call}("{self.fresh("b")}")'):
            predicate = self.condition(0) if self.maybe(0.15) else ""
            reduces = self.axes(extents)
            if predicate:
                self.line(f"T.where({predicate})")
            self.block_header()
            if reduces:
                with self.scope("with T.init()"):
                    self.store()
            self.body()

    def axes(self, extents: dict[str, str]) -> bool:
        """Binds the block's axes, which then are its only indices. True if one reduces."""
        kinds = "".join(self.pick("S", "S", "R") for _ in extents)
        names = [self.fresh("v") for _ in extents]
        if self.maybe(0.6):
            self.line(f'{", ".join(names)} = T.axis.remap("{kinds}", [{", ".join(extents)}])')
        else:
            for name, kind, (loop, extent) in zip(names, kinds, extents.items()):
                binding = self.pick(loop, f"{loop} + {self.index(1)}")
                call = "T.axis.spatial" if kind == "S" else "T.axis.reduce"
                self.line(f"{name} = {call}({self.pick(extent, self.sizes[0])}, {binding})")
        self.indices = names
        return "R" in kinds

    def region(self, buffer: Buffer) -> str:
        def axis(extent: str) -> str:
            start = self.index(1)
            return self.pick(start, f"0:{extent}", f"{start}:{start} + 2")

        return f"{buffer.name}[{', '.join(map(axis, buffer.shape)) or '()'}]"

    def block_header(self) -> None:
        for call in ("T.reads", "T.writes"):
            if self.maybe(0.15):
                self.line(f"{call}({self.region(self.pick(*self.buffers))})")
        if self.maybe(0.1):
            self.line(f'{self.block_call}_attr({{"hint": {self.pick("1", "True", "[1, 2]")}}})')
        source = self.pick(*self.buffers)
        if source.shape and self.maybe(0.15):
            start = self.index(1)
            axes = [*(self.index(1) for _ in source.shape[1:]), f"{start}:{start} + 4"]
            view = Buffer(self.fresh("view"), (self.size(4),), source.dtype, source.scope)
            self.line(
                f"{view.name} = T.match_buffer({source.name}[{', '.join(axes)}], "
                f'({self.size(4)},), "{view.dtype}", scope="{view.scope}", offset_factor=1)'
            )
            self.buffers.append(view)
        if self.maybe(0.1):
            self.allocate(self.block_alloc)
