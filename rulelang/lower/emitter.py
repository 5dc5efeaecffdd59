"""The lines of one Python function, and its names. All that an author wrote reaches the code as a constant, `k12`.

`s` is the state and `v` its list; `x0`, `x1`... are registers, which frames keep; `t1`, `t2`... hold values between
pauses; `p9` is a function; `r` is the latest result and `pc` the position.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import Factory, define

from rulelang.diagnostics import Span
from rulelang.lower.analysis import Analysis, callees
from rulelang.model import ir
from rulelang.model import types as ty
from rulelang.model.program import Program
from rulelang.model.table import Face, Field, Thing

Inside = tuple[tuple[ir.Proc, Span], ...]
"""The functions written out in place at some line, outermost first, each with the place that calls it."""

_INLINED = 120
"""The most nodes in a function that is written out where it is used."""
_INLINED_LISTING = 800
"""And in a listing, which shares what it works out with the others of its decision."""
_NEVER = 10**6


@define
class Target:
    """What the functions of one build share."""

    program: Program
    analysis: Analysis
    told: bool
    seeks: bool
    """It is for scenarios, which skip ahead function by function."""
    names: dict[str, Any]
    constants: dict[int, str] = Factory(dict)
    sets: dict[object, tuple[tuple[Thing, ...], frozenset[Thing] | None]] = Factory(dict)
    possibles: dict[object, frozenset[Thing]] = Factory(dict)
    face_sets: dict[ty.Kind, frozenset[Face]] = Factory(dict)
    sided: dict[tuple[ty.Type, Field], bool] = Factory(dict)
    sizes: dict[ir.Proc, int] = Factory(dict)

    def constant(self, value: object) -> str:
        if value is None or type(value) in (bool, int) or (type(value) is tuple and not value):
            return f"({value!r})" if type(value) is int and value < 0 else repr(value)
        if id(value) not in self.constants:
            count = len(self.constants)
            name = self.constants[id(value)] = f"k{count}"
            if name not in self.names:  # Python forgets how to find all its globals quickly whenever one is added
                self.names |= dict.fromkeys(f"k{at}" for at in range(count, 4 * count + len(self.program.procs)))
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
        return self.sets[what]

    def possible(self, what: ty.Kind | Face) -> frozenset[Thing]:
        if what not in self.possibles:
            self.possibles[what] = frozenset(self.members(what)[0])
        return self.possibles[what]

    def faces(self, kind: ty.Kind) -> frozenset[Face]:
        if kind not in self.face_sets:
            things = self.members(kind)[0]
            self.face_sets[kind] = frozenset(face for each in things for face in each.faces if face.kind.is_a(kind))
        return self.face_sets[kind]

    def is_sided(self, type_: ty.Type, field: Field) -> bool:
        """Whether the field's value can depend on the side that is up, for a thing of this type."""
        if (type_, field) not in self.sided:
            things = self.members(type_)[0] if isinstance(type_, ty.Kind) else self.program.things
            self.sided[type_, field] = any(
                field not in face.values or face.values[field] != thing.face.values.get(field)
                for thing in things
                for face in thing.faces
                if len(thing.faces) > 1
            )
        return self.sided[type_, field]

    def is_trifle(self, proc: ir.Proc) -> bool:
        """It only reads a field of an argument, or the like: nothing can go wrong that depends on which card it is."""
        return (
            all(
                isinstance(node, ir.Return | ir.Cover | ir.Const | ir.Local)
                or (isinstance(node, ir.Get) and isinstance(node.thing, ir.Local) and not node.key)
                for node in itertools.islice(ir.walk(proc.body), 6)
            )
            and len(proc.body) <= 2
        )

    def inlines(self, proc: ir.Proc) -> bool:
        return not self.told and self._size(proc, 0) <= (_INLINED_LISTING if proc.lists else _INLINED)

    def _size(self, proc: ir.Proc, depth: int) -> int:
        """Of a function that runs straight to its end, with the functions that would be written out in it."""
        if proc not in self.sizes:
            self.sizes[proc] = _NEVER
            apart = proc.pauses or proc in self.analysis.recurs or proc in self.analysis.heavy
            apart = apart or bool(proc.card and not self.is_trifle(proc))
            nodes = [] if apart or depth > 20 else list(ir.walk(proc.body))
            jumps = [node for node in nodes if isinstance(node, ir.Return | ir.Label) and node is not proc.body[-1]]
            if nodes and not jumps and len(nodes) <= _INLINED_LISTING:
                direct = [c for n in nodes if not isinstance(n, ir.Prim) for c in callees(self.program, n) if c]
                inner = [self._size(callee, depth + 1) for callee in direct]
                self.sizes[proc] = len(nodes) + sum(size for size in inner if size <= _INLINED)
        return self.sizes[proc]


class Emitter:
    def __init__(self, target: Target, proc: ir.Proc) -> None:
        self.target, self.proc = target, proc
        self.lines: list[str] = []
        self.origins: list[tuple[Span, Inside]] = []
        self.span = proc.span
        self.inside: Inside = ()
        self.indent, self.loops = 1, 0
        self.sure: frozenset[str] = frozenset()
        """The kept results that have been worked out on every way to this line."""
        self.names: dict[ir.Var, str] = {}
        self.registers = self.most_registers = self.temporaries = 0

    def line(self, text: str) -> None:
        self.lines.append(" " * self.indent + text)
        self.origins.append((self.span, self.inside))

    @contextmanager
    def under(self, head: str) -> Iterator[None]:
        self.line(head)
        self.indent += 1
        count, sure, loops = len(self.lines), self.sure, self.loops
        self.loops += head.startswith(("for ", "while "))
        yield
        self.sure, self.loops = sure, loops
        if len(self.lines) == count:
            self.line("pass")
        self.indent -= 1

    @contextmanager
    def aside(self) -> Iterator[list[tuple[str, tuple[Span, Inside]]]]:
        """Collects the lines written inside, one level deeper, so that they can go under a head written later."""
        start = len(self.lines)
        taken: list[tuple[str, tuple[Span, Inside]]] = []
        self.indent += 1
        sure = self.sure
        yield taken
        self.sure = sure
        self.indent -= 1
        taken += zip(self.lines[start:], self.origins[start:], strict=True)
        del self.lines[start:], self.origins[start:]

    def put(self, head: str, lines: list[tuple[str, tuple[Span, Inside]]], last: str) -> None:
        with self.under(head):
            self.lines += [text for text, _ in lines]
            self.origins += [origin for _, origin in lines]
            self.line(last)

    @contextmanager
    def scope(self) -> Iterator[None]:
        registers, names = self.registers, dict(self.names)
        yield
        self.registers, self.names = registers, names

    def register(self) -> str:
        self.registers += 1
        self.most_registers = max(self.most_registers, self.registers)
        return f"x{self.registers - 1}"

    def keep(self, code: str) -> str:
        name = self.register()
        self.line(f"{name} = {code}")
        return name

    def temporary(self, code: str | None = None) -> str:
        self.temporaries += 1
        name = f"t{self.temporaries}"
        if code is not None:
            self.line(f"{name} = {code}")
        return name

    def atom(self, code: str) -> str:
        return code if code.isalnum() else self.temporary(code)

    def name(self, var: ir.Var) -> str:
        return f"s.memo[{self.target.constant(var)}]" if var.shared else self.names[var]

    def spend(self, steps: str) -> None:
        """A step costs more in a game of many pieces, since the innermost loops over zones are not counted."""
        weight = 1 + len(self.target.program.things) // 200
        self.line(f"s.fuel -= {steps}" + (f" * {weight}" if weight > 1 else ""))
        self.line("if s.fuel < 0: exhausted()")
