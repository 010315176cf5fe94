"""Computations that `tvm.te` and `tvmscript.te` both accept. Each gives a function's arguments.

Running this file with TVM installed writes TVM's text for each into snapshots/.
"""

from pathlib import Path

SNAPSHOTS = Path(__file__).parent / "snapshots"
COMPUTATIONS = {}


def computation(define):
    COMPUTATIONS[define.__name__] = define
    return define


def text_of(name, te):
    return te.create_prim_func(COMPUTATIONS[name](te)).script() + "\n"


@computation
def vector_add(te):
    n = te.var("n")
    A, B = te.placeholder((n,), name="A"), te.placeholder((n,), name="B")
    return [A, B, te.compute(A.shape, lambda i: A[i] + B[i], name="C")]


@computation
def transpose_with_star(te):
    A = te.placeholder((2, 3, 5), "int8")
    return [A, te.compute((5, 3, 2), lambda *i: A(*reversed(i)))]


@computation
def named_then_star(te):
    A = te.placeholder((2, 3, 5), name="A")
    return [A, te.compute(A.shape, lambda batch, *rest: -A[batch][rest])]


@computation
def matmul(te):
    A, B = te.placeholder((128, 32), name="A"), te.placeholder((32, 64), name="B")
    k = te.reduce_axis((0, 32), "k")
    return [A, B, te.compute((128, 64), lambda i, j: te.sum(A[i, k] * B[k, j], axis=k), name="C")]


@computation
def batched_matmul_int64(te):
    b, n, depth = (te.var(name, "int64") for name in ("b", "n", "depth"))
    A = te.placeholder((b, n, depth), "float16", "A")
    B = te.placeholder((depth, te.const(8, "int64")), "float16", "B")
    k = te.reduce_axis((0, depth), "k")

    def element(p, i, j):
        return te.sum(A[p, i, k].astype("float32") * B[k, j].astype("float32"), axis=k)

    return [A, B, te.compute((b, n, B.shape[1]), element, name="C")]


@computation
def padded_convolution(te):
    X, W = te.placeholder((3, 14, 14), name="X"), te.placeholder((8, 3, 3, 3), name="W")

    def pad(c, y, x):
        return te.if_then_else(te.all(y >= 1, y < 15, x >= 1, x < 15), X[c, y - 1, x - 1], 0.0)

    P = te.compute((3, 16, 16), pad, name="pad")
    c, dy, dx = (te.reduce_axis((0, 3), name) for name in ("c", "dy", "dx"))

    def convolve(f, y, x):
        return te.sum(P[c, y * 2 + dy, x * 2 + dx] * W[f, c, dy, dx], axis=[c, dy, dx])

    return [X, W, te.compute((8, 7, 7), convolve, name="conv")]


@computation
def max_pool(te):
    X = te.placeholder((8, 8), "uint8", "X")
    dy, dx = te.reduce_axis((0, 2)), te.reduce_axis((0, 2))
    return [X, te.compute((4, 4), lambda y, x: te.max(X[2 * y + dy, 2 * x + dx], axis=(dy, dx)))]


@computation
def softmax(te):
    n = te.var("n")
    X = te.placeholder((4, n), name="X")
    k = te.reduce_axis((0, n), "k")
    top = te.compute((4,), lambda i: te.max(X[i, k], axis=k), name="top")
    E = te.compute(X.shape, lambda i, j: te.exp(X[i, j] - top[i]), name="E")
    total = te.compute((4,), lambda i: te.sum(E[i, k], axis=k), name="total")
    return [X, te.compute(X.shape, lambda i, j: E[i, j] / total[i], name="Y")]


@computation
def layer_norm(te):
    X, G = te.placeholder((6, 10), "float64", "X"), te.placeholder((10,), "float64", "G")
    k = te.reduce_axis((0, 10), "k")
    mean = te.compute((6,), lambda i: te.sum(X[i, k] / 10, axis=k))
    D = te.compute(X.shape, lambda i, j: X[i, j] - mean[i])
    spread = te.compute((6,), lambda i: te.sum(te.power(D[i, k], 2.0), axis=k))
    return [X, G, te.compute(X.shape, lambda i, j: G[j] * D[i, j] * te.rsqrt(spread[i] + 1e-5))]


@computation
def minimum_of_everything(te):
    A = te.placeholder((3, 7), "int16", "A")
    i, j = te.reduce_axis((0, 3), "i"), te.reduce_axis((2, 7), "j")
    least = te.compute((), lambda: te.min(A[i, j], axis=[i, j]), name="least")
    return [A, te.compute((), lambda: least() * 2, name="twice")]


@computation
def scalar_only(te):
    A = te.placeholder((), name="A")
    return [A, te.compute((), lambda: te.sqrt(te.abs(A[()])))]


@computation
def scalar_parameters(te):
    n, alpha = te.var("n"), te.var("alpha", "float32")
    X = te.placeholder((n + 1,), name="X")
    return [X, alpha, n, te.compute((n,), lambda i: alpha * (X[i + 1] - X[i]), name="X")]


@computation
def two_outputs(te):
    A = te.placeholder((9,), name="A")
    S, C = te.compute((9,), lambda i: (te.sin(A[i]), te.cos(A[i]) > 0), name="both")
    return [A, C, te.compute((9,), lambda i: te.if_then_else(C[i], S[i], 1), name="pick")]


@computation
def argmax(te):
    reducer = te.comm_reducer(
        lambda x, y: (te.if_then_else(x[1] >= y[1], x[0], y[0]), te.max(x[1], y[1])),
        lambda index, value: (te.const(-1, index), te.min_value(value)),
    )
    A = te.placeholder((5, 6), name="A")
    k = te.reduce_axis((0, 6), "k")
    return [A, *te.compute((5,), lambda i: reducer((k.var, A[i, k]), axis=k), name="best")]


@computation
def product(te):
    reducer = te.comm_reducer(lambda x, y: x * y, lambda dtype: te.const(1, dtype))
    A = te.placeholder((5, 6), "int64", "A")
    k = te.reduce_axis((0, 5), "k")
    return [A, te.compute((6,), lambda j: reducer(A[k, j] + 1, axis=k))]


@computation
def gather(te):
    table, rows = te.placeholder((100, 8), name="table"), te.placeholder((4,), "int32", "rows")
    scaled = te.compute(table.shape, lambda i, j: table[i, j] * 0.5, name="scaled")
    clipped = te.compute((4,), lambda i: te.min(te.max(rows[i], 0), 99), name="clipped")
    return [table, rows, te.compute((4, 8), lambda i, j: scaled[clipped[i], j], name="out")]


@computation
def reshape(te):
    A = te.placeholder((6, 4), name="A")
    flat = te.compute((24,), lambda i: A[i // 4, i % 4], name="flat")
    return [A, te.compute((2, 3, 4), lambda i, j, k: flat[(i * 3 + j) * 4 + k + 2 - 2])]


@computation
def concatenate(te):
    m, n = te.var("m"), te.var("n")
    A, B = te.placeholder((m,), name="A"), te.placeholder((n,), name="B")
    return [A, B, te.compute((m + n,), lambda i: te.if_then_else(i >= m, B[i - m], A[i]))]


@computation
def prefix_sums(te):
    A = te.placeholder((8,), name="A")

    def element(i):
        k = te.reduce_axis((0, i + 1), "k")
        return te.sum(A[k], axis=k)

    return [A, te.compute((8,), element, name="B")]


@computation
def three_levels(te):
    A = te.placeholder((12, 12), name="A")

    def element(i, j):
        k = te.reduce_axis((i, i + 2), "k")
        p, q = te.reduce_axis((0, k + 1), "p"), te.reduce_axis((0, 3), "q")
        return te.sum(A[i + p, k + q + j], axis=[k, p, q])

    return [A, te.compute((4, 2), element, name="B")]


@computation
def unpack_nibbles(te):
    W, S = te.placeholder((4, 2), "uint32", "W"), te.placeholder((4,), "float16", "S")

    def element(i, j):
        nibble = (W[i, j // 8] >> (j % 8 * 4).astype("uint32")) & te.const(15, "uint32")
        return (nibble.astype("float16") - te.const(7, "float16")) * S[i]

    return [W, S, te.compute((4, 16), element, name="weights")]


@computation
def masks(te):
    A = te.placeholder((4, 4), name="A")

    def element(i, j):
        return te.any(i == j, te.all(A[i, j] != 0, j <= i), te.isnan(A[j, i]))

    return [A, te.compute((4, 4), element, name="mask.0")]


@computation
def activations(te):
    X = te.placeholder((16,), name="X")

    def element(i):
        gelu = 0.5 * X[i] * (1 + te.erf(X[i] * 0.7071))
        return gelu + te.tanh(te.sigmoid(X[i])) - te.floor(te.log(X[i]))

    return [X, te.compute((16,), element, attrs={"schedule_rule": "none", "cost": 3})]


@computation
def divisions(te):
    A = te.placeholder((8,), "int32", "A")

    def element(i):
        return te.truncdiv(A[i], 3) + te.truncmod(A[i], 5) * te.floordiv(i, 2) - te.floormod(i, 3)

    return [A, te.compute((8,), element)]


@computation
def constants_and_unused_input(te):
    unused = te.placeholder((2,), name="unused")
    eye = te.compute((3, 3), lambda i, j: (i == j).astype("float32"), name="eye")
    return [unused, eye, te.compute((1,), lambda i: 7, name="seven")]


@computation
def diamond(te):
    A = te.placeholder((4,), name="A")
    base = te.compute((4,), lambda i: A[i] + 1, name="T")
    left = te.compute((4,), lambda i: base[i] * 2, name="T")
    right = te.compute((4,), lambda i: base[3 - i], name="T")
    return [te.compute((4,), lambda i: right[i] - left[i], name="T"), left, A]


if __name__ == "__main__":
    import tvm.te

    for name in COMPUTATIONS:
        (SNAPSHOTS / f"{name}.snap").write_text(text_of(name, tvm.te))
