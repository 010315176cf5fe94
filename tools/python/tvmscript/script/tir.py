"""`T` of TVM 0.23."""

from .. import _live, _modules
from ..nodes import PrimFunc as _PrimFunc
from . import _decorators

_term = _live.builtin("T", _live.OLD_RELEASES)
prim_func: _decorators.Decorator[_PrimFunc] = _decorators.function_decorator(_term, "prim_func")
macro = _decorators.macro_decorator(_term, "macro")
__getattr__ = _modules.members(_term, globals())
