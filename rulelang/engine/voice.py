"""What players, places and moves are called when people read of them: at the terminal, on the page and in replays.

A move's text and a zone's name are for stored games and programs, and never change. These words may.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from rulelang.engine.moves import Move
from rulelang.engine.position import Position
from rulelang.engine.sightings import A_CARD
from rulelang.forms.program import Program
from rulelang.kernel import slots
from rulelang.model.table import Thing, Zone
from rulelang.model.types import PLAYER, TABLE
from rulelang.wording import kind_words, sentence, spell, words

_SEAT = re.compile(r"\bP\d+\b")


def names(s: Position) -> dict[Thing, str]:
    """What a sentence calls each player: their own name, the title of a seat that the rules run, or else `P1`."""
    given = [*s.names[: s.players], *[""] * (s.players - len(s.names)), *s.v[slots.TITLES]]
    return {player: name or player.name for player, name in zip(s.everyone, given, strict=True)}


def name(s: Position, seat: int) -> str:
    return names(s)[s.everyone[seat]]


def round_words(program: Program) -> str:
    """What players call a circuit of the table."""
    return sentence(program.label("round_number")) if program.has_label("round_number") else "Round"


def zone_words(s: Position, zone: Zone) -> str:
    """Without whose it is. A label stands for all the zones of a `for each`."""
    kind, own = zone.host.kind, zone.definition.name
    label = s.program.label(own, kind)
    return f"{zone.key.name} {label}" if zone.key and not s.program.has_label(own, kind) else label


def place(s: Position, zone: Zone) -> str:
    """As in `the market` or `Ann's hand`."""
    host = zone.host
    whose = "the" if host.kind is TABLE else f"{names(s).get(host, host.name)}'s"
    return f"{whose} {zone_words(s, zone)}"


def counted(things: Iterable[str]) -> str:
    """As in `Guard ×2, Scout, 3 cards`."""
    counts = Counter(things)
    unknown = counts.pop(A_CARD, 0)
    known = [thing if count == 1 else f"{thing} ×{count}" for thing, count in counts.items()]
    return ", ".join(known + [A_CARD if unknown == 1 else f"{unknown} cards"] * bool(unknown))


def verb(s: Position, move: Move) -> str:
    return s.program.label(move.action.name) if move.action else move.verb.text


def label(s: Position, move: Move) -> str:
    """One of the moves on offer, for the seat that is asked."""
    assert s.asked and s.site
    bit, things = s.asked.bit, move.things
    if move.role == "done" and s.is_picking and not s.picked:
        return "pick none"
    if move.role == "order":
        return str(move)
    text = verb(s, move) + move.removeprefix(move.verb.text)
    for thing in things:
        if thing.is_piece:
            text = _located(s, text, thing, bit)
    if move.role == "pick":
        text += _weights(s, move.arguments[0], bit)
    has_players = move.role == "option" or any(thing.kind is PLAYER for thing in things)
    return with_names(text, names(s)) if has_players else text


def relabelled(program: Program, text: str) -> str:
    """The text of a move that is not on offer, with its action's label."""
    for routine in program.routines.values():
        verb = words(routine.name)
        if routine.sort == "action" and f"{text} ".startswith(f"{verb} ") and program.has_label(routine.name):
            return program.label(routine.name) + text.removeprefix(verb)
    return text


def with_names(text: str, called: dict[Thing, str]) -> str:
    """The text of a move, with its players' names for their seats."""
    by_seat = {player.name: own for player, own in called.items()}
    return _SEAT.sub(lambda seat: by_seat.get(seat[0], seat[0]), text)


def _located(s: Position, text: str, piece: Thing, bit: int) -> str:
    """Rewords the zone by which a move's text tells a hidden piece, or one of several copies."""
    zone = s.place(piece)
    if s.knowers(piece) & bit:
        return text.replace(f"(in {zone.name}", f"(in {place(s, zone)}")
    number = s.depth(piece) + 1
    where = f"in {place(s, zone)}" if zone.player or zone.host.kind is TABLE else f"on {zone.host.name}"
    what = f"face-down {kind_words(zone.definition.holds.name)} {number}"
    told = rf"{re.escape(zone.name)} card {number}(?!\d)( \({re.escape(piece.face.back)}\))?"
    return re.sub(told, lambda found: f"{what}{found[1] or ''} {where}", text, count=1)


def _weights(s: Position, item: Any, bit: int) -> str:
    """What a piece adds to the totals by which its set is judged."""
    if not (s.site and isinstance(item, Thing) and item.is_piece and s.knowers(item) & bit):
        return ""
    face = s.side(item)
    parts = [
        f"{s.program.label(field.name, face.kind)} "
        + spell(s.values(item, field)[0] if field.changes else face.values[field])
        for field in s.site.totals
        if field in face.values
    ]
    return f" ({', '.join(parts)})" if parts else ""
