import gc
import traceback
import weakref
from pathlib import Path

import numpy as np
import pytest
import tvmscript as ts

EXAMPLES = Path(__file__).parents[2] / "examples"


def body(function):
    """The statements of a prim_func, on one line."""
    lines = function.script().splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("def "))
    return "; ".join(line.strip() for line in lines[start + 1 :])


@pytest.mark.parametrize("name", ["cross_function.py", "mlp.py"])
def test_a_script_runs_after_changing_its_import(run, name):
    text = (EXAMPLES / name).read_text()
    module = run("\n" + text.replace("from tvm.", "from tvmscript."))
    (definition,) = ts.parse_file(EXAMPLES / name)
    assert getattr(module, definition.name).script() == definition.ir.script()


def test_tir_is_the_older_dialect(run):
    module = run(
        """
        @I.ir_module
        class M:
            @T.prim_func
            def f(A: T.Buffer((4,), "int32")):
                with T.block("b"):
                    A[0] = 1

        @R.function
        def g(x: R.Prim(value="n")):
            return x
        """,
        tir="tir",
    )
    assert module.M.tvm_version == module.g.tvm_version == "0.23"
    assert 'T.block("b")' in module.M.script()


def test_globals_and_closures_are_live(run):
    module = run("""
        import collections, enum, random
        Config = collections.namedtuple("Config", "rows step")
        class Mode(enum.Enum):
            FAST = 1
        OFFSET = random.Random(1).randrange(5, 6)

        def make(size, dtype, config, mode):
            @T.prim_func(s_tir=True)
            def f(A: T.Buffer((size,), dtype)):
                for i in range(config.rows):
                    if mode is Mode.FAST:
                        A[i * config.step] = OFFSET + {Mode.FAST: 10}[mode]
            return f
        """)
    function = module.make(np.int64(16), "int16", module.Config(4, 2), module.Mode.FAST)
    assert 'A: T.Buffer((16,), "int16")' in function.script()
    assert body(function) == "for i in range(4):; A[i * 2] = T.int16(15)"
    module.OFFSET = 6
    assert "T.int16(16)" in module.make(8, "int16", module.Config(1, 1), module.Mode.FAST).script()


def test_annotations_that_python_does_not_evaluate_see_outer_functions(run):
    module = run("""
        def outer(n):
            def inner():
                @T.prim_func(s_tir=True)
                def f(A: "T.Buffer((n,), 'int8')"):
                    A[0] = 0
                return f
            return inner()
        """)
    assert 'T.Buffer((7,), "int8")' in module.outer(7).script()


def test_objects_format_themselves(run):
    module = run("""
        import decimal
        SCALE = decimal.Decimal("1.50")

        @T.prim_func(s_tir=True)
        def f():
            T.func_attr({"note": f"{SCALE} {SCALE:.1f} {SCALE!r} " + "%s" % SCALE})
        """)
    assert module.f.attrs["note"] == "1.50 1.5 Decimal('1.50') 1.50"


def test_an_empty_cell_is_unbound_and_hides_the_global(run):
    module = run("""
        later = 1
        def module():
            @I.ir_module
            class M:
                @R.function
                def f(x: R.Tensor((2,), "int8")) -> R.Tensor((2,), "int8"):
                    return M.f(x)
            return M

        def too_early():
            @T.prim_func
            def f():
                T.evaluate(later)
            later = 2
        """)
    assert "cls.f(x)" in module.module().script()
    with pytest.raises(ts.ScriptError, match="`later` is not defined"):
        module.too_early()


def test_helpers_compute_with_expressions_and_built_ins(run):
    module = run("""
        import functools, math
        @functools.singledispatch
        def flatten(indices, shape):
            return sum(i * math.prod(shape[k + 1:]) for k, i in enumerate(indices))

        def clamp(x, *, limit):
            return T.min(x, T.Cast(x.dtype, limit)) if isinstance(limit, int) else x

        @T.prim_func(s_tir=True)
        def f(A: T.Buffer((4, 8), "float32"), B: T.Buffer((32,), "float32")):
            for i, j in T.grid(4, 8):
                B[flatten((i, j), A.shape)] = clamp(A[i, j], limit=6)
        """)
    assert body(module.f).endswith('B[i * 8 + j] = T.min(A[i, j], T.Cast("float32", 6))')


def test_helpers_emit_statements(run):
    module = run("""
        class Filler:
            def __init__(self, value):
                self.value = value
            def __call__(self, buffer):
                with T.serial(buffer.shape[0]) as i:
                    with T.If(i % 2 == 0), T.Then():
                        T.buffer_store(buffer, buffer[i] + self.value, [i])

        def loops(*extents):
            return T.grid(*extents)

        @T.prim_func(s_tir=True)
        def f(A: T.Buffer((8,), "int32")):
            Filler(3)(A)
            for x, y in loops(2, 4):
                A[x * 4 + y] = 0
        """)
    assert body(module.f) == (
        "for v in range(8):; if v % 2 == 0:; A[v] = A[v] + 3; "
        "for x, y in T.grid(2, 4):; A[x * 4 + y] = 0"
    )
    assert module.f.body.seq[0].span.text == "Filler(3)(A)"


def test_relax_helpers_use_operators_and_emit(run):
    module = run("""
        def block(x):
            doubled = R.emit(x + x)
            return R.nn.relu(R.split(doubled, 2)[0]).astype("float16")

        @R.function
        def f(x: R.Tensor((4,), "float32")):
            y = block(x)
            return y
        """)
    assert [repr(call.op) for call in module.f.walk(ts.Call)] == [
        "R.add",
        "R.split",
        "R.nn.relu",
        "R.astype",
    ]
    assert repr(module.f.ret_ty) == 'R.Tensor((2,), dtype="float16")'


def test_lists_change_on_both_sides(run):
    module = run("""
        seen = []
        def pad(values):
            values.append(9)
        def last(values):
            return values[-1]

        @T.prim_func(s_tir=True)
        def f():
            own = T.meta_var([1])
            pad(own)
            seen.append(own[1])
            pad(seen)
            T.evaluate(len(seen) * 100 + last(own))
        """)
    assert (module.seen, body(module.f)) == ([9, 9], "T.evaluate(209)")


def test_functions_pass_in_both_directions(run):
    module = run("""
        def transpose(row, column):
            return column, row
        def twice(function, x):
            return function(function(x))

        @R.function
        def f(x: R.Tensor((2, 3), "float32")):
            y = R.layout_transform(x, transpose)
            return y

        @T.prim_func
        def g(n: T.int32):
            T.evaluate(twice(lambda v: v * n, n))
        """)
    assert "lambda row, column: (column, row)" in module.f.script()
    assert body(module.g) == "T.evaluate(n * n * n)"


def test_macros_come_from_other_modules_and_classes(run):
    run(
        """
        STEP = 2
        @T.inline
        def bump(A, i, by=1):
            A[i] = A[i] + STEP * by
        STEP = 1000

        @T.macro(hygienic=False)
        def clear():
            A[0] = 0

        class Tile:
            size = 3
            @T.inline
            def last(self, A):
                A[self.size] = 7
        """,
        name="some_macros",
    )
    module = run("""
        import some_macros
        from some_macros import bump
        STEP = 50
        def helper(A):
            bump(A, 2)

        @T.prim_func(s_tir=True)
        def f(A: T.Buffer((4,), "int32")):
            bump(A, 1, by=3)
            helper(A)
            some_macros.clear()
            some_macros.Tile().last(A)
        """)
    assert body(module.f) == "A[1] = A[1] + 6; A[2] = A[2] + 2; A[0] = 0; A[3] = 7"


def test_numpy_arrays_are_constants(run):
    module = run("""
        import numpy as np
        WEIGHTS = np.arange(6).reshape(2, 3)

        @R.function
        def f():
            return (R.const(WEIGHTS), R.const(WEIGHTS.T * 0.5), R.const(WEIGHTS[1], "uint8"))
        """)
    tensors = [tensor.numpy() for tensor in module.f.walk(ts.Tensor)]
    assert [tensor.dtype.name for tensor in tensors] == ["int32", "float32", "uint8"]
    for tensor, wanted in zip(
        tensors, [module.WEIGHTS, module.WEIGHTS.T / 2, [3, 4, 5]], strict=True
    ):
        np.testing.assert_array_equal(tensor, wanted)


def test_built_ins_work_outside_a_definition(run):
    module = run("""
        import tvmscript as tvm
        from typing import TypeVar
        from tvmscript.target import Target
        N = TypeVar("N")
        SIZE = T.int64(4) * 2
        Row = R.Tensor((N, "N * 2", SIZE), "float32")
        TARGET = Target("cuda")

        @T.prim_func
        def helper():
            T.func_attr({"target": TARGET})
            T.evaluate(tvm.tirx.const(1, "int8"))

        @tvm.script.ir_module
        class M:
            I.module_attrs({"size": SIZE})
            lower = helper
            external = R.ExternFunc("outside")

            @R.function
            def main(n: R.Shape([N]), x: Row):
                return x
        """)
    assert isinstance(module.SIZE, ts.IntImm) and module.TARGET.kind.name == "cuda"
    assert [g.name_hint for g in module.M] == ["external", "lower", "main"]
    assert repr(module.M["main"].ret_ty) == 'R.Tensor((N, N * 2, 8), dtype="float32")'
    assert module.M.attrs["size"].value == 8


def test_tvms_other_modules_lead_to_the_classes_and_functions(kernel):
    from tvmscript import ir, tirx

    ir.assert_structural_equal(kernel, kernel)
    assert isinstance(kernel.body, tirx.For) and isinstance(kernel.body.extent, tirx.IntImm)
    assert isinstance(kernel.body.loop_var, tirx.PrimExpr)
    assert not isinstance(kernel.params[0], tirx.PrimExpr)
    with pytest.raises(ModuleNotFoundError):
        import tvmscript.relax.transform  # noqa: F401


def test_a_modules_functions_wait_and_others_do_not(run):
    module = run("""
        from tvmscript.script.ir import ir_module as whole
        kinds = []

        @whole(check_well_formed=False)
        class M:
            @T.prim_func
            def f():
                M.g()
            kinds.append(type(vars().get("f")))
            @T.prim_func
            def g():
                T.evaluate(0)

        class Plain:
            SIZE = 3
            @T.prim_func(s_tir=True)
            def f(A: T.Buffer((SIZE,), "int8")):
                A[0] = 0
        """)
    assert issubclass(module.kinds[0], staticmethod)
    assert len(module.M) == 2
    assert "T.Buffer((3,)" in module.Plain.f.script()


def test_a_decorator_can_be_applied_later(run):
    module = run("""
        def make(n):
            def f():
                T.evaluate(n)
            return f
        function = T.prim_func(make(5), private=True)
        """)
    assert (body(module.function), "global_symbol" in module.function.attrs) == (
        "T.evaluate(5)",
        False,
    )


def test_errors_point_at_the_users_lines(run, tmp_path):
    with pytest.raises(ts.ScriptError) as caught:
        run(
            """
            LIMIT = 4
            @T.prim_func
            def f(A: T.Buffer((4,), "int32")):
                A[0] = LIMT
                A[1] = T.expp(1)
            """,
            name="mistaken",
        )
    places = [(d.span.source_name, d.span.line) for d in caught.value.diagnostics]
    assert places == [(str(tmp_path / "mistaken.py"), line) for line in (5, 6)]
    assert "did you mean `LIMIT`" in str(caught.value)


def test_a_helpers_exception_is_the_cause(run):
    with pytest.raises(
        ts.ScriptError, match=r"7:16: .*KeyError: 'k' \(in `helper`, .*:3\)"
    ) as caught:
        run("""
            def helper():
                return {}["k"]

            @T.prim_func
            def f():
                T.evaluate(helper())
            """)
    assert traceback.extract_tb(caught.value.__cause__.__traceback__)[-1].name == "helper"


@pytest.mark.parametrize(
    ("helper", "error", "message"),
    [
        ("raise KeyboardInterrupt", KeyboardInterrupt, None),
        ("T.buffer_store(1)", ts.ScriptError, "needs the argument"),
        ("return helper()", ts.ScriptError, "RecursionError"),
        ("return T.nothing", ts.ScriptError, "has no `T.nothing`"),
        ("return object()", ts.ScriptError, "not a Python object"),
    ],
)
def test_a_helper_can_fail_in_many_ways(run, helper, error, message):
    with pytest.raises(error, match=message):
        run(f"""
            def helper():
                {helper}
            @T.prim_func
            def f():
                T.evaluate(helper())
            """)


def test_a_scope_cannot_outlive_its_definition(run):
    module = run("""
        kept = []
        @T.prim_func
        def f():
            kept.append(T.serial(4))
        """)
    with pytest.raises(ts.Error, match="only be used in the definition that made it"):
        module.kept[0].__enter__()


def test_ill_formed_ir_is_refused_unless_the_decorator_allows_it(run):
    text = """
        @T.prim_func({})
        def f():
            free = T.int32()
            T.evaluate(free)
        """
    with pytest.raises(ts.ScriptError, match="free"):
        run(text.format(""))
    assert run(text.format("check_well_formed=False")).f.body.value.name == "free"


def test_misuse_is_explained():
    from tvmscript.script import ir, tirx

    with pytest.raises(ts.Error, match="give its text to"):
        exec("@T.prim_func\ndef f():\n    pass", {"T": tirx})
    with pytest.raises(TypeError, match="decorates a class"):
        ir.ir_module(body)
    with pytest.raises(AttributeError, match=r"did you mean `T\.Buffer`"):
        _ = tirx.Bufer
    with pytest.raises(ts.Error, match="does not fit"):
        tirx.int8(300)


@pytest.mark.parametrize("tir", ["tir", "tirx"])
def test_captured_nodes_stay_as_they_are(run, tir):
    module = run(
        """
        import tvmscript as ts

        n, blank, stride = ts.Var("n"), ts.Var("", "int64"), ts.Var("")
        size, statement = n + 1, ts.Evaluate(n)

        @T.prim_func
        def first(A: T.Buffer((4,), "int32")):
            for i in range(4):
                A[i] = 1

        text = first.script()

        def get(node):
            return node

        def fresh():
            return ts.Var("temporary")

        @T.prim_func(check_well_formed=False)
        def second(a: T.handle, b: get(blank)):
            m = n
            own = fresh()
            B = T.match_buffer(a, (get(size),), "int32", strides=(stride,))
            other = first.params[0]
            j = first.body.loop_var
            B[m] = own
            get(statement)

        @R.function(check_well_formed=False)
        def third(x: R.Tensor((4,), "float32")):
            k = blank
            return x
        """,
        tir=tir,
    )
    assert module.first.script() == module.text
    assert [var.name for var in (module.n, module.blank, module.stride)] == ["n", "", ""]
    assert "B[n] = own" in module.second.script()
    # A span can be read only through a node that has a file.
    held = module.first.with_attr("held", [module.n, module.size, module.statement])
    assert [node.span for node in held.attrs["held"]] == [None] * 3


def test_a_deferred_value_has_a_depth_limit():
    from tvmscript.script import relax

    value = relax.Tensor(("n",), "float32")
    with pytest.raises(ts.Error, match="nested more than"):
        for _ in range(300):
            value = value[0]


def test_a_cycle_through_a_macro_is_collected(run):
    module = run(
        """
        class Kit:
            size = 4

        def make():
            kit = Kit()

            @T.macro
            def emit():
                T.evaluate(kit.size)

            kit.emit = emit
            return kit
        """
    )
    alive = weakref.ref(module.make())
    gc.collect()
    assert alive() is None
