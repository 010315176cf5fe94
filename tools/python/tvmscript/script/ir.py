"""`I`: modules."""

from .. import _live, _modules
from . import _decorators

_term = _live.builtin("I")
ir_module = _decorators.module_decorator(_term)
__getattr__ = _modules.members(_term, globals())
