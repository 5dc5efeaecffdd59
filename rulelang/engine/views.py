"""What a seat may see, as plain data. docs/python.md describes it."""

from __future__ import annotations

import functools
from collections.abc import Container, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from rulelang.diagnostics import RulelangError
from rulelang.engine import prompts, shapes, voice
from rulelang.engine.moves import Move
from rulelang.engine.play import Play, Readable
from rulelang.engine.position import Position
from rulelang.engine.sightings import frozen, readable
from rulelang.engine.veil import Hidden, Veil
from rulelang.forms.program import Display, Program
from rulelang.kernel import memories, slots
from rulelang.model.table import Face, Field, Thing, Zone
from rulelang.model.types import PLAYER, SPACE, TABLE, Kind
from rulelang.wording import spell

Json = dict[str, Any]
CardFields = tuple[str, str, str, Json, Json, list[str], list[str], Json, list[str], Json, list[shapes.Zone]]
Hints = dict[Thing, list[tuple[str, Any]]]
_SECRET = object()
_PLAIN = frozenset([int, bool, str])


def displays(s: Position, kind: Kind) -> Iterator[Display]:
    """Widest kind first."""
    return reversed([*s.program.displays_of(kind)])


def is_hidden(s: Position, kind: Kind, name: str) -> bool:
    return any(name in display.hidden for display in displays(s, kind))


def titles(s: Position) -> dict[Thing, str]:
    """Each player in full. With a `name` hint that everyone may see, that is `Scout (P1)` or `Ann (Scout)`."""
    v, found = s.v, voice.names(s)
    hint = s.program.displays[PLAYER].hints.get("name") if PLAYER in s.program.displays else None
    seats = (1 << len(found)) - 1
    veil = Veil(s, seats)
    for player, own in found.items():
        value = _hinted(veil, hint, player) if hint else None
        if value and value is not _SECRET and not (isinstance(value, Thing) and veil.hides(value)):
            role = value.name if isinstance(value, Thing) else readable(frozen(v, value), seats)
            if role and role != own:
                found[player] = f"{role} ({own})" if own == player.name else f"{own} ({role})"
    return found


def _hinted(s: Play, proc: Readable, thing: Thing) -> Any:
    """A hint that cannot be worked out yet, as during the setup, is left out."""
    try:
        return s.evaluate(proc, thing)
    except RulelangError:
        return None
    except Hidden:
        return _SECRET


def known_score(s: Play, player: Thing) -> int | None:
    """Their own, unless it rests on something that they cannot see."""
    score = _hinted(Veil(s.unlogged(), player.bit), s.program.routines["score"], player)
    return score if type(score) is int else None


def _printed(value: Any) -> Any:
    """A card that is named in print is no secret, wherever it lies."""
    if value is None or isinstance(value, int | str):
        return value
    return [_printed(item) for item in value] if type(value) is tuple else spell(value)


class _Design:
    """What is shown of a face, which is the same in every state."""

    def __init__(self, s: Position, face: Face) -> None:
        hints = list(displays(s, face.kind))
        hidden = {name for display in hints for name in display.hidden}
        self.shown = [field for field in face.values if field.name not in hidden and not field.internal]
        self.has_private = any(field.private for field in self.shown)
        self.fields = [field for field in self.shown if field.changes or face.kind in (PLAYER, TABLE)]
        self.printed = {field.name: _printed(face.values[field]) for field in self.shown if field not in self.fields}
        self.lists = [field for field in self.shown if type(self.printed.get(field.name)) is list]
        self.stated = [field.name for field in self.shown if field in face.given]
        self.zones = s.program.zones[face.kind].keys() - hidden
        self.facts = [fact for display in hints for fact in display.facts]
        self.hints = [hint for display in hints for hint in display.hints.items()]

    def hinted(self, s: Play, thing: Thing) -> list[tuple[str, Any]]:
        return [(key, _hinted(s, proc, thing)) for key, proc in self.hints]


def _heading(program: Program, zone: Zone) -> tuple[str, str, str | None, str, bool]:
    """All of a zone's record but its pieces."""
    key = zone.key.name if zone.key else None
    label = program.label(zone.definition.name, zone.host.kind) + (f" {key}" if key else "")
    pile = zone.definition.span is None or zone in [other.refill for other in zone.host.zones]
    return zone.name, label, key, zone.definition.sight, pile


class _Drawing:
    """What the views of one game share."""

    def __init__(self, s: Position) -> None:
        self.designs = {face: _Design(s, face) for thing in s.program.things for face in thing.faces}
        self.spaces = [thing for thing in s.program.things if thing.kind.is_a(SPACE)]
        self.headings = {zone: _heading(s.program, zone) for zone in s.program.all_zones}
        self._last: tuple[dict[int, Any], Hints] | None = None

    def map_hints(self, veil: Veil) -> Hints:
        """The spaces' hints seldom change, so they are kept for as long as all that they read stays the same."""
        last = self._last
        if last and veil.shows(last[0]):
            return last[1]
        veil.forget()
        found = {space: self.designs[space.face].hinted(veil, space) for space in self.spaces}
        if all(value is not _SECRET for hints in found.values() for _, value in hints):
            self._last = veil.reads, found
        return found


_drawings: WeakKeyDictionary[Program, _Drawing] = WeakKeyDictionary()


def printed(s: Position, face: Face) -> Json:
    """A card as it came in the box, in the shape of a piece of a view."""
    design = _Design(s, face)
    values = {field.name: _printed(face.values[field]) for field in design.shown}
    return _to_json(shapes.Card(face.name, face.kind.name, face.text, {}, values, design.stated, [], {}, [], {}, []))


def _to_json(record: shapes.Card | shapes.View) -> Json:
    from rulelang import records  # `check` never needs it

    return records.to_data(record)


class _Viewer:
    def __init__(self, state: Play, seat: int | None, guesses: Container[Thing]) -> None:
        self.state, self.v, self.seat, self.guesses = state, state.v, seat, guesses
        self.seats = None if seat is None else 1 << seat
        self.seen: Play = state if seat is None else Veil(state.unlogged(), 1 << seat)
        self.drawing = _drawings.get(state.program) or _drawings.setdefault(state.program, _Drawing(state))
        self.map_hints = self.drawing.map_hints(self.seen) if isinstance(self.seen, Veil) else {}
        self.refs: dict[Thing, str] = {}

    @functools.cached_property
    def imagined(self) -> Play:
        """Where a value that rests on a secret is guessed."""
        assert self.seat is not None
        return self.state.resampled(self.seat, 0)

    def plain(self, value: Any, v: list[Any] | None = None) -> Any:
        if value is None or type(value) in _PLAIN:
            return value
        if type(value) is tuple:
            return [self.plain(item, v) for item in value]
        if isinstance(value, Thing) and not value.is_piece:
            return value.name
        return readable(frozen(v or self.v, value), self.seats)

    def fields(self, thing: Thing, face: Face, fields: list[Field]) -> tuple[Json, list[str]]:
        """Their values, and which are not as they started."""
        v, values, changed = self.v, {}, []
        for field in fields:
            start = face.values[field]
            if not field.changes:
                values[field.name] = _printed(start)
                continue
            slot = getattr(thing, field.attribute)
            if field.index:
                keys = v[slots.EVERYONE] if field.index is PLAYER else self.state.program.members[field.index]
                values[field.name] = {key.name: self.plain(v[slot + key.ordinal]) for key in keys}
            else:
                values[field.name] = self.plain(v[slot])
            if v[slot : slot + field.width].count(start) < field.width:
                changed.append(field.name)
        return values, changed

    def passed_on(self, bit: int) -> str:
        """The cards that the seat remembers and cannot see, in an order that says nothing."""
        packs = [[p.name for p in held if not self.v[p.known] & bit] for held in memories.recalled(self.state, bit)]
        return "; ".join(", ".join(sorted(pack)) for pack in packs if pack)

    def card(self, thing: Thing, depth: int = 0) -> CardFields:
        """What players, spaces, pieces and the table all have."""
        face = self.v[thing.side]
        design = self.drawing.designs[face]
        fields, in_print, stated = design.fields, design.printed.copy(), design.stated
        for field in design.lists:
            in_print[field.name] = _printed(face.values[field])
        if design.has_private and self.seats:
            unseen = {f.name for f in design.shown if not self.state.readers(thing, f) & self.seats}
            fields, stated = [f for f in fields if f.name not in unseen], [n for n in stated if n not in unseen]
            in_print = {name: value for name, value in in_print.items() if name not in unseen}
        values, changed = self.fields(thing, face, fields) if fields else ({}, [])
        zones = self.zones(thing, design, depth) if design.zones else []
        facts, guessed, hints = {}, [], {}
        for label, proc in design.facts:
            value, v = _hinted(self.seen, proc, thing), self.v
            if value is _SECRET:
                value, v = _hinted(self.imagined, proc, thing), self.imagined.v
                guessed += [label] * (label not in guessed)
            if value is not None and value is not False and value not in ((), ""):
                facts[label] = self.plain(value, v)
        if thing.bit == self.seats and (passed := self.passed_on(thing.bit)):
            facts["Passed on"] = passed
        for key, value in (self.map_hints.get(thing) or design.hinted(self.seen, thing)) if design.hints else ():
            if value is not None and value is not _SECRET:
                hints[key] = value if type(value) in _PLAIN else self.plain(value)
        return face.name, face.kind.name, face.text, values, in_print, stated, changed, facts, guessed, hints, zones

    def zones(self, thing: Thing, design: _Design, depth: int) -> list[shapes.Zone]:
        return [
            self.zone(zone, depth)
            for zone in thing.zones
            if zone.definition.name in design.zones
            and (zone.key is None or zone.key.kind is not PLAYER or zone.key in self.v[slots.EVERYONE])
        ]

    def zone(self, zone: Zone, depth: int) -> shapes.Zone:
        v, seats = self.v, self.seats
        pieces: list[shapes.Piece | shapes.FaceDown] = []
        for at, piece in enumerate(v[zone.slot] if depth < 10 else (), 1):
            ref = self.refs[piece] = f"{zone.name}/{at}"
            if seats and not v[piece.known] & seats:
                pieces.append(shapes.FaceDown(ref, None, piece.face.back))
            else:
                owner = v[piece.owner] and v[piece.owner].ordinal
                pieces.append(shapes.Piece(*self.card(piece, depth + 1), ref, owner, piece in self.guesses))
        return shapes.Zone(*self.drawing.headings[zone], pieces)

    def scores(self) -> list[tuple[int | None, bool]]:
        """Each with whether it is a guess. Once the game is over they are told as they are."""
        score, players = self.state.program.routines["score"], self.v[slots.EVERYONE]
        seen = [_hinted(self.state if self.state.is_over else self.seen, score, player) for player in players]
        if None in seen:
            return [(None, False)] * len(players)
        return [
            (_hinted(self.imagined, score, player), True) if value is _SECRET else (value, False)
            for player, value in zip(players, seen, strict=True)
        ]

    def move(self, move: Move) -> shapes.Move:
        s, refs = self.state, [self.refs[thing] for thing in move.things if thing in self.refs]
        action = move.action.name if move.action else None
        return shapes.Move(str(move), move.role, action, refs, voice.label(s, move), voice.verb(s, move))

    def decision(self) -> shapes.Decision | None:
        s = self.state
        if not s.site or s.actor is None or self.seat not in (None, s.actor):
            return None
        so_far = [self.refs[item] for item in s.picked if isinstance(item, Thing) and item in self.refs]
        prompt, moves = self.plain(s.question or ""), [*map(self.move, s.moves())]
        return shapes.Decision(prompt, self.plain(s.card), moves, so_far, prompts.asker(s), prompts.question(s))


def view(state: Play, seat: int | None, guesses: Container[Thing] = ()) -> Json:
    """Hidden pieces and private fields are masked. Scores, facts and hints are worked out behind a veil."""
    s, viewer, v, names = state, _Viewer(state, seat, guesses), state.v, titles(state)
    spaces = viewer.drawing.spaces
    viewer.refs |= {thing: thing.name for thing in (*v[slots.EVERYONE], *spaces)}
    table = shapes.Card(*viewer.card(s.program.things[0]))
    players = [
        shapes.Player(
            *viewer.card(player),
            player.name,
            title,
            *score,
            playing=player in v[slots.PLAYERS],
            automatic=player.ordinal >= v[slots.PLAYER_COUNT],
        )
        for (player, title), score in zip(names.items(), viewer.scores(), strict=True)
    ]
    found = shapes.View(
        game=s.program.title,
        seat=seat,
        actor=s.actor,
        current=v[slots.CURRENT].ordinal,
        round=v[slots.ROUND],
        turn=v[slots.TURN],
        is_over=s.is_over,
        finished=s.finished,
        ending=s.ending,
        winners=s.winners,
        table=table,
        players=players,
        spaces=[shapes.Space(*viewer.card(space), space.name) for space in spaces],
        paths=[[a.name, b.name] for a, b in v[slots.GRAPH].paths],
        decision=viewer.decision(),
    )
    return _to_json(found)
