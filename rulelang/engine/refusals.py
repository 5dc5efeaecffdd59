"""Why a move is not offered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import frozen

from rulelang.diagnostics import Span
from rulelang.engine import events, hooks
from rulelang.engine.machine import Machine
from rulelang.engine.options import label
from rulelang.model.program import Entry, Routine, Subset
from rulelang.model.table import Thing
from rulelang.model.verbs import Move


@frozen
class Refusal:
    move: str
    name: str
    """The requirement's name; or `limit`, `cannot`, `options` or `elsewhere`."""
    reason: str
    span: Span | None

    def __str__(self) -> str:
        return f"{self.move}: {self.reason}"


def forbidden(s: Machine, entry: Entry, args: tuple[Any, ...], player: Thing | None) -> tuple[str, Any, Span | None]:
    """The refusal of a `cannot`, which names no card that the player does not know."""
    card, hook = entry.this, entry.hook
    if card and card.is_piece and not s.v[card.known] & (player or s.asked or card).bit:
        return "cannot", "a hidden card forbids it", None
    assert hook.body
    reason = s.fns[hook.body.index](s, entry, args)
    return "cannot", reason or f"{entry.face.name if entry.face else 'a rule'} forbids it", hook.span


def _at_hand(s: Machine, player: Thing) -> Iterator[tuple[Routine, Entry | None]]:
    for place in s.site.actions if s.site else ():
        if place.sort == "action":
            yield place, None
        yield from ((member, None) for member in place.members)
        for entry in s.v[place.points["action"].slot] if "action" in place.points else ():
            if hooks.holder(s.v, entry) in (player, None) and hooks.awake(s, entry):
                yield entry.hook.action, entry


def _words(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())


def why_not(s: Machine, text: str) -> list[Refusal]:
    player, typed = s.asked, _words(text)
    if not player:
        return []
    found: list[Refusal] = []
    here = list(_at_hand(s, player))
    for action, entry in here:
        verb = _words(action.name)
        if f"{typed} ".startswith(f"{verb} ") or verb.startswith(typed):
            found += _refusals(s, action, entry, player, typed)
    for action in () if found else s.program.routines.values():
        if action.sort == "action" and f"{typed} ".startswith(_words(action.name) + " ") and (action, None) not in here:
            found.append(
                Refusal(_words(action.name), "elsewhere", "it is not one of the actions of this moment", action.span)
            )
    return list(dict.fromkeys(found))


def of_set(s: Machine, move: Move, names: list[str], meant: Callable[[str, Iterable[str]], list[str]]) -> list[Refusal]:
    """What the rules have against an offered action with just this set."""
    action, entry, player = move._verb.action, move._entry, s.asked
    if not (player and action and action.options and action.sources and isinstance(action.sources[-1], Subset)):
        return []
    pool = next(list(args[-1]) for args in s.evaluate(action.options, player, entry) if args[:-1] == move._args)
    text, chosen = f"{move}: {', '.join(names)}", []
    for name in names:
        labels = {label(s, item, player.bit): item for item in pool}
        if len(found := meant(name, labels)) != 1:
            reason = f"`{name}` is not one of the options ({'; '.join(labels) or 'none is left'})"
            return [Refusal(text, "options", reason, action.span)]
        chosen.append(labels[found[0]])
        pool.remove(chosen[-1])
    return _refused(s, text, action, (*move._args, tuple(chosen), player, entry), player)


def _refused(s: Machine, text: str, action: Routine, args: tuple[Any, ...], player: Thing) -> list[Refusal]:
    if not (refusal := s.evaluate(action.refusal, *args) if action.refusal else None):
        return []
    name, reason, span = refusal
    return [Refusal(text, name, events.readable(events.frozen(s.v, reason), player.bit), span)]


def _refusals(s: Machine, action: Routine, entry: Entry | None, player: Thing, typed: str) -> Iterator[Refusal]:
    assert action.options
    verb = action.name.replace("_", " ").strip()
    card = f" with {label(s, entry.this, player.bit)}" if entry and entry.this else ""
    picks = bool(action.sources) and isinstance(action.sources[-1], Subset)
    named = [
        (
            f"{verb} {', '.join(label(s, arg, player.bit) for arg in (args[:-1] if picks else args))}".strip() + card,
            args,
        )
        for args in s.evaluate(action.options, player, entry)
    ]
    matching = [pair for pair in named if _words(pair[0]) == typed] or [
        p for p in named if _words(p[0]).startswith(typed)
    ]
    offered = set(s.offered)
    for move, args in matching:
        if move in offered:
            continue
        if refused := _refused(s, move, action, (*args, player, entry), player):
            yield from refused
        elif picks:
            yield Refusal(move, "options", f"there is no legal choice of {action.params[-1].name}", action.span)
    if not matching and action.params and not (" with " in typed and card and not typed.endswith(_words(card))):
        listed = "; ".join(dict.fromkeys(move for move, _ in named[:8]))
        what = action.params[0].name.replace("_", " ")
        reason = f"that is not one of its options ({listed})" if named else f"there is no {what} to choose"
        yield Refusal(typed if named else verb + card, "options", reason, action.span)
