"""Takes one card out of a `for each` family, so that a variant can change it alone."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from attrs import evolve

from rulelang import limits
from rulelang.syntax import tree as t
from rulelang.variants.definitions import copy, split_off


def family_members(card: t.Card, items: t.Nodes) -> Iterator[tuple[str, t.Text, tuple[t.Expr, ...]]]:
    """Each card's name, the pattern that makes it and its values; nothing if only running the rules would tell."""
    bound = [binding.name.text for binding in card.family or ()]
    choices = [_values(binding.source, items) for binding in card.family or ()]
    for values in itertools.islice(itertools.product(*choices), limits.PIECES):
        spelt = dict(zip(bound, map(_spelling, values), strict=True))
        for pattern in card.names:
            parts = [p if isinstance(p, str) else spelt.get(p.span.text) for p in pattern.parts]
            if None not in parts:
                yield "".join(map(str, parts)), pattern, values


def is_opaque(card: t.Card, items: t.Nodes) -> bool:
    """Whether only running the rules would tell its names. A part that `single_out` left may simply be empty."""
    parts = (item for item in items if isinstance(item, t.Card) and item.span == card.span)
    return not any(next(family_members(part, items), None) for part in parts)


def may_belong(name: str, card: t.Card) -> bool:
    """Whether the name looks like one of the family's."""
    for pattern in card.names:
        words = [part for part in pattern.parts if isinstance(part, str)]
        rest = iter(re.findall(r"\w+", name))
        if words and all(word in rest for word in re.findall(r"\w+", " ".join(words))):
            return True
    return False


def single_out(card: t.Card, pattern: t.Text, values: tuple[t.Expr, ...]) -> t.Nodes:
    """The same cards in the same order, as smaller families, of which one has that card alone, under its plain name."""
    before, own, after = split_off(card, pattern.plain)
    assert isinstance(own, t.Card) and own.family
    family = own.family
    fixed = [evolve(b, source=t.List(b.source.span, (value,))) for b, value in zip(family, values, strict=True)]

    for at, binding in enumerate(family):
        lower, upper = (
            [
                evolve(
                    own,
                    family=(*fixed[:at], evolve(binding, source=source), *family[at + 1 :]),
                    members=copy(own.members),
                )
            ]
            if (source := _beside(binding.source, side, values[at]))
            else []
            for side in "<>"
        )
        before, after = (*before, *lower), (*upper, *after)
    spelt = {binding.name.text: _spelling(value) for binding, value in zip(fixed, values, strict=True)}
    name = "".join(part if isinstance(part, str) else spelt[part.span.text] for part in pattern.parts)
    return (*before, evolve(own, names=(t.Text(pattern.span, (name,)),), family=tuple(fixed)), *after)


def _beside(source: t.Expr, side: str, value: t.Expr) -> t.Expr | None:
    """The values before or after one, if there can be any. What an enum or a setting decides stays a formula."""
    span = source.span
    match source, value:
        case t.Binary(left=t.Number(value=first), word="to", right=t.Number(value=last)), t.Number(value=own):
            first, last = (first, own - 1) if side == "<" else (own + 1, last)
            return t.Binary(span, t.Number(span, first), "to", t.Number(span, last)) if first <= last else None
    if _is_written_out(source):
        listed = _values(source, ())
        at = list(map(_spelling, listed)).index(_spelling(value))
        part = listed[:at] if side == "<" else listed[at + 1 :]
        return t.List(span, tuple(part)) if part else None
    return t.Query(span, _unbounded(source, side), "where", t.Binary(span, t.Literal(span, "it"), side, value))


def _is_written_out(source: t.Expr) -> bool:
    while isinstance(source, t.Binary) and source.word == "-":
        source = source.left
    return isinstance(source, t.List)


def _bound(source: t.Expr) -> t.Binary | None:
    """The condition of `L where it < X` or `L where it > X`."""
    match source:
        case t.Query(word="where", body=t.Binary(left=t.Literal(word="it"), word="<" | ">") as bound):
            return bound
    return None


def _unbounded(source: t.Expr, side: str) -> t.Expr:
    if not isinstance(source, t.Query) or not (bound := _bound(source)):
        return source
    inner = _unbounded(source.source, side)
    return inner if bound.word == side else evolve(source, source=inner)


def _spelling(value: t.Expr) -> str:
    if isinstance(value, t.Name):
        return value.text.replace("_", " ")
    return value.plain if isinstance(value, t.Text) else str(getattr(value, "value", ""))


def _values(source: t.Expr, items: t.Nodes) -> list[t.Expr]:
    if isinstance(source, t.List):
        return [item for item in source.items if isinstance(item, t.Name | t.Number | t.Text)]
    if isinstance(source, t.Name):
        enums = [item for item in items if isinstance(item, t.Enum) and item.name.text == source.text]
        return [member for enum in enums for member in enum.members]
    if isinstance(source, t.Binary) and source.word == "-":
        taken = source.right
        gone = set(map(_spelling, taken.items if isinstance(taken, t.List) else (taken,)))
        return [value for value in _values(source.left, items) if _spelling(value) not in gone]
    if isinstance(source, t.Query) and (bound := _bound(source)) and not _is_written_out(source.source):
        found = _values(source.source, items)
        if (limit := _spelling(bound.right)) in (spelt := list(map(_spelling, found))):
            return found[: spelt.index(limit)] if bound.word == "<" else found[spelt.index(limit) + 1 :]
    if isinstance(source, t.Binary) and source.word == "to":
        ends = [_number(end, items) for end in (source.left, source.right)]
        if ends[0] is not None and ends[1] is not None:
            return [t.Number(source.span, n) for n in range(ends[0], ends[1] + 1)[: limits.PIECES]]
    return []


def _number(expr: t.Expr, items: t.Nodes) -> int | None:
    if isinstance(expr, t.Name):
        expr = next((i.value for i in items if isinstance(i, t.Setting) and i.name.text == expr.text), expr)
    return expr.value if isinstance(expr, t.Number) else None
