"""The objects of `tvmscript.te`, and what it says to misuse."""

import copy
import gc
import pickle
import re
from pathlib import Path

import pytest
import tvmscript
from tvmscript import te
from tvmscript.script import tirx as T

A = te.placeholder((8, 6), name="A")
STATE = te.placeholder((8, 6), name="S")
FIRST = te.compute((1, 6), lambda _, j: A[0, j], name="first")
NEXT = te.compute((8, 6), lambda t, j: STATE[t - 1, j] + A[t, j], name="next")
SUMS = te.scan(FIRST, NEXT, STATE)
N = te.var("n")
K = te.reduce_axis((0, 6), "k")
B = te.compute((8, N), lambda i, j: te.sum(A[i, K] * j, axis=K), name="B")
ROW, COLUMN = B.op.axis


def names(axes):
    return [axis.var.name for axis in axes]


def test_the_manual_runs(capsys):
    manual = (Path(__file__).parents[3] / "docs" / "te.md").read_text()
    exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert "for i_inner in T.vectorized(8):" in capsys.readouterr().out


def test_variables_and_axes():
    assert [te.Var("x", dtype).dtype for dtype in (te.int32, te.float32, te.handle)] == [
        "int32",
        "float32",
        "handle",
    ]
    axis = te.IterVar(te.Range(2, 10), "k")
    assert (int(axis.dom.min), int(axis.dom.extent), axis.thread_tag) == (2, 8, "")
    assert repr(axis * 2 + 1) == "k * 2 + 1"
    thread = te.IterVar(thread_tag="threadIdx.y")
    assert (thread.dom, thread.thread_tag) == (None, "threadIdx.y")


def test_a_lone_extent_is_a_shape():
    assert te.placeholder(N).shape[0].same_as(N)
    assert [int(extent) for extent in te.compute(5, lambda i: i).shape] == [5]


def test_axes_are_named_after_parameters():
    assert names(B.op.axis) == ["i", "j"]
    assert names(te.compute((2, 2), lambda *i: i[0]).op.axis) == ["i0", "i1"]
    assert names(te.compute((2, 2), lambda *i: 0, varargs_names=["y", "x"]).op.axis) == ["y", "x"]
    assert names(te.compute((2,), lambda i, scale=3: i * scale).op.axis) == ["i"]


def test_tensors_and_operations():
    assert B.op.output(0) == B and B.op.output(0) in {B} and B != A
    assert (B.dtype, B.ndim, B.name, B.value_index) == ("float32", 2, "B", 0)
    assert (B.op.input_tensors, B.op.num_outputs, names(B.op.reduce_axis)) == ((A,), 1, ["k"])
    assert repr(B.op.body[0]) == 'A[i, k] * T.Cast("float32", j)'
    assert repr(B) == "Tensor(shape=[8, n], dtype='float32', name='B')"
    assert [type(t.op) for t in (A, B, SUMS)] == [te.PlaceholderOp, te.ComputeOp, te.ScanOp]
    assert (SUMS.op.init, SUMS.op.update, SUMS.op.state_placeholder) == (
        (FIRST,),
        (NEXT,),
        (STATE,),
    )
    assert (int(SUMS.op.scan_axis.dom.min), int(SUMS.op.scan_axis.dom.extent)) == (1, 7)


def test_a_numpy_dtype_is_a_dtype():
    np = pytest.importorskip("numpy")
    assert te.placeholder(4, np.float16).dtype == "float16"
    assert te.Buffer(4, np.dtype("int8")).dtype == "int8"
    assert te.var("n", np.int64).dtype == "int64"


def test_only_a_lowered_function_can_be_pickled():
    assert copy.deepcopy([B, B.op]) == [B, B.op]
    with pytest.raises(TypeError, match="a `Tensor` cannot be pickled"):
        pickle.dumps(B)
    function = te.create_prim_func([A, B, SUMS])
    assert pickle.loads(pickle.dumps(function)).script() == function.script()


def test_a_constant_init_takes_the_dtype():
    total = te.compute((), lambda: te.sum(A[0, K], axis=K, init=2), name="total")
    assert "total[()] = T.float32(2.0)" in te.create_prim_func([A, total]).script()


def test_a_tensor_without_dimensions_is_its_element():
    scale = te.placeholder((), name="scale")
    assert repr(-scale * A[0][1]) == "scale[()] * T.float32(-1.0) * A[0, 1]"
    assert repr(A[0, 1] * scale) == "A[0, 1] * scale[()]"
    assert repr(te.exp(scale)) == repr(T.exp(scale)) == "T.exp(scale[()])"
    assert repr(scale != 0) == "scale[()] != T.float32(0.0)"


def test_an_element_outlives_its_tensor():
    element = te.compute((4,), lambda i: i * i, name="squares")[2]
    gc.collect()
    assert (
        "squares[v_i] = v_i * v_i" in te.create_prim_func(te.compute((), lambda: element)).script()
    )


def test_a_bound_buffer_gives_strides_and_a_pointer():
    pointer, stride = te.Var("p", te.handle), te.var("stride")
    buffer = te.Buffer(A.shape, te.float32, "rows", pointer, (stride, 1))
    assert buffer.data.same_as(pointer) and buffer.strides[0].same_as(stride)
    text = te.create_prim_func([A, FIRST], binds={A: buffer}, name="copy").script()
    assert 'def copy(rows: T.Buffer((8, 6), "float32", strides=("stride", 1))' in text


def test_stages_stand_in_dependency_order():
    schedule = te.Schedule([SUMS.op, B])
    assert [stage.op.name for stage in schedule.stages] == ["A", "first", "S", "next", "scan", "B"]
    assert schedule[B] is schedule[B.op] is schedule.stages[-1]
    assert names(schedule[NEXT].leaf_iter_vars) == ["j"]


def test_a_stage_outlives_its_schedule():
    stage = te.Schedule(B.op)[B]
    gc.collect()
    outer, inner = stage.split(ROW, nparts=3)
    stage.reorder(COLUMN, outer, inner)
    stage.fuse(COLUMN, outer)
    assert names(stage.leaf_iter_vars) == ["j.i.outer.fused", "i.inner", "k"]


def test_a_guarded_read_of_a_state_is_accepted():
    k = te.reduce_axis((0, 8), "k")
    past = te.compute(A.shape, lambda t, j: te.sum(STATE[k, j], axis=k, where=k < t))
    text = te.create_prim_func([A, te.scan(FIRST, past, STATE)]).script()
    assert "if v_k < v_t:" in text


@pytest.mark.parametrize(
    "element",
    [
        lambda t, j: te.if_then_else(t >= 2, STATE[t - 2, j], 0.0),
        lambda t, j: te.if_then_else(t == 1, 0.0, STATE[t - 2, j]),
        lambda t, j: te.sum(STATE[t - 1 - K, j], axis=K, where=t > K),
        lambda t, j: STATE[te.max(t - 3, 0), j],
        lambda t, j: STATE[te.min(A[t, j].astype("int32"), t - 1), j],
    ],
)
def test_a_read_that_may_stay_within_the_rows_is_accepted(element):
    assert scan_with(element).op.update[0].name == "U"


@pytest.mark.parametrize(
    "element",
    [
        lambda t, j: STATE[t - 2, j],
        lambda t, j: STATE[t - 1 - j, j],
        lambda t, j: STATE[2 - 2 * t, j],
        lambda t, j: te.if_then_else(t >= 2, STATE[t - 3, j], 0.0),
        lambda t, j: te.sum(STATE[t - 1 - K, j], axis=K),
        lambda t, j: te.sum(STATE[t - 1 - K, j], axis=K, where=t >= K),
    ],
)
def test_a_read_before_the_first_row_is_refused(element):
    with pytest.raises(tvmscript.Error, match="in `update`, `U` reads the state `S` before its"):
        scan_with(element)


def test_a_read_before_the_first_of_a_symbolic_number_of_rows_is_refused():
    state = te.placeholder((N, 6))
    with pytest.raises(tvmscript.Error, match="before its first row"):
        te.scan(FIRST, te.compute((N, 6), lambda t, j: state[t - 2, j]), state)


def test_fused_ranges_that_are_both_empty_do_not_run():
    m = te.var("m")
    X = te.placeholder((N, m), name="X")
    axes = [te.reduce_axis((2, N)), te.reduce_axis((2, m))]
    total = te.compute((), lambda: te.sum(X[axes], axis=axes))
    extent = te.Schedule(total)[total].fuse(*axes).dom.extent
    sizes = [(1, 1), (0, 5), (5, 0), (4, 5)]
    counts = [tvmscript.simplify(tvmscript.substitute(extent, {N: a, m: b})) for a, b in sizes]
    assert list(map(int, counts)) == [0, 0, 0, 6]
    copied = te.compute(X.shape, X)
    assert repr(te.Schedule(copied)[copied].fuse(*copied.op.axis).dom.extent) == "n * m"


def test_parts_of_another_release_are_refused():
    text = "@T.prim_func\ndef f(n: T.int32):\n    T.evaluate(n)\n"
    old = tvmscript.parse(text, tvm_version="0.23").params[0]
    with pytest.raises(tvmscript.Error, match=r"`shape`: .*0\.23"):
        te.placeholder(old)


def test_a_deep_expression_is_lowered():
    def element(i):
        value = A[i, 0]
        for _ in range(3000):
            value = te.exp(value)
        return value

    function = te.create_prim_func([A, te.compute(8, element)])
    assert len(function.walk(tvmscript.Call)) == 3000


def scan_with(element, shape=(8, 6)):
    return te.scan(FIRST, te.compute(shape, element, name="U"), STATE)


def stage_after(*changes):
    stage = te.Schedule(B.op)[B]
    for method, *arguments in changes:
        getattr(stage, method)(*arguments)


def rows_reordered():
    stage = te.Schedule(SUMS.op)[SUMS]
    stage.reorder(*reversed(stage.split(SUMS.op.scan_axis, 2)))


WRONG_TYPES = {
    "`shape` takes numbers and expressions, not `str`": lambda: te.placeholder((4, "n")),
    "`shape` takes numbers and expressions, not `NoneType`": lambda: te.placeholder(None),
    "`name` takes a string, not `int`": lambda: te.placeholder(4, name=1),
    "`fcompute` takes a function, not `int`": lambda: te.compute(4, 1),
    "`fcompute` takes numbers and expressions, not `NoneType`": lambda: te.compute(
        4, lambda i: None
    ),
    "`indices` takes numbers and expressions, not `slice`": lambda: A[0, :],
    "`axis` takes axes, not `int`": lambda: te.sum(A[0, 0], axis=0),
    "`dom` takes a `Range` or a pair of its ends, not `int`": lambda: te.reduce_axis(4),
    "`x` takes numbers and expressions, not `str`": lambda: te.exp("1"),
    "`update` takes tensors, not `int`": lambda: te.scan(FIRST, 1, STATE),
    "`args` takes tensors and variables, not `ComputeOp`": lambda: te.create_prim_func([B.op]),
    "`ops` takes operations, not `str`": lambda: te.Schedule("B"),
    "`ops` takes operations, not `Map`": lambda: te.Schedule(tvmscript.convert({})),
    "`axis` takes axes, not `NoneType`": lambda: stage_after(("unroll", None)),
    "`factor` takes a constant integer, not `float`": lambda: stage_after(("split", ROW, 2.0)),
    "`split` takes either `factor` or `nparts`": lambda: stage_after(("split", ROW, 2, 2)),
}

WRONG_VALUES = {
    "`shape[1]` must not be negative": lambda: te.placeholder((4, -1)),
    "`shape[0]` must be an integer, not `float32`": lambda: te.placeholder(2.5),
    "`dtype`: `flaot32` is not a dtype": lambda: te.placeholder(4, "flaot32"),
    "`fcompute` takes `(i)`, which does not fit": lambda: te.compute((4, 4), lambda i: i),
    "`fcompute` must give at least one value": lambda: te.compute(4, lambda i: ()),
    "`varargs_names` must name the 1": lambda: te.compute(4, lambda *i: 0, varargs_names="ab"),
    "`A` has 2 dimensions, but `indices` has 1": lambda: te.compute(4, lambda i: A[i] + 1),
    "`A` has 2 dimensions, but `indices` has 3": lambda: A[0, 0, 0],
    "`A` is a whole tensor; index it": lambda: A + 1,
    "`B` is a whole tensor; index it": lambda: te.exp(B),
    "`attrs` must not hold a tensor": lambda: te.compute(4, lambda i: i, attrs={"a": [A]}),
    "`indices[1]` must be an integer": lambda: A[0, 1.0],
    "`index` is 1, but `B` has 1 output": lambda: B.op.output(1),
    "`x` of `exp` must be a floating-point value": lambda: te.exp(N),
    "`thread_tag` must be": lambda: te.thread_axis("threadIdx.w"),
    "`strides` has 1 item, but `shape` has 2": lambda: te.Buffer((2, 2), strides=(1,)),
    "`data` must be a variable of the dtype `handle`": lambda: te.Buffer(2, data=N),
    "must be the whole result of `fcompute`": lambda: te.sum(A[0, K], axis=K) / 6,
    "`axis` has `k` twice": lambda: te.sum(A[0, K], axis=[K, K]),
    "`axis` takes axes from `reduce_axis`": lambda: te.max(A[ROW, 0], axis=ROW),
    "`axis` has `rv`, whose range is empty": lambda: te.sum(1, axis=te.reduce_axis((3, 3))),
    "`where` must be a `bool`": lambda: te.sum(A[0, K], axis=K, where=K),
    "`init` gives `int32` where `expr` has `float32`": lambda: te.sum(A[0, K], axis=K, init=N),
    "`fcombine` gives 2 values": lambda: te.compute(
        (), lambda: te.comm_reducer(lambda x, y: (x, y), lambda dtype: 0)(K, axis=K)
    ),
    "`init` has 2 tensors, but": lambda: te.scan([FIRST, FIRST], NEXT, STATE),
    "`state_placeholder[0]` must be a placeholder": lambda: te.scan(FIRST, NEXT, NEXT),
    "`update[0]` must come from `compute`": lambda: te.scan(FIRST, A, STATE),
    "`init[0]` has more rows": lambda: te.scan(te.placeholder((9, 6)), NEXT, STATE),
    "`init` depends on `S`": lambda: te.scan(te.compute((1, 6), STATE), NEXT, STATE),
    "`update[0]` differs from `S` in dimension 1": lambda: scan_with(A, (8, 5)),
    "`update[0]` holds `int32`": lambda: scan_with(lambda t, j: t),
    "`U` reads the state `S` at a row that is not": lambda: scan_with(STATE),
    "`U` reads `next` at another row than `t`": lambda: scan_with(lambda t, j: NEXT[t - 1, j]),
    "scans do not nest": lambda: scan_with(SUMS),
    "`args` lacks the placeholder `A`": lambda: te.create_prim_func([B]),
    "`args` has `S`, a state of `scan`": lambda: te.create_prim_func([A, STATE, SUMS]),
    "`args` has `next`, which exists only inside": lambda: te.create_prim_func([A, NEXT, SUMS]),
    "reads `next`, which exists only inside": lambda: te.create_prim_func(
        [A, SUMS, te.compute(A.shape, NEXT)]
    ),
    "`args` has `first`, which the schedule does not": lambda: te.Schedule(B).lower([A, B, FIRST]),
    "`binds[A]` has 1 dimension": lambda: te.create_prim_func([A], binds={A: te.Buffer(48)}),
    "which is not a tensor of `args`": lambda: te.create_prim_func([A], binds={B: te.Buffer(8)}),
    "`op` is `scan`, which has no stage here": lambda: te.Schedule(B)[SUMS],
    "`nparts` must be from 1": lambda: stage_after(("split", ROW, None, -1)),
    "it was split or fused": lambda: stage_after(("split", ROW, 2), ("unroll", ROW)),
    "it belongs to another stage": lambda: stage_after(("parallel", FIRST.op.axis[0])),
    "`axis` needs a constant extent": lambda: stage_after(("vectorize", COLUMN)),
    "`i`, which is already unrolled": lambda: stage_after(("unroll", ROW), ("split", ROW, 2)),
    "`i` is already parallel": lambda: stage_after(("parallel", ROW), ("parallel", COLUMN)),
    "`i` is already bound to `blockIdx.x`": lambda: stage_after(
        ("bind", ROW, "blockIdx.x"), ("bind", COLUMN, "blockIdx.x")
    ),
    "`thread` must come from `thread_axis`": lambda: stage_after(("bind", ROW, K)),
    "`thread` has another range": lambda: stage_after(
        ("bind", ROW, te.thread_axis((0, 4), "vthread"))
    ),
    "an axis of a scan": lambda: te.Schedule(SUMS)[SUMS].parallel(SUMS.op.scan_axis),
    "the scan runs it": lambda: te.Schedule(SUMS)[NEXT].split(NEXT.op.axis[0], 2),
    "`axes` would change the order of the rows": rows_reordered,
}


@pytest.mark.parametrize("message", WRONG_TYPES)
def test_a_wrong_type_is_named(message):
    with pytest.raises(TypeError, match=re.escape(message)):
        WRONG_TYPES[message]()


@pytest.mark.parametrize("message", WRONG_VALUES)
def test_a_wrong_value_is_named(message):
    with pytest.raises(tvmscript.Error, match=re.escape(message)):
        WRONG_VALUES[message]()


def test_an_exception_in_fcompute_comes_back():
    with pytest.raises(ZeroDivisionError):
        te.compute(4, lambda i: 1 / 0)
