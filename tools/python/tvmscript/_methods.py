"""What some classes of nodes have beyond their fields. `XMethods` becomes a base of `X`."""

from __future__ import annotations

from . import _core, _live
from ._errors import Error
from ._object import Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    from typing_extensions import Self

    from .nodes import BaseFunc, Expr, GlobalVar


# Where the name that Python's module `operator` has is not the kind's in lower case.
OPERATOR_NAMES = {
    None: "neg",
    "Div": "truediv",
    "FloorMod": "mod",
    "BitwiseAnd": "and_",
    "BitwiseOr": "or_",
    "BitwiseXor": "xor",
    "BitwiseNot": "invert",
}


def evaluated(kind: str | None, *operands: object) -> Any:
    """The operators of what is no scalar: tensors, scalar buffers and regions."""
    if _core.in_session() or all(isinstance(o, (Object, int, float, _live.Term)) for o in operands):
        name = OPERATOR_NAMES.get(kind) or str(kind).lower()
        return _live.perform("operator", *operands, name=name)
    return NotImplemented


def unary(kind: str | None, operand: object) -> Any:
    result = _core.unary(kind, operand)
    return evaluated(kind, operand) if result is None else result


def operator(kind: str, is_reflected: bool = False) -> Callable[[Any, object], Expr]:
    def apply(self: Operators, other: object) -> Any:
        left, right = (other, self._element()) if is_reflected else (self._element(), other)
        result = _core.binary(kind, left, right)
        return evaluated(kind, left, right) if result is None else result

    return apply


def reflected(kind: str) -> Callable[[Any, object], Expr]:
    return operator(kind, is_reflected=True)


class Operators:
    """Python's operators build expressions, promoted and folded as in a script."""

    __slots__ = ()
    # So that NumPy's operators yield to ours.
    __array_ufunc__ = None

    __add__, __radd__ = operator("Add"), reflected("Add")
    __sub__, __rsub__ = operator("Sub"), reflected("Sub")
    __mul__, __rmul__ = operator("Mul"), reflected("Mul")
    __truediv__, __rtruediv__ = operator("Div"), reflected("Div")
    __floordiv__, __rfloordiv__ = operator("FloorDiv"), reflected("FloorDiv")
    __mod__, __rmod__ = operator("FloorMod"), reflected("FloorMod")
    __lshift__, __rlshift__ = operator("LShift"), reflected("LShift")
    __rshift__, __rrshift__ = operator("RShift"), reflected("RShift")
    __and__, __rand__ = operator("BitwiseAnd"), reflected("BitwiseAnd")
    __or__, __ror__ = operator("BitwiseOr"), reflected("BitwiseOr")
    __xor__, __rxor__ = operator("BitwiseXor"), reflected("BitwiseXor")
    __lt__, __le__ = operator("LT"), operator("LE")
    __gt__, __ge__ = operator("GT"), operator("GE")

    def __neg__(self) -> Expr:
        negated: Expr = unary(None, self._element())
        return negated

    def __invert__(self) -> Expr:
        inverted: Expr = unary("BitwiseNot", self._element())
        return inverted

    def _element(self) -> Any:
        """What takes part in arithmetic for it."""
        return self


class Arithmetic(Operators, Object):
    """A node that is an operand."""

    __slots__ = ()
    __hash__ = Object.__hash__

    def __pow__(self, other: object) -> Any:
        return evaluated("Pow", self, other)

    def __eq__(self, other: object) -> Any:
        """Of scalars, an expression, which Python takes for true if both are one node."""
        result = _core.binary("EQ", self, other)
        return Object.__eq__(self, other) if result is None else result

    def __ne__(self, other: object) -> Any:
        result = _core.binary("NE", self, other)
        return not self == other if result is None else result

    def __bool__(self) -> bool:
        return _core.is_true(self)

    @property
    def dtype(self) -> str:
        """Such as `float32x4`. Of a buffer or a tensor it is that of the elements."""
        return _core.dtype(self)

    def astype(self, dtype: str) -> Expr:
        """The value converted to `dtype`."""
        result: Expr | None = _core.cast(self, dtype)
        return self._missing("astype")(dtype) if result is None else result


class ExprMethods(Arithmetic):
    __slots__ = ()

    def __getitem__(self, index: object) -> Any:
        """An element or a region of a buffer, or an item of a tuple or a shape."""
        return _live.perform("item", self, index)

    def __setitem__(self, index: object, value: object) -> None:
        raise TypeError("only a script assigns to a buffer; in Python call `T.buffer_store`")

    def __iter__(self) -> Iterator[Any]:
        try:
            return iter(list(_live.perform("iterate", self)))
        except Error as error:
            raise TypeError(str(error)) from None

    def __len__(self) -> int:
        return sum(1 for _ in self)


class GlobalVarMethods(Object):
    __slots__ = ()

    def __call__(self, *arguments: object) -> Any:
        return _live.call(self, arguments, {})


class TargetMethods(Object):
    __slots__ = ()

    def __new__(cls, target: object, host: object = None) -> Self:
        made: Self = _live.perform("call", _live.builtin("tvm.target.Target"), target, host)
        return made


class IterVarMethods(Arithmetic):
    __slots__ = ()


class VarMethods(Object):
    __slots__ = ()

    def __new__(cls, name: str, ty: object = "int32") -> Self:
        return Object.__new__(cls, name=name, ty=ty)

    def __dir__(self) -> list[str]:
        members = (name for name in ("shape", "strides", "data") if hasattr(self, name))
        return [*super().__dir__(), *members]

    if TYPE_CHECKING:
        # Of a buffer. They are found as in a script, like its other members.
        shape: list[Expr]
        strides: list[Expr]
        data: Expr


class IntImmMethods(Object):
    __slots__ = ()

    def __index__(self) -> int:
        return int(self.value)  # type: ignore[attr-defined]


class FloatImmMethods(Object):
    __slots__ = ()

    def __float__(self) -> float:
        return float(_core.field(self, "value"))


class StringImmMethods(Object):
    __slots__ = ()

    def __eq__(self, other: object) -> Any:
        if isinstance(other, StringImmMethods):
            other = _core.field(other, "value")
        return _core.field(self, "value") == other if isinstance(other, (str, bytes)) else False

    def __hash__(self) -> int:
        return hash(_core.field(self, "value"))


class ShapeExprMethods(Object):
    __slots__ = ()

    @property
    def values(self) -> tuple[Expr, ...]:
        return tuple(_core.field(self, "ty").values)


class RangeMethods(Object):
    __slots__ = ()

    def __new__(cls, begin: Any, end: Any = None) -> Self:
        """The integers from `begin` up to `end`, or from zero up to `begin`."""
        if end is None:
            begin, end = _core.const(0, _core.dtype(begin), None), begin
        elif isinstance(begin, int):
            begin = _core.const(begin, _core.dtype(end), None)
        extent = _core.extent(begin, end)
        return cls.from_min_extent(begin, end - begin if extent is None else extent)

    @classmethod
    def from_min_extent(cls, min: object, extent: object) -> Self:
        return Object.__new__(cls, min=min, extent=extent)


class ArrayMethods(Object):
    __slots__ = ()
    _is_data = True

    def __new__(cls, items: Any = ()) -> Self:
        array: Self = _core.convert(tuple(items), None)
        return array

    def __len__(self) -> int:
        return _core.size(self)

    def __iter__(self) -> Iterator[Any]:
        return (_core.at(self, i) for i in range(len(self)))

    def __getitem__(self, index: int | slice) -> Any:
        try:
            chosen = range(len(self))[index]
        except IndexError:
            raise IndexError(f"there is no item {index} among {len(self)}") from None
        if isinstance(chosen, range):
            return [_core.at(self, i) for i in chosen]
        return _core.at(self, chosen)


class Keyed(Object):
    """A read-only dict."""

    __slots__ = ()

    def __len__(self) -> int:
        return _core.size(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __contains__(self, key: object) -> bool:
        return isinstance(key, (str, Object)) and _core.find(self, key) >= 0

    def __getitem__(self, key: str | Object) -> Any:
        try:
            return _core.item(self, key)
        except Error as error:
            raise KeyError(str(error)) from None

    def get(self, key: str | Object, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def keys(self) -> list[Any]:
        return [_core.key_at(self, i) for i in range(len(self))]

    def values(self) -> list[Any]:
        return [_core.at(self, i) for i in range(len(self))]

    def items(self) -> list[tuple[Any, Any]]:
        return list(zip(self.keys(), self.values(), strict=True))


class MapMethods(Keyed):
    __slots__ = ()
    _is_data = True

    def __new__(cls, entries: Any = ()) -> Self:
        mapping: Self = _core.convert(dict(entries), None)
        return mapping


class AttrsMethods(Object):
    """A call's attributes are read as `call.attrs.axis`."""

    __slots__ = ()

    @property
    def type_key(self) -> str:
        return str(_core.field(self, "type_key"))

    def _missing(self, name: str) -> Any:
        try:
            return _core.item(_core.field(self, "fields"), name)
        except Error as error:
            raise AttributeError(f"`{self.type_key}`: {error}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_core.field(self, "fields")]


class TensorMethods(Object):
    __slots__ = ()

    def numpy(self) -> Any:
        """A copy of the elements, as a NumPy array."""
        import numpy

        tensor: Any = self
        return numpy.frombuffer(tensor.bytes, tensor.dtype).reshape(tensor.shape).copy()


class FunctionMethods(Object):
    """A function that C++ and Python can both call. `convert` makes one from a callable."""

    __slots__ = ()
    _is_data = True

    def __new__(cls, function: Callable[..., object]) -> Self:
        if not callable(function):
            raise TypeError(f"a `{type(function).__name__}` cannot be called")
        converted: Self = _core.convert(function, None)
        return converted

    def __call__(self, *arguments: object) -> Any:
        return _core.invoke(self, arguments)

    def __repr__(self) -> str:
        return "<tvmscript.Function>"


class Attributed(Object):
    __slots__ = ()

    def with_attr(self, key: str | Mapping[str, object], value: object = None) -> Self:
        """With one more attribute, or with all those of a dict."""
        if isinstance(key, str):
            return _core.with_attr(self, key, value)
        result = self
        for name, item in key.items():
            result = _core.with_attr(result, name, item)
        return result

    def without_attr(self, key: str) -> Self:
        return _core.without_attr(self, key)


class BaseFuncMethods(Attributed):
    __slots__ = ()


class PrimFuncMethods(Object):
    __slots__ = ()

    def __new__(
        cls, params: object, body: object, ret_type: object = None, attrs: object = None
    ) -> Self:
        if ret_type is None:
            ret_type = _core.construct("TupleType", {})
        return Object.__new__(cls, params=params, body=body, ret_type=ret_type, attrs=attrs)

    def with_body(self, body: object) -> Self:
        return self.replace(body=body)


class IRModuleMethods(Keyed, Attributed):
    """A module maps names, and their `GlobalVar`s, to functions."""

    __slots__ = ()

    def __new__(
        cls,
        functions: Mapping[str, BaseFunc] | None = None,
        attrs: Mapping[str, object] | None = None,
    ) -> Self:
        module: Self = _core.with_functions(None, dict(functions or {}))
        return module.with_attr(attrs or {})

    @classmethod
    def from_expr(cls, function: BaseFunc) -> Self:
        """The module of one function, under its `global_symbol` or else as `main`."""
        name = _core.field(function, "attrs").get("global_symbol", "main")
        return cls({getattr(name, "value", name): function})

    def __bool__(self) -> bool:
        return True

    @property
    def functions(self) -> dict[GlobalVar, BaseFunc]:
        return dict(self.items())

    def functions_items(self) -> list[tuple[GlobalVar, BaseFunc]]:
        """In the order of their names."""
        return self.items()

    def get_global_vars(self) -> list[GlobalVar]:
        return self.keys()

    def get_global_var(self, name: str) -> GlobalVar:
        self[name]
        found: GlobalVar = _core.key_at(self, _core.find(self, name))
        return found

    def with_functions(self, functions: Mapping[str, BaseFunc]) -> Self:
        """With these functions added, or put in the place of their namesakes."""
        module: Self = _core.with_functions(self, dict(functions))
        return module

    def _missing(self, name: str) -> Any:
        """`Module.main` is the function, as for the class that the script wrote."""
        return self[name] if name in self else super()._missing(name)
