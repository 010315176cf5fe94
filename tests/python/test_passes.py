import pickle
import threading
from types import MappingProxyType

import pytest
import tvmscript as ts


def test_walk_gives_parents_first(kernel):
    assert [loop.loop_var.name for loop in kernel.walk(ts.For)] == ["i", "j"]
    assert [type(node) for node in kernel.walk((ts.Stmt, ts.FloorDiv))] == [
        ts.For,
        ts.For,
        ts.BufferStore,
        ts.FloorDiv,
    ]
    with pytest.raises(TypeError, match="expected a class of nodes"):
        kernel.walk("For")


def test_post_order_visits_each_node_once():
    shared = ts.Var("x") * 2
    seen = []
    ts.post_order_visit(shared + shared, seen.append)
    assert [repr(node) for node in seen] == ["x", "T.int32", "2", "x * 2", "x * 2 + x * 2"]


def test_a_visitor_dispatches_on_the_narrowest_class(kernel):
    class Outline(ts.Visitor):
        def __init__(self):
            self.lines = []

        def visit_For(self, loop):
            self.lines.append(f"for {loop.loop_var}")
            self.generic_visit(loop)
            self.lines.append("end")

        def visit_Stmt(self, statement):
            self.lines.append(type(statement).__name__)

    outline = Outline()
    outline.visit(kernel)
    assert outline.lines == ["for i", "for j", "BufferStore", "end", "end"]
    with pytest.raises(TypeError, match="visit_Four"):
        type("Slip", (ts.Visitor,), {"visit_Four": print})


class Unroll(ts.Mutator):
    def visit_For(self, loop):
        loop = self.generic_visit(loop._move())
        if int(loop.extent) > 4:
            return loop
        return ts.SeqStmt([ts.substitute(loop.body, {loop.loop_var: i}) for i in range(4)])


def test_a_mutator_leaves_the_original_and_shares_the_rest(kernel):
    before = kernel.script()
    unrolled = Unroll().visit(kernel)
    assert kernel.script() == before
    assert len(unrolled.walk(ts.For)) == 4
    assert unrolled.params[0].same_as(kernel.params[0])
    assert ts.Mutator().visit(kernel).same_as(kernel)


def test_a_moved_node_is_updated_in_place(kernel):
    addresses = [hash(node) for node in kernel.walk((ts.PrimFunc, ts.Stmt))]
    wider = ts.mutate(kernel._move(), lambda loop: loop._move().replace(extent=2), ts.For)
    wider = wider._move().with_attr("k", 1)
    assert "T.grid(2, 2)" in wider.script()
    assert [hash(node) for node in wider.walk((ts.PrimFunc, ts.Stmt))] == addresses
    assert repr(kernel) == "<moved PrimFunc>"
    for use in (lambda: kernel.body, kernel.script, kernel._move, lambda: ts.convert([kernel])):
        with pytest.raises(ReferenceError, match="_move"):
            use()


def test_a_move_does_not_change_what_others_hold(kernel):
    inner = kernel.body.body
    wider = ts.mutate(kernel._move(), lambda loop: loop._move().replace(extent=2), ts.For)
    assert (int(inner.extent), int(wider.body.body.extent)) == (16, 2)


def test_types_follow_their_operands():
    x, wide = ts.Var("x"), ts.Var("w", "int64")
    result = ts.mutate((x * x + x)._move(), lambda _: wide, ts.Var)
    assert (repr(result), result.dtype, result.a.dtype) == ("w * w + w", "int64", "int64")


def test_a_mutator_cannot_break_the_tree(kernel):
    with pytest.raises(ts.Error, match="takes `Stmt`, not `IntImm`"):
        ts.mutate(kernel, lambda _: ts.const(1), ts.BufferStore)
    with pytest.raises(ZeroDivisionError):
        ts.mutate(kernel._move(), lambda _: 1 / 0, ts.BufferStore)


def test_substitute_reaches_the_shapes_of_buffers(net):
    function = net["scale"]
    fixed = ts.substitute(function, {function.params[0].shape[0]: 128})
    assert 'A: T.Buffer((128, 8), "float32")' in fixed.script()
    assert fixed.walk(ts.TensorLoad)[0].source.same_as(fixed.params[0])
    ts.assert_structural_equal(ts.parse(fixed.script()), fixed)


def test_substitute_is_simultaneous_and_typed(kernel):
    x, y, n = ts.Var("x"), ts.Var("y"), ts.Var("n", "int64")
    assert repr(ts.substitute(x - y, {x: y, y: x})) == "y - x"
    assert repr(ts.substitute(n * n, {n: 3})) == "T.Mul(T.int64(3), T.int64(3))"
    with pytest.raises(ts.Error, match="`x` is of type `int32`"):
        ts.substitute(x + y, {x: n})
    with pytest.raises(ts.Error, match="`loop_var` of `For` takes `Var`"):
        ts.substitute(kernel, {kernel.body.loop_var: 0})


def test_simplify_uses_the_ranges_that_it_is_given(kernel):
    value = kernel.body.body.body.value
    i, j = (loop.loop_var for loop in kernel.walk(ts.For))
    assert repr(ts.simplify(value)) == "j // 16 + i"
    for within in (kernel, {j: range(16)}, {j: (0, 16)}, {j: ts.Range(16)}):
        assert ts.simplify(value, within).same_as(i)
    assert "A[i * 16 + j] = i\n" in ts.simplify(kernel, kernel).script() + "\n"
    assert ts.can_prove(j < 16, kernel) and not ts.can_prove(j < 15, kernel)


def test_the_bounds_of_an_index(kernel):
    (index,) = kernel.body.body.body.indices
    assert ts.bounds(index, kernel) == (0, 63)
    assert ts.bounds(index % 8) == (0, 7)
    assert ts.bounds(index) == (None, None)
    x = ts.Var("x")
    assert ts.bounds(x * 2, {x: range(9, 0, -4)}) == (2, 18)
    with pytest.raises(ts.Error, match="ranges come from a map"):
        ts.bounds(x, 5)


def test_threads_block_axes_and_bindings_bound_an_index():
    function = ts.parse("""
@T.prim_func(s_tir=True)
def f(A: T.Buffer((256,), "int32")):
    t = T.launch_thread("threadIdx.x", 32)
    for i in range(4):
        with T.sblock("b"):
            v = T.axis.spatial(4, i)
            row: T.let[T.int32] = v * 32
            A[row + t] = 0
""")
    assert ts.bounds(function.walk(ts.BufferStore)[0].indices[0], function) == (0, 127)


def test_the_deepest_input_fits_a_small_stack():
    text = "@T.prim_func\ndef f(x: T.int32):\n    T.evaluate(x" + " + x" * 3900 + ")\n"
    results = []

    def work():
        deep = ts.parse(text)
        x = deep.params[0]
        again = pickle.loads(pickle.dumps(deep))
        results.append(ts.structural_equal(deep, again))
        results.append(ts.structural_hash(deep) == ts.structural_hash(again))
        results.append(repr(deep) == again.script())
        results.append(len(deep.walk(ts.Add)) == 3900)
        results.append(ts.simplify(ts.substitute(deep.body.value, {x: 1})).value == 3901)
        results.append(ts.mutate(again._move(), lambda add: add.b, ts.Add).body.value.name == "x")
        results.append(ts.check(text) == [])

    previous = threading.stack_size(128 * 1024)
    try:
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
    finally:
        threading.stack_size(previous)
    assert results == [True] * 7


def test_a_tree_cannot_grow_past_the_limit():
    x = total = ts.Var("x")
    with pytest.raises(ts.Error, match="more than 4000 levels"):
        for _ in range(5000):
            total += x


def squared(base, times):
    for _ in range(times):
        base = base * base
    return base


def test_shared_nodes_are_handled_once():
    x, y = ts.Var("x"), ts.Var("y")
    changed = ts.substitute(squared(x, 100), {x: y})
    assert changed.a.same_as(changed.b)
    results = (
        ts.structural_equal(changed, squared(y, 100)),
        ts.structural_equal(changed, squared(x, 100), map_free_vars=True),
        ts.structural_equal(changed, squared(x, 100)),
        ts.structural_hash(changed) == ts.structural_hash(squared(x, 100)),
        ts.structural_hash(changed) == ts.structural_hash(squared(x, 99)),
    )
    assert results == (True, True, False, True, False)
    pairs = ts.Tuple([x - x])
    for _ in range(100):
        pairs = ts.Tuple([pairs, pairs])
    left, right = ts.simplify(pairs).fields
    assert left.same_as(right)


def test_the_hash_does_not_depend_on_sharing():
    x = ts.Var("x")

    def tree(height):
        return tree(height - 1) * tree(height - 1) if height else x

    assert ts.structural_hash(tree(9)) == ts.structural_hash(squared(x, 9))


@pytest.mark.parametrize("cls", [ts.Mul, ts.Var])
def test_types_follow_whether_or_not_the_node_is_shared(cls):
    def nested():
        return ts.Tuple([ts.Tuple([ts.Tuple([ts.Var("x") * 2 if cls is ts.Mul else ts.Var("x")])])])

    def to_float(_):
        return ts.Var("y", "float32")

    for root in (nested(), nested()._move()):
        assert repr(ts.mutate(root, to_float, cls).ty) == "T.Tuple(T.Tuple(T.Tuple(T.float32)))"


def test_types_follow_a_hook_that_updates_in_place():
    def refill(inner):
        return inner._move().replace(fields=[0.5]) if not inner.fields else None

    changed = ts.mutate(ts.Tuple([ts.Tuple([])])._move(), refill, ts.Tuple)
    assert repr(changed.ty) == "T.Tuple(T.Tuple(T.float32))"


def test_a_renamed_variable_stays_one_variable(kernel):
    names = {"i": "q", "A": "B"}

    def rename(var):
        return var.replace(name=names[var.name]) if var.name in names else None

    class Rename(ts.Mutator):
        def visit_Var(self, var):
            return rename(var)

    for renamed in (ts.mutate(kernel, rename, ts.Var), Rename().visit(kernel)):
        assert "B[q * 16 + j] = (q * 16 + j) // 16" in renamed.script()
        ts.assert_structural_equal(renamed, kernel)


def test_bounds_allow_for_wrapping():
    x, u = ts.Var("x"), ts.Var("u", "uint32")
    narrow = x.astype("int8")
    assert ts.bounds(narrow, {x: range(100)}) == (0, 99)
    assert ts.bounds(narrow, {x: range(300)}) == (-128, 127)
    assert ts.bounds(narrow.astype("int32") + 1, {x: range(300)}) == (-127, 128)
    assert ts.can_prove(narrow >= 0, {x: range(100)})
    assert not ts.can_prove(narrow >= 0, {x: range(300)})
    assert ts.bounds(u - ts.const(1, "uint32"), {u: range(1, 4)}) == (0, 2)
    assert ts.bounds(u - ts.const(1, "uint32"), {u: range(4)}) == (0, 2**32 - 1)
    assert ts.bounds(2**31 - 1) == (2**31 - 1, 2**31 - 1)


@pytest.mark.parametrize(
    "values",
    [range(0), (5, 3), ts.Range(4, 4), (2**31 - 1, -(2**31)), ts.Range(2**31 - 1, -(2**31))],
)
def test_an_empty_range_is_refused(values):
    x = ts.Var("x")
    with pytest.raises(ts.Error, match="the range of `x` is empty"):
        ts.bounds(x, {x: values})


def test_the_extent_of_a_range_never_wraps_around():
    x, small, far = ts.Var("x"), ts.Var("small", "uint8"), 2 * 10**9
    with pytest.raises(ts.Error, match="the range of `small` is empty"):
        ts.bounds(small, {small: (5, 3)})
    assert int(ts.te.reduce_axis((far, -far)).dom.extent) == 0
    for make in (
        lambda ends: ts.bounds(x, {x: ends}),
        lambda ends: ts.Range(*ends),
        ts.te.reduce_axis,
    ):
        with pytest.raises(ts.Error, match=f"from -{far} to {far} has more values than `int32`"):
            make((-far, far))
    assert ts.bounds(x, MappingProxyType({x: range(far)})) == (0, far - 1)
