"""What stays on the table after the rules have cleared it away, so that it can be read: a roll, and a trick."""

from __future__ import annotations

from itertools import groupby, takewhile

from rulelang.engine import State, narration, voice
from rulelang.engine.events import Event
from rulelang.model.table import EVERY_SEAT, Thing, Zone
from rulelang.model.types import TABLE
from rulelang.replays.history import events_of
from rulelang.web.messages import Roll, Trick
from rulelang.wording import spell

_MOST_FACES, _MOST_SAID, _MOST_CARDS, _EVENTS = 20, 2, 8, 200


def rolls(state: State, seat: int | None, since: int) -> list[Roll]:
    """The last that the seat has seen since that event, with what was said just before and after it."""
    seats = None if seat is None else 1 << seat
    seen = [event for event in events_of(state)[since:] if not seats or event.seats & seats]
    last, roller = None, None
    for at, event in enumerate(seen):
        match event.kind, event.data:
            case "begin", (routine, player, _) if routine.sort == "turn":
                roller = player
            case "roll", (die, faces) if faces and not state.program.is_quiet(die.name):
                last = at, roller, die, faces
    if not last:
        return []

    def said(events: list[Event]) -> list[str]:
        near = takewhile(lambda event: event.kind not in ("decision", "begin"), events)
        lines = (narration.line_of(state, event, seats, voice.names(state)) for event in near if event.kind == "say")
        return [line["text"] for line in lines if line]

    at, roller, die, faces = last
    outcome = "; ".join(said(seen[:at][::-1])[:1] + said(seen[at:])[:_MOST_SAID])
    return [Roll(roller and roller.ordinal, state.program.label(die.name), [*map(spell, faces[:_MOST_FACES])], outcome)]


def tricks(state: State) -> list[Trick]:
    moves = [event.data for event in events_of(state)[-_EVENTS:] if event.kind == "move"]
    found: dict[Zone, Trick] = {}
    players: dict[Thing, Thing | None] = {}
    for (origin, zone), run in groupby(moves, lambda move: move[1:]):
        pieces = [move[0] for move in run]
        cards = [(piece.face.name, player.ordinal) for piece in pieces if (player := players.get(piece.thing))]
        if origin.host.kind is TABLE and origin.mask == EVERY_SEAT and 1 < len(cards) == len(pieces) <= _MOST_CARDS:
            found[origin] = Trick(origin.name, cards, zone.player and zone.player.ordinal)
        players |= dict.fromkeys((piece.thing for piece in pieces), origin.player)
    return [*found.values()]
