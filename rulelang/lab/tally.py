"""What is kept of many games. It holds only whole numbers, so the order in which games arrive cannot change it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import Factory, define

Key = tuple[str, ...]
EXAMPLES = 10


@define
class Moments:
    """The sums of a few numbers that each game gives, and of their products."""

    games: int
    sums: list[int]
    products: list[list[int]]

    @classmethod
    def of(cls, width: int) -> Moments:
        return cls(0, [0] * width, [[0] * width for _ in range(width)])

    def add(self, values: Sequence[int]) -> None:
        self.games += 1
        for at, value in enumerate(values):
            if value:
                self.sums[at] += value
                row = self.products[at]
                for other, factor in enumerate(values):
                    row[other] += value * factor

    def merge(self, other: Moments) -> None:
        self.games += other.games
        for mine, theirs in zip((self.sums, *self.products), (other.sums, *other.products), strict=True):
            mine[:] = [a + b for a, b in zip(mine, theirs, strict=True)]


@define
class Tally:
    games: int = 0
    counts: Counter[Key] = Factory(Counter)
    moments: dict[Key, Moments] = Factory(dict)
    examples: dict[Key, dict[int, Any]] = Factory(dict)
    """Something about each of the lowest-numbered games of some sort."""

    def add(self, key: Key, *values: int) -> None:
        if key not in self.moments:
            self.moments[key] = Moments.of(len(values))
        self.moments[key].add(values)

    def remember(self, key: Key, number: int, detail: object = None) -> None:
        kept = self.examples.get(key, {}) | {number: detail}
        self.examples[key] = {number: kept[number] for number in sorted(kept)[:EXAMPLES]}

    def merge(self, other: Tally) -> None:
        self.games += other.games
        self.counts.update(other.counts)
        for key, moments in other.moments.items():
            self.moments.setdefault(key, Moments.of(len(moments.sums))).merge(moments)
        for key, examples in other.examples.items():
            for number, detail in examples.items():
                self.remember(key, number, detail)

    def under(self, *prefix: str) -> Iterator[tuple[Key, Moments]]:
        """The rest of each key that starts so, in order, with its moments."""
        for key in sorted(key for key in self.moments if key[: len(prefix)] == prefix):
            yield key[len(prefix) :], self.moments[key]

    def counted(self, first: str) -> dict[str, int]:
        return {key[1]: self.counts[key] for key in sorted(self.counts) if key[0] == first}
