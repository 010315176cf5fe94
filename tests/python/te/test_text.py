"""`create_prim_func` prints what TVM 0.27's does."""

import pytest
from computations import COMPUTATIONS, SNAPSHOTS, text_of
from tvmscript import te


@pytest.mark.parametrize("name", COMPUTATIONS)
def test_text_is_the_snapshot(name):
    assert text_of(name, te) == (SNAPSHOTS / f"{name}.snap").read_text()


@pytest.mark.parametrize("name", COMPUTATIONS)
def test_snapshot_is_the_text_of_tvm(name):
    assert text_of(name, pytest.importorskip("tvm.te")) == (SNAPSHOTS / f"{name}.snap").read_text()
