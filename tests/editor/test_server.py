import json
import subprocess

import pytest
from conftest import PROGRAM
from lsprotocol import types
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio

MODULE = """\
from tvm.script import ir as I, relax as R, tirx as T


@I.ir_module
class Net:
    @T.prim_func(s_tir=True)
    def copy(A: T.Buffer((8,), "int8"), B: T.Buffer((8,), "int8")):
        for i in range(8):
            with T.sblock("é😀"):
                vi = T.axis.spatial(8, i)
                B[vi] = A[vi]

    @R.function
    def main(x: R.Tensor((8,), "int8")):
        cls = Net
        größe = R.add(x, x)
        y = R.call_tir(cls.copy, (größe,), out_ty=R.Tensor((8,), "int8"))
        return y
"""
KERNEL = """\
from tvm.script import tirx as T
@T.prim_func
def f(A: T.Buffer((4,), "int32")):
    {}
"""
FIX_ALL = "source.fixAll.tvmscript"
# The last says nothing of what it can do.
EDITORS = [("neovim", None), ("visual-studio-code", None), (None, None)]
each_editor = pytest.mark.parametrize("client", EDITORS, indirect=True, ids=str)


def check(project, *options):
    return subprocess.run([PROGRAM, "check", *options], cwd=project, capture_output=True).stdout


def changed_on_disk(client, path):
    event = types.FileEvent(path.as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))


async def test_typing_a_module_one_character_at_a_time(client, edit):
    buffer = edit("")
    offered, signatures, codes = set(), set(), set()
    for character in MODULE:
        buffer.splice(len(buffer.text), len(buffer.text), character)
        here = {"text_document": buffer.id, "position": buffer.position(len(buffer.text))}
        if character == ".":
            items = await client.text_document_completion_async(types.CompletionParams(**here))
            offered |= {item.label for item in items or []}
        if character in "(,":
            found = await client.text_document_signature_help_async(
                types.SignatureHelpParams(**here)
            )
            signatures |= {found.signatures[0].label.split("(")[0]} if found else set()
        codes |= {code for code, _ in await buffer.settled()}
    assert await buffer.settled() == []
    assert {"syntax-error", "undefined-member"} <= codes
    assert {"ir_module", "prim_func", "Buffer", "spatial", "call_tir", "copy"} <= offered
    assert {"T.prim_func", "T.Buffer", "T.axis.spatial", "R.add", "R.call_tir"} <= signatures


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize(
    "client", [(None, f"utf-{n}") for n in (8, 16, 32)], indirect=True, ids=str
)
async def test_places_in_text_that_is_not_ascii(edit, line_end):
    text = "\ufeff" + KERNEL.format('T.call_extern("int32", "é€😀", missing)')
    buffer = edit(text.replace("\n", line_end))
    assert await buffer.settled() == [("undefined-name", "missing")]
    buffer.replace("missing", "A[0], 𠮷")
    assert await buffer.settled() == [("undefined-name", "𠮷")]
    buffer.replace("𠮷", "1")
    assert await buffer.settled() == []


async def test_diagnostics_are_those_of_check(client, edit, project):
    body = "A[4] = 0\n    A[5] = 0  # tvmscript: ignore[out-of-bounds]\n    T.evalute(0)"
    (project / "kernels.py").write_text(KERNEL.format(body))
    buffer = edit(KERNEL.format(body))
    assert len(await buffer.settled()) == 2
    severities = {"error": 1, "warning": 2}
    assert [
        (item.message, item.severity, item.range.start.line + 1)
        for item in client.diagnostics[buffer.uri]
    ] == [
        (item["message"], severities[item["severity"]], item["location"]["row"])
        for item in json.loads(check(project, "--output-format=json"))
    ]


@pytest.mark.parametrize("client", [("visual-studio-code", None)], indirect=True)
async def test_settings_and_baseline_are_followed(client, edit, project):
    (project / "kernels.py").write_text(KERNEL.format("A[4] = 0"))
    buffer = edit(KERNEL.format("A[4] = 0"))
    assert await buffer.settled() == [("out-of-bounds", "4")]
    assert [item.method for item in client.registrations] == ["workspace/didChangeWatchedFiles"]

    settings = project / "pyproject.toml"
    check(project, "--write-baseline", "--baseline=old.json")
    for table, codes in [
        ('ignore = ["out-of-bounds"]', []),
        ("ignor = []", ["invalid-settings"]),
        ('baseline = "old.json"', []),
    ]:
        settings.write_text(f"[tool.tvmscript]\n{table}\n")
        changed_on_disk(client, settings)
        assert [code for code, _ in await buffer.settled()] == codes

    settings.write_text('[tool.tvmscript]\ntvm-version = "0.23"\n')
    client.text_document_did_save(types.DidSaveTextDocumentParams(buffer.id))
    items = await client.text_document_completion_async(
        types.CompletionParams(**buffer.before("Buffer"))
    )
    assert {"block", "sblock"} & {item.label for item in items} == {"block"}


async def test_imports_see_unsaved_text(client, edit, project):
    macro = "from tvm.script import tirx as T\nLAST = 3\n@T.macro\ndef fill(X):\n    X[0] = 1\n"
    (project / "parts.py").write_text(macro)
    buffer = edit("from parts import LAST, fill\n" + KERNEL.format("fill(A)\n    A[LAST] = 0"))
    parts = edit(macro, "parts.py")
    assert await buffer.settled() == []

    call = types.DefinitionParams(**buffer.before("fill(A)"))
    (place,) = await client.text_document_definition_async(call)
    assert (place.uri, parts.marked(place.range)) == (parts.uri, "fill")

    parts.replace("3", "4")
    parts.replace("= 1", "= missing")
    assert await buffer.settled() == [("out-of-bounds", "LAST"), ("undefined-name", "fill(A)")]
    (related,) = client.diagnostics[buffer.uri][1].related_information
    assert (related.location.uri, parts.marked(related.location.range)) == (parts.uri, "missing")

    client.text_document_did_close(types.DidCloseTextDocumentParams(parts.id))
    assert await buffer.settled() == []
    assert not client.diagnostics[parts.uri]


@pytest.mark.parametrize(
    "text",
    [
        "def f(A):\n    A[0] = T.(\n",
        "import pytest\n@pytest.fixture\ndef f(A: T.Buffer):\n    A[0] = T.(\n",
        "import tilelang.language as T\n@T.prim_func\ndef f(A: T.Buffer):\n    A[0] = T.(\n",
    ],
    ids=["plain", "decorated", "tilelang"],
)
async def test_other_python_is_left_alone(client, edit, text):
    buffer = edit(text)
    assert await buffer.settled() == []
    assert not await client.text_document_hover_async(types.HoverParams(**buffer.before("A")))
    assert not await client.text_document_completion_async(
        types.CompletionParams(**buffer.before("(\n"))
    )
    assert not await client.text_document_document_symbol_async(
        types.DocumentSymbolParams(buffer.id)
    )


async def test_a_broken_signature_is_reported(edit):
    buffer = edit(KERNEL.format("pass").replace("):", ")"))
    assert await buffer.settled() == [("syntax-error", "")]


async def test_quick_fixes_and_fix_all(client, edit):
    good = MODULE.replace("return y", "return R.call_tir(cls.copy, (y,), out_ty=x.ty)")
    good = good.replace("\n", "\r\n")
    buffer = edit(good.replace("cls.copy", "copy"))

    async def actions(only=None):
        start = buffer.text.index("copy, (größe")
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(buffer.id, buffer.range(start, start), context)
        found = await client.text_document_code_action_async(params)
        return {action.kind: buffer.edited(action.edit) for action in found}

    assert await buffer.settled() == [("bare-global", "copy")] * 2
    one, every = {"quickfix": good.replace("cls.copy, (y", "copy, (y")}, {FIX_ALL: good}
    assert await actions() == {**one, **every}
    assert await actions(["quickfix"]) == one
    assert await actions(["source.fixAll"]) == every
    assert await actions(["refactor"]) == {}


@each_editor
async def test_hover_and_hints(client, edit):
    buffer = edit(MODULE)
    hover = await client.text_document_hover_async(types.HoverParams(**buffer.before("ße,")))
    assert 'größe: R.Tensor((8,), "int8")' in hover.contents.value
    assert buffer.marked(hover.range) == "größe"
    shown = buffer.range(MODULE.index("with"), MODULE.index("R.add"))
    hints = await client.text_document_inlay_hint_async(types.InlayHintParams(buffer.id, shown))
    assert [(MODULE[: buffer.offset(h.position)].split()[-1], h.label) for h in hints] == [
        ("vi", ": [0, 8)"),
        ("größe", ': R.Tensor((8,), "int8")'),
    ]


@each_editor
async def test_definition_references_and_rename(client, edit):
    buffer = edit(MODULE)
    use = buffer.before("copy, (")
    (definition,) = await client.text_document_definition_async(types.DefinitionParams(**use))
    assert buffer.offset(definition.range.start) == MODULE.index("copy")
    for includes_declaration, count in [(True, 2), (False, 1)]:
        params = types.ReferenceParams(types.ReferenceContext(includes_declaration), **use)
        found = await client.text_document_references_async(params)
        assert [buffer.marked(place.range) for place in found] == ["copy"] * count

    prepared = await client.text_document_prepare_rename_async(types.PrepareRenameParams(**use))
    assert buffer.marked(prepared) == "copy"
    for old, place in [
        ("copy", use),
        ("größe", buffer.before("größe")),
        ("vi", buffer.before("vi]")),
    ]:
        edits = await client.text_document_rename_async(types.RenameParams(new_name="new", **place))
        assert buffer.edited(edits) == MODULE.replace(old, "new")
    with pytest.raises(JsonRpcException, match="defines `main` twice"):
        await client.text_document_rename_async(types.RenameParams(new_name="main", **use))


@each_editor
async def test_completion_and_signature_in_the_middle_of_a_function(client, edit):
    buffer = edit(MODULE.replace("for i", "C = T.al\n        for i"))
    items = await client.text_document_completion_async(
        types.CompletionParams(**buffer.before("\n        for i"))
    )
    (item,) = (item for item in items if item.label == "alloc_buffer")
    assert "C = T.alloc_buffer\n" in buffer.edited([item.text_edit])

    buffer.replace("T.al", "T.alloc_buffer((4, 4), ")
    found = await client.text_document_signature_help_async(
        types.SignatureHelpParams(**buffer.before("\n        for i"))
    )
    signature = found.signatures[0]
    label = signature.parameters[found.active_parameter].label
    assert (label if isinstance(label, str) else signature.label[slice(*label)]).startswith("dtype")
    assert await buffer.settled() == [("syntax-error", "(")]


@each_editor
async def test_outline(client, edit):
    def names(symbols):
        return [n for s in symbols for n in (s.name, *names(getattr(s, "children", [])))]

    params = types.DocumentSymbolParams(edit(MODULE).id)
    symbols = await client.text_document_document_symbol_async(params)
    assert names(symbols) == ["Net", "copy", "é😀", "main"]


async def test_formatting(client, edit):
    good = MODULE.replace("\n", "\r\n") + "x  =  1"
    buffer = edit(good.replace("= A[vi]", "=A[ vi ]").replace("(größe,)", "( größe, )"))
    params = types.DocumentFormattingParams(buffer.id, types.FormattingOptions(4, True))
    edits = await client.text_document_formatting_async(params)
    assert (len(edits), buffer.edited(edits)) == (2, good)
    buffer.replace("return y", "return (")
    assert not await client.text_document_formatting_async(params)
