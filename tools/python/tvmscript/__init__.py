"""TVMScript as objects: parse, inspect, rewrite and print TVM's IR, without TVM."""

# Whatever is imported here counts towards every user's start-up time, so these modules import
# `typing` only for type checkers.

from . import _modules
from ._analysis import Mismatch as Mismatch
from ._analysis import bounds as bounds
from ._analysis import can_prove as can_prove
from ._analysis import get_first_structural_mismatch as get_first_structural_mismatch
from ._analysis import simplify as simplify
from ._analysis import structural_equal as structural_equal
from ._analysis import structural_hash as structural_hash
from ._analysis import substitute as substitute
from ._convert import const as const
from ._convert import convert as convert
from ._convert import get_global_func as get_global_func
from ._convert import list_global_func_names as list_global_func_names
from ._convert import load_json as load_json
from ._convert import register_func as register_func
from ._convert import register_node as register_node
from ._convert import remove_global_func as remove_global_func
from ._convert import save_json as save_json
from ._core import Span as Span
from ._core import __version__ as __version__
from ._debug import Diff as Diff
from ._debug import assert_structural_equal as assert_structural_equal
from ._debug import diff as diff
from ._debug import graph as graph
from ._errors import Diagnostic as Diagnostic
from ._errors import Error as Error
from ._errors import ScriptError as ScriptError
from ._scripts import Definition as Definition
from ._scripts import ParsedFile as ParsedFile
from ._scripts import check as check
from ._scripts import format_source as format_source
from ._scripts import migrate as migrate
from ._scripts import parse as parse
from ._scripts import parse_file as parse_file
from ._traverse import Mutator as Mutator
from ._traverse import Visitor as Visitor
from ._traverse import mutate as mutate
from ._traverse import post_order_visit as post_order_visit
from ._tvm import from_tvm as from_tvm
from ._tvm import to_tvm as to_tvm
from .nodes import *  # noqa: F403

# TVM's other names for these.
BufferLoad = TensorLoad  # noqa: F405
register_global_func = register_func

TYPE_CHECKING = False
if not TYPE_CHECKING:
    __getattr__ = _modules.install()
