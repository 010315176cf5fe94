"""pytest-lsp, a client that is not ours, drives the program that $TVMSCRIPT names."""

import asyncio
import os
import re
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types

PROGRAM = os.environ.get("TVMSCRIPT", Path(__file__).parents[2] / "build/bin/tvmscript")
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE_SECONDS = 60


class Buffer:
    """An open file, as an editor keeps it."""

    def __init__(self, client, path, text):
        self.client, self.uri, self.text, self.version = client, path.as_uri(), text, 1
        self.id = types.TextDocumentIdentifier(self.uri)

    def position(self, offset):
        codec, width = CODECS[self.client.encoding]
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // width)

    def offset(self, position):
        codec, width = CODECS[self.client.encoding]
        starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", self.text))]
        start = starts[position.line]
        return start + len(
            self.text[start:].encode(codec)[: position.character * width].decode(codec)
        )

    def range(self, start, end):
        return types.Range(self.position(start), self.position(end))

    def marked(self, span):
        return self.text[self.offset(span.start) : self.offset(span.end)]

    def before(self, text):
        return {"text_document": self.id, "position": self.position(self.text.index(text))}

    def edited(self, edits):
        if isinstance(edits, types.WorkspaceEdit):
            edits = edits.changes[self.uri] if edits.changes else edits.document_changes[0].edits
        text = self.text
        for edit in reversed(edits):
            start, end = self.offset(edit.range.start), self.offset(edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        return text

    async def settled(self):
        """The diagnostics, as pairs of the code and the marked text."""
        # The server publishes before it reads on, so before it answers the second request.
        for _ in range(2):
            request = self.client.text_document_hover_async(types.HoverParams(**self.before("")))
            await asyncio.wait_for(request, PATIENCE_SECONDS)
        return [(item.code, self.marked(item.range)) for item in self.client.diagnostics[self.uri]]

    def splice(self, start, end, text):
        change = types.TextDocumentContentChangePartial(self.range(start, end), text)
        self.text = self.text[:start] + text + self.text[end:]
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def replace(self, old, new):
        start = self.text.index(old)
        self.splice(start, start + len(old), new)


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig([str(PROGRAM), "server"]))
async def client(lsp_client: pytest_lsp.LanguageClient, request):
    editor, encoding = getattr(request, "param", ("neovim", None))
    capabilities = types.ClientCapabilities()
    if editor:
        capabilities = pytest_lsp.client_capabilities(editor)
    if encoding:
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    lsp_client.registrations = []

    @lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        lsp_client.registrations += params.registrations

    @lsp_client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)
    def refresh(params):
        pass

    result = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.encoding = result.capabilities.position_encoding
    assert encoding in (None, lsp_client.encoding)
    yield
    await lsp_client.shutdown_session()
    assert not lsp_client.log_messages
    assert lsp_client._server.returncode == 0


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project 100% ü"
    folder.mkdir()
    (folder / "pyproject.toml").write_text("[tool.tvmscript]\n")
    return folder


@pytest.fixture
def edit(client, project):
    def open_buffer(text, name="kernels.py"):
        buffer = Buffer(client, project / name, text)
        item = types.TextDocumentItem(buffer.uri, "python", buffer.version, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return buffer

    return open_buffer
