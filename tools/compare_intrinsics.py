#!/usr/bin/env python3
"""Compare the tables of device intrinsics with the TVM that this Python imports (0.25 or later).

It lists the functions whose names, parameters or defaults differ, and the forms of PTX instructions
that differ in any way. The status is 1 if anything does.
"""

from __future__ import annotations

import argparse
import difflib
import importlib
import sys
from pathlib import Path

from intrinsics import functions, ptx

TABLES = Path(__file__).resolve().parent.parent / "src/dialect"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the PTX forms with TVM's")
    write = parser.parse_args().write
    release = int(importlib.import_module("tvm").__version__.split(".")[1])

    ours = functions.in_table(TABLES / "device_intrinsics.cc", release)
    differences = functions.differences(ours, functions.in_tvm())
    for name, lines in ptx.derive_files().items():
        path = TABLES / "ptx" / name
        if write:
            path.write_text("\n".join(lines) + "\n")
        kept = path.read_text().splitlines()
        differences += difflib.unified_diff(kept, lines, name, "TVM", n=0, lineterm="")
    print("\n".join(differences) or f"the tables agree with TVM 0.{release}")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
