import tvmscript as ts


def test_operators_build_folded_expressions():
    x = ts.Var("x")
    assert repr((x + 0) * 2 + 1) == "x * 2 + 1"
    assert isinstance(x < 1, ts.LT)
