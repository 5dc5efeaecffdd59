"""A place in a file, and the nodes round it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from attrs import fields

from rulelang.diagnostics import Span
from rulelang.syntax import tree as t


class Cursor(NamedTuple):
    """Counts as a Span does: from 1, in characters."""

    path: Path
    line: int
    column: int

    def touches(self, span: Span) -> bool:
        return span[1:3] <= (self.line, self.column) <= span[3:]


class Link(NamedTuple):
    node: t.Node
    part: str
    """The field of the node above that holds it."""


Trail = tuple[Link, ...]
"""Nodes from a top-level definition down to a word."""


def trail_to(file: t.File, cursor: Cursor) -> Trail:
    """The way to the innermost name, pronoun or text at the cursor. Empty if there is none."""
    found: Trail = ()
    todo: list[Trail] = [(Link(item, "items"),) for item in file.items if cursor.touches(item.span)]
    while todo:
        trail = todo.pop()
        node = trail[-1].node
        if isinstance(node, t.Name | t.Literal | t.Text) and cursor.touches(node.span) and len(trail) > len(found):
            found = trail
        for part in fields(type(node))[1:]:
            value = getattr(node, part.name)
            children = value if type(value) is tuple else (value,)
            todo += [(*trail, Link(child, part.name)) for child in children if isinstance(child, t.Node)]
    return found
