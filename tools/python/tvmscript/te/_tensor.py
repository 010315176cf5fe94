"""Tensors, and the operations that define them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, cast, overload

from .. import nodes
from .._core import te as core
from .._errors import Error
from .._object import Object
from ._primitives import DType, Operand, Scalar, Shape, float32
from ._reduce import Reduce


def listed(items: object) -> list[Any]:
    """The items of a sequence, or a lone item."""
    return list(items) if isinstance(items, (list, tuple, nodes.Array)) else [items]


class Part(Object):
    """A node that equals only itself: a copy is the object itself, and no pickle can be."""

    __slots__ = ()

    def __new__(cls, *values: object, **fields: object) -> Any:
        raise TypeError(f"a `{cls.__name__}` comes from `placeholder`, `compute` or `scan`")

    @property
    def type_key(self) -> str:
        return self._type_key

    def _missing(self, name: str) -> NoReturn:
        raise AttributeError(f"`{self.type_key}` has no field `{name}`")

    def replace(self, **fields: object) -> NoReturn:
        raise TypeError(f"a `{self.type_key}` cannot be changed; define another")

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a `{type(self).__name__}` cannot be pickled; pickle its lowered function")


class Tensor(Operand, Part, nodes.Var):
    """One output of an operation, and the buffer that its elements are loaded from."""

    __slots__ = ()
    __iter__ = None  # type: ignore[assignment]
    _type_key = "te.Tensor"

    @property
    def op(self) -> Any:
        """Its `PlaceholderOp`, `ComputeOp` or `ScanOp`."""
        return core.op(self)

    @property
    def value_index(self) -> int:
        return core.value_index(self)

    @property
    def shape(self) -> tuple[nodes.Expr, ...]:  # type: ignore[override]
        return core.shape(self)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __call__(self, *indices: Scalar) -> nodes.Expr:
        return core.load(self, indices)

    def __getitem__(self, indices: Any) -> nodes.Expr:
        """An element. Too few indices give a `TensorSlice`, which takes the others."""
        given = listed(indices)
        is_partial = len(given) < self.ndim
        return cast("nodes.Expr", TensorSlice(self, given)) if is_partial else self(*given)

    def _element(self) -> nodes.Expr:
        return self()

    def same_as(self, other: object) -> bool:
        if not isinstance(other, Tensor):
            return False
        return (self.op, self.value_index) == (other.op, other.value_index)

    def __eq__(self, other: object) -> Any:
        """Identity, except that a tensor without dimensions compares its element with a scalar."""
        return self() == other if self._compares_with(other) else self.same_as(other)

    def __ne__(self, other: object) -> Any:
        return self() != other if self._compares_with(other) else not self.same_as(other)

    def _compares_with(self, other: object) -> bool:
        return self.ndim == 0 and isinstance(other, Scalar) and not isinstance(other, Tensor)

    def __bool__(self) -> bool:
        return self.ndim > 0 or bool(self())

    def __hash__(self) -> int:
        return hash((self.op, self.value_index))

    def __repr__(self) -> str:
        return f"Tensor(shape={list(self.shape)}, dtype={self.dtype!r}, name={self.name!r})"


class TensorSlice(Operand):
    """`A[i]` on the way to `A[i][j]`."""

    __slots__ = ("indices", "tensor")
    __iter__ = None

    def __init__(self, tensor: Tensor, indices: Sequence[Scalar]) -> None:
        self.tensor, self.indices = tensor, tuple(indices)

    def __getitem__(self, indices: Scalar | Sequence[Scalar]) -> Any:
        return self.tensor[(*self.indices, *listed(indices))]

    def _element(self) -> nodes.Expr:
        return self.tensor(*self.indices)

    asobject = _element

    def __eq__(self, other: object) -> Any:
        return self.asobject() == other


class Operation(Part):
    """What defines one or more tensors."""

    __slots__ = ()
    _type_key = "te.Operation"

    @property
    def name(self) -> str:
        return core.name(self)

    @property
    def num_outputs(self) -> int:
        return core.num_outputs(self)

    def output(self, index: int) -> Tensor:
        return core.output(self, index)

    @property
    def input_tensors(self) -> tuple[Tensor, ...]:
        return core.input_tensors(self)

    @property
    def attrs(self) -> nodes.Map:
        """The annotations of its blocks."""
        return core.attrs(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(name={self.name!r})"


class PlaceholderOp(Operation):
    __slots__ = ()
    _type_key = "te.PlaceholderOp"

    @property
    def shape(self) -> tuple[nodes.Expr, ...]:
        return self.output(0).shape

    @property
    def dtype(self) -> str:
        return self.output(0).dtype


class ComputeOp(Operation):
    __slots__ = ()
    _type_key = "te.ComputeOp"

    @property
    def axis(self) -> tuple[nodes.IterVar, ...]:
        return core.axes(self)

    @property
    def reduce_axis(self) -> tuple[nodes.IterVar, ...]:
        return core.reduce_axes(self)

    @property
    def body(self) -> tuple[nodes.Expr, ...]:
        """The element of each output, or what it reduces."""
        return core.body(self)


class ScanOp(Operation):
    __slots__ = ()
    _type_key = "te.ScanOp"

    @property
    def scan_axis(self) -> nodes.IterVar:
        """The rows after those of `init`."""
        return core.axes(self)[0]

    @property
    def init(self) -> tuple[Tensor, ...]:
        return core.init(self)

    @property
    def update(self) -> tuple[Tensor, ...]:
        return core.update(self)

    @property
    def state_placeholder(self) -> tuple[Tensor, ...]:
        return core.state_placeholder(self)


CLASSES: list[type[Object]] = [Tensor, PlaceholderOp, ComputeOp, ScanOp]
for _class in CLASSES:
    core.set_class(_class._type_key, _class)


def _outputs(op: Operation) -> Any:
    return op.output(0) if op.num_outputs == 1 else tuple(map(op.output, range(op.num_outputs)))


def _axis_names(fcompute: Callable[..., object], rank: int) -> list[str]:
    """The names of the parameters that take an index each."""
    if not callable(fcompute):
        raise TypeError(f"`fcompute` takes a function, not `{type(fcompute).__name__}`")
    signature = inspect.signature(fcompute)
    try:
        bound = signature.bind(*range(rank))
    except TypeError:
        message = f"`fcompute` takes `{signature}`, which does not fit a `shape` of rank {rank}"
        raise Error(message, "invalid-call") from None
    return [name for name, index in bound.arguments.items() if isinstance(index, int)]


def placeholder(shape: Shape, dtype: DType | None = None, name: str = "placeholder") -> Tensor:
    """An input, or the state of a scan. A lone extent is a shape."""
    return core.placeholder(shape, float32 if dtype is None else dtype, name)


@overload
def compute(
    shape: Shape,
    fcompute: Callable[..., Scalar | Reduce],
    name: str = ...,
    *,
    attrs: Mapping[str, object] | None = ...,
    varargs_names: Sequence[str] = ...,
) -> Tensor: ...
@overload
def compute(
    shape: Shape,
    fcompute: Callable[..., Sequence[Scalar]],
    name: str = ...,
    *,
    attrs: Mapping[str, object] | None = ...,
    varargs_names: Sequence[str] = ...,
) -> tuple[Tensor, ...]: ...
def compute(
    shape: Shape,
    fcompute: Callable[..., object],
    name: str = "compute",
    *,
    attrs: Mapping[str, object] | None = None,
    varargs_names: Sequence[str] = (),
) -> Any:
    """The tensor whose elements `fcompute` gives, or a tuple of them if it gives several values.

    The axes are named after its parameters; those of `*i` take `varargs_names`, or `i0`, `i1`.
    """

    def element(*indices: nodes.Var) -> object:
        result = fcompute(*indices)
        return result._reduction if isinstance(result, Reduce) else result

    extents = tuple(listed(shape))
    names = _axis_names(fcompute, len(extents))
    if varargs_names and len(names) + len(varargs_names) != len(extents):
        message = f"`varargs_names` must name the {len(extents) - len(names)} other axes"
        raise Error(message, "invalid-call")
    annotations = None if attrs is None else dict(attrs)
    return _outputs(core.compute(extents, [*names, *varargs_names], element, name, annotations))


@overload
def scan(
    init: Tensor,
    update: Tensor,
    state_placeholder: Tensor,
    inputs: object = ...,
    name: str = ...,
) -> Tensor: ...
@overload
def scan(
    init: Sequence[Tensor],
    update: Sequence[Tensor],
    state_placeholder: Sequence[Tensor],
    inputs: object = ...,
    name: str = ...,
) -> Any: ...
def scan(
    init: Tensor | Sequence[Tensor],
    update: Tensor | Sequence[Tensor],
    state_placeholder: Tensor | Sequence[Tensor],
    inputs: object = None,
    name: str = "scan",
) -> Any:
    """A recurrence along the first dimension: one tensor, or a tuple with one for each state.

    It starts with the rows of `init`. Each later row is that of `update`, which reads earlier rows
    through `state_placeholder`. `inputs` is TVM's hint, which is not needed: they are found.
    """
    return _outputs(core.scan(init, update, state_placeholder, name))
