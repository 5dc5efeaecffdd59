"""What every node has, and how to visit them all."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from attrs import fields, frozen

from rulelang.diagnostics import Span


@frozen(eq=False)
class Node:
    span: Span


def walk(node: object) -> Iterator[Node]:
    """Every node in a node or a tuple of them, outermost first, in the order written."""
    todo = [node]
    while todo:
        item = todo.pop()
        if isinstance(item, Node):
            yield item
            todo += [getattr(item, f.name) for f in fields(type(item))[:0:-1]]
        elif type(item) is tuple:
            todo += item[::-1]


Nodes: TypeAlias = tuple[Node, ...]
