"""What `tvmscript diff` and `tvmscript graph` show, for nodes."""

from __future__ import annotations

from . import _core
from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from .nodes import IRModule, RelaxFunction


class Diff:
    """The differences between two nodes. It is false if there are none, and `str` gives the text
    of `tvmscript diff`."""

    def __init__(self, text: str = "", document: str = "[]") -> None:
        self._text = text
        self._document = document

    @property
    def changes(self) -> list[dict[str, Any]]:
        """The records of `tvmscript diff --output-format json`."""
        import json

        records: list[dict[str, Any]] = json.loads(self._document)
        return records

    def __bool__(self) -> bool:
        return bool(self._text)

    def __repr__(self) -> str:
        return self._text.rstrip("\n")


def diff(lhs: object, rhs: object, map_free_vars: bool = False) -> Diff:
    """Every difference; none exactly if they are `structural_equal`."""
    return Diff(*(_core.diff(lhs, rhs, map_free_vars) or ()))


def assert_structural_equal(lhs: object, rhs: object, map_free_vars: bool = False) -> None:
    """Raises `Error`, with the text of their `diff`, unless they are equal."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    if found := diff(lhs, rhs, map_free_vars):
        raise Error(str(found), "type-mismatch")


def graph(
    node: IRModule | RelaxFunction,
    format: Literal["dot", "mermaid"] = "dot",
    *,
    start: str = "",
    depth: int | None = None,
) -> str:
    """A module's calls or a Relax function's dataflow. `start` is the command's `--from`."""
    if format not in ("dot", "mermaid"):
        raise Error(f"the format is `dot` or `mermaid`, not `{format}`", "invalid-call")
    if depth is not None and not 0 <= depth < 2**32:
        raise Error(f"the depth must be a count, not {depth}", "invalid-call")
    return _core.graph(node, format == "mermaid", start, depth)
