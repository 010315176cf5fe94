"""Scripts that grow in one direction each, in the spelling of TVM 0.23 and without imports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

BUFFER = 'T.Buffer((8,), "int32")'
TENSOR = 'R.Tensor((8,), "float32")'


@dataclass(frozen=True)
class Direction:
    name: str
    #: The smaller size. Ten times as much takes about a tenth of a second.
    size: int
    script: Callable[[int], str]
    has_errors: bool = False
    #: The size counts copies of the script, in a folder.
    is_folder: bool = False
    #: Later releases have no such spelling.
    is_only_oldest: bool = False


def each(n: int, pattern: str, separator: str = "\n") -> str:
    """`pattern` for each `#` below `n`, where `#+` is the next number."""
    return separator.join(pattern.replace("#+", str(i + 1)).replace("#", str(i)) for i in range(n))


def indented(text: str, levels: int = 1) -> str:
    return "".join("    " * levels + line + "\n" for line in text.splitlines())


def tir(body: str, params: str = f"A: {BUFFER}", name: str = "f") -> str:
    return f"@T.prim_func\ndef {name}({params}):\n{indented(body)}"


def relax(body: str, params: str = f"x: {TENSOR}", name: str = "g") -> str:
    return f"@R.function\ndef {name}({params}):\n{indented(body)}"


def module(members: str) -> str:
    return f"@I.ir_module\nclass Module:\n{indented(members)}"


def block(name: str, statement: str) -> str:
    head = f'for i in range(8):\n    with T.block("{name}"):\n'
    return head + indented(f"v = T.axis.spatial(8, i)\n{statement}", 2).rstrip()


def nest(n: int, header: str, body: str) -> str:
    headers = each(n, header).splitlines()
    return "".join(indented(line, i) for i, line in enumerate(headers)) + indented(body, n)


def make(body: str, params: str, name: str = "make") -> str:
    return f"def {name}({params}):\n" + indented(tir(body) + "return f")


def dataflow(body: str, outputs: str) -> str:
    return "with R.dataflow():\n" + indented(f"{body}\nR.output({outputs})")


KERNEL = tir(block("b", "A[v] = v"), name="f#")
SCALARS = f"A: {BUFFER}, a: T.int32"
CALL = f"y# = R.call_tir(cls.f#, (), out_sinfo={TENSOR.replace('float', 'int')})"
BRANCH = "if c:\n    y = R.add(y, x)\nelse:\n    y = R.multiply(y, x)"

TIR = (
    Direction("prim_funcs in a module", 400, lambda n: module(each(n, KERNEL))),
    Direction("prim_funcs in a file", 400, lambda n: each(n, KERNEL)),
    Direction("statements", 2000, lambda n: tir(each(n, "A[# % 8] = A[0] + #"))),
    Direction("variables", 1500, lambda n: tir(each(n, "v# = A[0]\nA[1] = v#"))),
    Direction("aliases", 1000, lambda n: tir(each(n, "v# = T.int32()\nw# = v#\nA[1] = w#"))),
    Direction(
        "shadowed variables",
        700,
        lambda n: tir(
            each(n, "v#: T.let[T.int32] = A[0]")
            + "\nfor i in range(8):\n"
            + indented(each(n, "v#: T.let[T.int32] = A[i]\nA[i] = v#"))
        ),
    ),
    Direction(
        "variables of one name", 1500, lambda n: tir(each(n, "for i in range(8):\n    A[i] = #"))
    ),
    Direction(
        "live variables of one name",
        1500,
        lambda n: "@T.macro\ndef m(A):\n    v = A[0]\n    A[1] = v\n" + tir(each(n, "m(A)")),
    ),
    Direction(
        "depth of loops",
        19,
        lambda n: each(100, tir(nest(n, "for i# in range(2):", "A[i0] = 0"), name="f#")),
    ),
    Direction(
        "depth of branches",
        19,
        lambda n: each(100, tir(nest(n, "if a > #:", "A[0] = 0"), SCALARS, name="f#")),
    ),
    Direction(
        "depth of blocks",
        19,
        lambda n: each(100, tir(nest(n, 'with T.block("b#"):', "A[0] = 0"), name="f#")),
    ),
    Direction(
        "depth of brackets",
        19,
        lambda n: tir(each(300, "A[0] = " + "T.max(a, " * n + "a" + ")" * n), SCALARS),
    ),
    Direction(
        "terms of a sum", 350, lambda n: tir(each(40, "A[0] = " + each(n, "a", " + ")), SCALARS)
    ),
    Direction(
        "terms of an index",
        350,
        lambda n: tir(each(30, block("b#", f"A[({each(n, 'v', ' + ')}) % 8] = 0"))),
    ),
    Direction(
        "arguments on one line",
        5000,
        lambda n: tir(f'T.call_extern("int32", "é", {each(n, "A[# % 8]", ", ")})'),
    ),
    Direction(
        "parameters",
        1000,
        lambda n: tir(each(n, "A#[0] = 0"), each(n, f"A#: {BUFFER}", ", ")),
    ),
    Direction(
        "matched handles with sizes",
        700,
        lambda n: tir(
            each(n, 'n# = T.int64()\nA# = T.match_buffer(a#, (n#,), "int32")')
            + "\n"
            + each(n, "A#[0] = 0"),
            each(n, "a#: T.handle", ", "),
        ),
    ),
    Direction("blocks", 500, lambda n: tir(each(n, block("b#", "A[v] = #")))),
    Direction("blocks of one name", 500, lambda n: tir(each(n, block("b", "A[v] = #")))),
    Direction(
        "buffers, each with a block",
        400,
        lambda n: tir(
            each(n + 1, 'B# = T.alloc_buffer((8,), "int32")')
            + f"\n{block('first', 'B0[v] = A[v]')}\n"
            + each(n, block("b#", "B#+[v] = B#[v]"))
            + f"\n{block('last', f'A[v] = B{n}[v]')}"
        ),
    ),
    Direction(
        "buffers in one block",
        700,
        lambda n: tir(block("b", each(n, "A#[v] = A#[v] + 1")), each(n, f"A#: {BUFFER}", ", ")),
    ),
    Direction(
        "thread launches",
        700,
        lambda n: tir(each(n, 'with T.launch_thread("threadIdx.x", 8) as t:\n    A[t] = #')),
    ),
    Direction(
        "assertions",
        300,
        lambda n: each(6, tir(each(n, 'assert a > #, "low"\nA[0] = a'), SCALARS, name="f#")),
    ),
    Direction(
        "attribute keys",
        3000,
        lambda n: tir("T.func_attr({" + each(n, '"k#": #', ", ") + "})\nA[0] = 0"),
    ),
)

ALLOCATE = 'T.allocate([8], "int32", "local")'
USE = 'T.call_extern("int32", "g", p#)'
ALLOCATION_SCOPE = f"with {ALLOCATE} as p#:\n    {USE}"
MASKED_STORE = "A.vstore([T.Ramp(0, 1, 4)], T.Broadcast(#, 4), T.Broadcast(T.bool(True), 4))"

OLDEST = tuple(
    Direction(name, size, script, is_only_oldest=True)
    for name, size, script in (
        ("allocations", 500, lambda n: tir(each(n, f"p# = {ALLOCATE}\n{USE}"))),
        (
            "allocations for one loop",
            500,
            lambda n: tir(
                each(n, f"p# = {ALLOCATE}") + "\nfor i in range(8):\n" + indented(each(n, USE))
            ),
        ),
        ("allocation scopes", 500, lambda n: tir(each(n, ALLOCATION_SCOPE))),
        (
            "allocation scopes of one name",
            500,
            lambda n: tir(each(n, ALLOCATION_SCOPE.replace("#", ""))),
        ),
        ("masked stores", 500, lambda n: tir(each(n, MASKED_STORE))),
    )
)

RELAX = (
    Direction(
        "Relax functions",
        400,
        lambda n: module(each(n, relax("y = R.add(x, x)\nreturn y", name="g#"))),
    ),
    Direction(
        "kernels that Relax calls",
        300,
        lambda n: module(each(n, KERNEL) + relax(f"cls = Module\n{each(n, CALL)}\nreturn y0")),
    ),
    Direction(
        "bindings", 1500, lambda n: relax(f"y0 = x\n{each(n, 'y#+ = R.add(y#, x)')}\nreturn y{n}")
    ),
    Direction(
        "bindings of one name", 1500, lambda n: relax(f"{each(n, 'x = R.add(x, x)')}\nreturn x")
    ),
    Direction(
        "dataflow blocks",
        700,
        lambda n: relax(f"y0 = x\n{each(n, dataflow('y#+ = R.add(y#, x)', 'y#+'))}return y{n}"),
    ),
    Direction(
        "outputs of a block",
        1000,
        lambda n: relax(dataflow(each(n, "y# = R.add(x, x)"), each(n, "y#", ", ")) + "return y0"),
    ),
    Direction(
        "Relax branches",
        400,
        lambda n: relax(
            f"y = x\n{each(n, BRANCH)}\nreturn y", f'x: {TENSOR}, c: R.Tensor((), "bool")'
        ),
    ),
    Direction(
        "Relax parameters with sizes",
        600,
        lambda n: relax(
            each(n, "n# = T.int64()")
            + "\n"
            + each(n, "y# = R.reshape(x#, (n#, 1))\n")
            + "return y0",
            each(n, 'x#: R.Tensor(("n#",), "float32")', ", "),
        ),
    ),
    Direction(
        "fields of a tuple",
        1500,
        lambda n: relax(f"t = ({each(n, 'x', ', ')})\n{each(n, 'y# = t[#]')}\nreturn y0"),
    ),
    Direction(
        "terms of a Relax sum",
        350,
        lambda n: relax(each(10, "y# = " + each(n, "x", " + ")) + "\nreturn y0"),
    ),
    Direction(
        "items of a constant",
        15000,
        lambda n: relax(f'y = R.const([{each(n, "#.5", ", ")}], "float32")\nreturn y'),
    ),
)

HOST = (
    Direction(
        "host bindings", 1500, lambda n: each(n, "c# = #") + "\n" + tir(each(n, "A[0] = c#"))
    ),
    Direction(
        "rebindings of a host name", 400, lambda n: each(n, "c = #\n" + tir("A[0] = c", name="f#"))
    ),
    Direction(
        "keys of a host dict",
        1500,
        lambda n: "d = {" + each(n, '"k#": #', ", ") + "}\n" + tir(each(n, 'A[0] = d["k#"]')),
    ),
    Direction(
        "factories",
        400,
        lambda n: each(n, make("A[0] = n", "n=1", "make#")),
    ),
    Direction(
        "macros",
        600,
        lambda n: each(n, "@T.macro\ndef m#(A):\n    A[0] = #\n") + tir(each(n, "m#(A)")),
    ),
    Direction("comments", 5000, lambda n: tir("A[0] = 0  # a remark\n# another\n" * n)),
    Direction(
        "suppressions",
        2000,
        lambda n: tir("A[8] = 0  # tvmscript: ignore[out-of-bounds]\n" * n),
    ),
    Direction("files", 50, lambda _: module(each(3, KERNEL)), is_folder=True),
)

ERRORS = tuple(
    Direction(name, size, script, has_errors=True)
    for name, size, script in (
        ("undefined names", 1500, lambda n: tir(each(n, "value# = A[0]\nA[1] = valeu#"))),
        (
            "errors on one line",
            1500,
            lambda n: tir(f'T.call_extern("int32", "é", {each(n, "x#", ", ")})'),
        ),
        ("syntax errors", 1500, lambda n: tir(each(n, "v# = = 1\nA[0] = v#"))),
        ("warnings", 1500, lambda n: tir(each(n, "A[8 + #] = 0"))),
        ("unused buffers", 1500, lambda n: tir(each(n, 'B# = T.alloc_buffer((8,), "int32")'))),
        ("unknown values", 1500, lambda n: make(each(n, "A[0] = n#"), each(n, "n#", ", "))),
        ("unsupported calls", 1500, lambda n: tir("T.call_kernel()\n" * n)),
        ("wrong functions", 300, lambda n: each(n, tir("A[0, 0] = 0", name="f#"))),
        (
            "missing functions",
            150,
            lambda n: module(
                each(n, KERNEL)
                + relax(f"cls = Module\n{each(n, CALL.replace('.f#', '.ff#'))}\nreturn x")
            ),
        ),
        (
            "functions without `cls.`",
            150,
            lambda n: module(
                each(n, KERNEL) + relax(f"{each(n, CALL.replace('cls.', ''))}\nreturn x")
            ),
        ),
    )
)

SIZE = "T.int64(512)"
MATMUL = tir(
    f"""\
T.func_attr({{"op_pattern": 4, "noalias": True}})
for i, j, k in T.grid({SIZE}, {SIZE}, {SIZE}):
    with T.block("matmul"):
        v_i, v_j, v_k = T.axis.remap("SSR", [i, j, k])
        T.reads(A[v_i, v_k], B[v_k, v_j])
        T.writes(C[v_i, v_j])
        with T.init():
            C[v_i, v_j] = T.float32(0.0)
        C[v_i, v_j] = C[v_i, v_j] + A[v_i, v_k] * B[v_k, v_j]""",
    ", ".join(f'{name}: T.Buffer(({SIZE}, {SIZE}), "float32")' for name in "ABC"),
    name="matmul#",
)
#: Its time is that of starting the process.
SMALLEST = Direction("one kernel", 1, lambda n: each(n, KERNEL))
#: It takes seconds, and is always written without imports.
LARGE_DUMP = Direction("kernels of a 50 MB dump", 7400, lambda n: module(each(n, MATMUL)))

DIRECTIONS = TIR + OLDEST + RELAX + HOST + ERRORS + (LARGE_DUMP,)
