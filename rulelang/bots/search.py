"""Information-set Monte Carlo tree search, in which one edge of the tree is a whole plan for a turn.

Each iteration takes a resampled game down the tree, and on to the game's end or, in a long game, to the start of one of
the seat's later turns, where the estimate judges it. At the root all plans meet the same resamples; they are halved
round by round, and the search ends early once one is left. Below it they are chosen by UCB, counting how often each
was available.
"""

from __future__ import annotations

import math

from attrs import Factory, define

from rulelang.bots.greedy import GreedyBot
from rulelang.bots.planning import WIN, Line, LineFault, Planner, Step, distinct, standing
from rulelang.bots.protocol import Question
from rulelang.bots.stream import Stream
from rulelang.diagnostics import RulelangError
from rulelang.engine import State
from rulelang.model import slots

_WORK_TO_ESTIMATE, _WORK_TO_SCORE = 20, 150
"""The first iteration looks ahead by whole rounds until it has tried so many moves, and the others look as far. A
score says less about the future than an estimate does, so it takes a longer look."""
_MOST_PLANS = 60
"""Plans played in one iteration, however few turns they make."""
_ITERATIONS_PER_PLAN, _FEWEST_PLANS = 10, 4
_ITERATIONS_PER_DOUBT = 40
"""A plan that has never beaten the leader is dropped after one resample for each so many iterations, or two."""
_EXPLORATION = 1.0


@define
class _Node:
    children: dict[object, _Node] = Factory(dict)
    total: float = 0.0
    """For the seat that chose it."""
    visits: int = 0
    available: int = 0

    def urgency(self) -> float:
        if not self.visits:
            return math.inf
        # A fourth root in place of the logarithm: square roots are exact on every platform.
        return self.total / self.visits + _EXPLORATION * math.sqrt(math.sqrt(self.available) / self.visits)


@define
class _Plan:
    line: Line
    node: _Node = Factory(_Node)
    results: list[float] = Factory(list)
    """One for each resample."""

    def ever_beat(self, other: _Plan) -> bool:
        return any(mine > theirs for mine, theirs in zip(self.results, other.results, strict=True))


class SearchBot(GreedyBot):
    def __init__(self, seed: int, seat: int, iterations: int) -> None:
        super().__init__(seed, seat)
        self._iterations = iterations

    def plan(self, question: Question, stream: Stream) -> tuple[Step, ...]:
        root = question.resample(stream.number())
        most = max(_FEWEST_PLANS, self._iterations // _ITERATIONS_PER_PLAN)
        lines = Planner(root, stream, 1).alternatives()
        plans = distinct(lines, _known_part)[: min(most, self._iterations)]
        return _Search(question, stream, plans).best(self._iterations).steps if len(plans) > 1 else lines[0].steps


def _known_part(line: Line) -> tuple[str, ...]:
    """Its moves, as far as nothing but the seat has a say."""
    steps = line.steps[: line.steps.index(None)] if None in line.steps else line.steps
    return tuple([step[1] for step in steps if step])


class _Search:
    def __init__(self, question: Question, stream: Stream, plans: list[Line]) -> None:
        self.question, self.stream, self.plans = question, stream, plans
        self.turns: int | None = None
        """How many of its own turns an iteration plays after this one."""
        self.centre: list[float] | None = None
        worths = [line.worth for line in plans if abs(line.worth) < WIN / 100]
        self.scale = 4 * max(1.0, max(worths, default=0.0) - min(worths, default=0.0))

    def best(self, iterations: int) -> Line:
        left, patience = [_Plan(line) for line in self.plans], max(2, iterations // _ITERATIONS_PER_DOUBT)
        while len(left) > 1:
            size, rounds = len(left), (len(left) - 1).bit_length()
            half = (size + 1) // 2
            for _ in range(min(max(1, iterations // rounds // size), iterations // size)):
                seed = self.stream.number()
                world = self.question.resample(seed)
                for plan in left:
                    plan.results.append(self.iterate(world.clone(), plan, Stream(seed)))
                iterations -= len(left)
                left.sort(key=lambda plan: -plan.node.total)
                # Where games are played out, a plan's results change as its tree grows, so the first ones prove little.
                if self.turns is not None and len(left[0].results) >= patience:
                    left[1:] = [plan for plan in left[1:] if plan.ever_beat(left[0])]
                if len(left) == 1:
                    break
            del left[half:]
        return left[0].line

    def iterate(self, state: State, plan: _Plan, stream: Stream) -> float:
        path = [(plan.node, self.question.seat)]
        try:
            values = self.values(self.play_on(_followed(state, plan.line), path, stream))
        except (LineFault, RulelangError):
            values = [0.0] * len(state.v[slots.EVERYONE])
        for passed, seat in path:
            passed.visits += 1
            passed.total += values[seat]
        return values[self.question.seat]

    def play_on(self, state: State, path: list[tuple[_Node, int]], stream: Stream) -> State:
        seat, turn, turns, work = self.question.seat, self.question.turn, 0, 0
        enough = _WORK_TO_ESTIMATE if "estimate" in state.program.routines else _WORK_TO_SCORE
        for _ in range(_MOST_PLANS):
            if state.actor is None:
                break
            if state.v[slots.TURN] != turn and state.v[slots.CURRENT].ordinal == seat:
                if self.turns is None and work >= enough:
                    self.turns = turns
                if turns == self.turns:
                    break
                turn, turns = state.v[slots.TURN], turns + 1
            planner = Planner(state, stream, 1, careful=False)
            lines = planner.lines()
            work += planner.work
            line, node = lines[0], path[-1][0]
            if node.visits and line.worth < WIN / 2:
                options = [(node.children.setdefault(_known_part(each), _Node()), each) for each in lines]
                for child, _ in options:
                    child.available += 1
                node, line = max(options, key=lambda option: option[0].urgency())
                path.append((node, planner.seat))
            state = line.state
        return state

    def values(self, state: State) -> list[float]:
        """For each seat, from -1 for a loss to 1 for a win. Estimates are squeezed between."""
        standings = [standing(state, seat) for seat in range(len(state.v[slots.EVERYONE]))]
        if state.finished and state.winners:
            return [each / WIN for each in standings]
        self.centre = self.centre or standings
        leads = [(each - centre) / self.scale for each, centre in zip(standings, self.centre, strict=True)]
        return [lead / (1 + abs(lead)) for lead in leads]


def _followed(state: State, line: Line) -> State:
    """Plays the plan for as long as the game goes as it foresaw."""
    seat = state.actor
    for step in line.steps:
        while len(state.offered) == 1:
            state.apply(state.offered[0])
        if step is None or state.actor != seat or step[0] != state.offered:
            break
        state.apply(step[1])
    return state
