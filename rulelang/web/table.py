"""A game in play: who sits where, whose click counts, and what the bots do next. It knows nothing of HTTP."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from rulelang import crashes
from rulelang.bots import HUMAN, Bot, ask, make_bot
from rulelang.diagnostics import IllegalMove, RulelangError, UsageError
from rulelang.engine import Move, State, voice
from rulelang.engine.events import Decision
from rulelang.engine.previews import Preview, Previews
from rulelang.engine.trials import PASSING
from rulelang.model.table import EVERY_SEAT
from rulelang.replays import Recorder, put, rewind
from rulelang.replays.history import before_last_put, decision_in, decisions_of, events_of, same_move
from rulelang.web.retractions import Retractions, Undo, is_foreseen, told

_PARTS = ("pick", "done", "narrow")
"""The roles of the moves that only complete another."""
_LONGEST_READ = 6
_LONGEST_RUN = 200


class Stale(RulelangError):
    """A click on a table that has changed since."""


class Table:
    def __init__(self, state: State, seats: Sequence[str]) -> None:
        self.state, self.seats = state, list(seats)
        self.recorder: Recorder | None = None
        """None while a replay is only being watched."""
        self.fault: RulelangError | None = None
        """Why the last move could not be played, or recorded. It may name secrets, so it is for the host."""
        self.pace: float | None = 0.7
        """Seconds between the bots' moves; None while they are paused."""
        self.epoch = ""
        self.listeners: set[Callable[[], object]] = set()
        self.undos: list[Undo] = []
        """Those that the log tells of."""
        self._retractions = Retractions()
        self._previews: tuple[State, Previews] | None = None
        self._clicks: Counter[int] = Counter()
        self._bots: dict[int, Bot] = {}
        self._strategies: set[str] = set()
        """Those of all the rules that this table has had. `greedy` takes the seat of one that has gone."""
        self.replace(state, seats)

    def announce(self) -> None:
        for listener in list(self.listeners):
            listener()

    def replace(self, state: State, seats: Sequence[str] | None = None) -> None:
        """Goes on from another state, and so makes every click on the old one stale."""
        self._strategies.update(state.program.strategies)
        gone = self._strategies - state.program.strategies.keys()
        seats = ["greedy" if name.partition("@")[0] in gone else name for name in seats or self.seats]
        self._bots = {
            seat: make_bot(name, state.seed, seat, game=state.game) for seat, name in enumerate(seats) if name != HUMAN
        }
        self.seats, self.epoch, self.fault = seats, secrets.token_hex(4), None
        if self.recorder:
            self.undos = list(dict.fromkeys(Undo(min(undo.at, state.decisions), undo.text) for undo in self.undos))
            state = told(state, self.undos)
        if self.recorder and self.recorder.seats != tuple(seats):
            self.recorder = Recorder(self.recorder.path, state, seats)
        try:
            self._commit(_passed(state.clone()) if self.recorder else state)
        except RulelangError as error:
            self.fault = error
            self._commit(state)

    def rename(self, names: tuple[str, ...]) -> None:
        state = self.state.clone()
        state.names = names
        self.replace(state)

    def _commit(self, state: State) -> None:
        self.state = state
        try:
            if self.recorder:
                self.recorder.update(state)
        except RulelangError as error:
            self.fault = error
        self.announce()

    # People

    def ticket(self, seat: int) -> str:
        """What a click must quote. It counts only this seat's clicks, so it tells nothing of the others' decisions."""
        return f"{self.epoch}.{seat}.{self._clicks[seat]}"

    def is_asked(self, seat: int) -> bool:
        """Whether a click is awaited for this seat. The host stands in for a bot that is paused or has failed."""
        by_hand = seat not in self._bots or self.pace is None or self.fault is not None
        return self.recorder is not None and self.state.actor == seat and by_hand

    def _accept(self, seat: int, ticket: str) -> None:
        if not self.is_asked(seat) or ticket != self.ticket(seat):
            raise Stale("the table has changed since that click, so it was not played")

    def _legal(self, seat: int, ticket: str, text: str) -> Move:
        self._accept(seat, ticket)
        if (move := next((move for move in self.state.moves() if move == text), None)) is None:
            raise IllegalMove(f"`{text[:200]}` is not one of the moves")
        return move

    def preview(self, seat: int, ticket: str, text: str) -> Preview:
        move = self._legal(seat, ticket, text)
        return self.previews.of(move)

    @property
    def previews(self) -> Previews:
        """For whoever is asked."""
        if not self._previews or self._previews[0] is not self.state:
            self._previews = self.state, Previews(self.state)
        return self._previews[1]

    def move(self, seat: int, ticket: str, text: str) -> None:
        self._legal(seat, ticket, text)
        state = self.state.clone()
        try:
            state.apply(text)
            _passed(state)
        except Exception as error:
            self.fail(crashes.reported(error))
            raise RulelangError(
                "the rules stopped with an error, so that move was not played; the host sees where"
            ) from None
        self._clicks[seat] += 1
        self.fault = None
        self._retractions.note(self.state)
        self._commit(state)

    def fail(self, error: RulelangError) -> None:
        self.fault = error
        self.announce()

    def unfinished(self) -> int:
        """How many clicks make up a move that is half made, and has had no effect and shown nothing yet."""
        if not _is_midway(self.state):
            return 0
        count = 0
        for event in reversed(events_of(self.state)):
            decision = decision_in(event)
            if not decision or decision.player.ordinal != self.state.actor or not self._is_same_move(decision):
                break
            count += 1
            if decision.move.role == "action":
                break
        return count

    def _is_same_move(self, decision: Decision) -> bool:
        if decision.move.role != "action":
            return decision.move.role in _PARTS and decision.site is self.state.site
        action, site = decision.move.action, self.state.site
        return bool(action and site and action.span.source is site.span.source and action.span.line == site.span.line)

    def cancel(self, seat: int, ticket: str) -> None:
        self._accept(seat, ticket)
        if not (count := self.unfinished()):
            raise IllegalMove("there is no half-made move to cancel")
        self._clicks[seat] += 1
        self._commit(told(rewind(self.state, self.state.decisions - count), self.undos))

    def can_take_back(self, seat: int) -> bool:
        return self.recorder is not None and seat not in self._bots and self._retractions.allows(self.state, seat)

    def take_back(self, seat: int, ticket: str) -> bool:
        """Takes back a seat's last click. Gives whether the others had seen it."""
        if ticket != self.ticket(seat):
            raise Stale("the table has changed since that click, so nothing was taken back")
        if not self.can_take_back(seat):
            raise IllegalMove("that move can no longer be taken back; only the host can undo it")
        before = self._retractions.before(self.state)
        made = next(event for event in reversed(events_of(self.state)) if (d := decision_in(event)) and d.is_by_choice)
        self.replace(before)
        return made.seats == EVERY_SEAT and made.data[0].move.role not in ("skip", "pick", "narrow")

    # The host

    def put(self, card: str, zone: str) -> None:
        if not self.recorder:
            raise UsageError("a replay is never changed: play on from one of its moves first")
        self.replace(put(self.state, card, zone))

    @property
    def can_undo(self) -> bool:
        return self.recorder is not None and (self._is_put_last() or self._undone() is not None)

    def _undone(self) -> int | None:
        """Where an undo leads: to before a person's last whole move; with only bots seated, anyone's."""
        decisions = decisions_of(self.state)
        for at in reversed(range(len(decisions))):
            decision = decisions[at]
            by_person = decision.player.ordinal not in self._bots or HUMAN not in self.seats
            if by_person and decision.is_by_choice:
                while at and decisions[at - 1].player is decision.player and same_move(*decisions[at - 1 : at + 1]):
                    at -= 1
                return at
        return None

    def _is_put_last(self) -> bool:
        """Whether a card has been put by hand since the move that an undo would take back."""
        at = self._undone()
        since = self.state.decisions - (-1 if at is None else at)
        for event in reversed(events_of(self.state)):
            if event.kind == "put":
                return True
            if not (since := since - bool(decision_in(event))):
                break
        return False

    def undo(self) -> str:
        """Takes back the last thing that a person did, and says what that was."""
        is_put, at = self._is_put_last(), self._undone()
        if not self.can_undo:
            raise UsageError("there is no move to undo")
        before = before_last_put(self.state) if is_put or at is None else rewind(self.state, at)
        if HUMAN not in self.seats and before.decisions < self.state.decisions:
            self.pace = None
        if at is not None and not is_put and not is_foreseen(before, self.state):
            mover = voice.names(self.state)[decisions_of(self.state)[at].player]
            self.undos.append(Undo(at, f"The host undid a move of {mover}, and all that followed it."))
        self.replace(before)
        return "a card that was put" if is_put else "a move"

    # Bots

    @property
    def delay(self) -> float:
        """The seconds before a bot's move is shown. A move of which much was said gets longer to be read."""
        latest = takewhile(lambda e: not ((d := decision_in(e)) and d.is_by_choice), reversed(events_of(self.state)))
        said = sum(event.kind == "say" and event.seats == EVERY_SEAT for event in latest)
        return (self.pace or 0) * min(max(1, said), _LONGEST_READ)

    def bots_job(self) -> Callable[[], State] | None:
        """If a bot is to move, the work of playing on to the next thing worth showing. It may run in any thread."""
        if self.state.actor not in self._bots or not self.recorder or self.pace is None or self.fault:
            return None
        state, bots, hurried = self.state.clone(), self._bots, not self.pace

        def job() -> State:
            turn = state.turn
            for _ in range(_LONGEST_RUN):
                assert state.actor is not None
                move = ask(bots[state.actor], state)
                state.apply(move)
                _passed(state)
                midway = move.role == "skip" or is_private(state, None) or _is_midway(state)
                if state.actor not in bots or not (midway or (hurried and state.turn == turn)):
                    break
            return state

        return job

    def bots_moved(self, state: State) -> None:
        self._commit(state)


def _is_midway(state: State) -> bool:
    return any(move.role in _PARTS for move in state.moves())


def _passed(state: State) -> State:
    """Plays on past the decisions at which there is nothing to do but pass."""
    while len(state.moves()) == 1 and state.moves()[0].role in PASSING:
        state.apply(state.moves()[0])
    return state


def is_private(state: State, seat: int | None) -> bool:
    """Whether the decision comes from a card that this seat, or with None some seat, does not know."""
    card = state.card
    if not card or not card.is_piece:
        return False
    known = state.knowers(card)
    return known != EVERY_SEAT if seat is None else not known & 1 << seat
