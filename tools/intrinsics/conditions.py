"""Describe a function of some modifiers by short conditions, from its value at every point.

An array has one axis for each modifier. A box holds, for each axis, the indices that it covers.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Box = list[list[int]]
Points = NDArray[np.bool_]


@dataclass(frozen=True)
class Axis:
    name: str
    # An optional modifier starts with "", for its absence.
    tokens: tuple[str, ...]


def grow(point: Sequence[int], permitted: Points) -> Box:
    """A box around the point that stays within `permitted` and constrains few axes."""
    box = [[index] for index in point]

    def fits(axis: int, indices: list[int]) -> bool:
        return bool(permitted[np.ix_(*box[:axis], indices, *box[axis + 1 :])].all())

    for axis, size in enumerate(permitted.shape):
        if fits(axis, list(range(size))):
            box[axis] = list(range(size))
    for axis, size in enumerate(permitted.shape):
        if len(box[axis]) < size:
            box[axis] = [index for index in range(size) if fits(axis, [index])]
    return box


def cover(wanted: Points, permitted: Points) -> list[Box]:
    """Boxes within `permitted` that together hold every wanted point."""
    left = wanted.copy()
    boxes = []
    while left.any():
        point = np.unravel_index(left.argmax(), left.shape)
        boxes.append(grow([int(index) for index in point], permitted))
        left[np.ix_(*boxes[-1])] = False
    return boxes


def spell(box: Box, axes: Sequence[Axis]) -> str:
    """`sem=acquire|relaxed&scope=-`, with `!` for `=` where the complement is shorter."""
    tests = []
    for axis, indices in zip(axes, box, strict=True):
        inside = [axis.tokens[index] or "-" for index in indices]
        outside = [token or "-" for token in axis.tokens if (token or "-") not in inside]
        if outside:
            sign, tokens = ("!", outside) if len(outside) < len(inside) else ("=", inside)
            tests.append(axis.name + sign + "|".join(tokens))
    return "&".join(tests)


def decide(values: dict[tuple[int, ...], str], axes: Sequence[Axis]) -> str:
    """`vec=v2>2;vec=v4>4;1` for the values at some points. The other points may get any."""
    outcomes = list(dict.fromkeys(values.values()))
    for axis_index, axis in enumerate(axes):
        is_token = all(value == axis.tokens[at[axis_index]] for at, value in values.items())
        if is_token and len(outcomes) > 1:
            return "@" + axis.name
    free = np.ones([len(axis.tokens) for axis in axes], bool)
    for point in values:
        free[point] = False
    cases = []
    for outcome in outcomes[:-1]:
        wanted = np.zeros_like(free)
        for point, value in values.items():
            wanted[point] = value == outcome
        cases += [f"{spell(box, axes)}>{outcome}" for box in cover(wanted, wanted | free)]
    return ";".join([*cases, outcomes[-1]])
