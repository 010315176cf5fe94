"""The decorators, which hand a definition's source and live names to the evaluator."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol, TypeVar, overload

from .. import _core, _live
from .._errors import ScriptError
from ..nodes import IRModule
from ._capture import Capture, functions_of

Made = TypeVar("Made", covariant=True)


class Decorator(Protocol[Made]):
    @overload
    def __call__(self, /, **options: object) -> Callable[[object], Made]: ...
    @overload
    def __call__(self, decorated: object, /) -> Made: ...


class Macro(_live.Term):
    """In a class it binds `self`, as a method does."""

    __slots__ = ()

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else partial(self, instance)


class Waiting(staticmethod):  # type: ignore[type-arg]
    """A function of a module's class, until `I.ir_module` builds them all."""

    releases: tuple[str, ...] | None = None


def deferred_call(callee: object, *arguments: object, **keywords: object) -> _core.Opaque:
    return _core.defer(("call", "", (callee, *arguments, *keywords.values()), tuple(keywords)))


def define(capture: Capture, decorator: _core.Opaque, releases: tuple[str, ...] | None) -> Any:
    """The file's own markers choose among the releases that its dialect allows."""
    releases = releases or _live.releases_among({**capture.names.globals, **capture.names.locals})
    version = releases[0] if releases and capture.file.version not in releases else None
    causes: list[Exception] = []
    try:
        return _core.define(capture.file, decorator, capture.code, version, causes)
    except ScriptError as error:
        raise error.with_traceback(None) from next(iter(causes), None)


def decorator_for(
    space: _live.Term, name: str, apply: Callable[[Any, _core.Opaque], Any]
) -> Decorator[Any]:
    """`space.name`, which stands bare or takes options."""
    term = _live.builtin(f"{space._path}.{name}")

    def decorator(decorated: object = None, /, **options: object) -> Any:
        chosen = deferred_call(term, **options)

        def decorate(decorated: object) -> Any:
            if name == "ir_module" and not isinstance(decorated, type):
                raise TypeError(f"`{term!r}` decorates a class, not {decorated!r}")
            if name != "ir_module" and (isinstance(decorated, type) or not functions_of(decorated)):
                raise TypeError(f"`{term!r}` decorates a function, not {decorated!r}")
            return apply(decorated, chosen)

        vars(decorate)["_term"] = chosen
        return decorate if decorated is None else decorate(decorated)

    decorator.__name__ = decorator.__qualname__ = name
    vars(decorator)["_term"] = term
    return decorator


def function_decorator(space: _live.Term, name: str) -> Decorator[Any]:
    def apply(function: Any, chosen: _core.Opaque) -> Any:
        capture = Capture(function)
        if capture.is_in_class and _core.is_in_module(capture.file, capture.code):
            waiting = Waiting(function)
            waiting.releases = space._releases
            return waiting
        return define(capture, chosen, space._releases)

    return decorator_for(space, name, apply)


def module_decorator(space: _live.Term) -> Decorator[IRModule]:
    def apply(cls: type, chosen: _core.Opaque) -> Any:
        dialects = (m.releases for m in vars(cls).values() if isinstance(m, Waiting) and m.releases)
        return define(Capture(cls), chosen, next(dialects, None))

    return decorator_for(space, "ir_module", apply)


def macro_decorator(space: _live.Term, name: str) -> Decorator[Macro]:
    def apply(function: Any, chosen: _core.Opaque) -> Macro:
        capture = Capture(function)
        capture.names.freeze()
        return Macro(deferred_call(chosen, capture.code))

    return decorator_for(space, name, apply)
