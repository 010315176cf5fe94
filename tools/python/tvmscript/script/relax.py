"""`R`: Relax functions."""

from .. import _live, _modules
from ..nodes import RelaxFunction as _Function
from . import _decorators

_term = _live.builtin("R")
function: _decorators.Decorator[_Function] = _decorators.function_decorator(_term, "function")
macro = _decorators.macro_decorator(_term, "macro")
__getattr__ = _modules.members(_term, globals())
