#!/usr/bin/env python3
"""Write seeded random TIR and Relax programs into a folder, one in each file."""

from __future__ import annotations

import argparse
from pathlib import Path

from programs import KINDS, generate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--count", type=int, default=250, help="of each kind")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    options = parser.parse_args()

    for kind in options.kinds:
        (options.folder / kind).mkdir(parents=True, exist_ok=True)
        for seed in range(options.seed, options.seed + options.count):
            (options.folder / kind / f"seed_{seed}.py").write_text(generate(kind, seed))


if __name__ == "__main__":
    main()
