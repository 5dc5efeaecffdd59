"""What a sheet did to the cards, told as a variant's edits are."""

from __future__ import annotations

from collections.abc import Iterator

from rulelang.diagnostics import Source, Span
from rulelang.syntax import tree as t
from rulelang.variants.definitions import CARDS, definitions, shape, sort_of, split_off
from rulelang.variants.draft import Edit, Layer, verb_for
from rulelang.variants.families import family_members


def sheet_edits(before: t.Nodes, after: t.Nodes, name: str, layer: Layer) -> Iterator[Edit]:
    old, new = _cards(before), _cards(after)
    sheet = t.File(Span(Source(name, ""), 1, 1, 1, 1), ())
    for title, card in (old | new).items():
        whole = title not in old or title not in new
        pairs = [(old.get(title), new.get(title))]
        if not whole:
            was, now = _lines(old[title]), _lines(new[title])
            pairs = [(was.get(key), now.get(key)) for key in was | now]
        for a, b in pairs:
            if a is not b and shape(a) != shape(b):
                yield Edit(verb_for(a, b), sort_of(card), title, a, b, (b or sheet).span, layer, sheet, whole)


def _cards(items: t.Nodes) -> dict[str, t.Node]:
    cards: dict[str, t.Node] = {}
    for name, node, _ in definitions(item for item in items if isinstance(item, CARDS)):
        if isinstance(node, t.Card) and node.family:
            cards |= {member: node for member, _, _ in family_members(node, items)}
        elif isinstance(node, CARDS):
            cards[name] = split_off(node, name)[1]
    return cards


def _lines(card: t.Node) -> dict[object, t.Node]:
    assert isinstance(card, CARDS)
    members = [member for member in card.members if not isinstance(member, t.Side)]
    return {m.name.text if isinstance(m, t.Property | t.Use) else shape(m): m for m in members}
