"""The log in words, for one reader.

Each line has `kind`, `text` and `seat`. The kinds `phase`, `turn`, `decision`, `say`, `roll` and `eliminate` tell the
story; `step`, `forced` (a decision with one option), `skip`, `move`, `set`, `become`, `reveal` and `shuffle` are the detail.
"""

from __future__ import annotations

from typing import Any

from rulelang.engine import views
from rulelang.engine.events import Decision, Event, Seen, readable
from rulelang.engine.machine import Machine
from rulelang.model.table import Thing
from rulelang.model.types import TABLE

Line = dict[str, Any]


def lines(s: Machine, seat: int | None, since: int, until: int | None = None, seats: int | None = None) -> list[Line]:
    """With `seats`, a mask, only what all of those seats may read."""
    seats = seats if seat is None else 1 << seat
    names = views.titles(s)
    found: list[Line] = []
    run: list[Event] = []
    for event in (s.events or [])[since:until]:
        if seats is not None and event.seats & seats != seats:
            continue
        if event.kind == "move" and run and run[-1].data[1:] == event.data[1:]:
            run.append(event)
            found[-1]["text"] = _moved(run, seats)
        elif line := _line(s, event, seats, names):
            run = [event] if event.kind == "move" else []
            kind, text, player = line
            found.append({"kind": kind, "text": text, "seat": player.ordinal if player else None})
    return found


def _moved(run: list[Event], seats: int | None) -> str:
    pieces, (_, origin, zone) = [event.data[0] for event in run[-200:]], run[0].data
    known = [piece.face.name for piece in pieces if seats is None or piece.seats & seats == seats]
    if len(known) > 8:
        known = []
    unknown = len(run) - len(known)
    rest = [] if not unknown else ["a card"] if unknown == 1 else [f"{unknown} cards"]
    return f"{', '.join(known + rest)}: {origin.name} to {zone.name}"


def _decision(decision: Decision, seats: int | None) -> str:
    move = decision.move
    if move.role == "narrow" or not (move._args or move._entry):
        own = seats is None or seats == decision.player.bit
        return str(move) if own or move.role != "option" else move._verb.public or str(move)
    card = f" with {readable(decision.card, seats)}" if move._entry and decision.card else ""
    return f"{move._verb.text} {', '.join(readable(arg, seats) for arg in decision.args)}".strip() + card


def _line(s: Machine, event: Event, seats: int | None, names: dict[Thing, str]) -> tuple[str, str, Thing | None] | None:
    def text(value: object) -> str:
        return readable(value, seats, names)

    match event.kind, event.data:
        case "begin", (routine, player, round_number):
            if routine.sort == "turn":
                return "turn", f"Round {round_number}: {text(player)}", player
            return None if routine.name == "game" else (routine.sort, routine.name.replace("_", " "), None)
        case "decision", (decision,):
            kind = "skip" if decision.move.role in ("skip", "done", "narrow", "order") else "decision"
            kind = "forced" if kind == "skip" and decision.options == 1 else kind
            return kind, f"{text(decision.player)}: {_decision(decision, seats)}", decision.player
        case "say", (phrase,):
            return "say", text(phrase), None
        case "roll", (die, faces) if faces:
            return "roll", f"{die.name.replace('_', ' ')}: {text(faces)}", None
        case "move", _:
            return "move", _moved([event], seats), None
        case "set", (thing, field, key, old, new):
            kind = thing.face.kind
            if not views.is_hidden(s, kind, field.name):
                whose = "" if kind is TABLE else f"{text(thing)}: "
                name = field.name.replace("_", " ") + (f" {key.name}" if key else "")
                return "set", f"{whose}{name} {text(old)} to {text(new)}", None
        case "become", (Seen() as before, after):
            return "become", f"{text(before)} becomes {text(after)}", None
        case "reveal", (pieces,):
            return "reveal", f"shown: {text(pieces)}", None
        case "shuffle", (zone,):
            return "shuffle", f"{zone.name} is shuffled", None
        case "eliminate", (player,):
            return "eliminate", f"{text(player)} is out", player
    return None
