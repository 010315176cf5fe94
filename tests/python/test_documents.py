"""Notebooks, Markdown pages and logs, from Python."""

import json

import pytest
import tvmscript

KERNEL = '@T.prim_func\ndef f(A: T.Buffer((4,), "int32")):\n    A[{}] = 1\n'


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in sources]})


def test_a_notebook_is_checked_and_parsed_by_its_name(tmp_path):
    path = tmp_path / "a.ipynb"
    path.write_text(notebook("%time x\nn = 9", KERNEL.format("n")))
    (finding,) = tvmscript.check(path)
    assert (finding.code, finding.span.cell, finding.span.line) == ("out-of-bounds", 2, 3)
    assert "A[9] = 1" in tvmscript.parse_file(path)["f"].ir.script()


def test_a_page_is_formatted():
    page = "- ```py\n" + "".join(f"  {line}" for line in KERNEL.splitlines(True))
    assert tvmscript.format_source(page.format("0+1"), filename="a.md") == page.format("0 + 1")


def test_a_notebook_is_migrated():
    text, findings = tvmscript.migrate(notebook("!ls\nimport tvm.tir"), filename="a.ipynb")
    assert (text, findings) == (notebook("!ls\nimport tvm.tirx"), [])


def test_a_dump_is_chosen_from_a_log():
    log = "".join(f"[10:00:00] a.cc:1: PrintIR(at {i}):\n{KERNEL.format(i)}" for i in range(3))
    assert "A[2]" in tvmscript.parse(log).script()
    assert tvmscript.parse(log, dump="at 1").span.line == 6
    with pytest.raises(tvmscript.ScriptError, match="no dump 3"):
        tvmscript.parse(log, dump=3)
