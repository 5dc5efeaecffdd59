"""The numbers that a condition compares, in words that are made from the condition itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from attrs import evolve, frozen

from rulelang.diagnostics import RulelangError, Span
from rulelang.engine.moves import label
from rulelang.engine.play import Play
from rulelang.engine.veil import Hidden
from rulelang.forms import nodes as ir
from rulelang.forms import operations as ops
from rulelang.forms.woven import Formula, Run, inputs
from rulelang.model.table import Thing, Var
from rulelang.model.types import FLAG, NUMBER, TABLE, Kind
from rulelang.wording import spell, words

UNKNOWN = (Hidden, RulelangError)
"""What working out a part of a condition may raise. It may go wrong where the whole would not have come to it."""
_DEEPEST = 6
"""Values that are looked into."""
_MOST_ITEMS = 200
_SIGNS = {ops.LESS: "<", ops.AT_MOST: "<=", ops.GREATER: ">", ops.AT_LEAST: ">=", ops.EQUAL: "==", ops.SAME: "=="}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_NEEDS = {
    "<": "needs less than",
    "<=": "needs at most",
    ">": "needs more than",
    ">=": "needs at least",
    "==": "needs",
    "!=": "must not be",
}
_ARITHMETIC = {ops.ADD: "plus", ops.SUBTRACT: "minus", ops.MULTIPLY: "times", ops.DIVIDE: "divided by"}


@frozen
class Reader:
    """Works out expressions as a player could, from the values of the names around them."""

    s: Play
    player: Thing
    work_out: Callable[..., Any]
    """Takes a function and its arguments, and raises Hidden if the value rests on a secret."""
    span: Span
    names: Mapping[Var, Any]
    """Any other name holds a secret."""
    named: tuple[Any, ...] = ()
    """The things that the move names, and so need not be named again."""
    depth: int = 0

    def value(self, expr: ir.Expr) -> Any:
        if isinstance(expr, ir.Const):
            return expr.value
        needed = inputs(expr)
        if any(var not in self.names for var in needed):
            raise Hidden
        return self.work_out(Formula(expr, self.span), *[self.names[var] for var in needed])

    def given(self, var: Var, value: Any) -> Reader:
        return evolve(self, names={**self.names, var: value})

    def after(self, lines: Iterable[ir.Assign]) -> Reader:
        reader = self
        for line in lines:
            with suppress(*UNKNOWN):
                reader = reader.given(line.var, reader.value(line.value))
        return reader

    def opened(self, call: ir.Expr) -> tuple[Reader, ir.Expr] | None:
        """The formula of a value that is called, if it is one expression that nothing modifies."""
        routine = call.function.routine if isinstance(call, Run) and self.depth < _DEEPEST else None
        if not (isinstance(call, Run) and routine and call.function is self.s.build.woven.wirings[routine].body):
            return None
        lines = [line for line in call.function.body if not isinstance(line, ir.Cover)]
        if routine.sort != "value" or len(lines) != 1 or not isinstance(lines[0], ir.Return):
            return None
        names = {}
        for param, arg in zip(call.function.params, call.args, strict=True):
            with suppress(*UNKNOWN):
                names[param] = self.value(arg)
        return evolve(self, names=names, depth=self.depth + 1), lines[0].value


class _Part(NamedTuple):
    """A part of a condition, with what it has to come to."""

    reader: Reader
    test: ir.Expr
    wanted: bool = True
    is_one_way: bool = False
    """Another part could hold in its stead."""


def _parts(part: _Part, about: Var | None = None) -> Iterator[_Part]:
    """Those that settle it. With `about`, only those that rest on that name."""
    reader, test, wanted, _ = part
    if about and about not in inputs(test):
        return
    with suppress(*UNKNOWN):
        if ir.is_op(test, ops.NOT):
            assert isinstance(test, ir.Apply)
            yield from _parts(part._replace(test=test.args[0], wanted=not wanted), about)
        elif isinstance(test, ir.Logic):
            needs_both = (test.word == "and") == wanted
            for side in (test.left, test.right) if needs_both or bool(reader.value(test)) != wanted else ():
                yield from _parts(part._replace(test=side, is_one_way=part.is_one_way or not needs_both), about)
        elif isinstance(test, ir.Cond):
            yield from _parts(part._replace(test=test.then if reader.value(test.condition) else test.otherwise), about)
        elif inside := reader.opened(test):
            yield from _parts(part._replace(reader=inside[0], test=inside[1]))
        else:
            yield part


def unmet(reader: Reader, condition: ir.Expr) -> Iterator[_Part]:
    """The parts of a condition that fail, as far as the player can tell."""
    for part in _parts(_Part(reader, condition)):
        with suppress(*UNKNOWN):
            if bool(part.reader.value(part.test)) != part.wanted:
                yield part


def shortfall(reader: Reader, condition: ir.Expr, said: str = "") -> str:
    """The numbers for which a condition fails, but for those that have been `said`."""
    known = Counter(re.findall(r"-?\d+", said.replace(",", "")))
    return "; ".join(dict.fromkeys(filter(None, (_compared(part, known) for part in unmet(reader, condition)))))


def traits(reader: Reader, condition: ir.Expr) -> str:
    """The flags for which a condition fails."""
    flags = (part for part in unmet(reader, condition) if isinstance(part.test, ir.Get | Run))
    found = ((_words(part.reader, part.test), spell(not part.wanted)) for part in flags if part.test.type is FLAG)
    return ", ".join(f"{words}: {value}" for words, value in found)


def tally(reader: Reader, condition: ir.Expr, chosen: Var) -> str:
    """All the numbers by which a condition judges a set, whether they do yet or not."""
    return "; ".join(
        dict.fromkeys(filter(None, (_compared(p, Counter()) for p in _parts(_Part(reader, condition), chosen))))
    )


def left_out(reader: Reader, source: ir.Expr) -> Iterator[tuple[Any, Reader, ir.Expr]]:
    """Each item that a list's `where` drops, with the condition and a reader for it."""
    with suppress(*UNKNOWN):
        if inside := reader.opened(source):
            yield from left_out(*inside)
        elif isinstance(source, ir.Loop) and source.word == "where":
            yield from left_out(reader, source.source)
            kept = reader.value(source)
            for item in reader.value(source.source)[:_MOST_ITEMS]:
                if item not in kept:
                    yield item, evolve(reader.given(source.var, item), named=(item,)), source.body


def amounts(reader: Reader, call: ir.Expr) -> str:
    """The numbers that a call is given, such as how far a list of spaces reaches."""
    terms = (_term(reader, arg) for arg in (call.args if isinstance(call, ir.Apply | Run) else ()))
    return ", ".join(f"{words} {value}" for words, value in filter(None, terms) if words)


def _compared(part: _Part, said: Counter[str]) -> str:
    reader, test, wanted, is_one_way = part
    if not isinstance(test, ir.Apply) or test.op not in _SIGNS or any(ir.is_op(a, ops.ORDINAL) for a in test.args):
        return ""
    sign = _SIGNS[test.op] if wanted else _NEGATED[_SIGNS[test.op]]
    one, other = (_term(reader, side) for side in test.args)
    if one and other and one.words == other.words:
        one, other = (_term(evolve(reader, named=()), side) for side in test.args)
    if other and (not one or (other.words and not one.words)):
        one, other, sign = other, one, _MIRRORED[sign]
    if not one or not other:
        return f"{one.words} {one.value}" if one and one.words else ""
    if not other.words and other.value == 0 and (is_one_way or one.value == 0):
        return ""
    if not Counter([str(one.value), str(other.value)]) - said:
        return ""
    has = f"{one.words or 'it comes to'} {one.value}"
    against = f"{other.words or _NEEDS[sign]} {other.value}"
    if said[str(other.value)]:
        return has
    return against if said[str(one.value)] and other.words else f"{has}, {against}"


class _Term(NamedTuple):
    words: str
    value: int


def _term(reader: Reader, expr: ir.Expr) -> _Term | None:
    """None if it is no number, or one that the player cannot know."""
    with suppress(*UNKNOWN):
        return _Term(_words(reader, expr), reader.value(expr)) if expr.type is NUMBER else None
    return None


def _words(reader: Reader, expr: ir.Expr) -> str:
    match expr:
        case ir.Local():
            return words(expr.var.name)
        case ir.Get(thing=ir.Expr(type=Kind() as kind)):
            return _whose(reader, expr.thing) + reader.s.program.label(expr.field.name, kind)
        case Run() if expr.function.routine:
            whose = _whose(reader, expr.args[0]) if expr.args else ""
            return whose.removeprefix("your ") + reader.s.program.label(expr.function.routine.name)
        case ir.Loop(word="total" | "highest" | "lowest"):
            return f"{expr.word} {_words(reader, expr.body) if expr.body.type is NUMBER else ''}".removesuffix(
                " it"
            ).strip()
        case ir.Apply(op=ops.LENGTH, args=[ir.Items(zone=ir.GetZone() as zone)]):
            return f"number in {_whose(reader, zone.thing)}{words(zone.zone.name)}"
        case ir.Loop(word="count") | ir.Apply(op=ops.LENGTH):
            return "count"
        case ir.Apply(op=ops.USES):
            return "times used"
        case ir.Apply(op=ops.BOUNDED):
            return _words(reader, expr.args[0])
        case ir.Apply(args=[left, right]) if expr.op in _ARITHMETIC:
            with suppress(Hidden):
                if expr.op in (ops.ADD, ops.SUBTRACT) and reader.value(right) == 0:
                    return _words(reader, left)
            sides = [_words(reader, side) for side in (left, right)]
            if any(sides):
                spelt = [words or str(reader.value(side)) for words, side in zip(sides, (left, right), strict=True)]
                return f" {_ARITHMETIC[expr.op]} ".join(spelt)
        case ir.Apply() if name := next((name for name, op in ops.FUNCTIONS.items() if op is expr.op), ""):
            return "" if expr.op in (ops.MIN, ops.MAX) else words(name)
        case ir.Apply():
            return next((words(name) for name, op in ops.NAMES.items() if op is expr.op), "")
    return ""


def _whose(reader: Reader, expr: ir.Expr) -> str:
    with suppress(Hidden):
        thing = reader.value(expr)
        if thing is reader.player:
            return "your "
        if isinstance(thing, Thing) and thing.kind is not TABLE and thing not in reader.named:
            return f"{label(reader.s, thing, reader.player.bit)}'s "
    return ""
