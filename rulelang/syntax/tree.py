"""The syntax tree: one frozen class for each rule of grammar.lark, with its fields in the rule's order."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from attrs import field, fields, frozen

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


# Expressions


@frozen(eq=False)
class Expr(Node):
    pass


@frozen(eq=False)
class Name(Expr):
    text: str


@frozen(eq=False)
class Number(Expr):
    value: int


@frozen(eq=False)
class Text(Expr):
    parts: tuple[str | Expr, ...]

    @property
    def plain(self) -> str:
        """The text, with each `{...}` as written."""
        return "".join(p if isinstance(p, str) else "{" + p.span.text + "}" for p in self.parts)


@frozen(eq=False)
class Literal(Expr):
    word: str


@frozen(eq=False)
class List(Expr):
    items: Exprs


@frozen(eq=False)
class Call(Expr):
    name: Name
    args: Exprs


@frozen(eq=False)
class Attribute(Expr):
    target: Expr
    name: Name


@frozen(eq=False)
class Subscript(Expr):
    target: Expr
    index: Expr


@frozen(eq=False)
class Negate(Expr):
    operand: Expr


@frozen(eq=False)
class Unary(Expr):
    word: str
    operand: Expr


@frozen(eq=False)
class Binary(Expr):
    left: Expr
    word: str
    right: Expr


@frozen(eq=False)
class Test(Expr):
    operand: Expr
    word: str
    name: Name


@frozen(eq=False)
class Emptiness(Expr):
    operand: Expr
    word: str


@frozen(eq=False)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen(eq=False)
class Named(Expr):
    source: Expr
    name: Name


@frozen(eq=False)
class Query(Expr):
    source: Expr
    word: str
    body: Expr


@frozen(eq=False)
class Fold(Expr):
    word: str
    body: Expr
    source: Expr


@frozen(eq=False)
class AllHave(Expr):
    source: Expr
    body: Expr


@frozen(eq=False)
class Roll(Expr):
    first: Expr
    die: Name | None


@frozen(eq=False)
class Subset(Expr):
    word: str
    amount: Expr | None
    source: Expr


@frozen(eq=False)
class TypedSlot(Expr):
    name: Name
    kind: Name


@frozen(eq=False)
class Event(Node):
    name: Name
    pattern: Exprs
    by: Expr | None


@frozen(eq=False)
class During(Expr):
    event: Event


@frozen(eq=False)
class NamedType(Node):
    name: Name


@frozen(eq=False)
class NestedType(Node):
    word: str
    item: Type


# Statements


@frozen(eq=False)
class Stmt(Node):
    pass


@frozen(eq=False)
class Block(Node):
    statements: tuple[Stmt, ...]


@frozen(eq=False)
class Evaluate(Stmt):
    expr: Expr


@frozen(eq=False)
class Assign(Stmt):
    target: Expr
    word: str
    value: Expr


@frozen(eq=False)
class Let(Stmt):
    name: Name
    type: Type | None
    value: Expr


@frozen(eq=False)
class Branching(Stmt):
    """A statement that may take an `otherwise`."""

    otherwise: Block | None = field(default=None, kw_only=True)


@frozen(eq=False)
class If(Branching):
    condition: Expr
    body: Block


@frozen(eq=False)
class Otherwise(Stmt):
    condition: Expr | None
    body: Block


@frozen(eq=False)
class For(Stmt):
    name: Name
    source: Expr
    body: Block


@frozen(eq=False)
class Repeat(Stmt):
    count: Expr
    body: Block


@frozen(eq=False)
class While(Stmt):
    condition: Expr
    body: Block


@frozen(eq=False)
class Stop(Stmt):
    value: Expr | None = None


@frozen(eq=False)
class StopRepeating(Stmt):
    pass


@frozen(eq=False)
class Nothing(Stmt):
    pass


@frozen(eq=False)
class Move(Stmt):
    what: Expr
    word: str
    zone: Expr


@frozen(eq=False)
class Shuffle(Stmt):
    zone: Expr


@frozen(eq=False)
class Reveal(Stmt):
    what: Expr
    audience: Expr | None


@frozen(eq=False)
class Say(Stmt):
    text: Text
    audience: Expr | None


@frozen(eq=False)
class Become(Stmt):
    piece: Expr
    side: Text


@frozen(eq=False)
class Try(Branching):
    calls: Expr


@frozen(eq=False)
class OneStep(Stmt):
    body: Block


@frozen(eq=False)
class AsUsual(Stmt):
    args: Exprs | None


@frozen(eq=False)
class End(Stmt):
    name: Name
    after: Name | None


@frozen(eq=False)
class ScriptStep(Stmt):
    number: Number
    body: Block


@frozen(eq=False)
class GoTo(Stmt):
    number: Number


@frozen(eq=False)
class Step(Stmt):
    name: Name
    body: Block


@frozen(eq=False)
class Turns(Stmt):
    word: str
    starter: Expr | None
    until: Expr | None
    body: Block


@frozen(eq=False)
class Lasting(Stmt):
    scope: Name | None
    player: Expr | None
    members: Nodes


@frozen(eq=False)
class Grant(Node):
    piece: Expr
    use: Use


@frozen(eq=False)
class Require(Stmt):
    name: Name | None
    condition: Expr
    reason: Text | None


@frozen(eq=False)
class CostsLine(Stmt):
    calls: Exprs


@frozen(eq=False)
class Limit(Stmt):
    count: Expr | None
    scope: Name


@frozen(eq=False)
class HooksFrom(Stmt):
    player: Expr


@frozen(eq=False)
class Asker(Node):
    player: Expr | None
    optional: bool


@frozen(eq=False)
class Choose(Branching):
    asker: Asker
    target: Expr
    source: Expr
    such_that: Expr | None
    prompt: Text | None
    body: Block | tuple[()]


@frozen(eq=False)
class Option(Node):
    text: Text
    costs: Exprs | None
    condition: Expr | None
    body: Block


@frozen(eq=False)
class Menu(Branching):
    asker: Asker
    prompt: Text | None
    options: tuple[Option, ...]


@frozen(eq=False)
class May(Branching):
    asker: Asker
    option: Option


@frozen(eq=False)
class Do(Branching):
    asker: Asker
    word: str | None
    names: Names


@frozen(eq=False)
class Put(Stmt):
    count: Number | None
    names: Texts
    owner: Name | None
    word: str
    zone: Expr


# Hooks


@frozen(eq=False)
class Hook(Node):
    pass


@frozen(eq=False)
class Trigger(Hook):
    word: str
    event: Event
    during: tuple[Event, ...]
    condition: Expr | None
    limit: Limit | None
    body: Block


@frozen(eq=False)
class Cannot(Hook):
    event: Event
    during: tuple[Event, ...]
    condition: Expr | None
    reason: Text | None


@frozen(eq=False)
class Modify(Hook):
    event: Event
    word: str
    amount: Expr
    during: tuple[Event, ...]
    condition: Expr | None


@frozen(eq=False)
class Whenever(Hook):
    condition: Expr
    limit: Limit | None
    body: Block


# Definitions


@frozen(eq=False)
class File(Node):
    items: Nodes


@frozen(eq=False)
class Game(Node):
    title: Text
    lines: Nodes


@frozen(eq=False)
class Seats(Node):
    least: Number
    most: Number | None


@frozen(eq=False)
class About(Node):
    text: Text


@frozen(eq=False)
class GroupBy(Node):
    names: Names


@frozen(eq=False)
class Automatic(Node):
    name: Text
    condition: Expr | None


@frozen(eq=False)
class Language(Node):
    version: Number


@frozen(eq=False)
class Include(Node):
    path: Text


@frozen(eq=False)
class Setting(Node):
    name: Name
    value: Expr


@frozen(eq=False)
class Enum(Node):
    name: Name
    members: Names


@frozen(eq=False)
class Die(Node):
    name: Name
    faces: Exprs


@frozen(eq=False)
class Path(Node):
    stops: Texts


@frozen(eq=False)
class Map(Node):
    name: Name
    paths: tuple[Path, ...]


@frozen(eq=False)
class Ending(Node):
    name: Name
    condition: Expr


@frozen(eq=False)
class Kind(Node):
    name: Name
    parent: Name | None
    members: Nodes


@frozen(eq=False)
class PlayerBlock(Node):
    members: Nodes


@frozen(eq=False)
class Field(Node):
    private: str | None
    name: Name
    index: Name | None
    type: Type | None
    default: Expr | None


@frozen(eq=False)
class Zone(Node):
    names: Names
    index: Name | None
    kind: Name
    sight: str
    refill: Name | None


@frozen(eq=False)
class Works(Node):
    zones: Names
    condition: Expr | None


@frozen(eq=False)
class Binding(Node):
    name: Name
    source: Expr


@frozen(eq=False)
class Card(Node):
    kind: Name
    names: Texts
    family: tuple[Binding, ...] | None
    members: Nodes


@frozen(eq=False)
class Side(Node):
    kind: Name
    name: Text
    members: Nodes


@frozen(eq=False)
class SharedSide(Node):
    name: Text


@frozen(eq=False)
class Property(Node):
    name: Name
    value: Expr


@frozen(eq=False)
class Use(Node):
    name: Name
    args: Exprs


@frozen(eq=False)
class Param(Node):
    name: Name
    type: Type | None
    default: Expr | None
    source: Expr | None


@frozen(eq=False)
class Ability(Node):
    name: Name
    params: tuple[Param, ...]
    kind: Name | None
    text: Text | None
    members: Nodes


@frozen(eq=False)
class Formula(Node):
    expr: Expr


@frozen(eq=False)
class Routine(Node):
    word: str
    name: Name
    params: tuple[Param, ...]
    gives: Type | None
    offered: Name | None
    body: Block | Formula


@frozen(eq=False)
class Group(Node):
    name: Name
    body: Block | tuple[()]


@frozen(eq=False)
class Display(Node):
    name: Name
    hints: Nodes


@frozen(eq=False)
class Fact(Node):
    label: Text
    value: Expr


@frozen(eq=False)
class Hide(Node):
    names: Names


# Scenarios


@frozen(eq=False)
class Invariant(Node):
    name: Text
    condition: Expr


@frozen(eq=False)
class Scenario(Node):
    name: Text
    lines: Nodes


@frozen(eq=False)
class Seed(Node):
    value: Number


@frozen(eq=False)
class Arrange(Node):
    word: str
    player: Name | None
    body: Block


@frozen(eq=False)
class Chance(Node):
    source: Expr
    outcomes: Exprs


@frozen(eq=False)
class Start(Node):
    step: Name | None = None
    player: Name | None = None


@frozen(eq=False)
class Plays(Node):
    player: Name
    moves: Texts


@frozen(eq=False)
class Expect(Node):
    condition: Expr


@frozen(eq=False)
class ExpectMove(Node):
    player: Expr
    word: str
    move: Text
    because: Name | None


# Variants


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


Type: TypeAlias = NamedType | NestedType
Nodes: TypeAlias = tuple[Node, ...]
Exprs: TypeAlias = tuple[Expr, ...]
Names: TypeAlias = tuple[Name, ...]
Texts: TypeAlias = tuple[Text, ...]
