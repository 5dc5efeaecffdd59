"""The log in words, for one reader.

Each line has `kind`, `text`, `seat` and `about`, the names in it that matter. The kinds `phase`, `turn`, `decision`,
`say`, `roll` and `eliminate` tell the story; `step`, `forced` (a decision with one option), `skip`, `move`, `set`,
`become`, `reveal` and `shuffle` are the detail. A move also has its `role` and its `words`, which leave out who made
it, mere bookkeeping has `quiet`, and what a card does or asks has its name as `cause`. A reader of everything also gets
`decision`, the number of the move that the line is part of: to a seat, a gap in those numbers would betray a secret.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulelang.engine import views, voice
from rulelang.engine.events import Decision, Event
from rulelang.engine.play import Play
from rulelang.engine.sightings import A_CARD, Seen, readable
from rulelang.model.table import Field, Thing, Zone
from rulelang.model.types import TABLE

Line = dict[str, Any]
_LONGEST_LOAN = 500
_BOOKKEEPING = ("move", "set", "become", "roll")


def lines(
    s: Play, seat: int | None, since: int, until: int | None = None, seats: int | None = None, numbered: bool = False
) -> list[Line]:
    """With `seats`, a mask, only what all of those seats may read."""
    seats = seats if seat is None else 1 << seat
    events, names, titles = s.events or [], voice.names(s), views.titles(s)
    number = s.decisions - sum(map(is_move, events[since:]))
    stage = next((event.data[0] for event in reversed(events[:since]) if event.kind == "begin"), None)
    found: list[Line] = []
    run: list[Event] = []
    for at, event in enumerate(events[since:until], since):
        number += is_move(event)
        stage = event.data[0] if event.kind == "begin" else stage
        if seats is not None and event.seats & seats != seats:
            continue
        if event.cause and not _known([event.cause], seats):
            event = event._replace(cause=None)
        if event.kind == "become" and _goes_home(event, events[at + 1 : at + 2]):
            continue
        if event.kind == "move" and _is_put_back(s, events, at):
            continue
        if event.kind == "move" and at and (last := events[at - 1]).kind == "become" and _goes_home(last, [event]):
            event = event._replace(data=(event.data[0]._replace(face=last.data[0].face), *event.data[1:]))
        if run and _continues(run[-1], event):
            run.append(event)
        elif run and _refills(run[-1], event):
            origin, zone = run[-1].data[1:]
            text = f"{voice.place(s, origin)} is shuffled into a new {voice.zone_words(s, zone)}"
            found[-1] |= {"text": text, "about": [zone.name]}
            run = []
        elif line := line_of(s, event, seats, titles if event.kind == "begin" else names):
            _join(s, run, found, seats, names)
            run = [event]
            line |= {"quiet": True} if stage and event.kind in _BOOKKEEPING and s.program.is_quiet(stage.name) else {}
            found.append(line | {"decision": number} if numbered or seats is None else line)
    _join(s, run, found, seats, names)
    return found


def is_move(event: Event) -> bool:
    """Whether it is a decision that a seat made."""
    return event.kind == "decision" and not event.data[0].by_rules


def _goes_home(become: Event, following: list[Event]) -> bool:
    """A piece that is sent home turns face up again, which is no news."""
    piece = become.data[1].thing
    return any(e.kind == "move" and e.data[0].thing is piece and e.data[2] is piece.home for e in following)


def _is_put_back(s: Play, events: list[Event], at: int) -> bool:
    """A card that was only looked at this turn goes back to a zone that is not worth showing."""
    seen, _, zone = events[at].data
    if zone is not seen.thing.home or not views.is_hidden(s, zone.host.kind, zone.definition.name):
        return False
    for event in (events[before] for before in range(at - 1, max(-1, at - _LONGEST_LOAN), -1)):
        if event.kind == "move" and event.data[0].thing is seen.thing:
            return event.data[1] is zone
        if event.kind == "begin" and event.data[0].sort == "turn":
            break
    return False


def _continues(last: Event, event: Event) -> bool:
    """More pieces go the same way, or the same field changes again."""
    if (event.kind, event.cause) != (last.kind, last.cause):
        return False
    same = slice(1, 3) if event.kind == "move" else slice(0, 3)
    return event.kind in ("move", "set") and event.data[same] == last.data[same]


def _refills(last: Event, event: Event) -> bool:
    return (last.kind, event.kind) == ("move", "shuffle") and last.data[1:] == (event.data[0].refill, event.data[0])


def _join(s: Play, run: list[Event], found: list[Line], seats: int | None, names: dict[Thing, str]) -> None:
    if len(run) > 1 and run[0].kind == "move":
        found[-1] |= {"text": _moved(s, run, seats), "about": _known([event.data[0] for event in run], seats)}
    elif len(run) > 1:
        whole = run[0]._replace(data=(*run[0].data[:4], run[-1].data[4]))
        if _is_quiet(s, run[0]) and not _is_quiet(s, whole):
            del found[-1]["quiet"]
        found[-1] |= line_of(s, whole, seats, names) or {}


def line_of(s: Play, event: Event, seats: int | None, names: dict[Thing, str]) -> Line | None:
    """One event's line, if it has one."""
    if not (line := _line(s, event, seats, names)):
        return None
    kind, text, player = line
    found: Line = {"kind": kind, "text": text, "seat": player.ordinal if player else None, "about": []}
    match event.kind, event.data:
        case ("move", (piece, _, _)) | ("become", (_, piece)):
            found["about"] = _known([piece], seats)
        case "reveal", (pieces,):
            found["about"] = _known(pieces, seats)
        case "roll", (_, faces):
            found["about"] = [readable(faces, seats)]
        case "set", (thing, _, _, _, new):
            found["about"] = [readable(new if thing.face.kind is TABLE else thing, seats, names)]
        case "decision", (decision,):
            found |= {"role": decision.move.role, "words": text.removeprefix(f"{names[decision.player]}: ")}
            found["about"] = [readable(arg, seats, names) for arg in decision.args if decision.move.role != "narrow"]
    cause = event.data[0].card if kind == "decision" and found["role"] != "action" else event.cause
    if cause and _known([cause], seats):
        found["cause"] = cause.face.name
    return found | {"quiet": True} if _is_quiet(s, event) else found


def _is_quiet(s: Play, event: Event) -> bool:
    """What the game's hints hush, a field that is only cleared, and one that ends as it began."""
    match event.kind, event.data:
        case "move", (_, _, zone):
            return s.program.is_quiet(zone.definition.name, zone.host.kind)
        case "set", (thing, field, _, old, new):
            return new in (None, (), old) or s.program.is_quiet(field.name, thing.face.kind)
        case "roll", (die, _):
            return s.program.is_quiet(die.name)
    return False


def _known(pieces: Sequence[Seen], seats: int | None) -> list[str]:
    return [piece.face.name for piece in pieces if seats is None or piece.seats & seats == seats]


def _moved(s: Play, run: list[Event], seats: int | None) -> str:
    known = _known([event.data[0] for event in run], seats)
    origin: Zone = run[0].data[1]
    zone: Zone = run[0].data[2]
    if len(known) > (3 if zone.definition.sight == "seen by nobody" else 15):
        known = []
    what = voice.counted(known + [A_CARD] * (len(run) - len(known)))
    go, there = "goes" if len(run) == 1 else "go", voice.place(s, zone)
    if origin is zone:
        return f"{what} {go} back into {there}"
    if origin.definition.sight == "seen by nobody" and origin.player in (None, zone.player):
        is_hand = zone.is_owners and zone.player is zone.host
        return f"{voice.names(s).get(zone.host)} draws {what}" if is_hand else f"{what} {go} to {there}"
    if origin.host is zone.host is zone.player:
        there = f"their {voice.zone_words(s, zone)}"
    return f"{what} {go} from {voice.place(s, origin)} to {there}"


def _decision(s: Play, decision: Decision, seats: int | None, names: dict[Thing, str]) -> str:
    move = decision.move
    if move.role not in ("action", "choose", "pick"):
        own = seats is None or seats == decision.player.bit
        return voice.with_names(str(move) if own else move.public or str(move), names)
    card = f" with {readable(decision.card, seats)}" if move.card and decision.card else ""
    return f"{voice.verb(s, move)} {', '.join(readable(arg, seats, names) for arg in decision.args)}".strip() + card


def _change(name: str, old: object, new: object, value: str) -> str:
    if type(new) is bool:
        return name if new else f"no longer {name}"
    if type(new) is int and type(old) is int:
        return f"{name} now {new}" + f" ({new - old:+})" * bool(old and new != old)
    return f"no {name} now" if new in (None, ()) else f"{name} {'now' if type(new) is tuple else 'is now'} {value}"


def _shown(pieces: Sequence[Seen], seats: int | None, names: dict[Thing, str]) -> str:
    """Each with whose it is."""
    held: dict[Thing | None, list[str]] = {}
    for piece in pieces:
        held.setdefault(piece.holder, []).append(readable(piece, seats))
    return "; ".join(
        f"{names[holder]} shows {voice.counted(own)}"
        if holder in names
        else f"{voice.counted(own)} {'is' if len(own) == 1 else 'are'} shown"
        for holder, own in held.items()
    )


def _line(s: Play, event: Event, seats: int | None, names: dict[Thing, str]) -> tuple[str, str, Thing | None] | None:
    def text(value: object) -> str:
        return readable(value, seats, names)

    program = s.program
    match event.kind, event.data:
        case "begin", (routine, player, round_number):
            if routine.sort != "turn":
                return None if routine.name == "game" else (routine.sort, program.label(routine.name), None)
            if program.is_quiet("round_number"):
                return "turn", text(player), player
            return "turn", f"{voice.round_words(program)} {round_number}: {text(player)}", player
        case "decision", (decision,):
            kind = "skip" if decision.move.role in ("skip", "done", "narrow", "order") else "decision"
            if kind == "skip" and decision.options == 1 and seats in (None, decision.player.bit):
                kind = "forced"  # which would tell the others that the player had no option
            return kind, f"{text(decision.player)}: {_decision(s, decision, seats, names)}", decision.player
        case "say", (phrase,):
            return "say", text(phrase), None
        case "roll", (die, faces) if faces:
            return "roll", f"the {program.label(die.name)} shows {text(faces)}", None
        case "move", _:
            return "move", _moved(s, [event], seats), None
        case "set", (thing, Field(name=field), key, old, new):
            kind = thing.face.kind
            if not views.is_hidden(s, kind, field):
                whose = "" if kind is TABLE else f"{text(thing)}: "
                name = (f"{text(key)} " if key else "") + program.label(field, kind)
                return "set", whose + _change(name, old, new, text(new)), None
        case "become", (Seen() as before, after):
            return "become", f"{text(before)} becomes {text(after)}", None
        case "reveal", (pieces,) if pieces:
            return "reveal", _shown(pieces, seats, names), None
        case "shuffle", (zone,):
            return "shuffle", f"{voice.place(s, zone)} is shuffled", None
        case "put", (_, _, zone):
            return "say", f"Outside the rules, a card is put in {voice.place(s, zone)}", None
        case "eliminate", (player,):
            return "eliminate", f"{text(player)} is out", player
    return None
