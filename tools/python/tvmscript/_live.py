"""Between Python and the evaluator: what each can ask of the other's values."""

from __future__ import annotations

import sys

from . import _core
from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

OLD_RELEASES = ("0.23",)
NEW_RELEASES = tuple(release for release in _core.releases() if release not in OLD_RELEASES)
DIALECTS = {"tvmscript.script.tir": OLD_RELEASES, "tvmscript.script.tirx": NEW_RELEASES}


def releases_among(names: dict[str, object]) -> tuple[str, ...] | None:
    """The releases of the TIR dialect that a module has imported, if it has just one."""
    modules = [(sys.modules.get(name), releases) for name, releases in DIALECTS.items()]
    if modules[0][0] is None:
        return None
    found = [rs for module, rs in modules if module and any(v is module for v in names.values())]
    return found[0] if len(found) == 1 else None


def callers_release() -> str:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") in ("tvmscript", "tvmscript.script"):
        frame = frame.f_back
    return (releases_among(frame.f_globals) or NEW_RELEASES)[0]


def perform(action: str, *operands: object, name: str = "") -> Any:
    """Asks the evaluation that is calling this code, or else one of its own."""
    request = action, name, operands, ()
    if _core.in_session():
        return _core.perform_in_session(request)
    return _core.perform_alone(request, callers_release())


def attribute(owner: object, name: str) -> Any:
    try:
        return perform("attribute", owner, name=name)
    except Error as error:
        raise AttributeError(str(error)) from None


def with_symbols(value: Any) -> object:
    """Outside a signature a `TypeVar` has no symbol yet, so it goes by its name, as in quotes."""
    if type(value) in (list, tuple):
        return type(value)(map(with_symbols, value))
    return value.__name__ if is_type_var(value) else value


def is_type_var(value: object) -> bool:
    return "typing" in sys.modules and isinstance(value, sys.modules["typing"].TypeVar)


def call(callee: object, arguments: tuple[object, ...], keywords: dict[str, object]) -> Any:
    request = "call", "", (callee, *arguments, *keywords.values()), tuple(keywords)
    if _core.in_session():
        return _core.perform_in_session(request)
    request = "call", "", (callee, *map(with_symbols, request[2][1:])), request[3]
    releases = callee._releases if isinstance(callee, Term) else None
    try:
        result = _core.perform_alone(request, releases[0] if releases else callers_release())
    except Error as error:
        if type(callee) is DType or not isinstance(callee, Term) or error.code == "limit-exceeded":
            raise
        # Python runs annotations and the statements of a class before the decorator, which gives
        # them their meaning. A real mistake is reported where the value is used.
        result = Term(_core.defer(request))
    return result


def operator(name: str, reflected: bool = False) -> Callable[..., Any]:
    if reflected:
        return lambda self, other: perform("operator", other, self, name=name)
    return lambda *operands: perform("operator", *operands, name=name)


class Term:
    """A value that only the evaluator understands: a built-in, a type, a scope or a macro."""

    __slots__ = ("_opaque", "_path", "_releases")
    __array_ufunc__ = None

    def __init__(
        self, opaque: _core.Opaque, path: str = "", releases: tuple[str, ...] | None = None
    ) -> None:
        self._opaque, self._path, self._releases = opaque, path, releases

    def __repr__(self) -> str:
        return self._path or "<a value that has its meaning inside a definition>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "asobject":
            raise AttributeError(f"`{self!r}` has no attribute `{name}`")
        if not self._path:
            return attribute(self, name)
        complaints = []
        for release in self._releases or (*NEW_RELEASES, *OLD_RELEASES):
            try:
                member = _core.perform_alone(("attribute", name, (self,), ()), release)
            except Error as error:
                complaints.append(str(error))
                continue
            if isinstance(member, Term):
                member._releases = self._releases
            return member
        raise AttributeError(complaints[0])

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return call(self, arguments, keywords)

    def __getitem__(self, index: object) -> Any:
        try:
            return perform("item", self, index)
        except Error:
            if _core.in_session():
                raise
            return Term(_core.defer(("item", "", (self, index), ())))

    def __instancecheck__(self, value: object) -> bool:
        """For a helper's `isinstance(x, tvm.tirx.IntImm)`."""
        package, name = sys.modules["tvmscript"], self._path.rpartition(".")[2]
        held = {"PrimExpr": package.PrimType, "Buffer": package.BufferType}.get(name)
        if held is not None:
            return isinstance(value, package.Expr) and isinstance(value.ty, held)
        if not isinstance(vars(package).get(name), type):
            raise TypeError(f"`{self!r}` is not a class")
        return isinstance(value, getattr(package, name))

    def __iter__(self) -> Iterator[Any]:
        return iter(list(perform("iterate", self)))

    def __enter__(self) -> Any:
        return perform("call", perform("attribute", self, name="__enter__"))

    def __exit__(self, *exception: object) -> None:
        perform("call", perform("attribute", self, name="__exit__"))

    __add__, __radd__ = operator("add"), operator("add", True)
    __sub__, __rsub__ = operator("sub"), operator("sub", True)
    __mul__, __rmul__ = operator("mul"), operator("mul", True)
    __matmul__, __rmatmul__ = operator("matmul"), operator("matmul", True)


class DType(Term):
    """`T.float32`. It equals its name."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"T.{self._path}"

    def __str__(self) -> str:
        return self._path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (str, DType)) and str(other) == self._path

    def __hash__(self) -> int:
        return hash(self._path)

    def asobject(self) -> str:
        return self._path


def builtin(path: str, releases: tuple[str, ...] | None = None) -> Term:
    return Term(_core.builtin(path), path, releases)


def meaning(value: Any) -> object:
    """What the evaluator takes an object for. It is the object itself if it has no counterpart."""
    numpy = sys.modules.get("numpy")
    if isinstance(value, Term):
        return value._opaque
    if numpy and isinstance(value, numpy.generic):
        return value.item()
    if is_type_var(value):
        return _core.defer(("call", "", (builtin("typing.TypeVar"), value.__name__), ()))
    if isinstance(value, (type(sys), type(meaning))):
        return vars(value).get("_term", value)
    return value.asobject() if hasattr(type(value), "asobject") else value


def parameters(function: Any) -> list[str] | None:
    import inspect

    if not callable(function):
        return None
    listed = inspect.signature(function).parameters.values()
    return [p.name for p in listed if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]


def node_for(value: object) -> object:
    """The tensor of a NumPy array, or None."""
    numpy = sys.modules.get("numpy")
    return _core.convert(value, None) if numpy and isinstance(value, numpy.ndarray) else None


def answer(action: str, name: str, operands: list[Any], keywords: list[str]) -> object:
    """Does to Python's objects what the evaluator asks."""
    import operator

    subject, *rest = operands
    if action == "call":
        count = len(rest) - len(keywords)
        return subject(*rest[:count], **dict(zip(keywords, rest[count:], strict=True)))
    actions: dict[str, Callable[[], object]] = {
        "attribute": lambda: getattr(subject, name),
        "item": lambda: subject[rest[0]],
        "operator": lambda: getattr(operator, name)(*operands),
        "iterate": lambda: list(subject),
        "truth": lambda: bool(subject),
        "node": lambda: node_for(subject),
        "parameters": lambda: parameters(subject),
        "text": lambda: (f"{{{name}}}" if name in ("!s", "!r") else "{:{}}").format(subject, name),
        "look_up": lambda: subject.look_up(name),
        "names": lambda: subject.names(),
    }
    return actions[action]()


def describe(error: Exception) -> str:
    """The message of the diagnostic for an exception of the user's code."""
    trace, place = error.__traceback__, ""
    while trace is not None:
        frame = trace.tb_frame
        if not str(frame.f_globals.get("__package__")).startswith("tvmscript"):
            place = f" (in `{frame.f_code.co_name}`, {frame.f_code.co_filename}:{trace.tb_lineno})"
        trace = trace.tb_next
    kind = "" if isinstance(error, Error) else f"{type(error).__name__}: "
    return f"{kind}{error}{place}"
