"""A class for each kind of node, made from the field lists of the C++ library."""

from __future__ import annotations

from keyword import iskeyword

from . import _core, _methods
from ._object import Object

# TVM has two classes called `Function`.
_RENAMED = {"Function": "RelaxFunction", "PackedFunc": "Function"}


def _spelt(field: str) -> str:
    return f"{field}_" if iskeyword(field) else field


def _add_fields(cls: type[Object], kind: int) -> None:
    fields = _core.fields(kind)
    for name in ("_parameters", "__match_args__"):
        setattr(cls, name, tuple(_spelt(row[0]) for row in fields if row[-1]))
    if cls.__new__ is Object.__new__:
        cls.__doc__ = f"{cls.__name__}({', '.join(cls._parameters)})"
    written = [base for base in cls.__mro__ if base is Object or "_kinds" not in vars(base)]
    for name, *_ in fields:
        if not any(name in vars(base) for base in written):
            setattr(cls, _spelt(name), _core.descriptor(cls, kind, name))


def _make_classes() -> list[type[Object]]:
    (Object._kind_name, first, last, _), *rows = _core.classes()
    Object._kinds = first, last
    classes, ancestors = [Object], [Object]
    for kind_name, first, last, type_key in rows:
        while ancestors[-1]._kinds[1] < last:
            ancestors.pop()
        name = _RENAMED.get(kind_name, kind_name)
        methods, parent = getattr(_methods, f"{name}Methods", None), ancestors[-1]
        bases = (parent,) if methods is None else (methods, parent)
        if methods is not None and "__new__" in vars(methods):
            methods.__new__.__qualname__ = name  # For Python's messages about arguments.
        members = {"_kinds": (first, last), "_kind_name": kind_name, "_type_key": type_key}
        cls = type(name, bases, {"__slots__": (), "__module__": "tvmscript", **members})
        if type_key:
            _add_fields(cls, first)
            _core.set_class(first, cls)
        classes.append(cls)
        ancestors.append(cls)
    return classes


CLASSES = _make_classes()
__all__ = [cls.__name__ for cls in CLASSES]
globals().update(zip(__all__, CLASSES, strict=True))
