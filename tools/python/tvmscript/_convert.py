"""From Python's values to nodes, JSON, and the registries of functions and classes."""

from __future__ import annotations

from . import _core, nodes
from ._errors import Error
from ._object import Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def const(value: object, dtype: str | None = None, span: _core.Span | None = None) -> Any:
    """A constant. Without a dtype, an int is the first of `int32`, `int64` and `uint64` that holds
    it, a float is `float32`, and a NumPy scalar keeps its own."""
    if isinstance(value, int) and 63 < value.bit_length() < 1024 and "float" in str(dtype):
        value = float(value)
    return _core.const(value, dtype, span)


def convert(value: object, span: _core.Span | None = None) -> Any:
    """The node for a number, string, list, tuple, dict, NumPy array or callable, or for what has
    `asobject()`. None and nodes stay as they are."""
    return _core.convert(value, span)


def save_json(node: object) -> str:
    """The graph of a node, in which shared nodes stay shared. TVM 0.27 can load that of its IR."""
    return _core.save_json(node)


def load_json(text: str | bytes) -> Any:
    """The node of a graph from `save_json`, ours or TVM 0.27's."""
    return _core.load_json(text, True)


def register_func(
    name: str | Callable[..., object],
    f: Callable[..., object] | None = None,
    override: bool = False,
) -> Any:
    """Makes a function known to C++ and Python by a name. As a decorator it takes the name, or
    stands bare for the function's own."""
    if not isinstance(name, str):
        return register_func(name.__name__, name, override)
    if f is None:
        return lambda function: register_func(name, function, override)
    registered = nodes.Function(f)
    _core.register_func(name, registered, override)
    return registered


def get_global_func(name: str, allow_missing: bool = False) -> Any:
    """The `Function` of that name. With `allow_missing`, None if there is none."""
    return _core.get_global_func(name, allow_missing)


def remove_global_func(name: str) -> bool:
    """Returns whether there was one."""
    return _core.remove_global_func(name)


def list_global_func_names() -> list[str]:
    return _core.global_func_names()


def register_node(type_key: str | type[Object]) -> Any:
    """A class decorator: nodes of that type come back as this subclass from now on. It takes a type
    key, or stands bare on a class with the name of one of ours."""
    if not isinstance(type_key, str):
        return register_node(type_key.__name__)(type_key)
    from .te._tensor import CLASSES as TE_CLASSES

    classes = [*nodes.CLASSES, *TE_CLASSES]
    named = [cls for cls in classes if type_key in (cls._type_key, cls.__name__)]
    if not named or not named[0]._type_key:
        raise Error(f"no node has the type `{type_key}`", "undefined-name")
    own = named[0]

    def register(cls: type[Object]) -> type[Object]:
        if not (isinstance(cls, type) and issubclass(cls, Object)):
            raise TypeError(f"the class for `{type_key}` must derive from `tvmscript.Object`")
        for base in cls.__mro__:
            if base in classes and not issubclass(own, base):
                raise TypeError(f"`{type_key}` is no `{base.__name__}`, as `{cls.__name__}` is")
        if not issubclass(cls, own):
            names = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
            cls = type(cls.__name__, (cls, own), {"__slots__": (), **names})
        if own in TE_CLASSES:
            _core.te.set_class(own._type_key, cls)
        else:
            _core.set_class(own._kinds[0], cls)
        return cls

    return register
