"""Carry a script from one release of TVM to another by plain substitutions.

This only makes input for comparisons, so it need not keep the meaning: both sides get its result.
"""

from __future__ import annotations

import re

# The release that changed a spelling, what it was before, and what it became.
RENAMED = (
    (24, "tir", "tirx"),
    (24, "T.block", "T.sblock"),
    (24, "T.block_attr", "T.sblock_attr"),
    (24, "T.alloc_buffer", "T.sblock_alloc_buffer"),
    (26, "out_sinfo", "out_ty"),
    (26, "sinfo_args", "ty_args"),
    (26, "R.Object", "R.Any"),
    (26, "T.meta_var", "I.meta_var"),
)
ONLY_BACKWARDS = ("T.meta_var",)


def rename(source: str, old: str, new: str) -> str:
    return re.sub(rf"\b{re.escape(old)}\b", new, source)


def respell(source: str, minor: int) -> str:
    """`source`, written for 0.23 or for 0.26 and later, as 0.`minor` (25 or later) spells it."""
    is_oldest = re.search(r"\bimport\b.*\btir\b|\btvm\.(script\.)?tir\b", source) is not None
    for since, old, new in RENAMED:
        if since > minor:
            source = rename(source, new, old)
        elif (is_oldest or since > 24) and old not in ONLY_BACKWARDS:
            source = rename(source, old, new)
    if is_oldest:
        source = re.sub(r"(@T\.prim_func)\(", r"\1(s_tir=True, ", source)
        source = re.sub(r"(@T\.prim_func)$", r"\1(s_tir=True)", source, flags=re.MULTILINE)
    return source
