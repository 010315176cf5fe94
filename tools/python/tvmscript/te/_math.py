"""Functions of scalar expressions."""

from __future__ import annotations

import functools
from collections.abc import Callable

from .._core import te as core
from ..nodes import Expr
from ._primitives import Scalar

__all__ = [
    "abs", "acos", "acosh", "all", "any", "asin", "asinh", "atan", "atanh", "ceil", "cos", "cosh",
    "div", "erf", "exp", "floor", "floordiv", "floormod", "fmod", "if_then_else", "indexdiv",
    "indexmod", "isnan", "log", "log2", "log10", "max_value", "min_value", "nearbyint", "popcount",
    "power", "round", "rsqrt", "sigmoid", "sin", "sinh", "sqrt", "tan", "tanh", "trunc", "truncdiv",
    "truncmod",
]  # fmt: skip


def _unary(name: str) -> Callable[[Scalar], Expr]:
    return lambda x: core.intrinsic(name, {"x": x})


def _binary(kind: str) -> Callable[[Scalar, Scalar], Expr]:
    return lambda a, b: core.binary(kind, a, b)


abs, popcount, isnan = map(_unary, ("fabs", "popcount", "isnan"))
ceil, floor, round, trunc, nearbyint = map(_unary, ("ceil", "floor", "round", "trunc", "nearbyint"))
exp, log, log2, log10, sqrt, rsqrt = map(_unary, ("exp", "log", "log2", "log10", "sqrt", "rsqrt"))
sin, cos, tan, asin, acos, atan = map(_unary, ("sin", "cos", "tan", "asin", "acos", "atan"))
sinh, cosh, tanh, asinh = map(_unary, ("sinh", "cosh", "tanh", "asinh"))
acosh, atanh, erf, sigmoid = map(_unary, ("acosh", "atanh", "erf", "sigmoid"))
div = truncdiv = _binary("Div")
truncmod = _binary("Mod")
floordiv = indexdiv = _binary("FloorDiv")
floormod = indexmod = _binary("FloorMod")


def power(x: Scalar, y: Scalar) -> Expr:
    return core.intrinsic("pow", {"x": x, "y": y})


def fmod(x: Scalar, y: Scalar) -> Expr:
    return core.intrinsic("fmod", {"x": x, "y": y})


def if_then_else(cond: Scalar, t: Scalar, f: Scalar) -> Expr:
    """Computes only the value that `cond` picks, so it can guard a read."""
    return core.intrinsic("if_then_else", {"cond": cond, "t": t, "f": f})


def all(first: Scalar, *others: Scalar) -> Expr:
    return functools.reduce(_binary("And"), others, core.binary("And", True, first))


def any(first: Scalar, *others: Scalar) -> Expr:
    return functools.reduce(_binary("Or"), others, core.binary("Or", False, first))


def min_value(dtype: str) -> Expr:
    """The smallest finite value."""
    return core.limit(dtype, False)


def max_value(dtype: str) -> Expr:
    """The largest finite value."""
    return core.limit(dtype, True)
