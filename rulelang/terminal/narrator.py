"""Prints what happened: a log, an explanation, a result."""

from __future__ import annotations

from itertools import groupby

from rich.text import Text

from rulelang.engine import State, narration, stories, views, voice
from rulelang.guide import scores
from rulelang.guide.result import result
from rulelang.replays.explanations import Note
from rulelang.terminal import wording
from rulelang.terminal.screen import Screen
from rulelang.wording import sentence

_NOTE_STYLES = {"heading": "bold", "card": "cyan", "modifier": "cyan", "formula": "dim", "event": "green"}


def tell(screen: Screen, state: State, log: list[narration.Line]) -> None:
    """A paragraph for each move, with what came of it. Moves are numbered if their lines are."""
    names = list(voice.names(state).values())
    opening: narration.Line | None = None
    results: list[str] = []
    indent = 5 if log and "decision" in log[0] else 2
    is_paced = False
    for line in [*stories.without_short_turns(state, stories.story(log, steps=True)), None]:
        if line and line["kind"] not in ("phase", "turn", "step", "decision"):
            results.append(line["text"])
            continue
        if opening and opening["kind"] == "turn":
            is_paced = opening["seat"] >= state.players
        _paragraph(screen, opening, results, names, indent)
        if is_paced and results:
            screen.pause()
        opening, results = line, []


def _paragraph(
    screen: Screen, opening: narration.Line | None, results: list[str], names: list[str], indent: int
) -> None:
    if opening and opening["kind"] == "decision":
        number = f"{opening['decision']:>4} " if "decision" in opening else "  "
        parts = _shortened(results, names, names[opening["seat"]])
        rest = "; ".join(part for part in parts if part != opening["words"].replace(" ", "s ", 1))
        line = Text.assemble((opening["text"], "cyan"), f" — {rest}" * bool(rest))
        screen.hang(Text(number, "dim"), line, len(number) + 4)
        return
    if opening and opening["kind"] != "step":
        screen.show(sentence(opening["text"]), "bold")
    if results:
        screen.hang(" " * indent, "; ".join(_shortened(results, names, None)))


def _shortened(results: list[str], names: list[str], subject: str | None) -> list[str]:
    """Without the subject where it goes without saying."""
    parts = []
    for text, same in groupby(results):
        text += f" ({count} times)" if (count := len([*same])) > 1 else ""
        own = max((name for name in names if text.startswith((f"{name} ", f"{name}: "))), key=len, default=None)
        parts.append((text[len(own) + 1 :].lstrip() if own and own == subject else text).removesuffix("."))
        subject = own
    return parts


def explain(screen: Screen, notes: list[Note], depth: int = 0) -> None:
    for note in notes:
        line = Text("= " * (note.sort == "formula") + note.text, _NOTE_STYLES.get(note.sort, ""))
        if note.span:
            line.append(f"  [{f'rule {note.number}, ' if note.number else ''}{note.span.place}]", "dim")
        indent = min(2 * depth, screen.width // 3)
        screen.hang(" " * indent, line, indent + 4)
        explain(screen, note.within, depth + 1)


def outcome(state: State, seat: int | None = None) -> str:
    """How a game ended, or how it stands, in one line."""
    titles = list(views.titles(state).values())
    scores = zip(titles, state.view(seat)["players"], strict=True)
    listed = ", ".join(f"{title} {wording.score(player)}" for title, player in scores if player["score"] is not None)
    return f"{result(state, seat).verdict}." + (f" Scores: {listed}." if listed else "")


def conclude(screen: Screen, state: State, seat: int | None) -> None:
    """Why a game ended and how it was scored, if it has; and then its outcome."""
    screen.show()
    if state.finished:
        screen.hang("", result(state, seat).reason)
        for player in range(len(state.everyone)):
            if (line := scores.score(state, seat, player)) and (parts := scores.in_short(line)):
                screen.hang(f"  {line.label}: ", f"{line.amount} = {parts}")
    screen.note(outcome(state, seat), "bold")


def show_sum(screen: Screen, line: scores.Line, depth: int = 0) -> None:
    screen.hang("  " * depth, Text.assemble((f"{line.label}: {line.amount}", "bold"), (f"  {line.text}", "dim")))
    for part in (*line.parts, *line.basis):
        show_sum(screen, part, depth + 1)
