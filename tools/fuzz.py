#!/usr/bin/env python3
"""Builds the libFuzzer program in build-fuzz/ and runs it from the project's own fixtures.

It needs clang with its runtime (Debian: libclang-rt-dev), and build/bin/tvmscript.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-fuzz"
# With the longest input that each may try, in bytes.
TARGETS = {"parser": 1024, "evaluator": 2048, "json": 8192, "formatter": 1024, "migrator": 2048}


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


def seed(target: str, corpus: Path) -> None:
    corpus.mkdir(parents=True)
    for text in map(graph_of, scripts()) if target == "json" else scripts():
        data = text.encode()
        if 0 < len(data) <= TARGETS[target]:
            (corpus / hashlib.sha256(data).hexdigest()).write_bytes(data)


def build() -> None:
    options = ["-DCMAKE_CXX_COMPILER=clang++", "-DTVMSCRIPT_SANITIZE=fuzzer"]
    subprocess.run(["cmake", "-S", ROOT, "-B", BUILD, "-G", "Ninja", *options], check=True)
    subprocess.run(["cmake", "--build", BUILD, "--target", "fuzzer"], check=True)


def run(target: str, seconds: int, flags: list[str]) -> bool:
    corpus = BUILD / "corpus" / target
    if not corpus.exists():
        seed(target, corpus)
    command = [
        str(BUILD / "fuzzer"),
        str(corpus),
        f"-max_total_time={seconds}",
        f"-max_len={TARGETS[target]}",
        f"-artifact_prefix={BUILD}/{target}-",
        "-timeout=60",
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
