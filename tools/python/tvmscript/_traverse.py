"""Visitors and mutators."""

from __future__ import annotations

from . import _core, nodes
from ._modules import instead
from ._object import Object, kinds_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

    from ._object import Classes


def post_order_visit(node: Object, fvisit: Callable[[Any], object]) -> None:
    """Calls `fvisit` once for each distinct node, children first."""
    _core.post_order_visit(node, fvisit)


def mutate(node: Object, replace: Callable[[Any], object], type: Classes = Object) -> Any:
    """Replaces each node of these classes, children first, by what `replace` gives for it. None
    keeps the node."""
    return _core.mutate(node, replace, kinds_of(type))


class Dispatch:
    """Finds the `visit_X` methods of a subclass. That of the narrowest class takes a node."""

    _methods: ClassVar[dict[int, Callable[..., object]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in dir(cls):
            if name.startswith("visit_") and name[6:7].isupper() and name[6:] not in nodes.__all__:
                cure = instead(name[6:])
                raise TypeError(f"`{cls.__name__}.{name}` names no class of nodes{cure}")
        cls._methods = {
            kind: getattr(cls, f"visit_{visited.__name__}")
            for visited in nodes.CLASSES
            if hasattr(cls, f"visit_{visited.__name__}")
            for kind in range(visited._kinds[0], visited._kinds[1] + 1)
        }


class Visitor(Dispatch):
    """As `ast.NodeVisitor`: a node goes to `visit_For`, `visit_Stmt` or the like, which calls
    `generic_visit` to go on below it. A node without such a method is passed through."""

    def visit(self, node: Object) -> None:
        _core.visit(self, self._methods, node, True)

    def generic_visit(self, node: Object) -> None:
        """Visits the children."""
        _core.visit(self, self._methods, node, False)


class Mutator(Dispatch):
    """A `Visitor` whose methods return what takes the node's place, or None to keep it."""

    _dispatcher: _core.Dispatcher | None = None

    def visit(self, node: Object) -> Any:
        return self._run(node, True)

    def generic_visit(self, node: Object) -> Any:
        """The node with its children visited."""
        return self._run(node, False)

    def _run(self, node: Object, with_root: bool) -> Any:
        outer = self._dispatcher
        self._dispatcher = outer or _core.Dispatcher()
        try:
            return self._dispatcher.run(self, self._methods, node, with_root)
        finally:
            self._dispatcher = outer
