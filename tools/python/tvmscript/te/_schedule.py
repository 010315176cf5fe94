"""From operations to loops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .. import nodes
from .._core import te as core
from .._errors import Error
from ._primitives import thread_axis
from ._tensor import Operation, Tensor, listed

Arguments = Tensor | Sequence[Tensor | nodes.Var]
Binds = Mapping[Tensor, nodes.Var]


def _operation(item: Operation | Tensor) -> Any:
    return item.op if isinstance(item, Tensor) else item


def _lower(
    schedule: core.Schedule | None, args: Arguments, binds: Binds | None, name: str
) -> nodes.PrimFunc:
    given, buffers = listed(args), dict(binds or {})
    pairs = [(a, buffers.pop(a, None) if isinstance(a, Tensor) else None) for a in given]
    if buffers:
        message = f"`binds` has {next(iter(buffers))!r}, which is not a tensor of `args`"
        raise Error(message, "invalid-call")
    return core.lower(schedule, pairs, name)


def create_prim_func(
    args: Arguments, *, binds: Binds | None = None, name: str = "main"
) -> nodes.PrimFunc:
    """The function that takes `args` and computes the tensors among them in plain loops."""
    return _lower(None, args, binds, name)


class Stage:
    """The loops of one operation. A refused change leaves them as they were."""

    def __init__(self, schedule: core.Schedule, op: Operation) -> None:
        self._stage = schedule.stage(op)
        self.op = op

    @property
    def leaf_iter_vars(self) -> tuple[nodes.IterVar, ...]:
        """The loops, from the outside in."""
        return self._stage.loops()

    def split(
        self, axis: nodes.IterVar, factor: int | None = None, nparts: int | None = None
    ) -> tuple[nodes.IterVar, nodes.IterVar]:
        """Gives an outer loop and an inner one: of `factor` iterations, or `nparts` times."""
        if (factor is None) == (nparts is None):
            raise TypeError("`split` takes either `factor` or `nparts`")
        return self._stage.split(axis, nparts if factor is None else factor, factor is not None)

    def fuse(self, *axes: nodes.IterVar) -> nodes.IterVar:
        """Makes one loop of adjacent ones, which are given from the outside in."""
        return self._stage.fuse(axes)

    def reorder(self, *axes: nodes.IterVar) -> None:
        """Puts the loops in this order, in the places that they hold now."""
        self._stage.reorder(axes)

    def parallel(self, axis: nodes.IterVar) -> None:
        self._stage.parallel(axis)

    def vectorize(self, axis: nodes.IterVar) -> None:
        self._stage.vectorize(axis)

    def unroll(self, axis: nodes.IterVar) -> None:
        self._stage.unroll(axis)

    def bind(self, axis: nodes.IterVar, thread: nodes.IterVar | str) -> None:
        """Runs the iterations on the threads of a `thread_axis`, or of its tag."""
        self._stage.bind(axis, thread_axis(thread) if isinstance(thread, str) else thread)

    def __repr__(self) -> str:
        return f"Stage({self.op.name!r}, loops={[axis.var.name for axis in self.leaf_iter_vars]})"


class Schedule:
    """A stage for each of `ops` and for all that they read. `stages` is in dependency order."""

    def __init__(self, ops: Operation | Tensor | Sequence[Operation | Tensor]) -> None:
        self._schedule = core.Schedule([_operation(op) for op in listed(ops)])
        self.stages = tuple(Stage(self._schedule, op) for op in self._schedule.ops())
        self._stages = {stage.op: stage for stage in self.stages}

    def __getitem__(self, op: Operation | Tensor) -> Stage:
        self._schedule.stage(_operation(op))  # Refuses what has no stage.
        return self._stages[_operation(op)]

    def lower(
        self, args: Arguments, *, binds: Binds | None = None, name: str = "main"
    ) -> nodes.PrimFunc:
        """The function that takes `args`, and allocates the other tensors."""
        return _lower(self._schedule, args, binds, name)
