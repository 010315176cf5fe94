"""The time from an edit to its diagnostics, beside `ruff server` and TVM, and the memory."""

from __future__ import annotations

import argparse
import itertools
import json
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Dict, Iterator, NamedTuple

from real_tvm import Script, ask_tvm, load_scripts, read_text

from benchmarks.inputs import TVM_SECONDS, add_paths, require_tvm
from benchmarks.timing import milliseconds, ratio, table

LINES = 2000
EDITS = 200
MEMORY_EDITS = 10_000

Message = Dict[str, Any]


def add_options(parser: argparse.ArgumentParser) -> None:
    joined = f"a file, or a folder or .jsonl file whose scripts are joined to {LINES:,} lines"
    add_paths(parser, "--edit", f"to edit beside `ruff server`: {joined}")
    add_paths(parser, "--edit-model", "a printed module to edit, beside TVM's time to read it")
    add_paths(parser, "--edit-memory", f"to edit {MEMORY_EDITS:,} times: {joined}")


class Editor:
    """One open file. It takes pushed diagnostics, which both servers can give."""

    def __init__(self, pid: int, pipes: tuple[IO[bytes], IO[bytes]], path: Path) -> None:
        self.process = Path(f"/proc/{pid}")
        self.requests, self.replies = pipes
        self.document: Message = {"uri": path.as_uri(), "version": 0}
        self.ask("initialize", {"capabilities": {}, "rootUri": path.parent.as_uri()})
        self.send({"method": "initialized", "params": {}})
        item = {**self.document, "languageId": "python", "text": read_text(path)}
        self.tell("textDocument/didOpen", {"textDocument": item})

    def send(self, message: Message) -> None:
        content = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n" % len(content) + content)
        self.requests.flush()

    def wait_for(self, sign: bytes) -> float:
        """When the message has arrived. It is not parsed, which would take the longer."""
        while True:
            header = b"".join(itertools.takewhile(lambda line: line != b"\r\n", self.replies))
            if sign in self.replies.read(int(re.findall(rb"Length: (\d+)", header)[0])):
                return time.perf_counter()

    def ask(self, method: str, params: Message) -> None:
        self.send({"id": 1, "method": method, "params": params})
        self.wait_for(b'"result"')

    def tell(self, method: str, params: Message) -> float:
        start = time.perf_counter()
        self.send({"method": method, "params": params})
        return self.wait_for(b"publishDiagnostics") - start

    def change(self, change: Message) -> float:
        self.document["version"] += 1
        params = {"textDocument": self.document, "contentChanges": [change]}
        return self.tell("textDocument/didChange", params)

    def cpu_seconds(self) -> float:
        threads = self.process.glob("task/*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def megabytes(self) -> str:
        (kibibytes,) = re.findall(r"VmRSS:\s*(\d+)", (self.process / "status").read_text())
        return f"{int(kibibytes) * 1024 / 1e6:.1f} MB"


@contextmanager
def editing(program: object, path: Path) -> Iterator[Editor]:
    pipe, command = subprocess.PIPE, [str(program), "server"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        yield Editor(server.pid, (server.stdin, server.stdout), path)
        server.kill()


def keystrokes(text: str, *, keep_valid: bool) -> Iterator[Message]:
    """At the end of a line in the middle: its statement again, or a comment. Then backspaces."""
    lines = text.split("\n")
    row = next(
        row
        for row in range(len(lines) // 2, len(lines))
        if re.fullmatch(r" {4,}\w.* = .*[TR]\..*\)", lines[row], re.ASCII)
    )
    typed = "  # a comment" if keep_valid else "; " + lines[row].strip()

    def change(start: int, end: int, inserted: str) -> Message:
        first, last = ({"line": row, "character": len(lines[row]) + at} for at in (start, end))
        return {"range": {"start": first, "end": last}, "text": inserted}

    forward = [change(at, at, character) for at, character in enumerate(typed)]
    backward = [change(at, at + 1, "") for at in reversed(range(len(typed)))]
    return itertools.cycle(forward + backward)


class EditCost(NamedTuple):
    mean_wait: float
    median_wait: float
    cpu: float


def time_edits(program: object, path: Path, *, keep_valid: bool) -> EditCost:
    changes = itertools.islice(keystrokes(read_text(path), keep_valid=keep_valid), EDITS)
    with editing(program, path) as editor:
        start = editor.cpu_seconds()
        waits = [editor.change(change) for change in changes]
        cpu = (editor.cpu_seconds() - start) / EDITS
        return EditCost(statistics.mean(waits), statistics.median(waits), cpu)


def as_file(path: Path, scratch: Path) -> Path:
    text = ""
    for script in load_scripts(path):
        if not text or text.count("\n") + script.source.count("\n") <= LINES:
            text += script.source
    file = scratch / "edited.py"
    file.write_bytes(text.encode())
    return file


def beside_ruff(options: argparse.Namespace, scratch: Path) -> Iterator[list[str]]:
    for path, keep_valid in itertools.product(options.edit, (True, False)):
        file = as_file(path, scratch)
        we, they = (
            time_edits(p, file, keep_valid=keep_valid) for p in (options.tool, options.ruff)
        )
        row = [path.name, f"{len(file.read_bytes().splitlines()):,}"]
        row.append("a comment" if keep_valid else "a statement")
        yield [*row, *(" / ".join(map(milliseconds, pair)) for pair in zip(we, they))]


def beside_tvm(path: Path, options: argparse.Namespace, scratch: Path) -> list[str]:
    file = as_file(path, scratch)
    valid, half_written = (time_edits(options.tool, file, keep_valid=k) for k in (True, False))
    script = Script(path.name, read_text(file), from_source=True)
    (theirs,) = ask_tvm(options.python, [script], TVM_SECONDS)
    times = (
        valid.mean_wait,
        half_written.mean_wait,
        max(valid.cpu, half_written.cpu),
        theirs.seconds,
    )
    row = [path.name, f"{file.stat().st_size / 1e3:,.0f} KB", *map(milliseconds, times)]
    return [*row, ratio(theirs.seconds, max(valid.mean_wait, half_written.mean_wait))]


def memory(path: Path, options: argparse.Namespace, scratch: Path) -> list[str]:
    """Every tenth edit is followed by the requests that an editor makes unasked."""
    file = as_file(path, scratch)
    changes = itertools.islice(keystrokes(read_text(file), keep_valid=False), MEMORY_EDITS)
    row = [path.name]
    with editing(options.tool, file) as editor:
        for count, change in enumerate(changes, 1):
            editor.change(change)
            if count % 10 == 0:
                place = {"range": change["range"], "position": change["range"]["start"]}
                for method in ("inlayHint", "signatureHelp"):
                    editor.ask(f"textDocument/{method}", {"textDocument": editor.document, **place})
            if count in (MEMORY_EDITS // 10, MEMORY_EDITS // 2, MEMORY_EDITS):
                row.append(editor.megabytes())
    return row


def report(options: argparse.Namespace, scratch: Path) -> None:
    if options.edit:
        times = ["Mean wait, we / ruff", "Median wait", "CPU"]
        table(["File", "Lines", "Typing", *times], beside_ruff(options, scratch))
    if options.edit_model:
        require_tvm(options, "--edit-model")
        times = ["Wait, a comment", "Wait, a statement", "Our CPU", "TVM's CPU", "Speed-up"]
        rows = (beside_tvm(path, options, scratch) for path in options.edit_model)
        table(["Model", "Size", *times], rows)
    if options.edit_memory:
        counts = (f"After {MEMORY_EDITS // part:,} edits" for part in (10, 2, 1))
        table(["File", *counts], (memory(path, options, scratch) for path in options.edit_memory))
