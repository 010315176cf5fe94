#!/usr/bin/env python3
"""Builds the libFuzzer program in build-fuzz/ and runs it from the project's own fixtures.

It needs clang with its runtime (Debian: libclang-rt-dev), and build/bin/tvmscript.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import random
import re
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-fuzz"
# With the longest input that each may try, in bytes.
TARGETS = {
    "parser": 1024,
    "evaluator": 2048,
    "json": 8192,
    "formatter": 1024,
    "migrator": 2048,
    "server": 4096,
    "documents": 2048,
}


def scripts() -> Iterator[str]:
    """Each top-level piece of each fixture under its imports: small inputs run faster."""
    for path in sorted((ROOT / "tests").rglob("*.py")):
        if "fixtures" in path.parts:
            text = re.sub(r" *# (expect|test):.*", "", path.read_text(errors="replace"))
            imports = "".join(re.findall(r"^(?:# )?(?:from|import) .*\n", text, re.MULTILINE))
            yield from (f"{imports}{piece}\n" for piece in text.split("\n\n\n"))


def graph_of(script: str) -> str:
    command = [str(ROOT / "build/bin/tvmscript"), "dump", "--format", "tvm", "-"]
    return subprocess.run(command, input=script, capture_output=True, text=True, check=False).stdout


def session_on(script: str) -> str:
    """Every kind of message, about a place in the script; see tests/invariants/conversation.h."""
    chance = random.Random(script)
    places = [
        {"line": row, "character": word.end()}
        for row, line in enumerate(script.split("\n"))
        for word in re.finditer(r"(?<=  )\w+|[.(]", line)
    ]
    place = chance.choice(places or [{"line": 0, "character": 0}])
    document = {"uri": "file:///made-up-folder/a.py"}
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
    typing = {"range": {"start": place, "end": place}, "text": chance.choice("x.(,é\n")}
    messages: list[dict[str, object]] = [{"method": "initialized"}]

    def add(method: str, **params: object) -> None:
        is_request = not method.startswith("did")
        message = {
            "method": f"textDocument/{method}",
            "params": {"textDocument": document, **params},
        }
        messages.append({"id": len(messages), **message} if is_request else dict(message))

    for method in ("hover", "definition", "references", "prepareRename"):
        add(method, position=place)
    add("rename", position=place, newName="renamed")
    add("inlayHint", range=whole)
    add("codeAction", range=whole)
    add("documentSymbol")
    add("formatting")
    add("didChange", textDocument={**document, "version": 1}, contentChanges=[typing])
    add("completion", position=place)
    add("signatureHelp", position=place)
    messages.append({"method": "$/cancelRequest", "params": {"id": len(messages) - 1}})
    add("didSave")
    add("didOpen", textDocument={"uri": "untitled:b.py", "version": 0, "text": "@T.prim_func"})
    add("didClose")
    messages += [{"id": "end", "method": "shutdown"}, {"method": "exit"}]
    lines = [json.dumps(message, separators=(",", ":")) for message in messages]
    if chance.randrange(10) > 0:
        return script + "\n".join(lines)
    item = {**document, "version": 0, "text": script}
    opening = json.dumps({"method": "textDocument/didOpen", "params": {"textDocument": item}})
    return "".join(f"Content-Length: {len(line)}\r\n\r\n{line}" for line in [opening, *lines])


def document_of(script: str) -> str:
    """The script in a notebook, a page or a log, in one of the forms that each may take."""
    chance = random.Random(script)
    magic = chance.choice(["%time f(é)", "n = !ls \\\n -l", "%%timeit -n 1 f()", "%%bash", "T.f?"])
    kind = chance.choice(["notebook", "page", "log"])
    if kind == "notebook":
        sources = [chance.choice([text, text.splitlines(True)]) for text in (magic, script)]
        cells = [{"cell_type": "code", "source": source} for source in sources]
        return json.dumps({"cells": cells, "metadata": {"kernelspec": {}}}, indent=0)
    if kind == "page":
        info = chance.choice(["python", "{code-cell}\n:tags: []", "{.python .input}", ""])
        margin = chance.choice(["", "> ", "  ", "\t"])
        text = f"- a\n<!-- fmt: on -->\n~~~py\n{magic}\n~~~\n```{info}\n{script}```\n"
    else:
        dump = "# from tvm.script import tirx as T\n\n" + script[script.find("@") :].rstrip()
        banner = 'After Running Pass: PassInfo(opt_level=0, name="A")'
        margin = chance.choice(["", "", "E   ", "\x1b[2m10:00\x1b[0m "])
        text = chance.choice([f"{banner}\n{dump}\n  ^^^\nA = T.int32()\n", f"[{dump}, {dump}]\n"])
    end = chance.choice(["\n", "\r\n"])
    return "".join(margin + line + end for line in text.splitlines())


def seed(target: str, corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    forms = {"json": graph_of, "server": session_on, "documents": document_of}
    for script in scripts():
        data = forms.get(target, str)(script).encode()
        if 0 < len(data) <= TARGETS[target]:
            (corpus / hashlib.sha256(data).hexdigest()).write_bytes(data)


def build() -> None:
    options = ["-DCMAKE_CXX_COMPILER=clang++", "-DTVMSCRIPT_SANITIZE=fuzzer"]
    subprocess.run(["cmake", "-S", ROOT, "-B", BUILD, "-G", "Ninja", *options], check=True)
    subprocess.run(["cmake", "--build", BUILD, "--target", "fuzzer"], check=True)


def run(target: str, seconds: int, flags: list[str]) -> bool:
    corpus = BUILD / "corpus" / target
    seed(target, corpus)
    command = [
        str(BUILD / "fuzzer"),
        str(corpus),
        f"-max_total_time={seconds}",
        f"-max_len={TARGETS[target]}",
        f"-artifact_prefix={BUILD}/{target}-",
        # An endless loop runs to the limit on steps, which takes a minute under the sanitizers.
        "-timeout=240",
        # With this many edges, weighing the rare ones takes five times as long as the inputs do.
        "-entropic=0",
        "-print_final_stats=1",
        *flags,
    ]
    environment = {**os.environ, "FUZZ_TARGET": target}
    return subprocess.run(command, env=environment, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to libFuzzer.")
    parser.add_argument("--target", action="append", choices=TARGETS, help="default: all")
    parser.add_argument("--seconds", type=int, default=1200, help="for each target")
    options, flags = parser.parse_known_args()
    build()
    # As `limits::kStackBytes`: a new stack for each input would take most of the time.
    resource.setrlimit(
        resource.RLIMIT_STACK, (256 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1])
    )
    results = [run(target, options.seconds, flags) for target in options.target or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
