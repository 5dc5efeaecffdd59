"""What must hold for a routine to run, as a test and as the reason why not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulelang.diagnostics import Span
from rulelang.model import ir
from rulelang.model import types as ty
from rulelang.model.program import Point, Program, Routine


class Check(NamedTuple):
    holds: ir.Expr
    refusal: ir.Expr
    """(name, reason, span), worked out only when `holds` is false."""
    span: Span


def any_hooks(point: Point, args: Sequence[ir.Expr]) -> ir.Expr:
    """The quick test for whether a point has any hook to look at."""
    found: ir.Expr = ir.prim("v[{0}.slot]", ir.const(point))
    for position in point.positions:
        own = ir.prim("({0} in {1})", args[position], ir.const(point.owners))
        found = ir.Logic(ty.FLAG, "or", found, own)
    return found


def limit_user(routine: Routine) -> ir.Expr:
    """Whom a limit is counted for: the card, or else the player."""
    params = routine.body.params
    if routine.body.card:
        return ir.local(routine.body.card)
    found = routine.player or next((param for param in params if param.type is ty.PLAYER), None)
    return ir.local(found) if found else ir.NULL


def _refused(routine: Routine, args: Sequence[ir.Expr], otherwise: ir.Expr) -> ir.Expr:
    passed = "".join(f", {{{at + 2}}}" for at in range(len(args)))
    return ir.prim(
        f"(({{0}}.refusal and s.fns[{{0}}.refusal.index](s{passed})) or {{1}})", ir.const(routine), otherwise, *args
    )


def checks(routine: Routine) -> list[Check]:
    found = []
    span, params = routine.span, [ir.local(param) for param in routine.body.params]
    group = routine.offered_in
    if (
        group
        and group.sort == "group"
        and (group.requirements or group.costs or group.limit or "cannot" in group.points)
    ):
        args = [ir.prim("({0} and {0}.this)", params[-1]), params[-2], ir.NULL, ir.NULL]
        found.append(Check(ir.Can(ty.FLAG, group, args), _refused(group, args, ir.NULL), span))
    if limit := routine.limit:
        holds = ir.prim("(uses(v, {0}, {1}) < {2})", ir.const(limit), limit_user(routine), limit.count)
        found.append(Check(holds, ir.const(("limit", f"it is allowed only {limit.span.text}", limit.span)), limit.span))
    for need in routine.requirements:
        reason = need.reason or ir.const(
            need.span.description.text or need.span.text.replace("require", "it requires", 1)
        )
        found.append(Check(need.condition, ir.pack([ir.const(need.name), reason, ir.const(need.span)]), need.span))
    if point := routine.points.get("cannot"):
        entry = ir.prim("forbidding(s, {0}, {1})", ir.const(point), ir.pack(params))
        player = ir.local(routine.player) if routine.player else ir.NULL
        holds_not = ir.Logic(ty.FLAG, "and", any_hooks(point, params), entry)
        found.append(
            Check(ir.negation(holds_not), ir.prim("forbidden(s, {0}, {1}, {2})", entry, ir.pack(params), player), span)
        )
    if routine.costs:
        why: ir.Expr = ir.const(("costs", "its costs cannot all be paid", span))
        for cost in reversed(routine.costs):
            why = _refused(cost.routine, cost.args, why)
        found.append(Check(ir.Affords(ty.FLAG, routine.costs), why, span))
    return found


def prologue(routine: Routine, uses: Sequence[ir.Expr | ir.Stmt]) -> list[ir.Stmt]:
    read = {node.var for node in ir.walk(uses) if isinstance(node, ir.Local)} if routine.prologue else set()
    return [ir.Assign(routine.span, var, value) for var, value in routine.prologue if var in read]


def allow(program: Program, routine: Routine) -> None:
    """Makes `allowed` and `refusal`, unless the routine can always run. Overrides come before their rule."""
    found, span = checks(routine), routine.span
    params = routine.body.params
    if any(version.allowed for version in routine.overrides):
        versions = {face: face.overrides[routine] for face in program.faces.values() if routine in face.overrides}
        passed = "".join(f", {{{at + 1}}}" for at in range(len(params)))

        def of_version(table: dict[object, int], otherwise: str) -> ir.Expr:
            template = f"(s.fns[{{0}}[v[{{1}}.side]]](s{passed}) if v[{{1}}.side] in {{0}} else {otherwise})"
            calls = [program.proc(index) for index in table.values()]
            return ir.Prim(ty.ANY, template, (ir.const(table), *map(ir.local, params)), calls=calls)

        holds = of_version({face: v.allowed.index for face, v in versions.items() if v.allowed}, "True")
        found.append(
            Check(holds, of_version({face: v.refusal.index for face, v in versions.items() if v.refusal}, "None"), span)
        )
    if not found:
        return
    routine.allowed, routine.refusal = (program.new_proc("", span, params) for _ in range(2))
    allowed: list[ir.Stmt] = [
        ir.Return(found[0].span if len(found) == 1 else span, ir.conjunction([check.holds for check in found]))
    ]
    refusal: list[ir.Stmt] = [ir.If(c.span, ir.negation(c.holds), [ir.Return(c.span, c.refusal)]) for c in found]
    routine.allowed.body = [*prologue(routine, allowed), *allowed]
    routine.refusal.body = [*prologue(routine, refusal), *refusal]


def settling(program: Program, span: Span) -> list[ir.Stmt]:
    """Runs the `whenever`s and tests the endings, unless nothing that they read has changed since none held."""
    if not program.settle:
        return []
    return [ir.If(span, ir.prim("(not s.calm)"), [ir.Do(span, ir.Run(ty.NOTHING, program.settle, (), effect=True))])]
