"""Ask a real TVM to read and print scripts. It runs them as Python, so trust them first."""

from __future__ import annotations

import argparse
import json
import lzma
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

TOOLS = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Script:
    label: str
    source: str
    # The definition to print; empty for all.
    name: str = ""
    # TVM reads it with `tvm.script.from_source`, and otherwise as a module.
    from_source: bool = False
    # A second source, which is read likewise. The answer's text is then `equal`, `different`, or
    # `mapped` if they are equal only with `map_free_vars`.
    against: str = ""


@dataclass(frozen=True)
class Answer:
    """Either a text or an error."""

    text: str = ""
    error: str = ""
    # The CPU time of reading and printing, without TVM's import.
    seconds: float = 0.0


def add_tool_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tool", type=Path, default=TOOLS.parent / "build/bin/tvmscript")


def add_program_options(parser: argparse.ArgumentParser, needs_tvm: bool = True) -> None:
    parser.add_argument("--python", required=needs_tvm, help="a Python that can import TVM")
    add_tool_option(parser)


def tvm_version(python: str) -> str:
    """The release that `python` has, as `--tvm-version` names it."""
    program = "import importlib.metadata as m; print(m.version('apache-tvm'))"
    return ".".join(subprocess.check_output([python, "-c", program], text=True).split(".")[:2])


def read_text(path: Path) -> str:
    data = path.read_bytes()
    return (lzma.decompress(data) if path.suffix == ".xz" else data).decode()


def read_records(path: Path) -> list[dict[str, Any]]:
    """JSON lines, plain or .xz."""
    return [json.loads(line) for line in read_text(path).split("\n") if line]


def load_scripts(path: Path) -> list[Script]:
    """A script, those under a folder, or JSON lines with a `source` and perhaps a `name`."""
    if path.is_dir():
        return [Script(str(file), read_text(file)) for file in sorted(path.rglob("*.py"))]
    if ".jsonl" not in path.suffixes:
        return [Script(str(path), read_text(path))]
    return [
        Script(f"{path}:{row}", record["source"], record.get("name", ""))
        for row, record in enumerate(read_records(path), 1)
    ]


def write_scripts(sources: list[str], folder: Path) -> list[Path]:
    folder.mkdir(exist_ok=True)
    paths = [folder / f"script_{number}.py" for number in range(len(sources))]
    for path, source in zip(paths, sources):
        path.write_bytes(source.encode())
    return paths


def ask_tvm(python: str, scripts: list[Script], seconds_each: int) -> list[Answer]:
    request = {"scripts": [asdict(script) for script in scripts], "seconds": seconds_each}
    worker = subprocess.run(
        [python, "-B", str(TOOLS / "tvm_worker.py")],
        input=json.dumps(request).encode(),
        stdout=subprocess.PIPE,
        check=False,
    )
    answers = [Answer(**json.loads(line)) for line in worker.stdout.splitlines()]
    if len(answers) != len(scripts):
        sys.exit(f"{python} answered for {len(answers)} of {len(scripts)} scripts")
    return answers
