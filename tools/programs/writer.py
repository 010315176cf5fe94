"""What the TIR and Relax generators share."""

from __future__ import annotations

import random
from contextlib import contextmanager
from typing import Iterable, Iterator, TypeVar

Item = TypeVar("Item")


def python_tuple(items: Iterable[object]) -> str:
    texts = [str(item) for item in items]
    return f"({texts[0]},)" if len(texts) == 1 else f"({', '.join(texts)})"


class Writer:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.lines: list[str] = []
        self.depth = 0
        self.names = 0

    def pick(self, *items: Item) -> Item:
        return self.chance.choice(items)

    def maybe(self, probability: float = 0.5) -> bool:
        return self.chance.random() < probability

    def times(self, least: int, most: int) -> range:
        return range(self.chance.randint(least, most))

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def line(self, text: str) -> None:
        self.lines.append("    " * self.depth + text)

    @contextmanager
    def indented(self, header: str) -> Iterator[None]:
        self.line(f"{header}:")
        self.depth += 1
        yield
        self.depth -= 1
