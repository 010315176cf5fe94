"""TVM's modules that scripts import beside the dialects, such as `tvm.tirx.layout`.

They have no files: their members are the evaluator's built-ins.
"""

from __future__ import annotations

import sys

from . import _live

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

ROOTS = ("ir", "relax", "runtime", "target", "tir", "tirx")
# What to write for TVM's names, past or present, that are no class here.
INSTEAD = {
    "BufferLoad": "TensorLoad",
    "Block": "SBlock",
    "BlockRealize": "SBlockRealize",
    "BufferRegion": "TensorRegion",
    "PrimExpr": "Expr",
    "decl_buffer": "Buffer",
    "SizeVar": "Var",
}


def instead(name: str) -> str:
    """The end of a message about a name that the package lacks."""
    return f"; use `{INSTEAD[name]}`" if name in INSTEAD else ""


def members(space: _live.Term, module: dict[str, Any]) -> Callable[[str], Any]:
    """Makes a module stand for `space`, and returns its `__getattr__`."""
    module.update(_term=space, __path__=[])

    def find(name: str) -> Any:
        # `tvm.ir.structural_equal` and `tvm.tirx.For` stand at the top of our package.
        ours = vars(sys.modules["tvmscript"])
        is_ours = space._path.startswith("tvm.") and name[0] != "_" and name in ours
        module[name] = getattr(space, name, ours[name]) if is_ours else getattr(space, name)
        return module[name]

    return find


class Finder:
    """Asked last, so a module that has a file comes first."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if parent == __package__ and last in ROOTS:
            space = _live.builtin("tvm", _live.OLD_RELEASES if last == "tir" else None)
        elif parent.startswith(f"{__package__}.") and "_term" in vars(sys.modules[parent]):
            space = sys.modules[parent]._term
        else:
            return None
        member = getattr(space, last, None)
        if not isinstance(member, _live.Term):
            return None
        from importlib.machinery import ModuleSpec

        return ModuleSpec(name, self, loader_state=member)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        vars(module)["__getattr__"] = members(module.__spec__.loader_state, vars(module))


def install() -> Callable[[str], Any]:
    """Returns the package's `__getattr__`, for `import tvmscript as tvm`."""
    sys.meta_path.append(Finder())

    def find(name: str) -> Any:
        from importlib import import_module

        if name in ("script", "te", *ROOTS):
            return import_module(f"{__package__}.{name}")
        if name == "DataType":
            return _live.builtin("tvm.DataType")
        if name == "Buffer":
            return import_module(f"{__package__}.te").Buffer
        raise AttributeError(f"module `{__package__}` has no attribute `{name}`{instead(name)}")

    return find
