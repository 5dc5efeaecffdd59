"""The bot that makes the most of its own turn."""

from __future__ import annotations

from rulelang.bots.planning import LineFault, Planner, Step
from rulelang.bots.protocol import Question
from rulelang.bots.stream import Stream, TurnStreams

_WIDTH = 2
_PATIENCE = 300
"""After so many decisions in one turn it plays some at random, so that it cannot go round in circles."""


class GreedyBot:
    """Plans its turn once, and keeps to the plan until something happens that it did not foresee."""

    def __init__(self, seed: int, seat: int) -> None:
        self._streams = TurnStreams("greedy", seed, seat)
        self._plan: list[Step] = []

    def choose(self, question: Question) -> str:
        stream = self._streams.at(question.turn)
        if question.turn and self._streams.asked > _PATIENCE and not stream.number() % 4:
            return stream.one(question.moves)
        expected = self._plan.pop() if self._plan and self._streams.asked > 1 else None
        if expected is None or expected[0] != question.moves:
            try:
                steps = self.plan(question, stream)
            except LineFault as fault:  # to steer round a broken rule would hide it, and skew every figure
                steps = fault.steps
            self._plan = list(reversed(steps))
            expected = self._plan.pop()
            assert expected
        return expected[1]

    def plan(self, question: Question, stream: Stream) -> tuple[Step, ...]:
        planner = Planner(question.resample(stream.number()), stream, _WIDTH)
        lines = planner.lines()
        whole_turn = planner.own_turn and self._streams.asked == 1
        return (planner.best_of_secrets(lines) if whole_turn else lines[0]).steps
