"""What the lab needs to know of a game's cards: which there are, and the functions that make them do something."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulelang.engine import Game
from rulelang.loading import origin_of
from rulelang.model.ir import Proc
from rulelang.model.program import Hook, Program
from rulelang.model.table import Face, Thing
from rulelang.syntax import tree as t


class Behaviour(NamedTuple):
    """A function of a hook or an override, which cards may share."""

    what: Literal["trigger", "modify", "cannot", "action", "override"]
    proc: Proc
    """What runs when it is used. A `cannot` has only its test, and an action only the listing of its moves."""
    hook: Hook | None = None
    overrides: str = ""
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
    """Those that cards have of their own. What is written in a kind is a rule of the game."""

    def __init__(self, game: Game) -> None:
        kinds = [item for item in origin_of(game).assembly.items if isinstance(item, t.Kind)]
        self._written_in = {line.span: kind.name.text for kind in kinds for line in kind.members}
        cards = [copies[0] for copies in cards_of(game.program).values()]
        self.of = {card.name: [b for face in card.faces for b in self._own(face)] for card in cards}
        self.all = list({b.proc: b for own in self.of.values() for b in own}.values())
        self.active = {name for name, own in self.of.items() if not all(restricts(b.hook) for b in own)}
        """The cards that have something to use."""

    def _own(self, face: Face) -> Iterator[Behaviour]:
        for hook, _, _ in face.hooks:
            if hook.span in self._written_in:
                continue
            if hook.action and hook.action.listing:
                yield Behaviour("action", hook.action.listing, hook)
            elif hook.point.moment == "cannot" and hook.test:
                yield Behaviour("cannot", hook.test, hook)
            elif hook.body:
                yield Behaviour("modify" if hook.point.moment == "modify" else "trigger", hook.body, hook)
        for routine, version in face.overrides.items():
            if version.entry and version.span not in self._written_in:
                by_kind = {self._written_in.get(other.span): other.entry for other in routine.overrides}
                usual = next((entry for kind in face.kind.lineage() if (entry := by_kind.get(kind.name))), routine.body)
                yield Behaviour("override", version.entry, None, routine.name, usual)


def restricts(hook: Hook | None) -> bool:
    """Whether it only keeps its own card out of an action, which is no use of the card."""
    routine = hook and hook.point.routine
    return bool(
        hook and routine and hook.point.moment == "cannot" and hook.position is not None and routine.sort == "action"
    )
