"""Runs one scenario, line by line."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve

from rulelang.diagnostics import Diagnostic, Label, RulelangError, Span, suggest
from rulelang.engine import Game, State, chance, events
from rulelang.model import slots
from rulelang.model.program import Scenario, ScenarioLine
from rulelang.model.table import Die
from rulelang.model.verbs import Move

_LOG_LINES = 6


class Failed(Exception):
    def __init__(self, message: str, span: Span, hint: str = "", *notes: str) -> None:
        self.diagnostic = Diagnostic(message, span, hint, (), notes)


def run_scenario(game: Game, scenario: Scenario, rebuild: Callable[[Mapping[str, Any]], Game]) -> Diagnostic | None:
    """The first thing that went wrong, if any. `rebuild` gives the game with other settings."""
    run = None
    try:
        if any(game.settings[name] != value for name, value in scenario.settings.items()):
            game = rebuild(scenario.settings)
            scenario = next(other for other in game.program.scenarios if other.name == scenario.name)
        run = Run(game, scenario)
        for line in scenario.lines:
            run.line = line
            run.step(line)
    except Failed as failure:
        found = failure.diagnostic
    except RulelangError as error:
        found = error.diagnostics[0]
        at = run.line.span if run and run.line else scenario.span
        if not found.span or found.span.source is not at.source or not at.line <= found.span.line <= at.end_line:
            found = evolve(found, labels=(*found.labels, Label(at, "while running this")))
    else:
        return None
    story = [line["text"] for line in run.state.log(None)[-_LOG_LINES:]] if run else []
    notes = (*found.notes, *(["just before:", *(f"  {text}" for text in story)] if story else []))
    return evolve(found, message=f'scenario "{scenario.name}": {found.message}', notes=notes)


class Run:
    def __init__(self, game: Game, scenario: Scenario) -> None:
        self.state: State = game.lay_out(scenario.players, scenario.seed, "scenario")
        self.line: ScenarioLine | None = None

    def step(self, line: ScenarioLine) -> None:
        s = self.state
        if line.what == "start":
            self._start(line)
            return
        assert line.proc
        if line.what in ("given", "when"):
            self._interrupt(line)
            return
        value = s.evaluate(line.proc)
        if line.what == "chance":
            self._supply(value, line.data)
        elif line.what == "plays":
            for text, span in line.data:
                self._play(value.ordinal, text, span)
        elif line.what != "expect":
            self._expect_move(line, value.ordinal)
        elif not value:
            raise Failed("this is not so", line.span, "", *self._witnesses(line), self._situation())

    def _witnesses(self, line: ScenarioLine) -> list[str]:
        found = []
        for text, proc in line.data:
            try:
                found.append(
                    f"{text} is {events.readable(events.frozen(self.state.v, self.state.evaluate(proc)), None)}"
                )
            except RulelangError:  # a part that the condition itself did not come to
                continue
        return found

    def _situation(self) -> str:
        s = self.state
        if s.actor is None:
            idle = "nobody is being asked" + ": write `start` to begin the game" * ("started" not in (s.memo or ()))
            return "the game is over" if s.is_over else idle
        return f"P{s.actor + 1} is asked: " + "; ".join(s.offered[:12]) + ("; ..." if len(s.offered) > 12 else "")

    def _start(self, line: ScenarioLine) -> None:
        s, (target, player) = self.state, line.data
        if s.stack or s.is_over:
            raise Failed("the game cannot start here", line.span, self._situation())
        if player and player not in s.v[slots.EVERYONE]:
            raise Failed(f"{player.name} has no seat", line.span, "give the scenario a `players` line")
        assert s.memo is not None
        s.memo["started"] = True
        s.seek, s.seek_player = (None if target and target.name == "game" else target), player
        s.v[slots.CURRENT] = player or s.v[slots.CURRENT]
        s.begin()
        if s.seek:
            raise Failed(
                f"the game never comes to `{target.name}`", line.span, "to run it by itself, call it in `when:`"
            )
        s.seek_player = None

    def _interrupt(self, line: ScenarioLine) -> None:
        """Runs a block now. A decision that was open is asked again afterwards."""
        s = self.state
        if s.is_over:
            raise Failed("the game is over, so this cannot run", line.span)
        if s.stack:
            index, position, *rest = s.stack.pop()
            s.stack.append((index, position - 1, *rest))
        assert line.proc
        s.stack.append((line.proc.index, 0))
        s.run(None)

    def _supply(self, source: Any, outcomes: tuple[str, ...]) -> None:
        s = self.state
        name = source.name if source else chance.RANDOM
        slot = slots.RANDOM_USES if source is None else source.slot + (not isinstance(source, Die))
        queue = dict(s.supplied.get(name, {}))
        first = max(s.v[slot], max(queue, default=-1) + 1)
        queue.update(enumerate(outcomes if source is None or isinstance(source, Die) else [outcomes], first))
        s.supplied = s.supplied | {name: queue}

    def _find(self, seat: int, text: str) -> Move | None:
        s, wanted = self.state, " ".join(text.split())
        texts = (wanted, f"choose {wanted}", f"pick {wanted}")
        return next((move for move in s.whole_moves() if move in texts), None) if s.actor == seat else None

    def _reach(self, seat: int, text: str) -> Move | None:
        """Finds a move, playing any decisions with one option that come before it."""
        s = self.state
        while not (move := self._find(seat, text)) and len(s.offered) == 1:
            s.apply(s.offered[0])
        return move

    def _play(self, seat: int, text: str, span: Span) -> None:
        s = self.state
        why = (
            [str(refusal) for refusal in s.why_not(text)[:3]] if s.actor == seat and not self._find(seat, text) else []
        )
        move = self._reach(seat, text)
        if not move:
            why = why or ([str(refusal) for refusal in s.why_not(text)[:3]] if s.actor == seat else [])
            raise Failed(
                f"P{seat + 1} cannot play this", span, suggest(text, s.offered, quote='"'), *why, self._situation()
            )
        s.apply(move)

    def _expect_move(self, line: ScenarioLine, seat: int) -> None:
        s, (text, because) = self.state, line.data
        if line.what == "can play":
            why = [str(refusal) for refusal in s.why_not(text)[:3]]
            if not self._reach(seat, text):
                raise Failed(f"P{seat + 1} cannot play this", line.span, "", *why, self._situation())
            return
        if self._find(seat, text) or (s.actor == seat and any(move.startswith(f"{text} ") for move in s.offered)):
            raise Failed(f"P{seat + 1} can play this", line.span, "", self._situation())
        refusals = s.why_not(text) if s.actor == seat else []
        if because and because not in {refusal.name for refusal in refusals}:
            told = [f"{refusal} ({refusal.name or 'unnamed'})" for refusal in refusals[:3]]
            raise Failed(f"`{because}` is not what stops this", line.span, "", *told, self._situation())
