"""TVM's script dialects: `from tvmscript.script import ir as I, tirx as T, relax as R`.

`tir` is the dialect of TVM 0.23, and `tirx` that of later releases.
"""

from __future__ import annotations

from .. import _live
from .._scripts import parse
from . import ir as ir
from . import relax as relax
from . import tir as tir
from . import tirx as tirx

ir_module = ir.ir_module
from_source = parse
_term = _live.builtin("tvm.script")
