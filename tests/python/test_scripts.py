import io
import json
import locale
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import tvmscript as ts

ROOT = Path(__file__).parents[2]
FACTORY = """\
from tvmscript.script import tirx as T

@T.prim_func
def whole():
    T.evaluate(1)

def make(n, dtype="int8"):
    @T.prim_func
    def fill(A: T.Buffer((n,), dtype)):
        for i in range(n):
            A[i] = 0

@T.prim_func
def wrong():
    T.evaluate(missing)
"""


def test_parse_gives_the_last_definition_or_the_named_one():
    text = FACTORY[: FACTORY.index("def make")] + "@T.prim_func\ndef last():\n    T.evaluate(2)\n"
    assert ts.parse(text).attrs["global_symbol"] == "last"
    assert ts.parse(text.encode(), name="whole").body.value.value == 1
    assert ts.parse("\ufeff" + text.replace("\n", "\r\n")).script() == ts.parse(text).script()


def test_defines_give_a_factory_its_arguments():
    fill = ts.parse(FACTORY, name="make.fill", defines={"n": 8, "dtype": "float16"})
    assert 'A: T.Buffer((8,), "float16"' in fill.script()
    wide = ts.parse(FACTORY, name=9, defines={"n": ts.const(8, "int64")})
    assert wide.body.extent.dtype == "int64"
    with pytest.raises(ts.ScriptError, match=re.escape('defines={"n": ...}')):
        ts.parse(FACTORY, name="fill")


def test_an_error_has_its_place():
    with pytest.raises(ts.ScriptError, match=r"k\.py:15:16: error\[undefined-name\]") as caught:
        ts.parse(FACTORY, filename="k.py")
    (diagnostic,) = caught.value.diagnostics
    assert (caught.value.code, diagnostic.span.text) == ("undefined-name", "missing")
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics[0].span == diagnostic.span
    with pytest.raises(ts.ScriptError, match="no-definition"):
        ts.parse("x = 1\n")
    with pytest.raises(ts.Error, match=r"one of 0\.23 to 0\.27"):
        ts.parse(FACTORY, tvm_version="0.9")


def test_parse_file_gives_every_definition(tmp_path):
    path = tmp_path / "kernels.py"
    path.write_text(FACTORY)
    file = ts.parse_file(path)
    assert [(d.name, d.span.line, d.is_whole) for d in file] == [
        ("whole", 3, True),
        ("make.fill", 8, False),
        ("wrong", 13, False),
    ]
    partial = file["make.fill"]
    assert [why for _, why in partial.unknowns] == ["`n` is a parameter of `make`"]
    assert partial.ir.is_partial and len(partial.ir.walk(ts.BufferStore)) == 1
    with pytest.raises(ts.Error, match="fully known"):
        partial.ir.script()
    assert [[found.code for found in d.diagnostics] for d in file] == [[], [], ["undefined-name"]]
    with pytest.raises(ts.Error, match="cannot read"):
        ts.parse_file(tmp_path / "absent.py")


def test_a_file_imports_its_project_and_a_text_does_not(tmp_path):
    (tmp_path / "sizes.py").write_text("N = 12\n")
    path = tmp_path / "kernel.py"
    path.write_text("from sizes import N\n" + FACTORY.split("def make")[0].replace("(1)", "(N)"))
    assert ts.parse_file(path)[0].ir.body.value.value == 12
    assert ts.parse(path.read_text(), filename=path).body.value.value == 12
    with pytest.raises(ts.ScriptError, match="unknown-value"):
        ts.parse(path.read_text())


def test_the_import_tells_the_version():
    text = "from tvmscript.script import {} as T\n@T.prim_func\ndef f():\n    T.evaluate(0)\n"
    assert [ts.parse(text.format(name)).tvm_version for name in ("tir", "tirx")] == ["0.23", "0.27"]


def test_format_source_lays_out_only_the_definitions():
    text = "n=1\n@T.prim_func\ndef f(a,b):\n  T.evaluate(n+1)\n"
    assert ts.format_source(text) == "n=1\n@T.prim_func\ndef f(a, b):\n    T.evaluate(n + 1)\n"
    assert "def f(\n    a,\n    b,\n):" in ts.format_source(text, line_length=10)
    assert ts.format_source(text, only_fmt_off=True) == text
    with pytest.raises(ts.ScriptError, match="syntax-error"):
        ts.format_source(text + "(")
    with pytest.raises(ts.Error, match="line length"):
        ts.format_source(text, line_length=0)


def test_check_takes_a_text_or_a_path(tmp_path):
    text = '@T.prim_func\ndef f(A: T.Buffer((4,), "int32")):\n    A[4] = 0\n    A[0] = b\n'
    path = tmp_path / "kernel.py"
    path.write_text(text)
    for source in (text, path, str(path)):
        found = ts.check(source)
        assert [(d.severity, d.span.line) for d in found] == [("warning", 3), ("error", 4)]
    assert "A[0] = b" in str(found[1])
    assert [d.code for d in ts.check(text, ignore=[found[0].code])] == ["undefined-name"]
    assert [d.code for d in ts.check(text, select=found[0].code)] == [found[0].code]
    with pytest.raises(ts.Error, match="no rule is named"):
        ts.check(text, select=["nothing"])


def test_script_takes_the_printers_options(net):
    text = net.script(name="Other", tir_prefix="X", indent_spaces=2, syntax_sugar=False)
    assert "class Other:\n  @X.prim_func" in text and "X.grid" not in text
    assert "\nfrom tvm.script import ir as I" in net.script(imports=True)
    with pytest.raises(ts.Error, match="not a Python identifier"):
        net.script(name="two words")
    with pytest.raises(TypeError, match="colour"):
        net.script(colour=True)


@pytest.mark.parametrize(
    ("module", "is_terminal", "no_color", "coloured"),
    [
        ("io", False, "", False),
        ("io", True, "", True),
        ("io", True, "1", False),
        ("ipykernel.iostream", False, "", True),
    ],
)
def test_show_highlights_for_people(kernel, monkeypatch, module, is_terminal, no_color, coloured):
    out = type("Out", (io.StringIO,), {"__module__": module, "isatty": lambda _: is_terminal})()
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    kernel.show(name="g")
    assert ("\x1b[" in out.getvalue()) == coloured
    assert re.sub("\x1b\\[[0-9;]*m", "", out.getvalue()) == kernel.script(name="g") + "\n"


def test_parsing_lets_other_threads_run():
    text = "@T.prim_func\ndef f():\n" + "    T.evaluate(1)\n" * 20_000
    state = {"parsing": False, "overlapped": False}
    stop = threading.Event()

    def watch():
        while not stop.wait(0.0001):
            state["overlapped"] |= state["parsing"]

    # With this interval, the interpreter's lock changes hands only where it is released.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=watch)
    thread.start()
    try:
        for _ in range(200):
            state["parsing"] = True
            ts.parse(text)
            state["parsing"] = False
            if state["overlapped"]:
                break
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval)
    assert state["overlapped"]


def test_to_tvm_refuses_what_tvm_cannot_hold():
    with pytest.raises(ts.Error, match=r"cannot hold IR of TVM 0\.23"):
        ts.to_tvm(ts.parse("@T.prim_func\ndef f():\n    T.evaluate(0)\n", tvm_version="0.23"))


def test_objects_go_to_tvm_and_back(net):
    tvm = pytest.importorskip("tvm")
    theirs = ts.to_tvm(net)
    assert isinstance(theirs, tvm.IRModule)
    assert theirs.script() == net.script()
    tvm.ir.assert_structural_equal(theirs, tvm.script.from_source(net.script()))
    ts.assert_structural_equal(ts.from_tvm(theirs), net)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples_of_a_page_run(page, run, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert any("tvmscript" in block for block in blocks)
    run("\n" + "\n".join(block for block in blocks if "from tvm." not in block))


def test_migrate_gives_the_text_and_what_is_left():
    old = "from tvm.script import tir as T\n@T.prim_func\ndef f():\n    T.evaluate(0)\n"
    new = old.replace("tir", "tirx")
    assert ts.migrate(old, to="0.24") == (new, [])
    text, left = ts.migrate(old + "    T.create_barriers(1)\n")
    marked = new.replace("@", "# tvmscript-migrate: written for 0.23\n@")
    assert text == marked + "    T.create_barriers(1)\n"
    assert [finding.code for finding in left] == ["not-migrated"]


BEYOND = """\
@T.prim_func
def f(A: T.Buffer((4,), "int32")):
    A[4] = 1  # tvmscript: ignore[host-call]
"""


@pytest.mark.parametrize(
    ("rules", "codes"),
    [
        ({"select": "ALL"}, ["out-of-bounds", "unused-suppression"]),
        ({"select": "host-call, out-of-bounds"}, ["out-of-bounds"]),
        ({"select": "ALL", "ignore": ["out-of-bounds"]}, ["unused-suppression"]),
        ({"ignore": "ALL"}, []),
    ],
)
def test_rules_are_chosen_as_on_the_command_line(rules, codes):
    assert [found.code for found in ts.check(BEYOND, **rules)] == codes


def test_a_graph_is_read_as_the_program_reads_it(tmp_path):
    kernel, path = ts.parse(BEYOND), tmp_path / "kernel.json"
    path.write_text(ts.save_json(kernel))
    ts.assert_structural_equal(ts.parse_file(path)[0].ir, kernel)
    path.write_text("{}")
    assert [found.code for found in ts.check(path)] == ["invalid-graph"]


def test_one_line_is_a_path_unless_it_is_json():
    path = f"{ROOT}/examples/mistakes.py"
    assert repr(ts.check(path.encode())) == repr(ts.check(path)) != "[]"
    with pytest.raises(ts.Error, match="cannot read"):
        ts.check(b"missing.py")
    for text in ('{"nodes": []}', b'{"nodes": []}'):
        assert [found.code for found in ts.check(text)] == ["invalid-graph"]


def test_a_path_is_not_cut_at_a_nul():
    with pytest.raises(ts.Error, match="NUL"):
        ts.parse_file(f"{ROOT}/examples/mlp.py\0.txt")


def test_a_finding_keeps_its_cell_and_shows_no_escape_code():
    cells = [{"cell_type": "markdown", "source": ""}, {"cell_type": "code", "source": BEYOND}]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
    (found,) = ts.check(notebook.encode(), filename="a\x1b.ipynb")
    copied = pickle.loads(pickle.dumps(found))
    assert copied.span == found.span
    assert repr(copied.span) == "a\ufffd.ipynb:cell 2:3:7-3:8"
    assert repr(copied).startswith("<a\ufffd.ipynb:cell 2:3:7: warning[out-of-bounds] index 4")


def test_a_negative_line_length_is_refused():
    with pytest.raises(ts.Error, match="the line length must be from 1"):
        ts.format_source(BEYOND, line_length=-1)


def test_a_decimal_comma_changes_no_number(tmp_path, monkeypatch):
    (tmp_path / "source").write_text('LC_NUMERIC\ndecimal_point ","\nEND LC_NUMERIC\n')
    made = tmp_path / "comma"
    subprocess.run(
        ["localedef", "-ci", tmp_path / "source", made], capture_output=True, check=False
    )
    if not (made / "LC_NUMERIC").exists():
        pytest.skip("this system cannot build a locale")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        kernel = ts.parse("@T.prim_func\ndef f():\n    T.evaluate(T.float64(1.5e999))\n")
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)
    assert float(kernel.body.value) == float("inf")
