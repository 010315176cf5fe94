"""Compiles lowered functions with TVM 0.27, and compares their results with NumPy's."""

import contextlib
import random
import re

import pytest
import tvmscript
from tvmscript import te

tvm = pytest.importorskip("tvm")
np = pytest.importorskip("numpy")

PROBLEMS = {}


def problem(define):
    """Registers a function that gives the arguments, the inputs and the expected outputs."""
    PROBLEMS[define.__name__] = define
    return define


def numbers(*shape):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(shape).integers(-4, 5, shape).astype("float32")


@problem
def matmul():
    A, B = te.placeholder((13, 10), name="A"), te.placeholder((10, 7), name="B")
    k = te.reduce_axis((0, 10), "k")
    C = te.compute((13, 7), lambda i, j: te.sum(A[i, k] * B[k, j], axis=k), name="C")
    a, b = numbers(13, 10), numbers(10, 7)
    return [A, B, te.compute(C.shape, lambda i, j: te.max(C[i, j], 0))], [a, b], [(a @ b).clip(0)]


@problem
def symbolic_shape():
    m, n = te.var("m"), te.var("n", "int64")
    A = te.placeholder((m, n, 6), name="A")
    k, r = te.reduce_axis((2, n), "k"), te.reduce_axis((1, 6), "r")
    B = te.compute((m,), lambda i: te.min(A[i, k, r] + k, axis=[k, r]), name="B")
    C = te.compute((m, n), lambda i, j: A[i, j, 0] - B[i], name="C")
    a = numbers(5, 9, 6)
    least = (a + np.arange(9)[:, None])[:, 2:, 1:].min((1, 2))
    return [A, C], [a], [a[..., 0] - least[:, None]]


@problem
def where_and_init():
    A, bias = te.placeholder((7, 9), name="A"), te.placeholder((7,), name="bias")
    k = te.reduce_axis((0, 9), "k")
    B = te.compute((7,), lambda i: te.sum(A[i, k], axis=k, where=k > i, init=bias[i]))
    a, b = numbers(7, 9), numbers(7)
    return [A, bias, B], [a, b], [np.triu(a, 1).sum(1) + b]


@problem
def sum_and_maximum():
    both = te.comm_reducer(
        lambda x, y: (x[0] + y[0], te.max(x[1], y[1])),
        lambda total, top: (te.const(0, total), te.min_value(top)),
    )
    A = te.placeholder((6, 11), name="A")
    k = te.reduce_axis((0, 11), "k")
    a = numbers(6, 11)
    outputs = te.compute((6,), lambda i: both((A[i, k], -A[i, k]), axis=k))
    return [A, *outputs], [a], [a.sum(1), -a.min(1)]


@problem
def sparse_rows():
    starts, values = te.placeholder((6,), "int32", "starts"), te.placeholder((9, 3), name="values")

    def row(i, j):
        k = te.reduce_axis((starts[i], starts[i + 1]), "k")
        return te.sum(values[k, j], axis=k)

    s, v = np.array([0, 0, 4, 4, 5, 9], "int32"), numbers(9, 3)
    expected = np.stack([v[s[i] : s[i + 1]].sum(0) for i in range(5)])
    return [starts, values, te.compute((5, 3), row)], [s, v], [expected]


@problem
def cumulative_sum():
    m, n = te.var("m"), te.var("n")
    X, S = te.placeholder((m, n), name="X"), te.placeholder((m, n), name="S")
    first = te.compute((1, n), lambda _, j: X[0, j])
    later = te.compute((m, n), lambda t, j: S[t - 1, j] + X[t, j])
    x = numbers(10, 7)
    return [X, te.scan(first, later, S)], [x], [x.cumsum(0)]


@problem
def fibonacci_from_a_placeholder():
    first, S = te.placeholder((2, 5), name="first"), te.placeholder((9, 5), name="S")
    rows = te.scan(first, te.compute(S.shape, lambda t, j: S[t - 1, j] + S[t - 2, 4 - j]), S)
    expected = list(numbers(2, 5))
    while len(expected) < 9:
        expected.append(expected[-1] + expected[-2][::-1])
    return [first, te.compute((5,), lambda j: rows[8, j])], [numbers(2, 5)], [expected[-1]]


@problem
def two_states_with_a_reduction():
    X, W = te.placeholder((6, 5), name="X"), te.placeholder((5, 5), name="W")
    H, C = te.placeholder((6, 5), name="H"), te.placeholder((6, 5), name="C")
    k = te.reduce_axis((0, 5), "k")
    ones = te.compute((1, 5), lambda _, j: 1.0, name="ones")
    mixed = te.compute(X.shape, lambda t, j: te.sum(H[t - 1, k] * W[k, j], axis=k), name="mixed")
    cell = te.compute(X.shape, lambda t, j: C[t - 1, j] + mixed[t, j], name="cell")
    hidden = te.compute(X.shape, lambda t, j: te.min(cell[t, 4 - j], 3) - X[t, j], name="hidden")
    x, w = numbers(6, 5), numbers(5, 5)
    h, c = np.ones((2, 6, 5), "float32")
    for t in range(1, 6):
        c[t] = c[t - 1] + h[t - 1] @ w
        h[t] = np.minimum(c[t, ::-1], 3) - x[t]
    return [X, W, *te.scan([ones, ones], [hidden, cell], [H, C])], [x, w], [h, c]


@problem
def scan_of_a_scan_over_all_earlier_rows():
    X, S, Z = (te.placeholder((7, 3), name=name) for name in "XSZ")
    first = te.compute((1, 3), lambda _, j: X[0, j])
    inner = te.scan(first, te.compute(X.shape, lambda t, j: te.max(S[t - 1, j], X[t, j])), S)

    def later(t, j):
        k = te.reduce_axis((0, t), "k")
        return te.sum(Z[k, j] + inner[t, j], axis=k)

    x = numbers(7, 3)
    z = x.copy()
    for t in range(1, 7):
        z[t] = z[:t].sum(0) + t * x[: t + 1].max(0)
    return [X, te.scan(first, te.compute(X.shape, later), Z)], [x], [z]


def change_at_random(stage, rng):
    loops = stage.leaf_iter_vars
    at = rng.randrange(len(loops))
    rng.choice(
        [
            lambda: stage.split(loops[at], rng.randint(1, 5)),
            lambda: stage.split(loops[at], nparts=rng.randint(1, 4)),
            lambda: stage.fuse(*loops[at : at + rng.randint(2, 3)]),
            lambda: stage.reorder(*rng.sample(loops, len(loops))),
        ]
    )()


def schedule_at_random(schedule, rng):
    """Tries changes blindly, so that what a stage accepts is tested as well."""
    for stage in schedule.stages:
        if not stage.leaf_iter_vars:
            continue
        for _ in range(rng.randint(1, 4)):
            with contextlib.suppress(ValueError):
                change_at_random(stage, rng)
        for mark in rng.sample([stage.parallel, stage.vectorize, stage.unroll], 2):
            with contextlib.suppress(ValueError):
                mark(rng.choice(stage.leaf_iter_vars))


def check(function, inputs, expected):
    compiled = tvm.compile(tvmscript.to_tvm(function), target="llvm")
    outputs = [tvm.runtime.tensor(np.full(array.shape, np.nan, "float32")) for array in expected]
    compiled["main"](*map(tvm.runtime.tensor, inputs), *outputs)
    for output, array in zip(outputs, expected, strict=True):
        np.testing.assert_array_equal(output.numpy(), array, function.script())


@pytest.mark.parametrize("name", PROBLEMS)
def test_plain_loops(name):
    args, inputs, expected = PROBLEMS[name]()
    check(te.create_prim_func(args), inputs, expected)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", PROBLEMS)
def test_random_schedule(name, seed):
    args, inputs, expected = PROBLEMS[name]()
    schedule = te.Schedule([tensor.op for tensor in args])
    schedule_at_random(schedule, random.Random(f"{name} {seed}"))
    check(schedule.lower(args), inputs, expected)


def test_virtual_threads():
    args, inputs, expected = matmul()
    schedule = te.Schedule(args[-1].op)
    for stage in schedule.stages[2:]:
        stage.bind(stage.split(stage.op.axis[0], nparts=3)[0], te.thread_axis("vthread"))
    check(schedule.lower(args), inputs, expected)


def test_gpu_threads_become_a_kernel():
    A = te.placeholder((100,), name="A")
    B = te.compute(A.shape, lambda i: A[i] + 1, name="B")
    schedule = te.Schedule(B.op)
    blocks, threads = schedule[B].split(B.op.axis[0], 32)
    schedule[B].bind(blocks, "blockIdx.x")
    schedule[B].bind(threads, te.thread_axis((0, 32), "threadIdx.x"))
    compiled = tvm.compile(tvmscript.to_tvm(schedule.lower([A, B])), target="opencl")
    source = compiled.mod.imports[0].inspect_source()
    assert re.search(r"B_ptr\[.*get_group_id\(0\)\)+ \* 32.*get_local_id\(0\)", source)
