"""Walks through a game that has been played, forwards and back."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable

from rulelang.engine import State, narration, stories, voice
from rulelang.replays.explanations import explain
from rulelang.replays.guesses import Guesses
from rulelang.replays.history import decisions_of, events_of, retrace, same_move
from rulelang.terminal import narrator, queries, table
from rulelang.terminal.menu import show_menu
from rulelang.terminal.screen import Screen

_KEPT_EVERY = 50
_HELP = {
    "Enter, back": "the next move; the one before",
    "turn, round": "on to the next one; also `back turn` and `back round`",
    "120, start, end": "go to that move",
    "explain": "the rules and cards behind the last move",
    **queries.HELP,
    "moves": "what could be played next",
    "quit": "leave",
}


class Stepper:
    def __init__(self, screen: Screen, whole: State, seat: int | None, guesses: Guesses | None) -> None:
        self.screen, self.whole, self.seat, self.guesses = screen, whole, seat, guesses
        self.marked = guesses.marked(whole) if guesses else whole
        self.decisions = decisions_of(whole)
        self.lengths: list[int] = []
        """Of the log, after each move."""
        self.kept: list[State] = []
        self.stops: dict[str, list[int]] = {"turn": [], "round": []}
        last = None
        for state in retrace(whole):
            self.lengths.append(state.log_length)
            if state.decisions % _KEPT_EVERY == 0:
                self.kept.append(state.with_log([]))
            now = {"turn": state.turn, "round": state.round}
            for unit in now:
                self.stops[unit] += [state.decisions] * (not last or last[unit] != now[unit])
            last = now
        self.stops["move"] = self._moves()
        self.at = 0

    def _moves(self) -> list[int]:
        """After each whole move that the reader is told of, leaving out mere passing."""
        told = {line["decision"] for line in stories.story(narration.lines(self.whole, self.seat, 0, numbered=True))}
        ends = {0, len(self.decisions)}
        for number in told:
            while 0 < number < len(self.decisions) and same_move(*self.decisions[number - 1 : number + 1]):
                number += 1
            ends.add(number)
        return sorted(ends)

    def state(self) -> State:
        kept = self.kept[self.at // _KEPT_EVERY]
        state = kept.with_log(events_of(self.whole)[: self.lengths[kept.decisions]])
        for decision in self.decisions[state.decisions : self.at]:
            state.apply(decision.move)
        return state

    def run(self, start: int) -> None:
        self.at = start
        self._tell(max(start - 1, 0) if start else None)
        table.show_table(self.screen, self._onlooker().view())
        self.screen.note("Enter steps on, and `help` lists the rest.", "dim")
        while (line := self.screen.read(self._prompt())) is not None:
            word, _, rest = line.partition(" ")
            commands = self._commands()
            self.screen.completions = commands.keys
            meant = [name for name in commands if name.startswith(word.casefold())]
            if re.fullmatch(r"(?:(?:go|to) )*[0-9]{1,9}", line):
                self._jump(int(line.split()[-1]))
            elif word.casefold() in ("q", "quit", "exit"):
                return
            elif meant:
                commands[word.casefold() if word.casefold() in commands else meant[0]](rest)
            else:
                self.screen.note(f"There is no command `{word[:40]}`. Try `help`.")

    def _prompt(self) -> str:
        """A seat is not told the numbers, whose gaps would betray secret choices."""
        return (
            f"move {self.at} of {len(self.decisions)}> "
            if self.seat is None
            else f"as {voice.name(self.whole, self.seat)}> "
        )

    def _onlooker(self) -> queries.Onlooker:
        state = self.state()
        return queries.Onlooker(self.screen, state, self.seat, self.guesses.pieces(state) if self.guesses else ())

    def _commands(self) -> dict[str, Callable[[str], object]]:
        """A start of a word means the first that fits."""
        return {
            "next": lambda unit: self._step(unit, 1),
            "forward": lambda unit: self._step(unit, 1),
            "back": lambda unit: self._step(unit, -1),
            "turn": lambda _: self._step("turn", 1),
            "round": lambda _: self._step("round", 1),
            "explain": lambda _: narrator.explain(self.screen, explain(self.whole, self.at, self.seat)),
            "start": lambda _: self._jump(0),
            "end": lambda _: self._jump(len(self.decisions)),
            "moves": lambda _: self._show_moves(),
            **self._onlooker().commands(),
            **dict.fromkeys(("help", "?"), lambda _: queries.show_help(self.screen, _HELP)),
        }

    def _step(self, unit: str, way: int) -> None:
        stops = next((stops for name, stops in self.stops.items() if unit and name.startswith(unit.casefold())), None)
        stops = sorted({*(stops or self.stops["move"]), len(self.decisions)})
        index = bisect.bisect_right(stops, self.at) if way > 0 else bisect.bisect_left(stops, self.at) - 1
        if not 0 <= index < len(stops):
            self.screen.note("This is the end." if way > 0 else "This is the start.")
        elif way < 0:
            self._jump(stops[index])
        else:
            before, self.at = self.at, stops[index]
            self._tell(before)

    def _jump(self, number: int) -> None:
        if number > len(self.decisions):
            self.screen.note(f"The last move is {len(self.decisions)}.")
            return
        self.at, stops = number, self.stops["move"]
        self._tell(stops[bisect.bisect_left(stops, number) - 1] if number else None)

    def _tell(self, since: int | None) -> None:
        """What happened after that move, or from the very start."""
        log = narration.lines(
            self.marked, self.seat, 0 if since is None else self.lengths[since], self.lengths[self.at]
        )
        narrator.tell(self.screen, self.whole, log)
        if self.at == len(self.decisions):
            narrator.conclude(self.screen, self.whole, self.seat)

    def _show_moves(self) -> None:
        onlooker = self._onlooker()
        view = onlooker.view()
        if view["decision"]:
            self.screen.forget()
            self.screen.show(f"{voice.name(self.whole, view['actor'])} may play:", "bold")
            show_menu(self.screen, onlooker.state, view)
        else:
            self.screen.note("The game is over." if view["is_over"] else "The next move is another seat's.")
