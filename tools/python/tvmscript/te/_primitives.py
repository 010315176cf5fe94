"""Variables, axes and buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import nodes
from .._core import te as core
from .._methods import Operators

Scalar = nodes.Expr | nodes.IterVar | int | float
Shape = Scalar | Sequence[Scalar] | nodes.Array
Domain = nodes.Range | Sequence[Scalar]
# A name, or a dtype or a scalar type of NumPy.
DType = Any

int32, float32, handle = "int32", "float32", "handle"

_THREAD_INDEX, _COMM_REDUCE = 1, 2


class Operand(Operators):
    """Takes part in arithmetic as what its `_element` gives, or with the error that that raises."""

    __slots__ = ()

    def _element(self) -> nodes.Expr:
        raise NotImplementedError

    def astype(self, dtype: str) -> nodes.Expr:
        return self._element().astype(dtype)


def var(name: str = "tindex", dtype: DType = int32) -> nodes.Var:
    return nodes.Var(name, dtype)


def IterVar(
    dom: Domain | None = None,
    name: str = "iter",
    iter_type: int | None = None,
    thread_tag: str = "",
) -> nodes.IterVar:
    """An axis with a new variable: by default one to reduce over, or a thread if it has a tag."""
    if iter_type is None:
        iter_type = _THREAD_INDEX if thread_tag else _COMM_REDUCE
    return core.axis(dom, name, iter_type, thread_tag)


def reduce_axis(dom: Domain, name: str = "rv") -> nodes.IterVar:
    return IterVar(dom, name)


def thread_axis(dom: Domain | str | None = None, tag: str = "", name: str = "") -> nodes.IterVar:
    """`thread_axis("threadIdx.x")`, or with a range that the bound loop must have."""
    if isinstance(dom, str):
        return thread_axis(None, dom, name)
    return IterVar(dom, name or tag, _THREAD_INDEX, tag)


def Buffer(
    shape: Shape,
    dtype: DType = float32,
    name: str = "buffer",
    data: nodes.Var | None = None,
    strides: Shape | None = None,
) -> nodes.Var:
    """Memory for a tensor, at the pointer `data`. Without strides it is in row-major order."""
    return core.buffer(shape, dtype, name, data, () if strides is None else strides)
