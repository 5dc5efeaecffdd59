"""What a seat may see, as plain data. docs/python.md describes it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, Any

from rulelang.diagnostics import RulelangError
from rulelang.engine import events
from rulelang.engine.machine import PICK_SET, Machine
from rulelang.model import slots
from rulelang.model.operations import Phrase, spell
from rulelang.model.program import Display
from rulelang.model.table import Face, Field, Thing, Zone
from rulelang.model.types import PLAYER, SPACE, TABLE, Kind
from rulelang.model.verbs import Move

if TYPE_CHECKING:
    from rulelang.engine.state import State

Json = dict[str, Any]


def displays(s: Machine, kind: Kind) -> Iterator[Display]:
    """Widest kind first."""
    return (s.program.displays[k] for k in reversed(list(kind.lineage())) if k in s.program.displays)


def is_hidden(s: Machine, kind: Kind, name: str) -> bool:
    return any(name in display.hidden for display in displays(s, kind))


def titles(s: Machine) -> dict[Thing, str]:
    """What to call each player: `P1`, or with a `name` hint that everyone may see, `Name (P1)`."""
    v, found = s.v, {}
    hint = s.program.displays[PLAYER].hints.get("name") if PLAYER in s.program.displays else None
    for player in v[slots.EVERYONE]:
        automatic = player.ordinal - v[slots.PLAYER_COUNT]
        title = v[slots.TITLES][automatic] if automatic >= 0 else ""
        value = _hinted(s, hint, player) if hint else None
        if value and not (isinstance(value, Thing) and hasattr(value, "known") and v[value.known] != slots.EVERY_SEAT):
            title = (
                value.name if isinstance(value, Thing) else events.readable(events.frozen(v, value), slots.EVERY_SEAT)
            )
        found[player] = f"{title} ({player.name})" if title else player.name
    return found


def _hinted(s: Machine, proc: Any, thing: Thing) -> Any:
    """A hint that cannot be worked out yet, as during the setup, is left out."""
    try:
        return s.evaluate(proc, thing)
    except RulelangError:
        return None


def _printed(value: Any) -> Any:
    """A card that is named in print is no secret, wherever it lies."""
    if value is None or isinstance(value, int | str):
        return value
    return [_printed(item) for item in value] if type(value) is tuple else spell(value)


def printed(s: Machine, face: Face) -> Json:
    """A card as it came in the box, in the shape of a piece of a view."""
    shown = [field for field in face.values if not is_hidden(s, face.kind, field.name)]
    return {
        "name": face.name,
        "kind": face.kind.name,
        "text": face.text,
        "fields": {},
        "printed": {field.name: _printed(face.values[field]) for field in shown},
        "stated": [field.name for field in shown if field in face.given],
        "changed": [],
        "facts": {},
        "hints": {},
        "zones": [],
    }


class _Viewer:
    def __init__(self, s: Machine, seat: int | None, guesses: Container[Thing]) -> None:
        self.s, self.v, self.guesses = s, s.v, guesses
        self.seats = None if seat is None else 1 << seat
        self.refs: dict[Thing, str] = {}

    def knows(self, mask: int) -> bool:
        return self.seats is None or bool(mask & self.seats)

    def plain(self, value: Any) -> Any:
        if value is None or isinstance(value, int | str):
            return value
        if isinstance(value, tuple) and not isinstance(value, Phrase):
            return [self.plain(item) for item in value]
        return events.readable(events.frozen(self.v, value), self.seats)

    def field(self, thing: Thing, field: Field) -> Any:
        if not field.changes:
            return _printed(self.v[thing.side].values[field])
        slot = getattr(thing, field.attribute)
        if not field.index:
            return self.plain(self.v[slot])
        keys = self.v[slots.EVERYONE] if field.index is PLAYER else self.s.program.members[field.index]
        return {key.name: self.plain(self.v[slot + key.ordinal]) for key in keys}

    def is_changed(self, thing: Thing, field: Field) -> bool:
        slot, start = getattr(thing, field.attribute), self.v[thing.side].values[field]
        return any(value != start for value in self.v[slot : slot + field.width])

    def thing(self, thing: Thing, depth: int = 0) -> Json:
        s, face = self.s, self.v[thing.side]
        shown = [f for f in face.values if not is_hidden(s, face.kind, f.name)]
        shown = [f for f in shown if self.knows(events.field_readers(self.v, thing, f))]
        found: Json = {
            "name": face.name,
            "kind": face.kind.name,
            "text": face.text,
            "fields": {f.name: self.field(thing, f) for f in shown if f.changes or face.kind in (PLAYER, TABLE)},
            "printed": {
                f.name: self.field(thing, f) for f in shown if not f.changes and face.kind not in (PLAYER, TABLE)
            },
            "stated": [f.name for f in shown if f in face.given],
            "changed": [f.name for f in shown if f.changes and self.is_changed(thing, f)],
            "facts": {},
            "hints": {},
            "zones": [
                self.zone(zone, depth)
                for zone in thing.zones
                if zone.definition.name in s.program.zones[face.kind]
                and not is_hidden(s, face.kind, zone.definition.name)
                and (zone.key is None or zone.key.kind is not PLAYER or zone.key in self.v[slots.EVERYONE])
            ],
        }
        for display in displays(s, face.kind):
            facts = ((label, _hinted(s, proc, thing)) for label, proc in display.facts)
            found["facts"] |= {
                k: self.plain(x) for k, x in facts if x is not None and x is not False and x not in ((), "")
            }
            hints = ((key, _hinted(s, proc, thing)) for key, proc in display.hints.items())
            found["hints"] |= {key: self.plain(value) for key, value in hints if value is not None}
        return found

    def zone(self, zone: Zone, depth: int) -> Json:
        pieces = []
        for at, piece in enumerate(self.v[zone.slot] if depth < 10 else ()):
            self.refs[piece] = f"{zone.name}/{at + 1}"
            if self.knows(self.v[piece.known]):
                owner = self.v[piece.owner]
                pieces.append(
                    {"ref": self.refs[piece], **self.thing(piece, depth + 1), "owner": owner and owner.ordinal}
                )
                if piece in self.guesses:
                    pieces[-1]["guess"] = True
            else:
                pieces.append({"ref": self.refs[piece], "name": None, "back": piece.face.back})
        key = zone.key and zone.key.name
        label = zone.definition.name.replace("_", " ") + (f" {key}" if key else "")
        pile = zone.definition.span is None or any(other.refill is zone for other in zone.host.zones)
        sight = zone.definition.sight
        return {"name": zone.name, "label": label, "key": key, "sight": sight, "pile": pile, "pieces": pieces}

    def move(self, move: Move) -> Json:
        things = [*move._args, move._entry and move._entry.this] if move.role != "narrow" else []
        things = [inner for item in things for inner in (item if type(item) is tuple else (item,))]
        refs = [self.refs.get(thing) for thing in things if isinstance(thing, Thing)]
        action = move._verb.action
        return {
            "text": str(move),
            "role": move.role,
            "action": action.name if action else None,
            "refs": [ref for ref in refs if ref],
        }


def picked(s: Machine) -> tuple[Any, ...]:
    """The picks so far, if a set is being picked."""
    return s.stack[-1][-2] if s.stack and s.stack[-1][0] == PICK_SET else ()


def view(state: State, seat: int | None, guesses: Container[Thing] = ()) -> Json:
    """A seat's view is read off a resampled state, so that not even a display hint or a score gives a secret away."""
    s = state if seat is None else state.resample(seat, 0)
    viewer, v, names = _Viewer(s, seat, guesses), s.v, titles(s)
    spaces = [thing for thing in s.program.things if thing.kind.is_a(SPACE)]
    viewer.refs |= {thing: thing.name for thing in (*v[slots.EVERYONE], *spaces)}
    try:
        scores: list[int] | list[None] = (state if state.is_over else s).scores
    except RulelangError:
        scores = [None] * len(names)
    found: Json = {
        "game": s.program.title,
        "seat": seat,
        "actor": s.actor,
        "current": v[slots.CURRENT].ordinal,
        "round": v[slots.ROUND],
        "turn": v[slots.TURN],
        "is_over": s.is_over,
        "finished": s.finished,
        "ending": s.ending,
        "winners": state.winners,
        "table": viewer.thing(s.program.things[0]),
        "players": [
            {
                "ref": player.name,
                **viewer.thing(player),
                "title": title,
                "score": score,
                "playing": player in v[slots.PLAYERS],
                "automatic": player.ordinal >= v[slots.PLAYER_COUNT],
            }
            for (player, title), score in zip(names.items(), scores, strict=True)
        ],
        "spaces": [{"ref": space.name, **viewer.thing(space)} for space in spaces],
        "paths": [[spell(a), spell(b)] for a, b in v[slots.GRAPH].paths],
        "decision": None,
    }
    if s.site and s.actor is not None and seat in (None, s.actor):
        found["decision"] = {
            "prompt": viewer.plain(s.prompt or ""),
            "card": viewer.plain(s.card),
            "moves": [viewer.move(move) for move in s.offered],
            "picked": [viewer.refs[item] for item in picked(s) if isinstance(item, Thing) and item in viewer.refs],
        }
    return found
