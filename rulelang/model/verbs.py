"""Moves, and the tables that make each one once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from rulelang.model.operations import spell

if TYPE_CHECKING:
    from rulelang.model.program import Entry, Routine

Role = Literal["action", "option", "choose", "pick", "done", "skip", "order", "narrow"]
_MOST_KEPT = 20_000


class Move(str):
    """One answer to a decision. It is its own text, which no other move of that decision has."""

    __slots__ = ("_args", "_entry", "_verb")
    _verb: Verb
    _args: tuple[Any, ...]
    _entry: Entry | None
    """The card or effect that grants it."""

    @property
    def role(self) -> Role:
        """`skip` declines, `pick` and `done` build a set, `narrow` closes in on a number."""
        return self._verb.role

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


class Verb(dict[Any, Move]):
    """The moves of one action or option, by argument; or by (entry, *arguments) unless it takes exactly one."""

    __slots__ = ("action", "code", "public", "relabelled", "role", "single", "text")
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__

    def __init__(
        self, text: str, role: Role, action: Routine | None = None, code: int = -1, single: bool = False
    ) -> None:
        self.text, self.role, self.action, self.code, self.single = text, role, action, code, single
        self.relabelled: dict[tuple[Any, ...], Move] = {}
        self.public = ""
        """An option's text for the other seats, if it names a piece that they do not all know."""

    def __missing__(self, key: Any) -> Move:
        entry, args = (None, (key,)) if self.single else (key[0], key[1:])
        if len(self) > _MOST_KEPT:
            self.clear()
        card = entry.face.name if entry and entry.face else ""
        move = self[key] = self.move(entry, args, [spell(arg) for arg in args], card)
        return move

    def labelled(self, entry: Entry | None, args: tuple[Any, ...], labels: list[str], card: str) -> Move:
        """As `move`, made once."""
        key = (entry, args, card, *labels)
        if key not in self.relabelled:
            if len(self.relabelled) > _MOST_KEPT // 10:
                self.relabelled.clear()
            self.relabelled[key] = self.move(entry, args, labels, card)
        return self.relabelled[key]

    def move(
        self, entry: Entry | None, args: tuple[Any, ...], labels: list[str], card: str = "", tail: str = ""
    ) -> Move:
        text = f"{self.text} {', '.join(labels)}" + (f" with {card}" if card else "") + tail
        move = Move(" ".join(text.split()))
        move._verb, move._args, move._entry = self, args, entry
        return move


DECLINE = Verb("skip", "skip")[None,]
FINISH = Verb("done", "skip")[None,]
DONE = Verb("done", "done")[None,]
