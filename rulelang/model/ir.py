"""Typed expressions and statements: the few forms that every line of a rule file comes down to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from attrs import Factory, define, evolve, field, fields, frozen

from rulelang.diagnostics import Span
from rulelang.model.table import Face, Field, ZoneDef
from rulelang.model.types import ANY, FLAG, NOTHING, Kind, Type

if TYPE_CHECKING:
    from rulelang.model.program import Branch, Routine


@define(eq=False)
class Var:
    name: str
    type: Type = ANY
    span: Span | None = field(default=None, repr=False)
    fixed: bool = False
    """It cannot be assigned."""
    used: bool = False
    shared: bool = False
    """It lasts for a whole scenario."""


@define(eq=False, repr=False)
class Proc:
    """What becomes one Python function."""

    index: int
    title: str
    """How errors and explanations name it, or "" for the engine's own."""
    span: Span
    params: list[Var] = Factory(list)
    body: list[Stmt] = Factory(list)
    framed: bool = False
    """It is called as `f(s, None, None, 0, *args)`, and can be resumed from a frame; otherwise as `f(s, *args)`."""
    pauses: bool = False
    """It can reach a decision or an `end`."""
    card: Var | None = None
    """The piece whose ability it is."""
    lists: bool = False
    """It lists an action's moves."""
    wraps: Proc | None = None
    """A function that it calls once, with its own arguments, and that may share its frame."""


@frozen(eq=False)
class Expr:
    type: Type


@frozen(eq=False)
class Const(Expr):
    value: Any


@frozen(eq=False)
class Local(Expr):
    var: Var


@frozen(eq=False)
class Prim(Expr):
    """A Python expression of the compiler's own, with `{0}`, `{1}` for the arguments. Never an author's text."""

    template: str
    args: Sequence[Expr] = ()
    effect: bool = False
    calls: Sequence[Proc] = ()
    """What it may run."""
    pauses: bool = False
    """It may pause even if none of those does."""


@frozen(eq=False)
class Get(Expr):
    field: Field
    thing: Expr
    key: Expr | None = None


@frozen(eq=False)
class GetZone(Expr):
    zone: ZoneDef
    thing: Expr
    key: Expr | None = None


@frozen(eq=False)
class Items(Expr):
    zone: Expr


@frozen(eq=False)
class Every(Expr):
    kind: Kind


@frozen(eq=False)
class Is(Expr):
    thing: Expr
    what: Kind | Face


@frozen(eq=False)
class Logic(Expr):
    word: str
    left: Expr
    right: Expr


@frozen(eq=False)
class Cond(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen(eq=False)
class Loop(Expr):
    """`word` is where, each, total, any, count, first, most, least, highest, lowest or sorted; or keep, which is
    `where` for a list that the rules never see."""

    word: str
    source: Expr
    var: Var
    body: Expr


@frozen(eq=False)
class Call(Expr):
    """A rule or value, with all that hooks it."""

    routine: Routine
    args: Sequence[Expr]


@frozen(eq=False)
class Can(Expr):
    routine: Routine
    args: Sequence[Expr]


@frozen(eq=False)
class Affords(Expr):
    costs: Sequence[Call]


@frozen(eq=False)
class Run(Expr):
    proc: Proc
    args: Sequence[Expr]
    effect: bool = False


@frozen(eq=False)
class Stmt:
    span: Span


Body: TypeAlias = Sequence[Stmt]


@frozen(eq=False)
class Assign(Stmt):
    var: Var
    value: Expr
    always: bool = False
    """It runs even while a scenario skips ahead."""


@frozen(eq=False)
class Declare(Stmt):
    """Makes a name, as none, unless it is there already."""

    var: Var


@frozen(eq=False)
class Store(Stmt):
    target: Get
    value: Expr


@frozen(eq=False)
class Do(Stmt):
    expr: Expr


@frozen(eq=False)
class Told(Stmt):
    """Evaluated only when the game keeps a log."""

    expr: Expr


@frozen(eq=False)
class Cover(Stmt):
    branch: Branch


@frozen(eq=False)
class If(Stmt):
    condition: Expr
    then: Body
    otherwise: Body = ()


@frozen(eq=False)
class Forever(Stmt):
    body: Body


@frozen(eq=False)
class For(Stmt):
    var: Var
    source: Expr
    body: Body


@frozen(eq=False)
class Break(Stmt):
    pass


@frozen(eq=False)
class Return(Stmt):
    value: Expr


@frozen(eq=False)
class Label(Stmt):
    key: object


@frozen(eq=False)
class Goto(Stmt):
    key: object


@frozen(eq=False)
class Ask(Stmt):
    """A decision. `listing` only reads, so that it can be run again when the hidden pieces have been resampled."""

    var: Var
    listing: Body
    offer: Expr
    numeric: bool = True
    """Its moves may end in numbers, too many to offer at once."""


@frozen(eq=False)
class Later(Stmt):
    """Statements that depend on the whole program, filled in when it is woven."""

    body: list[Stmt] = Factory(list)


def local(var: Var) -> Local:
    var.used = True
    return Local(var.type, var)


def const(value: object) -> Const:
    return Const(ANY, value)


def prim(template: str, *args: Expr, type: Type = ANY) -> Prim:
    return Prim(type, template, args)


def effect(span: Span, template: str, *args: Expr, pauses: bool = False) -> Do:
    return Do(span, Prim(NOTHING, template, args, effect=True, pauses=pauses))


def note(span: Span, template: str, *args: Expr) -> Do:
    """A line that adds to a list of moves, and changes nothing in the game."""
    return Do(span, prim(template, *args))


def negation(condition: Expr) -> Expr:
    return prim("(not {0})", condition, type=FLAG)


def pack(items: Sequence[Expr], type: Type = ANY) -> Expr:
    if all(isinstance(item, Const) for item in items):
        return Const(type, tuple(item.value for item in items if isinstance(item, Const)))
    return Prim(type, "(" + "".join(f"{{{i}}}, " for i in range(len(items))) + ")", tuple(items))


def conjunction(conditions: Sequence[Expr]) -> Expr:
    whole = conditions[0] if conditions else TRUE
    for condition in conditions[1:]:
        whole = Logic(FLAG, "and", whole, condition)
    return whole


TRUE, FALSE, NULL = Const(FLAG, True), Const(FLAG, False), const(None)


def parts(node: Expr | Stmt) -> Sequence[Expr | Stmt]:
    """The expressions and statements directly inside."""
    match node:
        case Local() | Const():
            return ()
        case Prim() | Call() | Can() | Run():
            return node.args
        case Get() | GetZone():
            return (node.thing, node.key) if node.key else (node.thing,)
        case Assign() | Return():
            return (node.value,)
        case Do() | Told():
            return (node.expr,)
        case If():
            return (node.condition, *node.then, *node.otherwise)
        case Items():
            return (node.zone,)
        case Is():
            return (node.thing,)
        case Logic():
            return (node.left, node.right)
        case Cond():
            return (node.condition, node.then, node.otherwise)
        case Loop():
            return (node.source, node.body)
        case Affords():
            return node.costs
        case Store():
            return (node.target, node.value)
        case Forever() | Later():
            return node.body
        case For():
            return (node.source, *node.body)
        case Ask():
            return (*node.listing, node.offer)
    return ()


def walk(nodes: Sequence[Expr | Stmt]) -> Iterator[Expr | Stmt]:
    todo = list(nodes)
    while todo:
        node = todo.pop()
        yield node
        todo += parts(node)


def reads(*nodes: Expr) -> set[Var]:
    return {node.var for node in walk(nodes) if isinstance(node, Local)}


def same(a: Any, b: Any, names: Mapping[Var, Var]) -> bool:
    """Whether two expressions are one, but that `a` has the keys of `names` where `b` has their values."""
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(same(x, y, names) for x, y in zip(a, b, strict=True))
    if type(a) is not type(b) or not isinstance(a, Expr):
        return bool(a == b)
    if isinstance(a, Local):
        return names.get(a.var, a.var) is b.var
    return all(same(getattr(a, f.name), getattr(b, f.name), names) for f in fields(type(a))[1:])


def rewritten(node: Any, change: Callable[[Expr], Expr | None]) -> Any:
    """With each outermost expression that `change` has an answer for replaced by that."""
    if isinstance(node, list | tuple):
        return tuple(rewritten(item, change) for item in node)
    if not isinstance(node, Expr) or isinstance(node, Const):
        return node
    if (new := change(node)) or isinstance(node, Local):
        return new or node
    return evolve(node, **{f.name: rewritten(getattr(node, f.name), change) for f in fields(type(node))[1:]})


def substituted(node: Any, names: Mapping[Var, Expr]) -> Any:
    return rewritten(node, lambda part: names.get(part.var) if isinstance(part, Local) else None)
