"""A game's cards one by one, open to change. A definition of several cards is split only if one of them changes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from attrs import Factory, define, evolve

from rulelang import limits
from rulelang.sheets.schema import Names, Schema
from rulelang.sheets.snippets import write_behaviour
from rulelang.sheets.values import Plain, written
from rulelang.syntax import tree as t

Bound = dict[str, t.Expr]


@define(eq=False)
class Design:
    """One card, side or space."""

    name: str
    node: t.Card | t.Side
    """Its definition, as if it stood alone."""
    bound: Bound = Factory(dict)
    """In a family, what each name stands for."""
    front: Design | None = None
    """For a side that is written inside its card."""
    sides: dict[t.Node, Design] = Factory(dict)
    changed: bool = False

    @property
    def kind(self) -> str:
        return self.node.kind.text

    @property
    def is_side(self) -> bool:
        return isinstance(self.node, t.Side)

    def stated(self, column: str) -> t.Expr | None:
        for member in reversed(self.node.members):
            if isinstance(member, t.Property) and member.name.text == column:
                return member.value
        return self.bound.get(column)

    def revise(self, node: t.Card | t.Side) -> None:
        self.node = node
        design: Design | None = self
        while design:
            design.changed, design = True, design.front

    def without(self, column: str) -> t.Nodes:
        return tuple(m for m in self.node.members if not (isinstance(m, t.Property) and m.name.text == column))

    def build(self) -> t.Node:
        members = tuple(self.sides[m].build() if m in self.sides else m for m in self.node.members)
        return evolve(self.node, members=members)


class Deck:
    def __init__(self, items: t.Nodes) -> None:
        self.schema = Schema(items)
        self.designs: dict[str, Design] = {}
        self.names = Names()
        self._items: list[tuple[t.Node, list[Design]]] = []
        self._cards = [item for item in items if isinstance(item, t.Card)]
        for item in items:
            self._items.append((item, list(self._split(item)) if isinstance(item, t.Card | t.Side) else []))

    def items(self) -> t.Nodes:
        result: list[t.Node] = []
        for item, designs in self._items:
            result += [design.build() for design in designs] if any(d.changed for d in designs) else [item]
        return tuple(result)

    def add(self, name: str, node: t.Card | t.Side, front: Design | None = None) -> Design:
        design = self._enter(name, node, {}, front)
        if front:
            front.revise(evolve(front.node, members=(*front.node.members, node)))
        else:
            self._items.append((node, [design]))
        return design

    def cell(self, design: Design, column: str) -> Plain | None:
        """What the card's row holds in the column. A row that says the same changes nothing."""
        if column == "name":
            return design.name
        if column == "kind":
            return design.kind
        if column == "side_of":
            return design.front.name if design.front else None
        if column == "abilities":
            return write_behaviour(design.node.members) or None
        field = self.schema.columns(design.kind).get(column)
        if field is None:
            return None
        if value := design.stated(column):
            return written(design.bound.get(value.text, value) if isinstance(value, t.Name) else value)
        if design.is_side:  # what it does not state comes from its front
            return None
        if field.default is None:
            return 1 if column == "copies" else None
        return written(field.default) if self.schema.is_plain(field.default) else None

    def _enter(self, name: str, node: t.Card | t.Side, bound: Bound, front: Design | None) -> Design:
        design = Design(name, node, bound, front)
        self.designs.setdefault(name, design)
        self.names.add(name)
        if front:
            front.sides[node] = design
        for member in node.members:
            if isinstance(member, t.Side):
                self._enter(self._name(member.name, bound) or member.name.plain, member, bound, design)
        return design

    def _split(self, item: t.Card | t.Side) -> Iterator[Design]:
        if isinstance(item, t.Side):
            yield self._enter(item.name.plain, item, {}, None)
            return
        family = item.family or ()
        ranges = [self._values(binding.source) for binding in family]
        if math.prod(map(len, ranges)) * len(item.names) > limits.PIECES:
            return
        for values in itertools.product(*ranges):
            bound = {binding.name.text: value for binding, value in zip(family, values, strict=True)}
            alone = tuple(evolve(b, source=t.List(b.source.span, (bound[b.name.text],))) for b in family)
            for text in item.names:
                node = evolve(item, names=(text,), family=alone or None)
                yield self._enter(self._name(text, bound) or text.plain, node, bound, None)

    def _values(self, source: t.Expr) -> list[t.Expr]:
        """What a family ranges over. Empty if only the checker can work it out: no row can change such a family."""
        match source:
            case t.List():
                return list(source.items)
            case t.Name(text=enum) if enum in self.schema.enums:
                return [t.Name(source.span, member) for member in self.schema.enums[enum]]
            case t.Name(text=kind) if kind in self.schema.kinds:
                cards = [card for card in self._cards if kind in self.schema.lineage(card.kind.text)]
                return [] if any(card.family for card in cards) else [name for card in cards for name in card.names]
            case t.Binary(word="to"):
                first, last = self._constant(source.left), self._constant(source.right)
                if isinstance(first, int) and isinstance(last, int) and last - first <= limits.PIECES:
                    return [t.Number(source.span, number) for number in range(first, last + 1)]
        return []

    def _constant(self, value: t.Expr) -> Plain:
        return written(self.schema.settings.get(value.text, value) if isinstance(value, t.Name) else value)

    def _name(self, text: t.Text, bound: Bound) -> str | None:
        name = ""
        for part in text.parts:
            if isinstance(part, str):
                name += part
            elif isinstance(part, t.Name):
                value = bound.get(part.text, part)
                spelt = str(self._constant(value))
                name += spelt.replace("_", " ") if isinstance(value, t.Name) else spelt
            else:
                return None
        return name
