"""Answer real_tvm.py. This runs under the Python that has TVM.

TVM is imported once. A forked child then reads the scripts, under limits on time and memory, and is
replaced whenever TVM takes it down, or rejects a script and may have left a builder open.
"""

from __future__ import annotations
import __future__

import json
import os
import re
import resource
import signal
import sys
import tempfile
import time
import types
from pathlib import Path
from typing import Any, TextIO, TypeVar

import tvm
import tvm_ffi
from tvm.script import ir, relax, tirx
from tvm.tirx.layout import Axis

MEMORY_BYTES = 6 << 30
DUMP_NAMES = {"I": ir, "T": tirx, "R": relax, "Axis": Axis, "TypeVar": TypeVar}


def run_module(source: str, path: Path, name: str) -> list[Any]:
    """The definition `name` of a Python file, or without a name, all at its top level."""
    module = sys.modules[path.stem] = types.ModuleType(path.stem)
    module.__file__ = str(path)
    flags = 0
    if not re.search(r"^(from|import) tvm", source, re.MULTILINE):
        vars(module).update(DUMP_NAMES)
        flags = __future__.annotations.compiler_flag
    exec(compile(source, path, "exec", flags, dont_inherit=True), vars(module))
    if name:
        return [getattr(module, name)]
    return [v for v in vars(module).values() if isinstance(v, (tvm.IRModule, tvm.ir.BaseFunc))]


def read(script: dict[str, Any], source: str, path: Path) -> list[Any]:
    if script["from_source"]:
        return [tvm.script.from_source(source)]
    path.write_text(source, encoding="utf-8")  # TVM's decorators read their own file.
    return run_module(source, path, script["name"])


def verdict(left: list[Any], right: list[Any]) -> str:
    if tvm_ffi.structural_equal(left, right):
        return "equal"
    return "mapped" if tvm_ffi.structural_equal(left, right, map_free_vars=True) else "different"


def answer(script: dict[str, Any], path: Path) -> dict[str, Any]:
    start = time.process_time()
    try:
        definitions = read(script, script["source"], path)
        if script["against"]:
            others = read(script, script["against"], path.with_name(f"other_{path.name}"))
            text = verdict(definitions, others)
        else:
            text = "\n".join(definition.script() + "\n" for definition in definitions)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    return {"text": text, "seconds": time.process_time() - start}


def serve(
    scripts: list[dict[str, Any]], first: int, seconds: int, folder: Path, out: TextIO
) -> None:
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    soft = MEMORY_BYTES if hard == resource.RLIM_INFINITY else min(MEMORY_BYTES, hard)
    resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
        os.dup2(nowhere.fileno(), sys.stderr.fileno())
    for index in range(first, len(scripts)):
        signal.alarm(seconds)
        answered = answer(scripts[index], folder / f"script_{index}.py")
        print(json.dumps(answered), file=out, flush=True)
        if "error" in answered:
            return


def main() -> None:
    request = json.load(sys.stdin)
    scripts, done = request["scripts"], 0
    with tempfile.TemporaryDirectory() as folder:
        while done < len(scripts):
            reader, writer = os.pipe()
            child = os.fork()
            if child == 0:
                try:
                    serve(scripts, done, request["seconds"], Path(folder), os.fdopen(writer, "w"))
                    os._exit(0)
                finally:
                    os._exit(1)
            os.close(writer)
            with os.fdopen(reader) as answers:
                for line in answers:
                    print(line, end="", flush=True)
                    done += 1
            status = os.waitpid(child, 0)[1]
            if status != 0 and done < len(scripts):
                cause = signal.strsignal(os.WTERMSIG(status)) if os.WIFSIGNALED(status) else "exit"
                print(json.dumps({"error": f"TVM stopped: {cause}"}), flush=True)
                done += 1


if __name__ == "__main__":
    main()
