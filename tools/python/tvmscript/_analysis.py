"""Equality by content, substitution and the simplifier."""

from __future__ import annotations

from . import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TypeVar, overload

    from ._object import Object
    from .nodes import Expr, IRModule, PrimFunc, RelaxFunction, Stmt

    # What a rewrite of the expressions in it leaves of the same class.
    Holder = TypeVar("Holder", bound=Stmt | PrimFunc | RelaxFunction | IRModule)

    # The ranges of variables: a `Range`, `range` or pair for each; or a statement, function or
    # module, whose loops, threads, block axes and bindings give them.
    Within = Mapping[Any, object] | Object | None


class Mismatch:
    """The first difference between two nodes."""

    def __init__(self, path: str, difference: str, left: Any, right: Any) -> None:
        #: From the roots to the difference, such as `body.seq[1].extent.value`.
        self.path = path
        #: What stands there, such as `128 vs 64`.
        self.difference = difference
        #: The innermost nodes that hold the difference.
        self.left, self.right = left, right

    def __repr__(self) -> str:
        return f"{self.path}: {self.difference}" if self.path else self.difference


def structural_equal(lhs: object, rhs: object, map_free_vars: bool = False) -> bool:
    """Whether two nodes are equal, whatever their variables are called. A variable that neither
    defines equals only itself, or with `map_free_vars` any other that always corresponds to it."""
    return _core.structural_equal(lhs, rhs, map_free_vars)


def get_first_structural_mismatch(
    lhs: object, rhs: object, map_free_vars: bool = False
) -> Mismatch | None:
    """None if they are equal."""
    found = _core.first_mismatch(lhs, rhs, map_free_vars)
    return None if found is None else Mismatch(*found)


def structural_hash(node: object, map_free_vars: bool = False) -> int:
    """The same for nodes that are equal under either rule for free variables."""
    return _core.structural_hash(node)


if TYPE_CHECKING:

    @overload
    def substitute(node: Holder, vmap: Mapping[Any, object]) -> Holder: ...  # type: ignore[overload-overlap]
    @overload
    def substitute(node: Expr, vmap: Mapping[Any, object]) -> Expr: ...
    @overload
    def substitute(node: Object, vmap: Mapping[Any, object]) -> Object: ...


def substitute(node: Object, vmap: Mapping[Any, object]) -> Any:
    """`node` with variables replaced, also in the shapes of its buffers. Nothing is folded."""
    return _core.substitute(node, dict(vmap.items()))


def ranges(within: Any) -> object:
    if isinstance(within, _core.Handle) or not hasattr(within, "items"):
        return within
    ends = {
        var: (min(values[0], values[-1]), max(values[0], values[-1]) + 1) if values else (0, 0)
        for var, values in within.items()
        if isinstance(values, range)
    }
    return {**within, **ends}


if TYPE_CHECKING:

    @overload
    def simplify(node: Holder, within: Within = None) -> Holder: ...  # type: ignore[overload-overlap]
    @overload
    def simplify(node: object, within: Within = None) -> Expr: ...


def simplify(node: object, within: Within = None) -> Any:
    """TVM's simplest form of a scalar expression, or of each one in a statement or function."""
    return _core.simplify(node, ranges(within))


def bounds(index: object, within: Within = None) -> tuple[int | None, int | None]:
    """Two values between which `index` stays, ends included; each is None if none is known."""
    return _core.bounds(index, ranges(within))


def can_prove(condition: object, within: Within = None) -> bool:
    """False means "not proven", never "proven false"."""
    return _core.can_prove(condition, ranges(within))
