"""Reductions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, overload

from .. import nodes
from .._core import te as core
from .._errors import Error
from ._primitives import Operand, Scalar

Axes = nodes.IterVar | Sequence[nodes.IterVar]


class Reduce(Operand):
    """What `sum`, `min` and `max` give. It can only be the whole result of an `fcompute`."""

    __slots__ = ("_reduction",)

    def __init__(self, reduction: core.Reduction) -> None:
        self._reduction = reduction

    @property
    def source(self) -> tuple[nodes.Expr, ...]:
        return self._reduction.source

    @property
    def axis(self) -> tuple[nodes.IterVar, ...]:
        return self._reduction.axis

    def _element(self) -> nodes.Expr:
        raise Error(
            "a reduction must be the whole result of `fcompute`; give it a `compute` of its own",
            "invalid-call",
        )

    asobject = _element

    def __repr__(self) -> str:
        return f"Reduce(source={list(self.source)}, axis={[axis.var for axis in self.axis]})"


def sum(
    expr: Scalar, axis: Axes, where: Scalar | None = None, init: Scalar | None = None
) -> Reduce:
    """The sum over the points of `axis` at which `where` holds, starting from `init`."""
    return Reduce(core.reduce("Add", expr, axis, where, init))


def _extreme(kind: str, expr: Scalar, axis: Any, where: Any, init: Any, more: Any) -> Any:
    if isinstance(axis, (nodes.IterVar, list, tuple)) and not more:
        return Reduce(core.reduce(kind, expr, axis, where, init))
    operands = [value for value in (where, init, *more) if value is not None]
    merge = functools.partial(core.binary, kind)
    return functools.reduce(merge, operands, merge(expr, axis))


@overload
def min(
    expr: Scalar, axis: Axes, where: Scalar | None = ..., init: Scalar | None = ...
) -> Reduce: ...
@overload
def min(expr: Scalar, axis: nodes.Expr | float, /, *more: Scalar) -> nodes.Expr: ...
def min(
    expr: Scalar,
    axis: Axes | Scalar,
    where: Scalar | None = None,
    init: Scalar | None = None,
    *more: Scalar,
) -> Any:
    """A reduction as `sum` is. If the second argument is no axis: the least of all arguments."""
    return _extreme("Min", expr, axis, where, init, more)


@overload
def max(
    expr: Scalar, axis: Axes, where: Scalar | None = ..., init: Scalar | None = ...
) -> Reduce: ...
@overload
def max(expr: Scalar, axis: nodes.Expr | float, /, *more: Scalar) -> nodes.Expr: ...
def max(
    expr: Scalar,
    axis: Axes | Scalar,
    where: Scalar | None = None,
    init: Scalar | None = None,
    *more: Scalar,
) -> Any:
    """A reduction as `sum` is. If the second argument is no axis: the greatest of all arguments."""
    return _extreme("Max", expr, axis, where, init, more)


def comm_reducer(
    fcombine: Callable[[Any, Any], object], fidentity: Callable[..., object], name: str = "reduce"
) -> Callable[..., Any]:
    """A function like `sum`, of an expression or of a tuple of them.

    `fcombine` merges two partial results, in any order and grouping. `fidentity` takes the dtype of
    each expression, and gives the result of reducing nothing.
    """

    def reducer(expr: object, axis: Axes, where: object = None, init: object = None) -> Reduce:
        is_tuple = isinstance(expr, (list, tuple))
        combine = fcombine if is_tuple else lambda x, y: fcombine(x[0], y[0])
        return Reduce(core.reduce_with(combine, fidentity, expr, axis, where, init))

    reducer.__name__ = name
    return reducer
