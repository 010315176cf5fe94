"""What the jobs share in taking their inputs."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from real_tvm import load_scripts, read_text, write_scripts

#: The longest that TVM may take for one script.
TVM_SECONDS = 300


def add_paths(parser: argparse.ArgumentParser, flag: str, purpose: str) -> None:
    """An option that may be given many times, with a path each."""
    parser.add_argument(flag, action="append", default=[], type=Path, help=purpose)


def require_tvm(options: argparse.Namespace, what: str) -> None:
    if not options.python:
        sys.exit(f"{what} is timed beside TVM, so it needs --python")


def as_folder(path: Path, folder: Path) -> Path:
    """`path` if it is a folder, and otherwise `folder` with the scripts of `path`."""
    if path.is_dir():
        return path
    write_scripts([script.source for script in load_scripts(path)], folder)
    return folder


def unpacked(path: Path, plain: Path) -> Path:
    plain.write_bytes(read_text(path).encode())
    return plain
