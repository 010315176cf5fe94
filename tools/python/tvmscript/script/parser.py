"""The dialects under their other path, as in TVM."""

from .. import _live
from . import ir as ir
from . import ir_module as ir_module
from . import relax as relax
from . import tir as tir
from . import tirx as tirx

_term = _live.builtin("tvm.script")
