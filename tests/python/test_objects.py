import copy
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import tvmscript as ts

FIXTURES = Path(__file__).parent / "fixtures"


def test_fields_are_reachable_by_name(kernel):
    loop = kernel.body
    assert (type(loop), loop.type_key) == (ts.For, "tirx.For")
    assert {"loop_var", "extent", "body", "annotations"} <= set(dir(loop))
    assert (loop.loop_var.name, int(loop.extent), loop.step, loop.kind) == ("i", 4, None, 0)
    assert dict(loop.annotations) == {}
    assert kernel.attrs["global_symbol"] == "shift"
    assert kernel.params[0].same_as(loop.body.body.buffer)
    with pytest.raises(AttributeError, match="`For` has no field `extnt`; did you mean `extent`"):
        _ = loop.extnt
    with pytest.raises(AttributeError, match="`Var` has no field `zzz`; it has `ty`, `name`"):
        _ = loop.loop_var.zzz
    with pytest.raises(AttributeError):
        loop.extent = 8


def test_classes_follow_the_kinds():
    assert issubclass(ts.FloorDiv, ts.Binary)
    assert issubclass(ts.DataflowVar, ts.Var)
    assert issubclass(ts.MatchCast, ts.Binding)
    assert issubclass(ts.PrimFunc, ts.BaseFunc) and issubclass(ts.BaseFunc, ts.Expr)
    assert not issubclass(ts.Sub, ts.Add)
    match ts.Var("x") * 2:
        case ts.Mul(ts.Var(name=name), ts.IntImm(value=2)):
            assert name == "x"
        case other:
            pytest.fail(repr(other))


def test_a_buffer_has_the_members_that_it_has_in_a_script(kernel):
    buffer = kernel.params[0]
    assert ([int(size) for size in buffer.shape], buffer.dtype) == ([64], "int32")
    assert repr(buffer[ts.Var("k") + 1]) == "A[k + 1]"


def test_repr_is_script_text(net, kernel):
    assert repr(net) == net.script()
    assert repr(kernel.body.body.body.value) == "(i * 16 + j) // 16"
    assert repr(net["main"].walk(ts.Binding)[1]).endswith(") = R.nn.softmax(y, axis=1)")
    assert repr(net["main"].walk(ts.Call)[1]) == "R.nn.softmax(y, axis=1)"
    assert (
        net["main"]
        .body.script()
        .startswith('x: R.Tensor((4, 8), dtype="float32")\nwith R.dataflow():\n    y = R.call_tir(')
    )
    assert net["main"].walk(ts.Call)[1].attrs.axis == 1


def test_every_node_of_every_fixture_can_be_read_and_shown():
    scripts = sorted((Path(__file__).parents[1] / "files" / "fixtures").rglob("*.py"))
    seen = set()
    for definition in (d for path in scripts for d in ts.parse_file(path) if d.ir is not None):
        samples = {type(node): node for node in definition.ir.walk()}
        seen |= set(samples)
        for node in samples.values():
            assert repr(node)
            for name in node._parameters:
                repr(getattr(node, name))
            if not node.is_partial:
                assert ts.structural_equal(copy.copy(node), node, map_free_vars=True)
        assert ts.mutate(definition.ir, lambda node: node).same_as(definition.ir)
    assert len(seen) > 70


def test_spans_point_into_the_script(kernel):
    span = kernel.body.body.body.value.span
    assert (span.source_name, span.line, span.column) == ("<string>", 5, 29)
    assert span.text == "(i * 16 + j) // 16"


def test_spans_of_two_files_are_not_confused(net, kernel):
    assert ts.convert([kernel, ts.Var("x")])[0].span == kernel.span
    assert ts.convert([kernel, net])[0].span is None


def test_equality_is_identity_except_for_scalars(kernel):
    again = copy.deepcopy(kernel)
    assert kernel.body == kernel.body and hash(kernel.body) == hash(kernel.body)
    assert kernel.body != again.body and kernel != again and kernel != "shift"
    assert kernel.params[0] == kernel.params[0] != again.params[0]
    x, y = ts.Var("x"), ts.Var("x")
    assert (type(x == y), type(x != 1)) == (ts.EQ, ts.NE)
    assert x in [y, x] and x not in [y, None, "x"]
    assert {x: 1, y: 2}[y] == 2
    with pytest.raises(ts.Error, match="only at run time"):
        bool(x < y)


def test_operators_promote_and_fold():
    x, f = ts.Var("x"), ts.Var("f", "float32")
    assert repr((x + 0) * 2 - 1) == "x * 2 - 1"
    assert repr(7 // ts.const(2) + 1 % x) == "3 + 1 % x"
    assert repr(-f / 2) == "f * T.float32(-1.0) / T.float32(2.0)"
    assert (np.int64(2) * x).dtype == x.astype("int64").dtype == "int64"
    with pytest.raises(ts.Error, match="ambiguous"):
        x / 2
    with pytest.raises(TypeError):
        x + object()


def test_a_mismatch_says_where(kernel):
    other = kernel.replace(body=kernel.body.replace(extent=8))
    mismatch = ts.get_first_structural_mismatch(kernel, other)
    assert repr(mismatch) == "body.extent.value: 4 vs 8"
    assert mismatch.right.same_as(other.body.extent)
    with pytest.raises(ts.Error, match="`extent`: `4` became `8`"):
        ts.assert_structural_equal(kernel, other)
    again = ts.parse(kernel.script().replace("A", "Z"))
    assert ts.structural_equal(kernel, again)
    assert ts.get_first_structural_mismatch(kernel, again) is None
    assert ts.structural_hash(kernel) == ts.structural_hash(again) != ts.structural_hash(other)


def test_free_variables_are_mapped_on_request():
    x, y = ts.Var("x"), ts.Var("y")
    assert not ts.structural_equal([x + 1], [y + 1])
    assert ts.structural_equal([x + 1], [y + 1], map_free_vars=True)


@pytest.mark.parametrize(
    "clone",
    [
        copy.copy,
        copy.deepcopy,
        lambda node: pickle.loads(pickle.dumps(node)),
        lambda node: ts.load_json(ts.save_json(node)),
    ],
)
def test_a_clone_is_equal_and_keeps_what_is_shared(net, clone):
    assert clone(net).script() == net.script()
    assert not clone(net).same_as(net)
    shared = ts.Var("x") + 1
    product, table = clone(ts.convert([shared * shared, {shared: "v"}]))
    assert product.a.same_as(product.b)
    assert table[product.a] == "v"
    old = ts.parse("@T.prim_func\ndef f():\n    with T.block('b'):\n        T.evaluate(0)\n")
    assert clone(old).tvm_version == "0.23"
    assert clone(old).script() == old.script()


def test_a_pickle_of_format_1_still_opens():
    with (FIXTURES / "format_1.pickle").open("rb") as file:
        module = pickle.load(file)
    ts.assert_structural_equal(module, ts.parse((FIXTURES / "format_1.py").read_text()))


def test_a_later_format_is_refused(net):
    function, (_, *rest) = net.__reduce__()
    with pytest.raises(ts.Error, match="has format 2"):
        function(2, *rest)


def test_a_module_maps_names_to_functions(net):
    assert [(g.name_hint, type(f)) for g, f in net.functions_items()] == [
        ("main", ts.RelaxFunction),
        ("scale", ts.PrimFunc),
    ]
    assert net["scale"] == net[net.get_global_var("scale")] == net.scale
    assert "main" in net and "other" not in net
    with pytest.raises(KeyError, match="no function `scael`; did you mean `scale`"):
        net["scael"]


def test_calls_follow_a_replaced_function(net, kernel):
    changed = net.with_functions({"scale": net["scale"].with_attr("k", 1), "shift": kernel})
    (callee,) = changed["main"].walk(ts.GlobalVar)
    assert callee.same_as(changed.get_global_var("scale"))
    assert (len(net), len(changed)) == (2, 3)
    ts.assert_structural_equal(ts.IRModule({g.name_hint: f for g, f in net.items()}), net)


def test_with_attr_leaves_the_original(net, kernel):
    marked = kernel.with_attr("sizes", [1, 2]).with_attr({"fast": True})
    assert 'T.func_attr({"fast": True, "sizes": [1, 2]})' in marked.script()
    assert "fast" not in kernel.attrs
    ts.assert_structural_equal(marked.without_attr("fast").without_attr("sizes"), kernel)
    assert 'I.module_attrs({"k": "v"})' in net.with_attr("k", "v").script()


def test_releases_do_not_mix(kernel):
    old = ts.parse("@T.prim_func\ndef f():\n    T.evaluate(0)\n", tvm_version="0.23")
    with pytest.raises(ts.Error, match=r"0\.27 cannot be combined with IR of TVM 0\.23"):
        ts.IRModule({"new": kernel, "old": old})


def test_nodes_are_built_from_their_fields(kernel):
    buffer, k = kernel.params[0], ts.Var("k")
    stores = [ts.BufferStore(buffer, ts.Add(k, 0), [k]), ts.Evaluate(1)]
    loop = ts.For(k, 0, 4, kind=1, body=stores)
    assert "for k in T.parallel(4):\n        A[k] = T.Add(k, 0)\n        T.evaluate(1)" in (
        kernel.replace(body=loop).script()
    )
    assert ts.IntImm("uint64", 2**64 - 1).value == 2**64 - 1
    assert repr(ts.Range(2, 6).extent) == "4"
    assert ts.LT(k, 1).dtype == "bool"


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda f: ts.Add(ts.Var("x"), ts.Var("y", "float32")), "`Add` cannot be built"),
        (lambda f: ts.Add(1), "needs its field `b`"),
        (lambda f: ts.Expr(), "base of other classes"),
        (lambda f: ts.IntImm("int8", 300), "does not fit"),
        (lambda f: ts.Op(0, "exp"), "field by field"),
        (lambda f: f.body.replace(body=1), "`body` of `For` takes `Stmt`, not an int"),
        (lambda f: f.body.replace(kind=9), "below 5"),
        (lambda f: f.body.replace(kind=4), "needs a `thread_binding`"),
        (lambda f: f.body.replace(extnt=1), "did you mean `extent`"),
        (lambda f: f.replace(params=[None]), "takes `Var`, not `None`"),
        (lambda f: f.body.body.body.replace(indices=[0, 0]), "has 1 dimensions"),
        (lambda f: f.body.body.body.replace(value=ts.const(0.5)), "must be of type `int32`"),
    ],
)
def test_a_node_that_would_be_broken_is_refused(kernel, build, message):
    with pytest.raises(ts.Error, match=message):
        build(kernel)


def test_registered_classes_come_back():
    program = """
        import pickle, pytest, tvmscript as ts

        @ts.register_node("prim.Add")
        class Sum(ts.Add):
            def terms(self):
                return [self.a, self.b]

        @ts.register_node
        class Mul(ts.Object):
            pass

        e = pickle.loads(pickle.dumps(ts.Var("x") * 2 + 1))
        assert type(e) is Sum and isinstance(e.terms()[0], Mul) and e.a.b.value == 2
        assert e.walk(Mul) == [e.a] and isinstance(e.a, ts.Mul)
        with pytest.raises(ts.Error, match="no node has the type `prim.Plus`"):
            ts.register_node("prim.Plus")
        with pytest.raises(TypeError, match="is no `Add`"):
            ts.register_node("prim.Sub")(Sum)
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(program)], check=True)


def test_a_loop_counts_in_integers(kernel):
    loop = kernel.body
    for fields, message in [
        ({"loop_var": ts.Var("f", "float32")}, "`loop_var` must be a scalar integer"),
        ({"extent": ts.const(4.5)}, "`extent` must be a scalar integer"),
        ({"min": ts.Var("n", "int64")}, "`min` is of type `int64`, which is wider"),
        ({"kind": "parallel"}, "`kind` of `For` takes a number"),
    ]:
        with pytest.raises(ts.Error, match=message):
            loop.replace(**fields)
    assert ts.For(ts.Var("i", "int64"), 0, 4, 0, ts.Evaluate(0)).extent.dtype == "int64"


def test_functions_and_modules_are_made_as_in_tvm():
    x = ts.Var("x")
    function = ts.PrimFunc([x], ts.Evaluate(0)).with_body(ts.Evaluate(x))
    assert function.script().endswith("def main(x: T.int32):\n    T.evaluate(x)")
    for given, name in [(function, "main"), (function.with_attr("global_symbol", "f"), "f")]:
        ((found, held),) = ts.IRModule.from_expr(given).functions.items()
        assert found.name_hint == name
        ts.assert_structural_equal(held, given)


def test_other_names_of_tvm(kernel):
    assert ts.BufferLoad is ts.TensorLoad
    assert ts.Buffer((4,), "int8").dtype == "int8"
    assert ts.For.__doc__.startswith("For(loop_var, min, extent, kind, body")
    assert "shape" in dir(kernel.params[0])
    assert "shape" not in dir(kernel.body.loop_var)
    with pytest.raises(AttributeError, match="use `SBlock`"):
        _ = ts.Block
    with pytest.raises(TypeError, match=r"call `T\.buffer_store`"):
        kernel.params[0][0] = 1
    with pytest.raises(ts.Error, match="`indent_spaces` must be"):
        kernel.script(indent_spaces=-1)
    with pytest.raises(ts.Error, match="from 1 to 16"):
        kernel.script(indent_spaces=17)
