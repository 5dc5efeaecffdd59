"""A short beam search to the end of a seat's own turn, in a resampled game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulelang.bots.stream import Stream
from rulelang.diagnostics import RulelangError
from rulelang.engine import Move, State
from rulelang.model import slots

WIN = 1e12
FAULT = -3 * WIN
_DEPTH = 14
"""Decisions of its own in one line, not counting picks and lone options."""
_BRANCHES = 40
_REPLIES = 6
_FORCED = 60
"""Decisions in a row that are not the seat's to weigh."""
_SAMPLES_NOW, _SAMPLES_LATER = 8, 3
"""How often a move that rolls dice is tried."""

Step = tuple[Sequence[Move], Move] | None
"""The moves that were on offer and the one taken; or None where dice or another seat had a say."""


class Line(NamedTuple):
    worth: float
    state: State
    steps: tuple[Step, ...]
    luck: float = 0.0
    """How much better than their average the dice have fallen on the way. `worth` leaves it out."""
    ended: bool = False


def standing(state: State, seat: int) -> float:
    """The seat's estimate, less its rivals': half the best rival's and half their mean. A win outweighs everything."""
    estimates = state.estimates
    lead: float = estimates.pop(seat)
    if len(estimates) == 1:
        lead -= estimates[0]
    elif estimates:
        lead -= (max(estimates) + sum(estimates) / len(estimates)) / 2
    if state.finished and (winners := state.winners):
        return lead + WIN * (2 * (seat in winners) / len(winners) - 1)
    return lead


class Planner:
    """Plans for the seat that `root` asks."""

    def __init__(self, root: State, stream: Stream, width: int, careful: bool = True) -> None:
        assert root.actor is not None
        self.root, self.stream, self.width, self.careful = root, stream, width, careful
        self.seat, self.turn = root.actor, root.v[slots.TURN]
        self.own_turn = self.turn > 0 and root.v[slots.CURRENT].ordinal == self.seat
        self.dice = [slots.RANDOM_USES, *(die.slot for die in root.program.dice.values())]

    def lines(self) -> list[Line]:
        """Ways to play the rest of the turn, best first. Of equal ones, the shorter comes first."""
        beam, ended = [Line(0.0, self.root, ())], []
        for depth in range(_DEPTH):
            found: dict[object, Line] = {}
            for line in beam:
                for child in self._children(line, _SAMPLES_LATER if depth else _SAMPLES_NOW):
                    if child.ended:
                        ended.append(child)
                    else:  # lines that stand alike and face the same choice are taken for one
                        found.setdefault((child.worth, child.state.offered), child)
            beam = sorted(found.values(), key=_best_first)[: self.width]
            if not beam:
                break
        return sorted(ended + beam, key=_best_first)

    def _options(self, state: State, most: int) -> Sequence[Move]:
        """In a random order, which breaks ties; but to decline comes first."""
        moves = state.offered
        if moves[-1]._verb.role in ("skip", "done"):
            return [moves[-1], *self.stream.shuffled(moves[:-1])[: most - 1]]
        return self.stream.shuffled(moves)[:most]

    def _children(self, line: Line, samples: int) -> list[Line]:
        state = line.state
        if _is_picking(state):
            return [self._best_set(line)]
        children = []
        for move in self._options(state, _BRANCHES):
            child = self._after(line, move)
            if self.careful and None in child.steps[len(line.steps) :] and self._rolled(state, child.state):
                child = self._averaged(line, move, child, samples)
            children.append(child)
        return children

    def _averaged(self, line: Line, move: Move, child: Line, samples: int) -> Line:
        """Judges a move by several rolls, so that the bot does not count on the one that it happened to imagine."""
        tries = [child]
        for _ in range(samples - 1):
            again = line.state.clone()
            again.key = b"%d " % self.stream.number()
            tries.append(self._after(line._replace(state=again), move))
        mean = sum(each.worth for each in tries) / samples
        typical = min(tries, key=lambda each: abs(each.worth - mean))
        return typical._replace(worth=mean, luck=typical.luck + typical.worth - mean)

    def _rolled(self, before: State, after: State) -> bool:
        old, new = before.v, after.v
        return any(old[slot] != new[slot] for slot in self.dice)

    def _after(self, line: Line, move: Move, finish_set: bool = False) -> Line:
        """Plays a move, and on to the seat's next real choice. A set on the way is chosen well, or just finished."""
        before = line.state
        state, steps = before.clone(), [*line.steps, (before.offered, move)]
        try:
            for _ in range(_FORCED):
                state.apply(move)
                if self._rolled(before, state):
                    steps.append(None)
                if self._is_past(state):
                    break
                moves = state.offered
                if state.actor != self.seat:
                    move = self._reply(state)
                    steps += [None] * (len(moves) > 1)
                elif len(moves) == 1:
                    move = moves[0]
                elif not _is_picking(state):
                    return Line(standing(state, self.seat) - line.luck, state, tuple(steps), line.luck)
                elif finish_set:
                    move = moves[-1] if moves[-1]._verb.role == "done" else moves[0]
                    steps.append((moves, move))
                else:
                    return self._best_set(Line(0.0, state, tuple(steps), line.luck))
            return Line(standing(state, self.seat) - line.luck, state, tuple(steps), line.luck, True)
        except RulelangError:
            return Line(FAULT, state, tuple(steps), 0.0, True)

    def _best_set(self, line: Line) -> Line:
        """Adds the best item for as long as that helps. Each is judged by the quickest way to finish the set."""
        best = None
        while True:
            state = line.state
            moves = [move for move in self._options(state, _BRANCHES) if best is None or move._verb.role == "pick"]
            worth, _, move, found = max(
                ((found := self._after(line, move, finish_set=True)).worth, -at, move, found)
                for at, move in enumerate(moves)
            )
            may_stop = state.offered[-1]._verb.role == "done"
            if best is None or worth > best.worth:
                best = found
            elif may_stop:
                return best
            if move._verb.role != "pick" or worth == FAULT or len(found.steps) == len(line.steps) + 1:
                return best
            further = state.clone()
            further.apply(move)
            if further.actor != self.seat or further.site is not state.site or not _is_picking(further):
                return best
            line = Line(0.0, further, (*line.steps, (state.offered, move)), line.luck)

    def _is_past(self, state: State) -> bool:
        """Its own turn is over; or, out of turn, another seat has a free choice again."""
        if state.is_over or state.v[slots.TURN] != self.turn:
            return True
        if self.own_turn or state.actor == self.seat:
            return False
        return not self.turn or bool(state.site and state.site.actions)

    def _reply(self, state: State) -> Move:
        """What another seat is expected to do: what is best for it at once."""
        moves, seat = state.offered, state.actor
        if len(moves) == 1 or _is_picking(state) or seat is None:
            return moves[-1]

        def worth(move: Move) -> float:
            after = state.clone()
            after.apply(move)
            return standing(after, seat)

        return max(self._options(state, _REPLIES), key=worth)


def _is_picking(state: State) -> bool:
    return state.offered[0]._verb.role == "pick"


def _best_first(line: Line) -> float:
    return -line.worth
