"""Follows one game as it is played: what was used, who held which card, and where the points came from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from rulelang.diagnostics import RulelangError
from rulelang.engine import Game, State
from rulelang.engine.events import Decision, Event, Seen
from rulelang.engine.machine import Frame
from rulelang.lab.cards import Behaviour, Behaviours, cards_of, restricts
from rulelang.model import slots
from rulelang.model.program import Entry, Routine
from rulelang.model.table import Thing

Function = Callable[..., Any]
_CHANGES = frozenset({"set", "move", "become", "eliminate"})


def action_name(action: Routine) -> str:
    return action.name.replace("_", " ").strip()


class Watcher(list[Event]):
    """Stands in for a state's log, and keeps only counts. It also gives the state its own list of functions, with
    those of cards wrapped, so that what bots try out in their copies is not counted."""

    def __init__(self, game: Game, points: bool = False) -> None:
        self.behaviours = Behaviours(game)
        self._pieces = [piece for copies in cards_of(game.program).values() for piece in copies]
        self._functions = game.build("log").functions
        self._wrapped = {b.proc.index: self._wrap(b) for b in self.behaviours.all if b.what != "action"}
        self._with_points = points

    def follow(self, state: State) -> None:
        """Starts on a game that is laid out and not yet begun."""
        self.clear()
        self._state, state.events = state, self
        state.fns = [self._wrapped.get(index, function) for index, function in enumerate(self._functions)]
        self.actions: Counter[str] = Counter()
        self.offered: set[Routine | None] = set()
        self.chosen: Counter[str] = Counter()
        self.used: Counter[str] = Counter()
        """In how many turns each card did something."""
        self._last_used: dict[str, int] = {}
        self.held = {(piece.name, owner.ordinal) for piece in self._pieces if (owner := state.v[piece.owner])}
        """Each card, with each seat that has had a copy."""
        self.played: set[tuple[str, int]] = set()
        """The same, for those that took an action with it."""
        self.points: Counter[tuple[str, str]] = Counter()
        """By sort of source and name: how the sum of the scores changed."""
        self.standings: list[tuple[int, list[int]]] = []
        """The turn and the scores, at the first decision of each turn; and at every decision until the second turn."""
        self._source, self._stale = ("step", "start"), True
        self._scores = [0] * len(state.v[slots.EVERYONE])

    def before_move(self) -> None:
        self.clear()
        self.offered.update([move._verb.action for move in self._state.offered])
        turn = self._state.v[slots.TURN]
        if turn < 2 or not self.standings or turn != self.standings[-1][0]:
            self.settle()
            self.standings.append((turn, self._scores))

    def append(self, event: Event) -> None:
        kind, _, data = event
        if kind in _CHANGES:
            self._stale = True
            if kind == "move" and (owner := data[2].player):
                self.held.add((data[0].thing.name, owner.ordinal))
        elif kind == "begin":
            self._credit("step", action_name(data[0]))
        elif kind == "decision":
            super().append(event)  # the engine looks at it again once the move has played out
            self._decided(data[0])

    def _decided(self, decision: Decision) -> None:
        named = [arg.thing.name for arg in decision.args if isinstance(arg, Seen)]
        self.chosen.update(named)
        action = decision.move._verb.action
        if action:
            self.actions[action_name(action)] += 1
            self.offered.add(action)
            self.played.update([(name, decision.player.ordinal) for name in named])
            if decision.move._entry:
                self.use(decision.move._entry.this)
        if decision.card and (decision.move._entry or not action):
            self._credit("card", decision.card.thing.name)
        elif action:
            self._credit("action", action_name(action))

    def use(self, piece: Thing | None) -> None:
        turn = self._state.v[slots.TURN]
        if piece and piece.is_piece and self._last_used.get(piece.name) != turn:
            self._last_used[piece.name] = turn
            self.used[piece.name] += 1

    def settle(self) -> None:
        """Credits any change in the scores to what has been running."""
        if self._stale:
            state, fuel = self._state, self._state.fuel
            self._stale = False
            try:
                scores = state.scores
            except RulelangError:  # a score need not make sense in the middle of a rule
                scores = self._scores
            self.points[self._source] += sum(scores) - sum(self._scores)
            self._scores, state.fuel = scores, fuel

    def _credit(self, sort: str, name: str) -> None:
        if self._with_points:
            self.settle()
            self._source = sort, name

    def _wrap(self, behaviour: Behaviour) -> Function:
        functions, index = self._functions, behaviour.proc.index

        def modify(s: State, entry: Entry, args: object, value: object) -> Any:
            changed = functions[index](s, entry, args, value)
            if changed != value:
                self.use(entry.this)
            return changed

        def cannot(s: State, entry: Entry, args: object) -> Any:
            forbids = functions[index](s, entry, args)
            if forbids and not restricts(entry.hook):
                self.use(entry.this)
            return forbids

        def value(s: State, piece: Thing, *args: object) -> Any:
            self.use(piece)
            return functions[index](s, piece, *args)

        def rule(s: State, r: object, frame: Frame, position: int, *args: object) -> Any:
            first = frame[2] if position else args[0]
            piece, outer = first.this if isinstance(first, Entry) else first, self._source
            if s is not self._state or not isinstance(piece, Thing):
                return functions[index](s, r, frame, position, *args)
            if not position:
                self.use(piece)
            self._credit("card", piece.name)
            result = functions[index](s, r, frame, position, *args)
            self._credit(*outer)
            return result

        wrappers: dict[str, Function] = {"modify": modify, "cannot": cannot}
        return wrappers.get(behaviour.what, rule if behaviour.proc.framed else value)
