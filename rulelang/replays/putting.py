"""Puts a card somewhere outside the rules, to try it in a game. The log keeps this, so recordings do."""

from __future__ import annotations

from rulelang.diagnostics import Diagnostic, UsageError, suggest
from rulelang.engine import State, events, pieces
from rulelang.engine.machine import PICK_SET
from rulelang.model import slots
from rulelang.model.table import Thing, Zone


def put(state: State, card: str, zone: str) -> State:
    """A new state in which a copy of the card lies in the zone, such as `P1.hand`, and the decision is asked again."""
    new = state.clone()
    put_in_place(new, card, zone)
    return new


def put_in_place(state: State, card: str, zone_name: str) -> None:
    v, program = state.v, state.program
    seated = [zone for zone in program.all_zones if not zone.player or zone.player in v[slots.EVERYONE]]
    zones = {zone.name: zone for zone in seated}
    for what, name, known in (("card", card, program.faces), ("zone", zone_name, zones)):
        if name not in known:
            raise UsageError(Diagnostic(f"there is no {what} `{name[:80]}`", hint=suggest(name, known)))
    face, zone = program.faces[card], zones[zone_name]
    if not face.kind.is_a(zone.definition.holds):
        raise UsageError(f"{zone.name} holds only {zone.definition.holds}, and {card} is a {face.kind}")
    if not state.stack or state.stack[-1][0] == PICK_SET:
        raise UsageError("the game is over" if state.is_over else "finish picking first")
    copies = [p for p in face.pieces if p.is_piece and v[p.at] in seated and v[p.at] is not zone and p is not zone.host]
    if not copies:
        raise UsageError(f"there is no other copy of {card} to put in {zone.name}")
    piece = min(copies, key=lambda piece: _missed(state, piece, zone))
    events.log(state, "put", events.EVERY_SEAT, face, v[piece.at], zone)
    pieces.become(state, piece, face)
    pieces.move(state, piece, zone, top=not zone.mask)
    index, position, *rest = state.stack.pop()
    state.stack.append((index, position - 1, *rest))
    state.run(None)


def _missed(state: State, piece: Thing, zone: Zone) -> tuple[bool, bool, bool, int, int]:
    """The copy that is taken is the one that will be missed least."""
    place: Zone = state.v[piece.at]
    idle = place is piece.home or place.definition.span is None or place.definition.sight == "seen by nobody"
    others = place.player not in (None, zone.player)
    return not idle, others, bool(place.player), place.slot, state.v[place.slot].index(piece)
