import importlib.util
import itertools
import sys
import textwrap
from pathlib import Path

import pytest
import tvmscript as ts

MODULE = (Path(__file__).parent / "fixtures" / "format_1.py").read_text()

KERNEL = """\
@T.prim_func(s_tir=True)
def shift(A: T.Buffer((64,), "int32")):
    for i in range(4):
        for j in range(16):
            A[i * 16 + j] = (i * 16 + j) // 16
"""


@pytest.fixture
def net():
    return ts.parse(MODULE)


@pytest.fixture
def kernel():
    return ts.parse(KERNEL)


NUMBERS = itertools.count()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Imports a text as a new module, with the three dialects in its first line."""
    monkeypatch.syspath_prepend(tmp_path)

    def run(text, name=None, tir="tirx"):
        path = tmp_path / f"{name or f'script_{next(NUMBERS)}'}.py"
        header = f"from tvmscript.script import ir as I, relax as R, {tir} as T"
        path.write_text(header + textwrap.dedent(text), encoding="utf-8")
        spec = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, path.stem, module)
        spec.loader.exec_module(module)
        return module

    return run
