"""The lines with which a variant changes a game."""

from __future__ import annotations

from attrs import frozen

from rulelang.syntax.tree.expressions import Attribute, Expr, Name, Names, Text, Texts
from rulelang.syntax.tree.node import Node, Nodes
from rulelang.syntax.tree.statements import Block


@frozen(eq=False)
class Variant(Node):
    title: Text
    base: Name | Text


@frozen(eq=False)
class Set(Node):
    name: Name
    value: Expr


@frozen(eq=False)
class Replace(Node):
    definition: Node


@frozen(eq=False)
class Remove(Node):
    word: str | None
    target: Name | Text | Attribute


@frozen(eq=False)
class RemovePath(Node):
    stops: Texts


@frozen(eq=False)
class RemoveWhenever(Node):
    condition: Expr


@frozen(eq=False)
class Change(Node):
    target: Name | Text
    lines: Nodes


@frozen(eq=False)
class AddMembers(Node):
    names: Names


@frozen(eq=False)
class Waive(Node):
    word: str
    name: Name | None


@frozen(eq=False)
class AddStep(Node):
    name: Name
    word: str
    anchor: Name
    body: Block


@frozen(eq=False)
class MoveStep(Node):
    name: Name
    word: str
    anchor: Name
