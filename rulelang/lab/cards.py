"""What the lab needs to know of a game's cards: which there are, and the functions that make them do something."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulelang.model.ir import Proc
from rulelang.model.program import Hook, Program, Routine
from rulelang.model.table import Face, Thing


class Behaviour(NamedTuple):
    """A function of a hook or an override, which cards may share."""

    what: Literal["trigger", "modify", "cannot", "action", "override"]
    proc: Proc
    """What runs when it is used. A `cannot` has only its test, and an action only the listing of its moves."""
    hook: Hook | None = None
    usual: Proc | None = None
    """What a card without the override would run."""


def cards_of(program: Program) -> dict[str, list[Thing]]:
    """The copies of each card, in the order written."""
    cards: dict[str, list[Thing]] = {}
    for thing in program.things:
        if thing.is_piece:
            cards.setdefault(thing.name, []).append(thing)
    return cards


class Behaviours:
    """Those that cards have of their own. What every card of a kind does is a rule of the game."""

    def __init__(self, program: Program) -> None:
        self._cards = [copies[0] for copies in cards_of(program).values()]
        self._faces = list({face: None for card in self._cards for face in card.faces})
        self.of = {card.name: [b for face in card.faces for b in self._own(face)] for card in self._cards}
        self.all = list({b.proc: b for own in self.of.values() for b in own}.values())
        self.active = {card.name for card in self._cards if self._is_active(card)}
        """The cards that have something to use."""

    def _is_active(self, card: Thing) -> bool:
        return any(face.abilities for face in card.faces) or any(not restricts(b.hook) for b in self.of[card.name])

    @staticmethod
    def _is_inherited(face: Face, written: Hook | Routine) -> bool:
        span, card = written.span, face.span
        if card and span.source is card.source and card.line <= span.line <= card.end_line:
            return False
        title = written.title if isinstance(written, Hook) else written.body.title
        return '"' not in title and not (isinstance(written, Hook) and written.ability)

    def _own(self, face: Face) -> Iterator[Behaviour]:
        for hook, _, _ in face.hooks:
            if self._is_inherited(face, hook):
                continue
            if hook.action and hook.action.listing:
                yield Behaviour("action", hook.action.listing, hook)
            elif hook.point.moment == "cannot" and hook.test:
                yield Behaviour("cannot", hook.test, hook)
            elif hook.body:
                yield Behaviour("modify" if hook.point.moment == "modify" else "trigger", hook.body, hook)
        for routine, version in face.overrides.items():
            if version.entry and not self._is_inherited(face, version):
                yield Behaviour("override", version.entry, usual=self._usual(face, routine))

    def _usual(self, face: Face, routine: Routine) -> Proc:
        for other in self._faces:
            version = other.overrides.get(routine)
            if other.kind is face.kind and version and version.entry and self._is_inherited(other, version):
                return version.entry
        return routine.body


def restricts(hook: Hook | None) -> bool:
    """Whether it only keeps its own card out of an action, which is no use of the card."""
    routine = hook and hook.point.routine
    return bool(
        hook and routine and hook.point.moment == "cannot" and hook.position is not None and routine.sort == "action"
    )
