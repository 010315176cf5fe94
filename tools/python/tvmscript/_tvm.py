"""Objects to and from an installed TVM 0.27, by way of the JSON graph."""

from __future__ import annotations

from . import _core
from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RELEASE = "0.27"


def installed_tvm() -> Any:
    import tvm

    if not f"{tvm.__version__}.".startswith(f"{RELEASE}."):
        raise Error(f"this needs TVM {RELEASE}, not {tvm.__version__}", "unsupported")
    return tvm


def to_tvm(node: object) -> Any:
    """The same IR as TVM's own objects."""
    version = _core.version(node)
    if version not in (None, RELEASE):
        raise Error(f"TVM {RELEASE} cannot hold IR of TVM {version}", "mixed-versions")
    if _core.is_partial(node):
        raise Error("TVM cannot hold a definition that is only partly known", "unknown-value")
    graph = _core.save_json(node)
    if '{"type":"tvmscript.OmittedMetadata"' in graph:
        raise Error("the script left out its `metadata` table, which TVM needs", "missing-metadata")
    return installed_tvm().ir.load_json(graph)


def from_tvm(node: object) -> Any:
    """One of TVM's objects as ours."""
    if isinstance(node, _core.Handle):
        raise TypeError("this is a node of `tvmscript` already, and no object of TVM")
    return _core.load_json(installed_tvm().ir.save_json(node), True)
