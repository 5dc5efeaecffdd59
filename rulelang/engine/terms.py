"""A number as the sum of its parts, each with a name in words. The parts are read from the value's own formula."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from rulelang.compiler.weave.loom import ARGS, ENTRY, SO_FAR
from rulelang.diagnostics import Span
from rulelang.engine.events import Scribe
from rulelang.engine.formulas import FAILURES, Formulas, Names, Unworkable
from rulelang.engine.play import Play
from rulelang.engine.veil import Hidden, Veil
from rulelang.forms import checked as ck
from rulelang.forms import nodes as ir
from rulelang.forms import operations as ops
from rulelang.forms.traversal import parts
from rulelang.kernel import hooks
from rulelang.kernel.machine import Machine
from rulelang.kernel.records import Entry
from rulelang.model.table import Field, Thing, Var
from rulelang.model.types import NUMBER, TABLE, Kind, ListOf
from rulelang.wording import kind_words, spell, words

_DEEPEST = 8
_MOST_ZEROS = 3
_BASE = "base"
_SIGNS = {ops.ADD: "+", ops.SUBTRACT: "−", ops.MULTIPLY: "×", ops.DIVIDE: "÷"}
_PAIRS = {ops.MIN: "the lower of {} and {}", ops.MAX: "the higher of {} and {}"}


@frozen
class Term:
    label: str
    amount: int
    parts: tuple[Term, ...] = ()
    """If there are any, they add up to the amount."""
    basis: tuple[Term, ...] = ()
    """Numbers that it is made from in some other way, as a product is."""
    span: Span | None = None
    """The value or the modifier that gives it."""
    field: tuple[Thing, Field] | None = None
    """The field that it is read from."""

    def negated(self) -> Term:
        return evolve(self, amount=-self.amount, parts=tuple(part.negated() for part in self.parts))


def breakdown(
    state: Play, seat: int | None, what: ck.Routine | ck.Procedure, thing: Thing, amount: int, unseen: str = ""
) -> tuple[Term, ...]:
    """The parts of a thing's value or display hint, which is `amount`. Those that the seat cannot work out are one,
    called `unseen`. There are none if the formula cannot be followed."""
    seen = state.unlogged() if seat is None else Veil(state.unlogged(), 1 << seat)

    def work_out() -> tuple[Term, ...]:
        reader = Reader(seen, seat, thing)
        found = reader.of_routine(what, [thing]) if isinstance(what, ck.Routine) else reader.of_lines(what, [thing])
        rest = amount - sum(term.amount for term in found)
        return (*found, Term(unseen, rest)) if reader.is_partial else () if rest else tuple(found)

    try:
        found = work_out()
        if isinstance(seen, Veil) and seen.v.has_sorted:  # it must not matter in which order a deck lies
            seen.v.backwards = True
            return found if work_out() == found else ()
        return found
    except Hidden:
        return (Term(unseen, amount),)
    except (TypeError, *FAILURES):
        return ()


class _Modifiers(Scribe):
    """Notes each change that a modifier makes, and nothing else."""

    def __init__(self) -> None:
        super().__init__([])
        self.changes: list[tuple[Entry, Any, Any]] = []

    def modified(self, s: Machine, entry: Entry, before: Any, after: Any) -> None:
        self.changes.append((entry, before, after))


class Reader(Formulas):
    """Reads formulas as terms. `subject` is whose number it is, and so goes without saying."""

    def __init__(self, state: Play, seat: int | None, subject: Thing | None = None) -> None:
        super().__init__(state)
        self.seat, self.subject = seat, subject
        self.is_partial = False
        """A part of the outermost sum was hidden, and is left out."""
        self._inside: list[Span] = []

    # Values

    def of_routine(self, routine: ck.Routine, args: Sequence[Any]) -> list[Term]:
        """Its own formula, or a card's version of it, and then what each modifier adds."""
        s, version = self.state, routine
        if routine.overrides and (own := s.program.behaviours.get(s.side(args[0]))):
            version = own.overrides.get(routine, routine)
        found = self.of_lines(version.body, args)
        wiring = s.build.woven.wirings[routine]
        if point := wiring.points.get("modify"):
            noted = _Modifiers()
            try:
                base = self.call(wiring.core, *args)
                s.observer, s.trace = noted, 1
                hooks.modified(s, point, tuple(args), base)
            except Hidden:
                return found + self._hidden()
            finally:
                s.observer, s.trace = None, 0
            found += [self._modifier(args, *change) for change in noted.changes if change[0].hook.point is point]
        return found

    def _modifier(self, args: Sequence[Any], entry: Entry, before: int, after: int) -> Term:
        hook, card, amount = entry.hook.source, entry.this, after - before
        if self.seat is not None and card and card.is_piece:
            assert isinstance(self.state, Veil)
            if self.state.hides(card) or not entry.seats >> self.seat & 1:
                return Term("a hidden card", amount)
        names: Names = {ENTRY: entry, ARGS: tuple(args), SO_FAR: before}
        try:
            inner = self._run(hook.body, names)
        except FAILURES:
            inner = []
        if sum(term.amount for term in inner) != amount or any(term.label == _BASE for term in inner):
            inner = []
        if entry.face:
            worked = any(term.span or term.parts or term.basis for term in inner)
            return Term(entry.face.name, amount, tuple(inner) * worked, span=hook.span)
        if len(inner) == 1:
            return evolve(inner[0], span=hook.span) if hook.span.description.text else inner[0]
        return Term("a rule", amount, tuple(inner), span=hook.span)

    def of_lines(self, procedure: ck.Procedure, args: Sequence[Any]) -> list[Term]:
        return self._run(procedure, dict(zip(procedure.params, args, strict=True)))

    def _run(self, procedure: ck.Procedure, names: Names) -> list[Term]:
        self._inside.append(procedure.span)
        try:
            for line in self._lines(procedure.body, names):
                if isinstance(line, ir.Return):
                    return self.terms(line.value, names)
            return []
        finally:
            self._inside.pop()

    def _lines(self, body: ir.Body, names: Names) -> Iterator[ir.Return | ir.Break]:
        """Runs them, as far as a line that leaves. A number that is named keeps its terms beside it."""
        for line in body:
            match line:
                case ir.Return() | ir.Break():
                    yield line
                case ir.Assign():
                    value = self.value(line.value, names)
                    if line.var.type is NUMBER:
                        names[line.var, Term] = self.terms(line.value, names, growing=line.var)
                    names[line.var] = value
                case ir.If():
                    yield from self._lines(line.then if self.value(line.condition, names) else line.otherwise, names)
                case ir.For() | ir.Forever():
                    for _ in self.items(line, names) if isinstance(line, ir.For) else iter(int, 1):
                        if left := next(self._lines(line.body, names), None):
                            yield from [left] * isinstance(left, ir.Return)
                            break
                case ir.Cover():
                    pass
                case _:
                    raise Unworkable

    # Sums

    def terms(self, node: ir.Expr, names: Names, growing: Var | None = None) -> list[Term]:
        """`growing` is the name that they are for, as in `worth += 1`."""
        try:
            return self._terms(node, names, growing)
        except Hidden:
            return self._hidden(len(self._inside) > 1)

    def _hidden(self, is_inner: bool = False) -> list[Term]:
        if is_inner:
            raise Hidden
        self.is_partial = True
        return []

    def _terms(self, node: ir.Expr, names: Names, growing: Var | None) -> list[Term]:
        match node:
            case ir.Apply(op=ops.BOUNDED, args=[inner]):
                return self.terms(inner, names, growing)
            case ir.Apply(op=ops.NEGATIVE, args=[inner]):
                return [term.negated() for term in self.terms(inner, names)]
            case ir.Apply(op=ops.ADD | ops.SUBTRACT, args=[left, right]):
                first, second = self.terms(left, names, growing), self.terms(right, names, growing)
                return first + [term if node.op is ops.ADD else term.negated() for term in second]
            case ir.Cond():
                holds = self.value(node.condition, names)
                taken, label = node.then if holds else node.otherwise, self.label(node.condition, names)
                if isinstance(taken, ir.Const) and label:
                    return [Term(label if holds else f"{label}: no", taken.value)]
                return self.terms(taken, names, growing)
            case ck.SoFar():
                return []
            case ir.Const(value=0):
                return []
            case ir.Local() if (node.var, Term) in names:
                own: list[Term] = names[node.var, Term]
                if node.var is growing or not node.var.span:
                    return own
                return [_named(Term(self.label(node, names), names[node.var]), own)]
        return [self.term(node, names)]

    def term(self, node: ir.Expr, names: Names) -> Term:
        amount, label = self.value(node, names), self.label(node, names)
        match node:
            case ck.Call():
                return _named(Term(label, amount, span=node.routine.span), self._inner(node, names, amount))
            case ir.Loop(word="total" | "count"):
                return Term(label, amount, self._each(node, names))
            case ir.Get() if node.field.changes and not node.key:
                return Term(label, amount, field=(self.value(node.thing, names), node.field))
            case ir.Const():
                return Term(self._setting(amount) or _BASE, amount)
            case ir.Apply() if node.op in _SIGNS or node.op in _PAIRS:
                used = (self.terms(operand, names) for operand in _operands(node))
                basis = tuple(term for terms in used for term in terms if term.parts or term.basis)
                return Term(self._phrase(node, names), amount, basis=basis)
        return Term(label or _BASE, amount)

    def _inner(self, call: ck.Call, names: Names, amount: int) -> list[Term]:
        if len(self._inside) >= _DEEPEST:
            return []
        try:
            found = self.of_routine(call.routine, [self.value(arg, names) for arg in call.args])
        except (Hidden, *FAILURES):
            return []
        return found if sum(term.amount for term in found) == amount else []

    def _each(self, loop: ir.Loop, names: Names) -> tuple[Term, ...]:
        """Largest first, since the order of a pile may be a secret. Those that are alike share a line."""
        alike: Counter[Term] = Counter()
        for item in self.items(loop, names):
            amount, subject = int(self.value(loop.body, names)), self.subject
            if loop.word == "total":
                self.subject = item
                try:
                    inner = self.terms(loop.body, names)
                finally:
                    self.subject = subject
                inner = list(inner[0].parts or inner) if len(inner) == 1 else inner
                is_plain = len(inner) == 1 and not (inner[0].parts or inner[0].basis)
                alike[Term(self.name(item), amount, () if is_plain else tuple(map(_unsourced, inner)))] += 1
            elif amount:
                alike[Term(self.name(item), amount)] += 1
        found = [
            Term(f"{term.label} ×{count}", term.amount * count, basis=(term,) * bool(term.parts)) if count > 1 else term
            for term, count in alike.items()
        ]
        zeros = [term for term in found if not (term.amount or term.parts or term.basis)]
        if len(zeros) > _MOST_ZEROS:
            count = sum(count for term, count in alike.items() if not (term.amount or term.parts))
            found = [term for term in found if term not in zeros] + [Term(f"{count} that count for nothing", 0)]
        return tuple(sorted(found, key=lambda term: (-abs(term.amount), term.label)))

    # Words

    def name(self, value: object) -> str:
        return spell(value, lambda thing: self.state.side(thing).name)

    def label(self, node: ir.Expr, names: Names) -> str:
        """What an expression is called, or "" if nothing in it has a name."""

        def others(*nodes: ir.Expr | None) -> str:
            values = [self.value(each, names) for each in nodes if each and not isinstance(each.type, ListOf)]
            told = [v for v in values if v is not self.subject and not (isinstance(v, Thing) and v.kind is TABLE)]
            return f" ({self.name(tuple(told))})" if told else ""

        called = self.state.program.label
        match node:
            case ck.Call():
                return called(node.routine.name) + others(*node.args)
            case ir.Get(thing=ir.Expr(type=Kind() as kind)):
                return called(node.field.name, kind) + others(node.thing, node.key)
            case ir.GetZone(thing=ir.Expr(type=Kind() as kind)):
                return called(node.zone.name, kind) + others(node.thing, node.key)
            case ir.Local():
                return words(node.var.name) * (node.var.name not in ("it", "this"))
            case ir.Every():
                return kind_words(node.kind.name)
            case ir.Loop(word="total" | "highest" | "lowest"):
                what, source = _plain_name(node.body), self.label(node.source, names)
                return " ".join(filter(None, (node.word, what, source and f"({source})")))
            case ir.Loop():
                return self.label(node.source, names)
            case ir.Apply() if node.op in _BUILT_IN:
                return words(_BUILT_IN[node.op])
            case ir.Apply(op=ops.SAME, args=[ir.Local(), other]):
                return self.label(other, names)
            case ir.Items() | ir.Apply(op=ops.LENGTH | ops.BOUNDED):
                return self.label(parts(node)[0], names)
        return ""

    def _phrase(self, node: ir.Expr, names: Names, outer: str = "") -> str:
        """As in `(5 cards − 2 suits) × 3`."""
        match node:
            case ir.Apply(op=ops.BOUNDED, args=[inner]):
                return self._phrase(inner, names, outer)
            case ir.Apply(args=[left, right]) if node.op in _SIGNS:
                sign = _SIGNS[node.op]
                text = f"{self._phrase(left, names, sign)} {sign} {self._phrase(right, names, sign)}"
                return f"({text})" if outer and not (sign in "×÷" and outer in "+−") else text
            case ir.Apply() if node.op in _PAIRS:
                text = _PAIRS[node.op].format(*(self._phrase(arg, names) for arg in node.args))
                return f"({text})" if outer else text
        return counted(self.value(node, names), self.label(node, names))

    def _setting(self, amount: int) -> str:
        """A setting is a plain number by now, so it is found again in the text of the formula."""
        settings, written = self.state.program.settings, re.findall(r"\w+", self._inside[-1].text)
        named = {name for name in written if name in settings and settings[name].value == amount}
        return words(named.pop()) if len(named) == 1 else ""


_BUILT_IN = {op: name for table in (ops.NAMES, ops.FIELDS, ops.FUNCTIONS) for name, op in table.items()}


def counted(amount: int, label: str) -> str:
    if amount == 1:
        label = re.sub(r"(?<=ss|ch|sh)es$|(?<![sui])s$", "", re.sub(r"(?<=\w\w)ies$", "y", label))
    return f"{amount} {label}".strip()


def _plain_name(node: ir.Expr) -> str:
    return words(
        node.routine.name if isinstance(node, ck.Call) else node.field.name if isinstance(node, ir.Get) else ""
    )


def _operands(node: ir.Expr) -> Iterator[ir.Expr]:
    if isinstance(node, ir.Apply) and (node.op in _SIGNS or node.op in _PAIRS or node.op is ops.BOUNDED):
        for arg in node.args:
            yield from _operands(arg)
    else:
        yield node


def _unsourced(term: Term) -> Term:
    """So that two copies of a card come out alike."""
    return evolve(term, field=None, parts=tuple(map(_unsourced, term.parts)))


def _named(term: Term, inner: Sequence[Term]) -> Term:
    """A name for some terms. A lone total gives way to its items, and a lone number says nothing more."""
    if len(inner) == 1 and not inner[0].span and (inner[0].parts or inner[0].label in (_BASE, *_BUILT_IN.values())):
        inner = inner[0].parts
    return evolve(term, parts=tuple(inner))
