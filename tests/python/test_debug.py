"""`diff`, its assertion and `graph`."""

from pathlib import Path

import pytest
import tvmscript as ts

MLP = (Path(__file__).parents[2] / "examples/mlp.py").read_text()
KERNEL = """\
@T.prim_func
def f(A: T.Buffer((4,), "int32")):
    A[0] = {}
"""
MESSAGE = """\
changed function `f`
  a.py:3 -> b.py:3: `1` became `2`
    - A[0] = 1
             ^
    + A[0] = 2
             ^

1 function changed; 1 difference"""


def test_the_assertion_has_the_text_of_the_command():
    before = ts.parse(KERNEL.format(1), filename="a.py")
    after = ts.parse(KERNEL.format(2), filename="b.py")
    with pytest.raises(ts.Error) as caught:
        ts.assert_structural_equal(before, after)
    assert str(caught.value) == str(ts.diff(before, after)) == MESSAGE
    (change,) = ts.diff(before, after).changes
    assert change["differences"][0]["pieces"][0]["after"]["text"] == "2"
    assert not ts.diff(before, ts.load_json(ts.save_json(before)))
    assert ts.diff(before, before).changes == []


def test_any_values_can_be_compared():
    x, y = ts.Var("x", "int32"), ts.Var("y", "int32")
    assert "`x` became `y`" in str(ts.diff(x + 1, y + 1))
    assert not ts.diff(x + 1, y + 1, map_free_vars=True)
    assert "`a`: `1` became `2`" in str(ts.diff({"a": 1}, {"a": 2}))
    assert ts.diff(None, x)
    assert not ts.diff(None, None)


def test_every_pair_of_nodes_agrees_with_structural_equal():
    kinds = {type(node): node for node in ts.parse(MLP).walk()}
    others = {type(node): node for node in reversed(list(ts.parse(MLP).walk()))}
    for left in kinds.values():
        for right in others.values():
            for mapped in (False, True):
                assert bool(ts.diff(left, right, mapped)) != ts.structural_equal(
                    left, right, mapped
                )


def test_graph():
    module = ts.parse(MLP)
    assert ts.graph(module).startswith("digraph {")
    assert ts.graph(module["main"], "mermaid", depth=1).startswith("flowchart TB")
    for arguments in ({"start": "missing"}, {"depth": -1}, {"format": "png"}):
        with pytest.raises(ts.Error):
            ts.graph(module, **arguments)
