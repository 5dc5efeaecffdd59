"""The log as data. Each event says which seats may read it, and each piece in it which seats knew it then.

| kind | data |
|---|---|
| begin | routine (a phase, turn or step), current player, round |
| decision | Decision |
| say | phrase |
| move | piece, origin, destination |
| set | thing, field, key, old value, new value |
| become | piece before, piece after |
| reveal | pieces |
| shuffle | zone |
| roll | die, faces |
| random | the item |
| eliminate | player |
| put | face, origin, destination: the next move of a piece is made outside the rules |
| ability | entry, its piece: a hook ran |
| chance | source, use, outcome by name (a shuffle's is a tuple, top first). No seat may read it. |
| order | zone, use, the pieces as a shuffle left them. No seat may read it. |
| enter, leave | function, arguments or result. Only when tracing; `end` skips the `leave`s. No seat may read these. |
| modify | entry, value before, value after; follows its value's `leave`. Only when tracing. |
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulelang import limits
from rulelang.engine.moves import Move
from rulelang.engine.sightings import Seen, frozen
from rulelang.forms.checked import Site
from rulelang.forms.nodes import Cover
from rulelang.kernel import slots
from rulelang.kernel.machine import Machine
from rulelang.kernel.records import Entry, Rule, Things, Values
from rulelang.kernel.things import field_readers
from rulelang.model.table import EVERY_SEAT, NO_SEAT, Die, Face, Field, Thing, Zone
from rulelang.wording import spell

_EVENT = 10
"""What one costs of the log's budget."""


class Event(NamedTuple):
    kind: str
    seats: int
    data: tuple[Any, ...]
    cause: Seen | None = None
    """The card whose hook was running, and had asked nothing yet."""


class Decision(NamedTuple):
    player: Thing
    move: Move
    args: tuple[Any, ...]
    card: Seen | None
    """The piece that granted or asked it."""
    options: int
    site: Site
    by_rules: bool
    """The rules answered it, so it is not one of the game's decisions."""

    @property
    def is_by_choice(self) -> bool:
        """Whether it took a click or a key, which a pass with no other option does not."""
        return not (self.options == 1 and self.move.role in ("skip", "done"))


class Scribe:
    """The observer that keeps a log. It has a budget of its own, so that keeping one changes nothing in the game."""

    __slots__ = ("cause", "events", "fuel", "reached")

    def __init__(self, events: list[Event], reached: set[Cover] | None = None) -> None:
        self.events, self.fuel, self.reached = events, limits.STEPS, reached
        self.cause: Seen | None = None

    def log(self, kind: str, seats: int, *data: object) -> None:
        """Once the budget is spent, it keeps only decisions until someone is asked again."""
        if self.fuel > 0 or kind in ("decision", "put"):
            self.events.append(Event(kind, seats, data, self.cause))
            if kind != "chance":  # an outcome is never parted from the roll or the shuffle that follows it
                self.spent(_EVENT)

    def has_room(self) -> bool:
        return self.fuel > 0

    def spent(self, steps: int) -> None:
        if 0 < self.fuel <= steps:
            self.events.append(
                Event("say", EVERY_SEAT, ("(too much happens to be told: the log goes on at the next move)",))
            )
        self.fuel -= steps

    def moved(self, s: Machine, pieces: Things, origin: Zone, zone: Zone, seats: int) -> None:
        v = s.v
        for piece in pieces:
            on_top = EVERY_SEAT if zone.shows_top and v[zone.slot][0] is piece else NO_SEAT
            self.log("move", EVERY_SEAT, Seen(piece, v[piece.side], v[piece.known] | seats | on_top), origin, zone)

    def shuffled(self, s: Machine, zone: Zone, use: int) -> None:
        order = s.v[zone.slot]
        self.log("chance", NO_SEAT, zone.name, use, tuple(piece.name for piece in order))
        self.log("order", NO_SEAT, zone, use, order)
        self.log("shuffle", EVERY_SEAT, zone)

    def revealed(self, s: Machine, pieces: Things, seats: int) -> None:
        shown = tuple(frozen(s.v, piece)._replace(holder=s.v[piece.at].player) for piece in pieces)
        self.log("reveal", seats, shown)

    def turned(self, s: Machine, piece: Thing, old: Face) -> None:
        self.log("become", s.v[piece.known], Seen(piece, old, s.v[piece.known]), frozen(s.v, piece))

    def storing(self, s: Machine, thing: Thing, field: Field, key: Thing | None, value: Any) -> None:
        v = s.v
        old = v[getattr(thing, field.attribute) + (key.index if key else 0)]
        if old != value:
            seats = field_readers(v, thing, field)
            self.log("set", seats, frozen(v, thing), field, key, frozen(v, old), frozen(v, value))

    def drew(self, source: str, use: int, items: Sequence[Any], item: Any) -> None:
        name = spell(item)
        copy = [other for other in items if spell(other) == name].index(item)
        self.log("chance", NO_SEAT, source, use, f"{name}\t{copy}" if copy else name)

    def rolled(self, die: Die, faces: Values, seats: int) -> None:
        self.log("roll", seats, die, faces)

    def picked(self, s: Machine, item: Any) -> None:
        self.log("random", NO_SEAT, frozen(s.v, item))

    def eliminated(self, player: Thing) -> None:
        self.log("eliminate", EVERY_SEAT, player)

    def began(self, s: Machine, rule: Rule) -> None:
        self.log("begin", EVERY_SEAT, rule.source, s.v[slots.CURRENT], s.v[slots.ROUND])

    def said(self, s: Machine, text: Any, seats: int) -> None:
        self.log("say", seats, frozen(s.v, text))

    def fired(self, s: Machine, entry: Entry) -> None:
        card = frozen(s.v, entry.this)
        self.cause = card if isinstance(card, Seen) else None
        self.log("ability", self.cause.seats if self.cause else EVERY_SEAT, entry, card)

    def credit(self, card: Seen | None) -> Seen | None:
        """Makes it the cause of what follows, and gives the one that was."""
        card, self.cause = self.cause, card
        return card

    def modified(self, s: Machine, entry: Entry, before: Any, after: Any) -> None:
        self.log("modify", NO_SEAT, entry, frozen(s.v, before), frozen(s.v, after))

    def traced(self, s: Machine, kind: str, function: Any, values: Any) -> None:
        self.log(kind, NO_SEAT, function, frozen(s.v, values))

    def covered(self, branch: Cover) -> None:
        if self.reached is not None:
            self.reached.add(branch)

    def decided(
        self, s: Machine, player: Thing, move: Move, options: int, site: Site, card: Thing | None, by_rules: bool
    ) -> None:
        seen = frozen(s.v, move.card if move.action and move.action.is_granted else card)
        seen = seen if isinstance(seen, Seen) else None
        seats = player.bit | (NO_SEAT if site.secret else seen.seats if seen else EVERY_SEAT)
        self.log("decision", seats, Decision(player, move, frozen(s.v, move.arguments), seen, options, site, by_rules))

    def widen(self, s: Machine, at: int) -> None:
        """Once a move has played out, whoever now knows its pieces may read their names in it."""
        kind, seats, (decision,), _ = self.events[at]

        def now(item: Any) -> Any:
            return item._replace(seats=item.seats | s.v[item.thing.known]) if isinstance(item, Seen) else item

        card = now(decision.card)
        if card and not decision.site.secret and decision.move.role != "skip":
            seats |= card.seats
        self.events[at] = Event(kind, seats, (decision._replace(args=tuple(map(now, decision.args)), card=card),))
