"""`start at`: for scenarios, each function on the way to a step skips whatever does not lead there."""

from __future__ import annotations

from rulelang.model import ir
from rulelang.model.program import Program, Routine

_SEEKING = ir.prim("s.seek")


class Seeker:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.nested = {nested.statement: nested for nested in program.nested}
        self.inside: dict[ir.Proc, frozenset[Routine]] = {}
        self.bodies = {routine.body for routine in program.routines.values()} | {n.body for n in program.nested}

    def _within(self, proc: ir.Proc) -> frozenset[Routine]:
        if proc not in self.inside:
            self.inside[proc] = frozenset()
            self.inside[proc] = self.leads_to(proc.body)
        return self.inside[proc]

    def _target(self, statement: ir.Stmt) -> tuple[Routine, ir.Proc] | None:
        if isinstance(statement, ir.Later) and (nested := self.nested.get(statement)):
            return nested.routine, nested.body
        call = (
            statement.expr
            if isinstance(statement, ir.Do)
            else statement.value
            if isinstance(statement, ir.Assign)
            else None
        )
        if isinstance(call, ir.Call) and call.routine.sort in ("rule", "phase", "step"):
            return call.routine, call.routine.body
        return None

    def leads_to(self, body: ir.Body) -> frozenset[Routine]:
        found: set[Routine] = set()
        for statement in body:
            if target := self._target(statement):
                found |= self._within(target[1]) | ({target[0]} if target[0].sort != "rule" else set())
            elif isinstance(statement, ir.If):
                found |= self.leads_to([*statement.then, *statement.otherwise])
            elif isinstance(statement, ir.For | ir.Forever):
                found |= self.leads_to(statement.body)
        return frozenset(found)

    def body(self, proc: ir.Proc) -> ir.Body:
        return self._guarded(proc.body) if proc in self.bodies and self._within(proc) else proc.body

    def _guarded(self, body: ir.Body) -> list[ir.Stmt]:
        result: list[ir.Stmt] = []
        for statement in body:
            span, leads = statement.span, self.leads_to([statement])
            if isinstance(statement, ir.Label) or (
                isinstance(statement, ir.Assign) and not leads and self._kept(statement)
            ):
                result.append(statement)
                continue
            if isinstance(statement, ir.Assign | ir.Ask):
                result.append(ir.Declare(span, statement.var))
            inner = [self._inner(statement) if leads else statement]
            if (target := self._target(statement)) and target[0].sort != "rule":
                inner.insert(0, ir.effect(span, "arrive(s, {0})", ir.const(target[0])))
            result.append(ir.If(span, ir.prim("(s.seek is None or s.seek in {0})", ir.const(leads)), inner))
        return result

    @staticmethod
    def _kept(statement: ir.Assign) -> bool:
        effects = (
            n
            for n in ir.walk([statement.value])
            if getattr(n, "effect", False) or (isinstance(n, ir.Call) and n.routine.sort != "value")
        )
        return statement.always or next(effects, None) is None

    def _inner(self, statement: ir.Stmt) -> ir.Stmt:
        span = statement.span
        if isinstance(statement, ir.If):
            here = ir.prim("(s.seek in {0})", ir.const(self.leads_to(statement.then)))
            condition = ir.Cond(statement.condition.type, _SEEKING, here, statement.condition)
            return ir.If(span, condition, self._guarded(statement.then), self._guarded(statement.otherwise))
        if isinstance(statement, ir.For):
            return ir.For(span, statement.var, statement.source, self._guarded(statement.body))
        if isinstance(statement, ir.Forever):
            return ir.Forever(span, self._guarded(statement.body))
        if isinstance(statement, ir.Later) and isinstance(inlined := statement.body[0], ir.If):
            return ir.If(span, ir.TRUE, self._guarded(inlined.then))
        return statement
