import gc
import subprocess
import sys
import threading
import traceback
import weakref

import numpy as np
import pytest
import tvmscript as ts


@pytest.mark.parametrize(
    ("value", "dtype", "held"),
    [
        (7, "int32", 7),
        (-(2**31), "int32", -(2**31)),
        (2**31, "int64", 2**31),
        (2**63, "uint64", 2**63),
        (2**64 - 1, "uint64", 2**64 - 1),
        (0.5, "float32", 0.5),
        (1e300, "float64", 1e300),
        (True, "bool", 1),
        (np.bool_(True), "bool", 1),
        (np.int8(-3), "int8", -3),
        (np.uint64(2**64 - 1), "uint64", 2**64 - 1),
        (np.float16(1.5), "float16", 1.5),
        (np.float64(0.1), "float64", 0.1),
    ],
)
def test_a_number_gets_its_dtype(value, dtype, held):
    for node in (ts.const(value), ts.convert(value), ts.convert([value])[0]):
        assert (node.dtype, node.value) == (dtype, held)


@pytest.mark.parametrize(
    ("value", "dtype", "text"),
    [
        (1, "int64", "T.int64(1)"),
        (2.0, "int8", "T.int8(2)"),
        (2**64 - 1, "uint64", "T.uint64(18446744073709551615)"),
        (3, "float16", "T.float16(3.0)"),
        (1, "int32x4", "T.Broadcast(1, 4)"),
        (np.int64(5), "uint8", "T.uint8(5)"),
    ],
)
def test_const_takes_a_dtype(value, dtype, text):
    assert repr(ts.const(value, dtype)) == text


def test_a_huge_int_can_be_a_float():
    assert ts.const(2**70, "float64").value == 2.0**70


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (128, "int8"),
        (-1, "uint8"),
        (-1, "uint64"),
        (2**63, "int64"),
        (2**64, None),
        (-(2**63) - 1, None),
        (2, "bool"),
        (1.5, "int32"),
        (float("nan"), "int32"),
        (float("inf"), "int64"),
        (1e6, "float16"),
        pytest.param(10**400, "float64", id="huge"),
    ],
)
def test_what_does_not_fit_is_an_error(value, dtype):
    with pytest.raises(ts.Error, match="does not fit"):
        ts.const(value, dtype)


def test_wrong_values_are_named():
    with pytest.raises(ts.Error, match="`flaot32` is not a dtype"):
        ts.const(1, "flaot32")
    with pytest.raises(ts.Error, match="needs a number, not `Array`"):
        ts.const([1])
    with pytest.raises(TypeError, match="`set` cannot be converted"):
        ts.convert([{1}])
    with pytest.raises(TypeError, match="a key is a string or a node, not an int"):
        ts.convert({1: 2})
    with pytest.raises(ts.Error, match="complex64"):
        ts.convert(np.complex64(1))
    endless = []
    endless.append(endless)
    with pytest.raises(ts.Error, match="nested more than 200"):
        ts.convert(endless)


def test_lists_and_tuples_become_arrays():
    x = ts.Var("x")
    array = ts.convert([1, (2.5, None), "text", x])
    assert isinstance(array, ts.Array)
    assert repr(array) == '[1, [T.float32(2.5), None], "text", x]'
    assert (len(array), array[1][1], array[2]) == (4, None, "text")
    assert array[-1].same_as(x)
    assert [item.value for item in array[::2]] == [1, "text"]
    assert ts.convert(array).same_as(array)
    assert ts.convert(None) is None
    with pytest.raises(IndexError):
        array[4]


def test_maps_have_strings_or_nodes_as_keys():
    a, b = ts.Var("a"), ts.Var("a")
    mapping = ts.convert({a: 2, b: 3, "c": [4]})
    assert isinstance(mapping, ts.Map)
    assert [mapping[a].value, mapping[b].value, mapping["c"][0].value] == [2, 3, 4]
    assert a in dict(mapping.items())
    assert a + 1 not in mapping
    assert mapping.get("d", 9) == 9
    with pytest.raises(KeyError, match="did you mean `alpha`"):
        ts.convert({"alpha": 1})["alpah"]


@pytest.mark.parametrize(
    "array",
    [
        np.arange(6, dtype="int64").reshape(2, 3),
        np.arange(6, dtype="float16").reshape(2, 3).T,
        np.arange(4, dtype=">i4"),
        np.array(True),
        np.zeros((0, 3), "uint8"),
    ],
)
def test_arrays_become_tensors(array):
    tensor = ts.convert(array)
    assert (tensor.dtype, tensor.shape) == (array.dtype.name, array.shape)
    np.testing.assert_array_equal(ts.load_json(ts.save_json(tensor)).numpy(), array)


def test_text_that_is_not_utf_8_keeps_its_bytes():
    text = ts.load_json(ts.save_json(ts.convert(b"\xff")))
    assert (text.value, repr(text)) == (b"\xff", '"\\xff"')


def test_asobject_is_asked():
    class Twice:
        def asobject(self):
            return ts.Var("x") * 2

    assert repr(ts.convert({"k": Twice()})) == '{"k": x * 2}'
    assert repr(ts.const(1) + Twice()) == "1 + x * 2"


def test_a_span_goes_on_a_copy_of_a_shared_constant(kernel):
    span = ts.Span("made.py", 3, 4, 5, 2)
    placed = ts.const(1, span=span)
    assert placed.span == span
    assert (span.source_name, span.line, span.column, span.end_line) == ("made.py", 3, 5, 4)
    assert ts.const(1).span is None
    assert ts.convert([1, [2]], span)[1][0].span == ts.convert(np.int8(1), span).span == span
    assert ts.convert("a", kernel.body.span).span == kernel.body.span
    with pytest.raises(ts.Error, match="ends after it begins"):
        ts.Span("made.py", 3, 2, 1, 1)


def test_a_callable_becomes_a_function():
    x = ts.Var("x")
    function = ts.convert(lambda *values: values)
    assert isinstance(function, ts.Function)
    given = (1, 2.5, True, "é", None)
    assert tuple(function(*given)) == given
    assert function(x)[0].same_as(x)
    assert ts.convert([lambda f: f(20) + 1])[0](lambda n: n * 2) == 41
    assert not ts.structural_equal(function, ts.convert(print))
    with pytest.raises(ts.Error, match="cannot be saved"):
        ts.save_json(function)


def test_an_exception_comes_back_with_its_traceback():
    def innermost():
        raise LookupError("mine")

    outer = ts.convert(lambda f: f())
    with pytest.raises(LookupError, match="mine") as caught:
        outer(innermost)
    assert traceback.extract_tb(caught.tb)[-1].name == "innermost"


def test_functions_are_registered_by_name():
    @ts.register_func
    def tests_add(a, b):
        return a + b

    @ts.register_func("tests.negate")
    def negate(a):
        return -a

    try:
        assert ts.get_global_func("tests_add")(1, 2) == 3
        assert ts.get_global_func("tests.negate").same_as(negate)
        with pytest.raises(ts.Error, match="already registered"):
            ts.register_func("tests.negate", abs)
        ts.register_func("tests.negate", abs, override=True)
        results = []
        thread = threading.Thread(
            target=lambda: results.append(ts.get_global_func("tests.negate")(-4))
        )
        thread.start()
        thread.join()
        assert results == [4]
        with pytest.raises(ts.Error, match="did you mean `tests_add`"):
            ts.get_global_func("tests_ad")
        assert "tests_add" in ts.list_global_func_names()
    finally:
        assert ts.remove_global_func("tests_add")
        assert ts.remove_global_func("tests.negate")
    assert ts.get_global_func("tests_add", allow_missing=True) is None


def test_the_import_is_light_and_the_exit_is_quiet():
    program = (
        "import sys; before = set(sys.modules); import tvmscript as ts\n"
        "ts.register_func('kept', lambda: ts.Var('x')); held = ts.convert([print])\n"
        "print(sorted({'numpy', 'typing', 're', 'inspect'} & set(sys.modules) - before))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[]\n", "")


def test_a_string_hashes_as_its_text():
    assert {"a": 1}[ts.convert("a")] == 1
    assert len({ts.convert("a"), ts.convert("a"), "a", ts.convert("b")}) == 2


def test_numpy_can_name_a_dtype():
    assert ts.const(1, np.int64).dtype == "int64"
    assert ts.Var("x", np.zeros(1, "float16").dtype).dtype == "float16"


def test_a_constant_is_a_number_of_a_dtype():
    with pytest.raises(ts.Error, match="needs a number"):
        ts.const("a")
    with pytest.raises(ts.Error, match="float128"):
        ts.convert(np.longdouble(1))


def test_objects_of_tvm_are_not_taken_for_ours():
    members = {"__module__": "tvm.ir", "same_as": None, "__call__": print}
    with pytest.raises(TypeError, match="through `from_tvm`"):
        ts.convert(type("Var", (), members)())
    with pytest.raises(TypeError, match="no object of TVM"):
        ts.from_tvm(ts.Var("x"))


def test_a_cycle_through_a_function_is_collected():
    class Owner:
        def __init__(self):
            self.number, self.function = 7, ts.convert(self.method)

        def method(self):
            return self.number

    owner = Owner()
    alive, holder = weakref.ref(owner), ts.convert([owner.function])
    del owner
    gc.collect()
    assert holder[0]() == 7
    del holder
    gc.collect()
    assert alive() is None


DAEMONS = """
import sys, threading, time
import tvmscript as ts
from tvmscript.script import tirx as T

def helper(*_):
    time.sleep(0.0005)

def define():
    @T.prim_func
    def f():
        helper()

def forever(work):
    while True:
        work()

x = ts.Var("x")
for work in (
    lambda: ts.parse("@T.prim_func\\ndef f(): T.evaluate(0)"),
    lambda: ts.mutate(x, helper),
    lambda: ts.post_order_visit(x, helper),
    ts.convert(helper),
    define,
):
    work()
    threading.Thread(target=forever, args=(work,), daemon=True).start()
time.sleep(0.02)

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.02)

sys.modules["slow"] = Slow()
"""


def test_daemon_threads_do_not_spoil_the_exit(tmp_path):
    (tmp_path / "daemons.py").write_text(DAEMONS)
    result = subprocess.run([sys.executable, tmp_path / "daemons.py"], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_keys_with_the_same_bits_stay_apart():
    low, high = ts.const(-1, "int64"), ts.const(2**64 - 1)
    table = ts.convert({low: ts.const(1), high: ts.const(2)})
    assert (int(table[low]), int(table[high])) == (1, 2)
