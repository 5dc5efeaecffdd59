"""A short beam search to the end of a seat's own turn, in a resampled game."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

from rulelang.bots.stream import Stream
from rulelang.diagnostics import RulelangError
from rulelang.engine import Move, State
from rulelang.model import slots

WIN = 1e12
_DEPTH = 14
"""Decisions of its own in one line, not counting picks and lone options."""
_BRANCHES, _FIRST_PICKS, _REPLIES = 40, 13, 6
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
    hasty: Line | None = None
    """Where its last move began a set, which was finished in the quickest way."""


class LineFault(Exception):
    """The rules broke at the end of these steps."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = tuple(steps)


_worth = attrgetter("worth")


def _outlook(line: Line) -> Hashable:
    """Lines that stand alike and face the same choice are taken for one."""
    return line.worth, line.state.offered


def distinct(lines: Iterable[Line], key: Callable[[Line], Hashable]) -> list[Line]:
    """The first line for each key."""
    found: dict[Hashable, Line] = {}
    for line in lines:
        found.setdefault(key(line), line)
    return list(found.values())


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
    """Plans for the seat that `root` asks. Unless `careful`, it trusts one roll of the dice and polishes no set."""

    def __init__(self, root: State, stream: Stream, width: int, careful: bool = True) -> None:
        assert root.actor is not None
        self.root, self.stream, self.width, self.careful = root, stream, width, careful
        self.seat, self.turn = root.actor, root.v[slots.TURN]
        self.own_turn = self.turn > 0 and root.v[slots.CURRENT].ordinal == self.seat
        self.rolls = itemgetter(slots.RANDOM_USES, *(die.slot for die in root.program.dice.values()))
        self.work = 0
        """How many moves it has tried."""

    def lines(self, start: Line | None = None) -> list[Line]:
        """Ways to play the rest of the turn, best first. Of equal ones, the shorter comes first."""
        beam, ended = [start or Line(0.0, self.root, ())], []
        for _ in range(_DEPTH):
            children = self._polished([child for line in beam for child in self._children(line)], self.width)
            ended += [child for child in children if child.ended]
            going = distinct([child for child in children if not child.ended], _outlook)
            beam = sorted(going, key=_worth, reverse=True)[: self.width]
            if not beam:
                break
        return sorted(ended + beam, key=_worth, reverse=True)

    def best_of_secrets(self, lines: list[Line]) -> Line:
        """Where whole turns tie and the next seat cannot tell them apart, it looks on to when the secret tells.

        Otherwise, in a game in which all choose and then reveal, only the last seat would see what a choice is worth.
        """
        first, last = lines[0], lines[-1]
        rival = first.state.actor
        if first is last or first.worth != last.worth or rival is None or rival == self.seat:
            return first
        if first.state.view(rival) != last.state.view(rival):
            return first
        seed = self.stream.number()
        return max(lines, key=lambda line: self._once_revealed(line, Stream(seed)))

    def _once_revealed(self, line: Line, stream: Stream) -> float:
        """The others play at random until an estimate moves or the seat has a choice again."""
        state, before = line.state.clone(), line.state.estimates
        for _ in range(_FORCED):
            if state.is_over or (state.actor == self.seat and len(state.offered) > 1) or state.estimates != before:
                break
            _apply(state, stream.one(state.offered), line.steps)
        return standing(state, self.seat)

    def alternatives(self) -> list[Line]:
        """The best line, and each that leaves it at one decision and then does its best. Best first."""
        line, found = Line(0.0, self.root, ()), []
        for _ in range(_DEPTH):
            if _is_picking(line.state):
                children = self._sets(line)
            else:
                children = [other for child in self._children(line) for other in self._some_sets(child)]
            children.sort(key=_worth, reverse=True)
            whole = [(child if child.ended else self.lines(child)[0], child) for child in children[:_FIRST_PICKS]]
            found += [each for each, _ in whole]
            line = max(whole, key=lambda pair: pair[0].worth)[1]
            if line.ended:
                break
        return sorted(found, key=_worth, reverse=True)

    def _some_sets(self, line: Line) -> list[Line]:
        """The best set, and the largest."""
        if not line.hasty:
            return [line]
        sets = self._sets(line.hasty, to_the_end=True)
        best = max(sets, key=_worth)
        return [best] if best is sets[-1] else [best, sets[-1]]

    def _options(self, state: State, most: int) -> Sequence[Move]:
        """In a random order, which breaks ties; but to decline comes first."""
        moves = state.offered
        if moves[-1]._verb.role in ("skip", "done"):
            return [moves[-1], *(self.stream.shuffled(moves[:-1])[: most - 1] if len(moves) > 2 else moves[:-1])]
        return self.stream.shuffled(moves)[:most]

    def _children(self, line: Line) -> list[Line]:
        state = line.state
        if _is_picking(state):
            return [max(self._sets(line), key=_worth)]
        children, rolls = [], self.rolls(state.v)
        for move in self._options(state, _BRANCHES):
            child = self._after(line, move)
            if move._verb.role == "narrow":  # a range of numbers is judged by its middle
                child = child._replace(worth=self._after(line, move._args[len(move._args) // 2]).worth)
            elif self.careful and self.rolls(child.state.v) != rolls:
                child = self._averaged(line, move, child)
            children.append(child)
        return children

    def _polished(self, lines: list[Line], count: int) -> list[Line]:
        """Best first, with the sets of the most promising chosen well."""
        lines.sort(key=_worth, reverse=True)
        for at, line in enumerate(lines[:count] if self.careful else ()):
            if line.hasty:
                lines[at] = max(self._sets(line.hasty, line), key=_worth)
        return lines

    def _averaged(self, line: Line, move: Move, child: Line) -> Line:
        """Judges a move by several rolls, so that the bot does not count on the one that it happened to imagine."""
        tries = [child]
        for _ in range((_SAMPLES_LATER if line.steps else _SAMPLES_NOW) - 1):
            again = line.state.clone()
            again.key = b"%d " % self.stream.number()
            tries.append(self._after(line._replace(state=again), move))
        mean = sum(each.worth for each in tries) / len(tries)
        typical = min(tries, key=lambda each: abs(each.worth - mean))
        return typical._replace(worth=mean, luck=typical.luck + typical.worth - mean, hasty=None)

    def _after(self, line: Line, move: Move, liking: dict[Move, float] | None = None) -> Line:
        """Plays a move, and on to the seat's next real choice. A set on the way is finished as soon as it may be."""
        before, seat, hasty = line.state, self.seat, None
        state, steps, rolls = before.clone(), list(line.steps), self.rolls(before.v)
        steps += [(before.offered, move)] * (len(before.offered) > 1 or not steps)
        ended = True
        for _ in range(_FORCED):
            _apply(state, move, steps)
            self.work += 1
            if (now := self.rolls(state.v)) != rolls:
                rolls = now
                steps.append(None)
            if state.is_over or state.v[slots.TURN] != self.turn:
                break
            moves = state.offered
            if state.actor != seat:
                if not self.own_turn and (not self.turn or (state.site and state.site.actions)):
                    break  # what was asked out of turn is settled
                steps += [None] * (len(moves) > 1)
                move = self._reply(state, steps)
            elif len(moves) == 1:
                move = moves[0]
            elif moves[0]._verb.role == "pick":
                if liking is None and hasty is None:
                    hasty = Line(0.0, state.clone(), tuple(steps), line.luck)
                move = moves[-1] if moves[-1]._verb.role == "done" else _favourite(moves, liking)
                steps.append((moves, move))
            else:
                ended = False
                break
        return Line(standing(state, seat) - line.luck, state, tuple(steps), line.luck, ended, hasty)

    def _sets(self, line: Line, quickest: Line | None = None, to_the_end: bool = False) -> list[Line]:
        """Tries each item as the first of a set, then adds items in that order of merit for as long as it helps."""
        found, liking = [quickest] if quickest else [], {}
        known = quickest and quickest.steps[len(line.steps)]
        for move in self._options(line.state, _FIRST_PICKS):
            if quickest and known and move is known[1]:
                liking[move] = quickest.worth
            else:
                found.append(self._after(line, move, {}))
                liking[move] = found[-1].worth
        best = max(found, key=_worth)
        first = _favourite(line.state.offered, liking)
        if liking.get(first, -math.inf) < best.worth and not to_the_end:
            return found
        while True:
            state = line.state.clone()
            move = _favourite(state.offered, liking)
            steps = (*line.steps, (state.offered, move)) if len(state.offered) > 1 else line.steps
            _apply(state, move, steps)
            if state.actor != self.seat or state.site is not line.state.site or not _is_picking(state):
                return found
            if len(state.stack) != len(line.state.stack) or len(line.steps) > _DEPTH * _FORCED:
                return found
            line = Line(0.0, state, steps, line.luck)
            if state.offered[-1]._verb.role == "done" or len(state.offered) > 1:
                found.append(self._after(line, _favourite(state.offered, liking), liking))
                if found[-1].worth > best.worth:
                    best = found[-1]
                elif state.offered[-1]._verb.role == "done" and not to_the_end:
                    return found

    def _reply(self, state: State, steps: Sequence[Step]) -> Move:
        """What another seat is expected to do: what is best for it at once."""
        moves, seat = state.offered, state.actor
        if len(moves) == 1 or _is_picking(state) or seat is None:
            return moves[-1]

        def worth(move: Move) -> float:
            after = state.clone()
            _apply(after, move, steps)
            return standing(after, seat)

        return max(self._options(state, _REPLIES), key=worth)


def _apply(state: State, move: Move, steps: Sequence[Step]) -> None:
    try:
        state.apply(move)
    except RulelangError:
        raise LineFault(steps) from None


def _is_picking(state: State) -> bool:
    return state.offered[0]._verb.role == "pick"


def _favourite(moves: Sequence[Move], liking: dict[Move, float] | None) -> Move:
    if not liking:
        return moves[0]
    return max((move for move in moves if move._verb.role == "pick"), key=lambda move: liking.get(move, -math.inf))
