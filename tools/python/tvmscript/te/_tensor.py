"""Tensors, and the operations that define them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .. import nodes
from .._core import te as core
from .._errors import Error
from ._primitives import Operand, Scalar, Shape, float32
from ._reduce import Reduce


def listed(items: object) -> list[Any]:
    """The items of a sequence, or a lone item."""
    return list(items) if isinstance(items, (list, tuple, nodes.Array)) else [items]


class Identified:
    """Immutable, and known by its identity: a copy is the object itself, and no pickle can be."""

    __slots__ = ()

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: object) -> Any:
        return self

    def __reduce__(self) -> Any:
        raise TypeError(f"a `{type(self).__name__}` cannot be pickled; pickle its lowered function")


class Tensor(Operand, Identified):
    """One output of an operation. Indexing it gives an element."""

    __slots__ = ("_source",)
    __iter__ = None

    def __init__(self, source: nodes.Var) -> None:
        self._source: Any = source

    @property
    def op(self) -> Any:
        """Its `PlaceholderOp`, `ComputeOp` or `ScanOp`."""
        return operation(core.op(self._source))

    @property
    def value_index(self) -> int:
        return core.value_index(self._source)

    @property
    def name(self) -> str:
        return str(self._source.name)

    @property
    def shape(self) -> tuple[nodes.Expr, ...]:
        return tuple(self._source.ty.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> str:
        return str(self._source.ty.dtype.dtype)

    def __call__(self, *indices: Scalar) -> nodes.Expr:
        return core.load(self._source, indices)

    def __getitem__(self, indices: Scalar | Sequence[Scalar]) -> Any:
        given = listed(indices)
        return TensorSlice(self, given) if len(given) < self.ndim else self(*given)

    def asobject(self) -> nodes.Expr:
        return self()

    def same_as(self, other: object) -> bool:
        if not isinstance(other, Tensor):
            return False
        return (self.op, self.value_index) == (other.op, other.value_index)

    def __eq__(self, other: object) -> Any:
        """Identity, except that a tensor without dimensions compares its element with a scalar."""
        is_scalar = self.ndim == 0 and isinstance(other, Scalar)
        return self() == other if is_scalar else self.same_as(other)

    def __ne__(self, other: object) -> Any:
        is_scalar = self.ndim == 0 and isinstance(other, Scalar)
        return self() != other if is_scalar else not self.same_as(other)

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

    def asobject(self) -> nodes.Expr:
        return self.tensor(*self.indices)

    def __eq__(self, other: object) -> Any:
        return self.asobject() == other


class Operation(Identified):
    """What defines one or more tensors."""

    __slots__ = ("_record",)

    def __init__(self, record: nodes.Map) -> None:
        self._record = record

    @property
    def name(self) -> str:
        return core.name(self._record)

    @property
    def num_outputs(self) -> int:
        return core.num_outputs(self._record)

    def output(self, index: int) -> Tensor:
        return Tensor(core.output(self._record, index))

    @property
    def input_tensors(self) -> tuple[Tensor, ...]:
        return tuple(map(Tensor, core.input_tensors(self._record)))

    def same_as(self, other: object) -> bool:
        return self == other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operation) and self._record.same_as(other._record)

    def __hash__(self) -> int:
        return hash(self._record)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(name={self.name!r})"


class PlaceholderOp(Operation):
    __slots__ = ()


class ComputeOp(Operation):
    __slots__ = ()

    @property
    def axis(self) -> tuple[nodes.IterVar, ...]:
        return core.axes(self._record)

    @property
    def reduce_axis(self) -> tuple[nodes.IterVar, ...]:
        return core.reduce_axes(self._record)

    @property
    def body(self) -> tuple[nodes.Expr, ...]:
        """The element of each output, or what it reduces."""
        return core.body(self._record)


class ScanOp(Operation):
    __slots__ = ()

    @property
    def scan_axis(self) -> nodes.IterVar:
        """The rows after those of `init`."""
        return core.axes(self._record)[0]

    @property
    def init(self) -> tuple[Tensor, ...]:
        return tuple(map(Tensor, core.init(self._record)))

    @property
    def update(self) -> tuple[Tensor, ...]:
        return tuple(map(Tensor, core.update(self._record)))

    @property
    def state_placeholder(self) -> tuple[Tensor, ...]:
        return tuple(map(Tensor, core.state_placeholder(self._record)))


def operation(record: nodes.Map) -> Operation:
    return (PlaceholderOp, ComputeOp, ScanOp)[core.kind(record)](record)


def unwrap(item: object) -> object:
    """The node behind a tensor. Anything else stays, for the library to take or refuse."""
    return item._source if isinstance(item, Tensor) else item


def _outputs(record: nodes.Map) -> Any:
    op = operation(record)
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


def placeholder(shape: Shape, dtype: str | None = None, name: str = "placeholder") -> Tensor:
    """An input, or the state of a scan. A lone extent is a shape."""
    return Tensor(core.placeholder(shape, float32 if dtype is None else dtype, name))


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
    groups = ([*map(unwrap, listed(group))] for group in (init, update, state_placeholder))
    first, later, states = groups
    return _outputs(core.scan(first, later, states, name))
