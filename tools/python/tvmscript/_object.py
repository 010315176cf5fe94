"""The base of every node."""

from __future__ import annotations

import os
import sys

from . import _core, _live
from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar, TypeVar, overload

    from typing_extensions import Self

    N = TypeVar("N", bound="Object")
    Classes = type["Object"] | tuple[type["Object"], ...]

PICKLE_FORMAT = 1


def kinds_of(classes: Classes) -> list[tuple[int, int]]:
    """The ranges of kinds that some node classes stand for."""
    listed = classes if isinstance(classes, tuple) else (classes,)
    for cls in listed:
        if not (isinstance(cls, type) and issubclass(cls, Object)):
            raise TypeError(f"expected a class of nodes, such as `tvmscript.For`, not {cls!r}")
        if cls._type_key.startswith("te."):
            raise TypeError(
                f"a `{cls._type_key}` is found through `op.input_tensors`, not by class"
            )
    return [cls._kinds for cls in listed]


def by_field(values: dict[str, object]) -> dict[str, object]:
    """A field whose name is a keyword is written `def_`."""
    return {name.rstrip("_"): value for name, value in values.items()}


def unpickle(pickle_format: int, graph: str, has_version: bool) -> Any:
    """Pickles name this function, so it keeps its name, place and parameters."""
    if pickle_format != PICKLE_FORMAT:
        raise Error(
            f"this pickle has format {pickle_format}, and only format {PICKLE_FORMAT} can be read",
            "unsupported",
        )
    return _core.load_json(graph, has_version)


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_notebook = type(sys.stdout).__module__.startswith("ipykernel.")
    return is_notebook or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


class Object(_core.Handle):
    """A reference to an immutable node. A class is called with the node's fields to make one."""

    __slots__ = ()
    _kinds: ClassVar[tuple[int, int]]
    _kind_name: ClassVar[str]
    _type_key: ClassVar[str] = ""
    _parameters: ClassVar[tuple[str, ...]] = ()
    _is_data: ClassVar[bool] = False

    def __new__(cls, *values: object, **fields: object) -> Self:
        if len(values) > len(cls._parameters):
            raise TypeError(f"`{cls.__name__}` takes at most {len(cls._parameters)} fields")
        for name, value in zip(cls._parameters, values, strict=False):
            if name in fields:
                raise TypeError(f"`{cls.__name__}` gets `{name}` twice")
            fields[name] = value
        made: Self = _core.construct(cls._kind_name, by_field(fields))
        return made

    @property
    def type_key(self) -> str:
        """TVM's name for the node's type, such as `tirx.For`."""
        return _core.type_key(self)

    @property
    def span(self) -> _core.Span | None:
        """Where the script built the node, if that is known."""
        return _core.span(self)

    @property
    def tvm_version(self) -> str | None:
        """The release whose IR this is, or None for a node that is the same in all."""
        return _core.version(self)

    @property
    def is_partial(self) -> bool:
        """Whether it holds something that its script does not tell."""
        return _core.is_partial(self)

    def same_as(self, other: object) -> bool:
        """Whether both refer to one node."""
        return isinstance(other, Object) and _core.address(self) == _core.address(other)

    def __eq__(self, other: object) -> Any:
        return self.same_as(other) if isinstance(other, Object) else NotImplemented

    def __hash__(self) -> int:
        return _core.address(self) >> 3

    def __repr__(self) -> str:
        text = f"<moved {type(self).__name__}>" if _core.is_moved(self) else _core.repr(self)
        return text if isinstance(text, str) else text.decode(errors="backslashreplace")

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[object, ...]]:
        return unpickle, (PICKLE_FORMAT, _core.save_json(self), self.tvm_version is not None)

    def _missing(self, name: str) -> Any:
        """An attribute that the class lacks is what it is in a script, such as `A.shape`."""
        try:
            return _core.field(self, name)
        except Error as error:
            complaint = AttributeError(str(error))
        if self._is_data:
            raise complaint
        try:
            return _live.attribute(self, name)
        except AttributeError:
            raise complaint from None

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(f"`{type(self).__name__}` has no attribute `{name}`")
            return self._missing(name)

    def _move(self) -> Self:
        """Hands this reference to the call that takes the result, which can then update the node in
        place. Using this object afterwards raises `ReferenceError`."""
        return _core.move(self)

    def replace(self, **fields: object) -> Self:
        """The node with other values in some fields."""
        return _core.replace(self, by_field(fields))

    if TYPE_CHECKING:

        @overload
        def walk(self) -> list[Object]: ...
        @overload
        def walk(self, type: type[N]) -> list[N]: ...
        @overload
        def walk(self, type: tuple[type[Object], ...]) -> list[Any]: ...
        def walk(self, type: Classes | None = None) -> list[Any]: ...

    else:

        def walk(self, type=None):
            """Each occurrence of a node of these classes in this one, parents first."""
            return _core.walk(self, kinds_of(Object if type is None else type))

    def script(
        self,
        *,
        name: str | None = None,
        show_meta: bool = False,
        ir_prefix: str = "I",
        tir_prefix: str = "T",
        relax_prefix: str = "R",
        module_alias: str = "cls",
        int_dtype: str = "int32",
        float_dtype: str = "void",
        indent_spaces: int = 4,
        print_line_numbers: bool = False,
        syntax_sugar: bool = True,
        show_all_ty: bool = True,
        type_params: bool = False,
        imports: bool = False,
    ) -> str:
        """The canonical text, as the node's release of TVM prints it."""
        return _core.script(self, locals())

    def show(self, **options: Any) -> None:
        """Prints `script(**options)`, highlighted in a terminal or a notebook."""
        text = self.script(**options)
        print(_core.highlight(text) if wants_colour() else text)
