"""Tensor expressions: tensors defined by formulas, and their lowering to a prim_func."""

from .._convert import const as const
from ..nodes import Range as Range
from ..nodes import Var as Var
from ._math import *  # noqa: F403
from ._primitives import Buffer as Buffer
from ._primitives import IterVar as IterVar
from ._primitives import float32 as float32
from ._primitives import handle as handle
from ._primitives import int32 as int32
from ._primitives import reduce_axis as reduce_axis
from ._primitives import thread_axis as thread_axis
from ._primitives import var as var
from ._reduce import Reduce as Reduce
from ._reduce import comm_reducer as comm_reducer
from ._reduce import max as max
from ._reduce import min as min
from ._reduce import sum as sum
from ._schedule import Schedule as Schedule
from ._schedule import Stage as Stage
from ._schedule import create_prim_func as create_prim_func
from ._tensor import ComputeOp as ComputeOp
from ._tensor import Operation as Operation
from ._tensor import PlaceholderOp as PlaceholderOp
from ._tensor import ScanOp as ScanOp
from ._tensor import Tensor as Tensor
from ._tensor import TensorSlice as TensorSlice
from ._tensor import compute as compute
from ._tensor import placeholder as placeholder
from ._tensor import scan as scan

# Its name while TVM had schedules.
create_schedule = Schedule
