"""Tensors and operations as nodes, also in long chains and on small stacks."""

import gc
import subprocess
import sys

import pytest
import tvmscript
from tvmscript import te

N = te.var("n")
A = te.placeholder((N,), name="A")
B = te.compute((N,), lambda i: A[i] + 1, name="B", attrs={"fast": 1})
STATE = te.placeholder((N,), name="S")
SUMS = te.scan(te.compute(1, A), te.compute(N, lambda t: STATE[t - 1] + A[t]), STATE)
PARTS = {"te.Tensor": B, "te.PlaceholderOp": A.op, "te.ComputeOp": B.op, "te.ScanOp": SUMS.op}


def run_python(program):
    """In a process of its own, as it may crash or register a class for good."""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize("key", PARTS)
def test_a_part_is_a_node(key):
    part = PARTS[key]
    assert isinstance(part, tvmscript.Object) and part.type_key == key
    assert "name" in dir(part)
    for back in (
        tvmscript.convert(part),
        tvmscript.convert([part])[0],
        tvmscript.convert({"a": part})["a"],
        tvmscript.convert(lambda same: same)(part),
        tvmscript.mutate(part, lambda node: None),
    ):
        assert type(back) is type(part) and back.same_as(part) and back in {part}
    assert tvmscript.convert({part: 3})[part] == 3
    assert tvmscript.structural_equal(part, part)
    assert tvmscript.structural_hash(part) == tvmscript.structural_hash(tvmscript.convert(part))
    with pytest.raises(AttributeError, match=f"`{key}` has no field `nope`"):
        _ = part.nope
    with pytest.raises(tvmscript.Error, match="a tensor of `te`, cannot be saved"):
        tvmscript.save_json(part)
    with pytest.raises(TypeError, match="comes from `placeholder`"):
        type(part)()
    with pytest.raises(TypeError, match="not by class"):
        B[0].walk(type(part))


def test_fields():
    assert A.op.shape[0].same_as(N) and A.op.dtype == "float32"
    assert dict(B.op.attrs.items()) == {"fast": 1} and len(A.op.attrs) == 0
    assert B.op.body[0].a.source == A


def test_the_collector_passes_over_an_operation():
    op = te.placeholder(4, name="alone").op
    gc.collect()
    assert op.output(0).name == "alone"


def test_operations_that_look_alike_differ():
    twin = te.placeholder((N,), name="A")
    assert not tvmscript.structural_equal(A.op, twin.op)
    assert not tvmscript.structural_equal(A, twin)
    assert tvmscript.structural_equal(A, A.op.output(0), map_free_vars=True)


def test_a_rewritten_element_reads_the_same_tensor():
    element = tvmscript.substitute(B[N - 1], {N: 4})
    assert element.source == B and element.source.shape[0].same_as(N)
    last = te.compute((), lambda: element, name="last")
    assert "last[()] = B[3]" in te.create_prim_func([A, last]).script()


def test_an_element_can_be_moved_to_another_tensor():
    assert tvmscript.substitute(A[0] * 2, {A: B}).a.source == B


def test_a_subclass_can_be_registered():
    program = """
import tvmscript
from tvmscript import te

@tvmscript.register_node("te.Tensor")
class Mine(te.Tensor):
    pass

@tvmscript.register_node
class PlaceholderOp(tvmscript.Object):
    pass

A = te.placeholder(4, name="A")
print(type(A).__name__, type(A.op).__module__, A.op.name, A[1])
"""
    assert run_python(program) == "Mine __main__ A A[1]\n"


def test_deep_extents_and_long_chains_need_little_stack():
    program = """
import threading
import tvmscript
from tvmscript import te

def deep(leaf):
    for _ in range(3000):
        leaf = tvmscript.BitwiseNot(leaf)
    return leaf

def work():
    n = te.var("n")
    k = te.reduce_axis((0, deep(n)))
    total = te.compute((deep(n), 4), lambda i, j: te.sum(deep(i), axis=k))
    stage = te.Schedule(total)[total]
    outer, inner = stage.split(stage.fuse(*total.op.axis), 4)
    stage.vectorize(inner)
    stage.bind(outer, "blockIdx.x")
    del k, total, outer, inner, stage

    first = last = te.placeholder(4)
    for length in range(5000):
        last = te.compute(4, lambda i: last[i] + last[3 - i])
        if length == 599:
            print(len(te.create_prim_func([first, last]).walk(tvmscript.For)))
    print(len(te.Schedule(last).stages))

threading.stack_size(64 << 10)
thread = threading.Thread(target=work)
thread.start()
thread.join()
"""
    assert run_python(program) == "600\n5001\n"
