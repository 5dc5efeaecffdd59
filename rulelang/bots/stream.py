"""A bot's own random numbers, which are the same on every platform and in every version of Python."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")
_MASK = 2**64 - 1


class Stream:
    """A linear congruential generator with Knuth's constants, started from a hash of its key."""

    __slots__ = ("_state",)

    def __init__(self, *key: int | str) -> None:
        self._state = int.from_bytes(blake2b(" ".join(map(str, key)).encode(), digest_size=8).digest())

    def number(self) -> int:
        """From 0 to 2**32 - 1."""
        self._state = state = (self._state * 6364136223846793005 + 1442695040888963407) & _MASK
        return state >> 32

    def one(self, items: Sequence[T]) -> T:
        return items[self.number() * len(items) >> 32]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.number())


class TurnStreams:
    """A new stream for each turn, so that two games that differ in one turn get the same numbers again in the next."""

    __slots__ = ("_key", "_stream", "_turn", "asked")

    def __init__(self, *key: int | str) -> None:
        self._key, self._turn, self._stream = key, -1, Stream(*key)
        self.asked = 0
        """How often it has been used in this turn."""

    def at(self, turn: int) -> Stream:
        if turn != self._turn:
            self._turn, self._stream, self.asked = turn, Stream(*self._key, turn), 0
        self.asked += 1
        return self._stream
