"""A log without its noise, as people like to read it."""

from __future__ import annotations

import functools
import re
from collections import Counter

from rulelang.engine import voice
from rulelang.engine.narration import Line
from rulelang.engine.play import Play

_HEADINGS = ("phase", "turn", "step")
_MOVES = ("decision", "skip", "forced")


def story(log: list[Line], steps: bool = False) -> list[Line]:
    """No passing, a set on one line, and no detail that a nearby line tells already."""
    found: list[Line] = []
    scene: list[Line] = []
    for line in log:
        if line["kind"] == "decision" and line["role"] == "pick" and _is_picking(scene, line):
            scene[0] = _with_pick(scene[0], line)
        elif line["kind"] in (*_HEADINGS, "decision"):
            found += _pruned(scene)
            scene = [line]
        elif line["kind"] not in _MOVES and not line.get("quiet"):
            scene.append(line)
    return _credited([line for line in found + _pruned(scene) if steps or line["kind"] != "step"])


def _credited(told: list[Line]) -> list[Line]:
    """What a card does names that card, unless the story is about it already."""
    found, subjects = [], set[str]()
    for line in told:
        cause = line.get("cause")
        if cause and cause not in subjects and not _mentions(line["text"], cause):
            line = line | {key: f"{line[key]} ({cause})" for key in ("text", "words") if key in line}
        if cause or line["kind"] in (*_HEADINGS, "decision"):
            subjects = {cause} if cause else set()
        if not cause and len(line["about"]) == 1:
            subjects.update(line["about"])
        found.append(line)
    return found


def without_short_turns(s: Play, told: list[Line]) -> list[Line]:
    """In a game without steps, a turn of a story that opens with its player's move needs no heading."""
    if any(routine.sort == "step" for routine in s.program.routines.values()):
        return told
    return [
        line
        for line, after in zip(told, [*told[1:], None], strict=False)
        if line["kind"] != "turn" or (after and (after["kind"], after["seat"]) != ("decision", line["seat"]))
    ]


def _is_picking(scene: list[Line], line: Line) -> bool:
    return len(scene) == 1 and scene[0].get("role") in ("action", "pick") and scene[0]["seat"] == line["seat"]


def _with_pick(move: Line, pick: Line) -> Line:
    start = ("pick ", move["about"]) if move["role"] == "pick" else (f"{move['words']}: ", [])
    opening, picks = move.get("set", start)
    picks = [*picks, *pick["about"]]
    words = opening + voice.counted(picks)
    return move | {"text": move["text"].removesuffix(move["words"]) + words, "words": words, "set": (opening, picks)}


def _pruned(scene: list[Line]) -> list[Line]:
    """An action or an option says what becomes of the pieces that it names. A bare choice does not."""
    said = _said_by(scene)
    deeds = [line["text"] for line in scene[:1] if line["kind"] == "decision" and line["role"] in ("action", "option")]
    named = "\n".join([*said.values(), *deeds])
    kept, mentions = [], functools.cache(_mentions)  # a long scene asks the same again and again
    hushed: Counter[str] = Counter()  # each mention of a card stands for one of its moves
    for line in scene:
        kind, about = line["kind"], line["about"]
        if kind == "move":
            needed = hushed + Counter(about)
            if all(mentions(named, name) >= needed[name] for name in about):
                hushed = needed
                continue
        elif kind in ("reveal", "become"):
            if all(mentions(named, name) for name in about):
                continue
        elif kind == "shuffle" or (kind in ("set", "roll") and mentions(said.get(line.get("cause"), ""), about[0])):
            continue
        kept.append({key: value for key, value in line.items() if key != "set"})
    return kept


def _said_by(scene: list[Line]) -> dict[str | None, str]:
    """What each card says, and under None what no card does. A change is told only by what its own cause says."""
    found: dict[str | None, list[str]] = {}
    for line in scene:
        if line["kind"] == "say":
            found.setdefault(line.get("cause"), []).append(line["text"])
    return {cause: "\n".join(texts) for cause, texts in found.items()}


def _mentions(text: str, name: str) -> int:
    found = re.findall(rf"(?<!\w){re.escape(name)}(?!\w)(?: ×(\d{{1,6}}))?", text) if name in text else ()
    return sum(int(times or 1) for times in found)
