"""Plays one numbered game."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve, frozen

from rulelang.bots import Bot, BotError, ask, make_bot
from rulelang.diagnostics import Diagnostic, RulelangError
from rulelang.engine import Game, Move, State
from rulelang.engine.game import Purpose
from rulelang.lab.seating import Dealer, Seating
from rulelang.lab.watching import Watcher


@frozen
class Played:
    state: State
    bots: tuple[str, ...]
    error: Diagnostic | None

    @property
    def status(self) -> str:
        return "errors" if self.error else "finished" if self.state.finished else "unfinished"


def play(
    game: Game,
    seating: Seating,
    number: int,
    watcher: Watcher | None = None,
    *,
    purpose: Purpose = "log",
    prepare: Callable[[State], None] | None = None,
    asking: Callable[[Bot, State], Move] = ask,
) -> Played:
    """An error in the rules ends the game and is its result. A bot's error is raised, since no game would be spared."""
    seed, names = seating.seed_of(number), seating.bots_of(number)
    state = game.lay_out(len(names), seed, purpose)
    state.max_decisions = seating.max_decisions
    if watcher is not None:
        watcher.follow(state)
    if prepare:
        prepare(state)
    try:
        bots = [make_bot(name, seed, seat) for seat, name in enumerate(names)]
        dealer = Dealer(state, seating.deal_of(number)) if seating.rotate else None
        state.begin()
        while state.actor is not None:
            if watcher is not None:
                watcher.before_move()
            state.apply((dealer and dealer.move(state)) or asking(bots[state.actor], state))
        _ = state.scores, state.winners  # these are rules too, and may fail
    except BotError as error:
        first = error.diagnostics[0]
        raise BotError(evolve(first, notes=(*first.notes, f"in game {number}"))) from None
    except RulelangError as error:
        return Played(state, names, error.diagnostics[0])
    return Played(state, names, None)
