"""Plays a replay's lines in a game, as far as they go, and checks its result."""

from __future__ import annotations

import os
import re

from attrs import Factory, define

from rulelang import limits
from rulelang.diagnostics import Diagnostic, Label, RulelangError, UsageError
from rulelang.engine import Game, Move, State
from rulelang.replays.following import Stuck, follow, onwards
from rulelang.replays.outcomes import Outcomes, outcomes_in, supply
from rulelang.replays.reading import Line, Replay, cut_off, read


@define
class Playback:
    replay: Replay
    state: State
    """Logged, and after the last line that could be played."""
    problem: Diagnostic | None = None
    """Why it stops short, or ends otherwise than the replay says. None if it is verified."""
    warnings: list[Diagnostic] = Factory(list)


def resume(path: str | os.PathLike[str]) -> Playback:
    return play_back(read(path))


def play_back(replay: Replay, game: Game | None = None) -> Playback:
    game = game or replay.load()
    state = game.lay_out(replay.players, replay.seed, "log")
    state.max_decisions = replay.limit
    for line in replay.lines:
        if line.kind in ("roll", "shuffle", "random"):
            supply(state, outcomes_in(line, game.program))
    state.begin()
    spoken = -1
    for line in replay.lines:
        if line.kind == "move":
            try:
                state, spoken = follow(state, line.seat, line.text, spoken, lambda s, m: None)
            except Stuck as stuck:
                return Playback(replay, stuck.state, stuck.diagnostic(line.span))
    return Playback(replay, state, replay.damage)
