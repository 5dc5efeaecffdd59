"""Plays one numbered game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from attrs import evolve, frozen

from rulelang.bots import BotError, ask, make_bot
from rulelang.diagnostics import Diagnostic, RulelangError
from rulelang.engine import Game, State
from rulelang.engine.game import Purpose
from rulelang.lab.seating import Dealer, Seating
from rulelang.lab.watching import Watcher


@frozen
class Played:
    state: State
    bots: tuple[str, ...]
    error: Diagnostic | None = None
    scores: Sequence[int] = ()
    winners: Sequence[int] = ()
    """Read as the game ended, since a study may change what the rules would say later."""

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
    thinking: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Played:
    """An error in the rules ends the game and is its result. A bot's error is raised, since no game would be spared.

    `prepare` gets the state before it begins, and `thinking` is entered while a move is chosen.
    """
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
            with thinking():
                move = (dealer and dealer.move(state)) or ask(bots[state.actor], state)
            state.apply(move)
        return Played(state, names, None, state.scores, state.winners)
    except BotError as error:
        first = error.diagnostics[0]
        raise BotError(evolve(first, notes=(*first.notes, f"in game {number}"))) from None
    except RulelangError as error:
        return Played(state, names, error.diagnostics[0])
