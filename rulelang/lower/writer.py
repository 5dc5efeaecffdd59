"""Writes expressions as Python. All that an author wrote reaches the code as a constant `k12`, never as text.

Names in the code: `s` is the state and `v` its list; `x0`, `x1`... are registers, which frames keep; `t0`, `t1`... hold
values between pauses; `p9` is a function; `r` is the latest result and `pc` the position.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from attrs import Factory, define

from rulelang.diagnostics import Span
from rulelang.lower.analysis import Analysis, callees, has_effect
from rulelang.model import ir, slots
from rulelang.model import types as ty
from rulelang.model.program import Point, Program
from rulelang.model.table import Face, Thing, Zone

_ATOM = re.compile(r"\w+")
_INLINED = 60
"""The most nodes in a value that is written out where it is used."""


@define
class Target:
    """What the functions of one build share."""

    program: Program
    analysis: Analysis
    told: bool
    names: dict[str, Any]
    constants: dict[int, str] = Factory(dict)
    sets: dict[object, Any] = Factory(dict)
    sizes: dict[ir.Proc, int] = Factory(dict)

    def constant(self, value: object) -> str:
        if value is None or type(value) in (bool, int) or (type(value) is tuple and not value):
            return f"({value!r})" if type(value) is int and value < 0 else repr(value)
        if id(value) not in self.constants:
            name = self.constants[id(value)] = f"k{len(self.constants)}"
            self.names[name] = value
        return self.constants[id(value)]

    def members(self, what: ty.Kind | Face) -> tuple[tuple[Thing, ...], frozenset[Thing] | None]:
        """The things that can be of a kind or face; and as a set, unless that depends on which side is up."""
        if what not in self.sets:
            if isinstance(what, Face):
                things, steady = what.pieces, all(thing.face is what for thing in what.pieces)
            else:
                things = [thing for thing in self.program.things if any(face.kind.is_a(what) for face in thing.faces)]
                steady = all(face.kind.is_a(what) for thing in things for face in thing.faces)
            self.sets[what] = tuple(things), frozenset(things) if steady else None
        return self.sets[what]  # type: ignore[no-any-return]

    def size(self, proc: ir.Proc) -> int:
        """Of a function that is one formula, with the functions that would be written out in it."""
        if proc not in self.sizes:
            self.sizes[proc] = 10**6
            before, last = proc.body[:-1], proc.body[-1] if proc.body else None
            simple = isinstance(last, ir.Return) and all(isinstance(s, ir.Cover | ir.Assign) for s in before)
            if simple and not proc.framed and proc not in self.analysis.acts and proc not in self.analysis.recurs:
                nodes = list(ir.walk(proc.body))
                direct = [c for n in nodes if not isinstance(n, ir.Prim) for c in callees(self.program, n) if c]
                if len(nodes) <= _INLINED:
                    self.sizes[proc] = len(nodes) + sum(size for c in direct if (size := self.size(c)) <= _INLINED)
        return self.sizes[proc]


@functools.cache
def _repeats(template: str, count: int) -> tuple[bool, ...]:
    return tuple(template.count(f"{{{at}}}") > 1 for at in range(count))


class Writer:
    def __init__(self, target: Target, proc: ir.Proc) -> None:
        self.target, self.proc = target, proc
        self.lines: list[str] = []
        self.spans: list[Span] = []
        self.span = proc.span
        self.indent = 1
        self.names: dict[ir.Var, str] = {}
        self.registers = self.most_registers = self.temporaries = 0
        self.loops: list[tuple[int, int, set[ir.Var]]] = []
        """For each open loop that only reads: the line above it, its indent, and the names that change in it."""
        self.facts: dict[int, tuple[bool, bool]] = {}

    def line(self, text: str) -> None:
        self.lines.append(" " * self.indent + text)
        self.spans.append(self.span)

    @contextmanager
    def under(self, head: str) -> Iterator[None]:
        self.line(head)
        self.indent += 1
        count = len(self.lines)
        yield
        if len(self.lines) == count:
            self.line("pass")
        self.indent -= 1

    def register(self) -> str:
        self.registers += 1
        self.most_registers = max(self.most_registers, self.registers)
        return f"x{self.registers - 1}"

    def temporary(self, code: str | None = None) -> str:
        self.temporaries += 1
        name = f"t{self.temporaries}"
        if code is not None:
            self.line(f"{name} = {code}")
        return name

    def atom(self, code: str) -> str:
        return code if _ATOM.fullmatch(code) else self.temporary(code)

    def keep(self, code: str) -> str:
        name = self.register()
        self.line(f"{name} = {code}")
        return name

    def spend(self, amount: str) -> None:
        self.line(f"s.fuel -= {amount}")
        self.line("if s.fuel < 0: exhausted()")

    def pauses_here(self, node: ir.Expr | ir.Stmt) -> bool:
        if not has_effect(node):
            return False
        return (isinstance(node, ir.Prim) and node.pauses) or any(
            c and c.pauses for c in callees(self.target.program, node)
        )

    def nature(self, node: ir.Expr | ir.Stmt) -> tuple[bool, bool]:
        """Whether it has effects, and whether it can pause or be jumped into or out of."""
        if isinstance(node, ir.Const | ir.Local | ir.Affords | ir.Told):
            return False, False
        if id(node) not in self.facts:
            inner = [self.nature(part) for part in ir.parts(node)]
            jumps = self.pauses_here(node) or isinstance(node, ir.Label | ir.Goto)
            self.facts[id(node)] = has_effect(node) or any(e for e, _ in inner), jumps or any(p for _, p in inner)
        return self.facts[id(node)]

    def call(self, code: str) -> str:
        """A call that may pause. Gives the name of its result."""
        raise NotImplementedError

    def branch(self, condition: str, name: str, then: ir.Expr | None, otherwise: ir.Expr | None) -> None:
        """Sets `name` to one of two expressions that may pause."""
        raise NotImplementedError

    # Expressions

    def values(self, nodes: Sequence[ir.Expr]) -> list[str]:
        """In order: what comes before an effect is worked out before it."""
        last = max((at for at, node in enumerate(nodes) if self.nature(node)[0]), default=-1)
        codes = []
        for at, node in enumerate(nodes):
            code = self.value(node)
            codes.append(self.keep(code) if at < last and not isinstance(node, ir.Const) else code)
        return codes

    def value(self, node: ir.Expr) -> str:
        match node:
            case ir.Local():
                return self.name(node.var)
            case ir.Const():
                return self.target.constant(node.value)
            case ir.Prim():
                return self._prim(node)
            case ir.Get():
                return self.field(node)
            case ir.GetZone():
                if zone := _constant_zone(node):
                    return self.target.constant(zone)
                thing, *key = self.values(ir.parts(node))  # type: ignore[arg-type]
                return f"{thing}.{node.zone.attribute}" + (f"[{key[0]}.ordinal]" if key else "")
            case ir.Items():
                zone = _constant_zone(node.zone)
                return f"v[{zone.slot}]" if zone else f"v[{self.value(node.zone)}.slot]"
            case ir.Logic():
                return self._logic(node)
            case ir.Cond():
                return self._cond(node)
            case ir.Loop():
                return self._once(node) or self._loop(node)
            case ir.Call():
                assert node.routine.entry
                return self._once(node) or self._run(node, node.routine.entry, node.args)
            case ir.Run():
                return self._run(node, node.proc, node.args)
            case ir.Can():
                return self._run(node, node.routine.allowed, node.args) if node.routine.allowed else "True"
            case ir.Affords():
                return self._affords(node)
            case ir.Is():
                return self._is(node)
        assert isinstance(node, ir.Every)
        things, steady = self.target.members(node.kind)
        if node.kind is ty.PLAYER:
            return f"v[{slots.EVERYONE}]"
        every = self.target.constant(things)
        return every if steady is not None else f"of_kind(v, {every}, {self.target.constant(node.kind)})"

    def name(self, var: ir.Var) -> str:
        return f"s.memo[{self.target.constant(var)}]" if var.shared else self.names[var]

    def _prim(self, node: ir.Prim) -> str:
        first = node.args[0] if node.args else None
        if node.template == "v[{0}.slot]" and isinstance(first, ir.Const) and isinstance(first.value, Point):
            return f"v[{first.value.slot}]"
        codes = self.values(node.args)
        codes = [
            self.atom(c) if again else c for c, again in zip(codes, _repeats(node.template, len(codes)), strict=True)
        ]
        return self._finish(node, node.template.format(*codes))

    def _finish(self, node: ir.Expr, code: str) -> str:
        if self.pauses_here(node):
            return self.call(code)
        return self.temporary(code) if has_effect(node) else code

    def field(self, node: ir.Get) -> str:
        field = node.field
        if isinstance(node.thing, ir.Const) and not node.key and hasattr(node.thing.value, field.attribute):
            found = getattr(node.thing.value, field.attribute)
            if field.changes or not field.sided:
                return f"v[{found}]" if field.changes else self.target.constant(found)
        thing, *key = self.values(ir.parts(node))  # type: ignore[arg-type]
        if field.changes:
            return f"v[{thing}.{field.attribute}" + (f" + {key[0]}.ordinal]" if key else "]")
        return f"v[{thing}.side].constants['{field.attribute}']" if field.sided else f"{thing}.{field.attribute}"

    def _is(self, node: ir.Is) -> str:
        things, steady = self.target.members(node.what)
        thing, constant = self.value(node.thing), self.target.constant
        if steady is not None:
            return f"({thing} is {constant(things[0])})" if len(things) == 1 else f"({thing} in {constant(steady)})"
        thing = self.atom(thing)
        test = f" is {constant(node.what)}" if isinstance(node.what, Face) else f".kind.is_a({constant(node.what)})"
        return f"({thing} is not None and v[{thing}.side]{test})"

    @contextmanager
    def _aside(self) -> Iterator[list[tuple[str, Span]]]:
        """Collects the lines written inside, one level deeper, so that they can go under a head written later."""
        start, taken = len(self.lines), []  # type: ignore[var-annotated]
        self.indent += 1
        yield taken
        self.indent -= 1
        taken += zip(self.lines[start:], self.spans[start:], strict=True)
        del self.lines[start:], self.spans[start:]

    def _put(self, head: str, lines: list[tuple[str, Span]], last: str) -> None:
        with self.under(head):
            self.lines += [text for text, _ in lines]
            self.spans += [span for _, span in lines]
            self.line(last)

    def _logic(self, node: ir.Logic) -> str:
        left, negate = self.value(node.left), "" if node.word == "and" else "not "
        if self.nature(node.right)[1]:
            name = self.keep(left)
            self.branch(negate + name, name, node.right, None)
            return name
        with self._aside() as lines:
            right = self.value(node.right)
        if not lines:
            return f"({left} {node.word} {right})"
        name = self.temporary(left)
        self._put(f"if {negate}{name}:", lines, f"{name} = {right}")
        return name

    def _cond(self, node: ir.Cond) -> str:
        condition = self.value(node.condition)
        if self.nature(node.then)[1] or self.nature(node.otherwise)[1]:
            name = self.register()
            self.branch(condition, name, node.then, node.otherwise)
            return name
        with self._aside() as first:
            then = self.value(node.then)
        with self._aside() as second:
            otherwise = self.value(node.otherwise)
        if not first and not second:
            return f"({then} if {condition} else {otherwise})"
        name = self.temporary()
        self._put(f"if {condition}:", first, f"{name} = {then}")
        self._put("else:", second, f"{name} = {otherwise}")
        return name

    def _run(self, node: ir.Expr, proc: ir.Proc, args: Sequence[ir.Expr]) -> str:
        codes = self.values(args)
        if not self.target.told and not has_effect(node) and self.indent < 12 and self.target.size(proc) <= _INLINED:
            return self._inline(proc, args, codes)
        head = f"s, None, {proc.index}, 0" if proc.framed else "s"
        return self._finish(node, f"p{proc.index}({', '.join([head, *codes])})")

    def _inline(self, proc: ir.Proc, args: Sequence[ir.Expr], codes: list[str]) -> str:
        outer, span = dict(self.names), self.span
        atoms = [self.atom(code) for code in codes]
        loops = [(at, indent, set(changing)) for at, indent, changing in self.loops]
        for _, _, changing in self.loops:
            moving = [param for param, arg in zip(proc.params, args, strict=True) if ir.reads(arg) & changing]
            changing -= set(proc.params)
            changing |= {*moving, *(s.var for s in proc.body if isinstance(s, ir.Assign))}
        self.names.update(zip(proc.params, atoms, strict=True))
        code = ""
        for statement in proc.body:
            self.span = statement.span
            if isinstance(statement, ir.Assign):
                self.names[statement.var] = self.temporary(self.value(statement.value))
            elif isinstance(statement, ir.Return):
                code = self.atom(self.value(statement.value))
        self.names, self.span, self.loops = outer, span, loops
        return code

    def _affords(self, node: ir.Affords) -> str:
        each = ir.conjunction([ir.Can(ty.FLAG, cost.routine, cost.args) for cost in node.costs])
        if sum(cost.routine.allowed is not None for cost in node.costs[1:]):
            calls = ir.pack([ir.pack([ir.const(cost.routine), ir.pack(cost.args)]) for cost in node.costs])
            each = ir.Logic(ty.FLAG, "and", each, ir.prim("affords(s, {0})", calls))
        self.made.append(each)
        return self.value(each)

    @functools.cached_property
    def made(self) -> list[object]:
        """Nodes made while writing, kept so that their ids stay theirs."""
        return []

    # Loops that only read

    def _once(self, node: ir.Loop | ir.Call) -> str:
        """Inside a loop, what does not depend on it is worked out when first needed, and kept."""
        if not self.loops or self.target.told or node.type not in (ty.FLAG, ty.NUMBER) or has_effect(node):
            return ""
        read = ir.reads(node)
        steady = next(
            (at for at in range(len(self.loops)) if not any(read & loop[2] for loop in self.loops[at:])), None
        )
        if steady is None:
            return ""
        name, (at, _, _), loops = self.temporary(), self.loops[steady], self.loops
        self.lines[at] += f"; {name} = None"
        self.loops = []
        with self.under(f"if {name} is None:"):
            self.line(f"{name} = {self.value(node)}")
        self.loops = loops
        return name

    @contextmanager
    def each(self, source: ir.Expr, var: ir.Var, reads_only: bool = True) -> Iterator[None]:
        """A Python loop over a list, with the conditions of its `where`s inside."""
        filters = []
        while reads_only and isinstance(source, ir.Loop) and source.word == "where":
            filters.append(source)
            source = source.source
        items = self.atom(self.value(source))
        self.line(f"s.fuel -= len({items})")
        at = len(self.lines) - 1
        self.line("if s.fuel < 0: exhausted()")
        name = self.temporary()
        variables = {var, *(where.var for where in filters)}
        self.names.update(dict.fromkeys(variables, name))
        outer = self.loops
        self.loops = [*outer, (at, self.indent, variables)] if reads_only else []
        with self.under(f"for {name} in {items}:"), ExitStack() as stack:
            for where in reversed(filters):
                stack.enter_context(self.under(f"if {self.value(where.body)}:"))
            yield
        self.loops = outer

    def _loop(self, node: ir.Loop) -> str:
        word, source = node.word, node.source
        if self.nature(source)[0]:
            var = ir.Var("items")
            self.names[var] = self.keep(self.value(source))
            source = ir.Local(source.type, var)
        start = {"any": "False", "first": repr(ty.blank(node.type)), "count": "0", "total": "0"}.get(word, "[]")
        result = self.temporary(start)
        keys = self.temporary("[]") if word in ("most", "least", "sorted") else ""
        with self.each(source, node.var):
            item, body = self.names[node.var], self.value(node.body)
            if keys:
                self.line(f"{result}.append({item}); {keys}.append({body})")
            elif word in ("each", "total"):
                self.line(f"{result}.append({body})" if word == "each" else f"{result} += {body}")
            else:
                action = {
                    "where": f".append({item})",
                    "count": " += 1",
                    "any": " = True; break",
                    "first": f" = {item}; break",
                }
                self.line(f"if {body}: {result}{action[word]}")
        if keys:
            return (
                f"ordered({result}, {keys})"
                if word == "sorted"
                else f"extremes({result}, {keys}, {'max' if word == 'most' else 'min'})"
            )
        return f"tuple({result})" if start == "[]" else result


def _constant_zone(node: ir.Expr) -> Zone | None:
    if isinstance(node, ir.GetZone) and isinstance(node.thing, ir.Const):
        found = getattr(node.thing.value, node.zone.attribute, None)
        if found and node.key:
            found = found[node.key.value.ordinal] if isinstance(node.key, ir.Const) and node.key.value else None
        return found
    return None
