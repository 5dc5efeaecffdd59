"""A loaded game, which starts states."""

from __future__ import annotations

import functools
import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from rulelang import limits
from rulelang.diagnostics import UsageError
from rulelang.engine import chance
from rulelang.engine.machine import Build
from rulelang.engine.state import State
from rulelang.model import slots
from rulelang.model.operations import spell
from rulelang.model.program import Program

Purpose = Literal["play", "log", "scenario"]


class Game:
    def __init__(
        self, program: Program, table: Callable[[int, int], list[Any]], build: Callable[[Purpose], Build]
    ) -> None:
        self.program = program
        self.origin: Any = None
        """What the loader made it from."""
        self._table = table
        self._tables: dict[int, list[Any]] = {}
        self.build = functools.cache(build)

    @property
    def title(self) -> str:
        return self.program.title

    @property
    def players(self) -> range:
        """The numbers of players that it takes."""
        return self.program.seats

    @property
    def settings(self) -> dict[str, int | bool | str]:
        return {n: s.value if isinstance(s.value, int) else spell(s.value) for n, s in self.program.settings.items()}

    def start(
        self,
        players: int | None = None,
        seed: int | None = None,
        *,
        log: bool = False,
        trace: bool = False,
        outcomes: Mapping[str, Iterable[Any]] | None = None,
        max_decisions: int = limits.DECISIONS,
    ) -> State:
        """A game at its first decision. With no `seed`, one is drawn; with no `players`, the fewest play.

        `log` keeps what happens, and `trace` every call too. `outcomes` supplies chance, as a queue for each source:
        faces for a die's name, names for "random", and for a zone (such as "deck" or "P1.deck") an order of names,
        top first, for each shuffle. Absent names are skipped, and the seed fills every gap.
        """
        state = self.lay_out(players, seed, "log" if log or trace else "play")
        if type(max_decisions) is not int or max_decisions < 1:
            raise UsageError("`max_decisions` is a whole number above 0")
        state.max_decisions, state.trace = max_decisions, int(trace)
        if outcomes is not None:
            state.supplied = chance.queues(self.program, outcomes)
        state.begin()
        return state

    def lay_out(self, players: int | None, seed: int | None, purpose: Purpose) -> State:
        """Every piece at home, and nothing running."""
        seats = self.program.seats
        players = seats[0] if players is None else players
        if type(players) is not int or players not in seats:
            takes = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else f"{seats[0]}"
            raise UsageError(f"{self.title} takes {takes} player{'s' * (takes != '1')}, not {players!r}")
        seed = secrets.randbelow(10**9) if seed is None else chance.checked_seed(seed)
        if players not in self._tables:
            probe = State(self, self._table(players, 0), 0, "play")
            automatic = [title for title, plays in self.program.automatic if probe.evaluate(plays)]
            self._tables[players] = self._table(players, len(automatic))
            self._tables[players][slots.TITLES] = tuple(automatic)
        return State(self, self._tables[players][:], seed, purpose)
