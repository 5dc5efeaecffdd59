"""Makes a bot from its name."""

from __future__ import annotations

import re

from rulelang.bots.custom import CustomBot
from rulelang.bots.greedy import GreedyBot
from rulelang.bots.protocol import Bot, Question
from rulelang.bots.search import SearchBot
from rulelang.bots.stream import TurnStreams
from rulelang.diagnostics import Diagnostic, UsageError, nearest

HUMAN = "human"
"""In a list of seats, a person."""
BOT_NAMES = ("random", "greedy", "search")
"""`search` also takes a number of iterations, as in `search:400`."""
ITERATIONS, MOST_ITERATIONS = 100, 1_000_000


class RandomBot:
    def __init__(self, seed: int, seat: int) -> None:
        self._streams = TurnStreams("random", seed, seat)

    def choose(self, question: Question) -> str:
        return self._streams.at(question.turn).one(question.moves)


def make_bot(name: str, seed: int, seat: int) -> Bot:
    """A bot for one seat of one game: `random`, `greedy`, `search:N`, or your own as `module:name`."""
    if name == "random":
        return RandomBot(seed, seat)
    if name == "greedy":
        return GreedyBot(seed, seat)
    first, colon, rest = name.partition(":")
    if first == "search":
        if colon and not (re.fullmatch("[0-9]{1,7}", rest) and 1 <= int(rest) <= MOST_ITERATIONS):
            hint = f"give a number of iterations from 1 to {MOST_ITERATIONS:,}, as in `search:{ITERATIONS}`"
            raise UsageError(Diagnostic(f"there is no bot `{name[:100]}`", None, hint))
        return SearchBot(seed, seat, int(rest or ITERATIONS))
    if colon and first not in BOT_NAMES:
        return CustomBot(name, seed, seat)
    meant = nearest(first, BOT_NAMES)
    hint = f"did you mean `{meant}`? " * bool(meant) + "The bots are random, greedy, search:N and your own module:name"
    raise UsageError(Diagnostic(f"there is no bot `{name[:100]}`", None, hint))
