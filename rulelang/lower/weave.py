"""Wraps each routine in just what the whole program needs of it: requirements, hooks, overrides and scopes. A routine
that nothing hooks is its own entry."""

from __future__ import annotations

from collections.abc import Sequence

from rulelang.lower import actions
from rulelang.lower.conditions import allow, any_hooks, limit_user, settling
from rulelang.lower.shortcuts import SPREAD
from rulelang.model import ir, slots
from rulelang.model import types as ty
from rulelang.model.program import Nested, Program, Routine

CATCH = object()
"""The label at which a wrapper goes on when its rule is ended."""


def weave(program: Program) -> None:
    routines = [*program.unnamed, *program.routines.values()]
    for routine in routines:
        routine.scoped |= program.defers_ends and routine.sort in ("action", "step")
    _settle(program)
    if program.defers_ends:
        span = program.routines["game"].span
        program.end_pending = program.new_proc("", span, [])
        program.end_pending.body = [*settling(program, span), ir.effect(span, "end_pending(s)", pauses=True)]
    for routine in routines:
        allow(program, routine)
    for routine in routines:
        routine.core = _core(program, routine)
        routine.entry = (_value if routine.sort == "value" else _rule)(program, routine, routine.core)
    assert program.routines["game"].entry
    program.routines["game"].entry.framed = True
    actions.weave(program, routines)
    for nested in program.nested:
        nested.statement.body.extend(_nested(program, nested))


def dynamic(index: ir.Expr, args: Sequence[ir.Expr], calls: Sequence[ir.Proc], result: ty.Type) -> ir.Expr:
    """Calls one of several resumable functions, by its index."""
    for proc in calls:
        proc.framed = True
    passed = "".join(f", {{{at + 1}}}" for at in range(len(args)))
    return ir.Prim(result, f"s.fns[{{0}}](s, None, None, 0{passed})", (index, *args), True, calls)


def _core(program: Program, routine: Routine) -> ir.Proc:
    proc, span = routine.body, routine.span
    if routine.sort in ("turn", "group"):
        index, args = map(ir.local, proc.params[-2:])
        proc.title = ""
        proc.body = [ir.Do(span, ir.Prim(ty.NOTHING, SPREAD, (index, args), True, routine.turns))]
    if not routine.overrides:
        return proc
    versions = {face: face.overrides[routine].entry for face in program.faces.values() if routine in face.overrides}
    table = {face: entry.index for face, entry in versions.items() if entry}
    chooser = program.new_proc("", span, proc.params)
    params = [ir.local(param) for param in proc.params]
    chosen = ir.prim("{0}.get(v[{1}.side], {2})", ir.const(table), params[0], ir.const(proc.index))
    calls = [proc, *(version.entry for version in routine.overrides if version.entry)]
    if routine.sort == "value":
        passed = "".join(f", {{{at + 1}}}" for at in range(len(params)))
        own = ir.Prim(routine.result, f"s.fns[{{0}}](s{passed})", (chosen, *params), calls=calls)
        overriding = frozenset(piece for face in table for piece in face.pieces)
        overrides = ir.prim("({0} in {1})", params[0], ir.const(overriding))
        call: ir.Expr = ir.Cond(routine.result, overrides, own, ir.Run(routine.result, proc, params))
    else:
        call = dynamic(chosen, params, calls, routine.result)
    chooser.body.append(ir.Return(span, call))
    return chooser


def _value(program: Program, routine: Routine, core: ir.Proc) -> ir.Proc:
    point = routine.points.get("modify")
    if not point:
        return core
    span, proc = routine.span, program.new_proc("", routine.span, core.params)
    params, value = [ir.local(param) for param in core.params], ir.Var("value")
    modified = ir.prim("modified(s, {0}, {1}, {2})", ir.const(point), ir.pack(params), ir.local(value))
    proc.body = [
        ir.Assign(span, value, ir.Run(routine.result, core, params)),
        ir.Return(span, ir.Cond(routine.result, any_hooks(point, params), modified, ir.local(value))),
    ]
    return proc


def _is_plain(routine: Routine) -> bool:
    hooked = routine.points.keys() - {"action", "cannot"}
    tested = routine.allowed and routine.sort not in ("action", "group")
    return not (hooked or tested or routine.scoped or routine.costs or routine.limit)


def _rule(program: Program, routine: Routine, core: ir.Proc) -> ir.Proc:
    if _is_plain(routine) or routine.sort == "ability":
        return core
    span, proc = routine.span, program.new_proc("", routine.span, core.params)
    params = [ir.local(param) for param in core.params]
    before, instead, after = (routine.points.get(moment) for moment in ("before", "instead of", "after"))
    ran, result = ir.Var("ran"), ir.Var("result", routine.result)
    args, blank = ir.pack(params), ir.const(ty.blank(routine.result))
    gives = routine.result is not ty.NOTHING
    so_far = ir.local(result) if gives else blank

    def keep(call: ir.Expr) -> ir.Stmt:
        return ir.Assign(span, result, call) if gives else ir.Do(span, call)

    def fire(point: object, given: ir.Expr) -> ir.Expr:
        return ir.Prim(routine.result, "fire(s, None, 0, {0}, {1}, {2})", (ir.const(point), given, so_far), True)

    body: list[ir.Stmt] = []
    if routine.allowed and routine.sort not in ("action", "group"):
        body.append(ir.If(span, ir.negation(ir.Can(ty.FLAG, routine, params)), [ir.Return(span, blank)]))
    if gives:
        body.append(ir.Assign(span, result, blank))
    tracks = after and (instead or routine.ended)  # the arguments that its body ran with, until its `after` starts
    if tracks:
        body.append(ir.Assign(span, ran, args))
    if routine.scoped:
        body.append(ir.effect(span, "push(v, {0}, {1})", ir.const(routine), args))
        if routine.counts_uses:
            body.append(ir.effect(span, "forget_uses(v, {0})", ir.const(routine)))
    if routine.limit:
        body.append(ir.effect(span, "use(v, {0}, {1})", ir.const(routine.limit), limit_user(routine)))
    if routine.costs:
        body += [ir.Assign(span, *pair) for pair in routine.prologue if pair[0].used]
        body += [ir.Do(span, cost) for cost in routine.costs]
    if before:
        body.append(ir.If(span, any_hooks(before, params), [ir.Do(span, fire(before, args))]))
    own = keep(ir.Run(routine.result, core, params, effect=True))
    if instead:
        core.framed = True
        call = ir.Prim(routine.result, "replace(s, None, 0, {0}, {1}, None)", (ir.const(instead), args), True)
        replaced = [keep(call), *([ir.Assign(span, ran, ir.prim("s.ran"))] if tracks else [])]
        applies = ir.prim("any_applies(s, {0}, {1})", ir.const(instead), args)
        own = ir.If(
            span, ir.conjunction([any_hooks(instead, params), ir.prim("(not s.seek)"), applies]), replaced, [own]
        )
    body.append(own)
    proc.wraps = None if instead or core.card else core
    if routine.ended:
        body.append(ir.Label(span, CATCH))
        if routine.sort != "rule":
            body += settling(program, span)
    if after and tracks:
        given = [ir.prim(f"{{0}}[{at}]", ir.local(ran)) for at in range(len(params))]
        final = ir.Var("args")
        then = [
            ir.Assign(span, final, ir.local(ran)),
            ir.Assign(span, ran, ir.NULL),
            keep(fire(after, ir.local(final))),
        ]
        due = ir.conjunction([ir.prim("({0} is not None)", ir.local(ran)), any_hooks(after, given)])
        body.append(ir.If(span, due, then))
    elif after:
        body.append(ir.If(span, any_hooks(after, params), [keep(fire(after, args))]))
    if routine.scoped:
        body.append(ir.effect(span, "leave(s)", ir.const(routine)))
        if program.end_pending:
            due = ir.prim(f"(v[{slots.PENDING_ENDS}] and is_due(v))")
            body.append(ir.If(span, due, [ir.Do(span, ir.Run(ty.NOTHING, program.end_pending, (), effect=True))]))
    proc.body = [*body, ir.Return(span, so_far)] if gives else body
    return proc


def _nested(program: Program, nested: Nested) -> list[ir.Stmt]:
    routine, proc, span = nested.routine, nested.body, nested.body.span
    args = [ir.prim(f"v[{slots.CURRENT}]"), *map(ir.local, proc.params[1:])]
    if routine.sort == "step":
        call: ir.Expr = ir.Call(ty.NOTHING, routine, args)
        plain = routine.entry is proc
    else:
        call = ir.Call(ty.NOTHING, routine, [args[0], ir.const(proc.index), ir.pack(args)])
        plain = routine.entry is routine.body
    if not plain:
        return [ir.Do(span, call)]
    if any(isinstance(node, ir.Return) for node in ir.walk(proc.body)):
        return [ir.Do(span, ir.Run(ty.NOTHING, proc, args, effect=True))]
    return [ir.If(span, ir.TRUE, proc.body)]


def _settle(program: Program) -> None:
    """The function that tests `whenever` and then the endings."""
    point = program.whenever
    if not point.hooks and not program.endings:
        return
    span = program.routines["game"].span
    proc = program.settle = program.new_proc("", span, [], framed=True)
    calm = ir.effect(span, "note_calm()")
    run = ir.effect(span, "whenever(s, None, 0, {0})", ir.const(point))
    proc.body = [
        ir.If(span, ir.prim(f"(v[{slots.CONTEXT}][4] or s.seek)"), [ir.Return(span, ir.NULL)]),
        ir.If(span, ir.prim("any_applies(s, {0}, ())", ir.const(point)), [run], [calm]) if point.hooks else calm,
        *(ir.If(at, holds, [ir.effect(at, "finish(s, {0})", ir.const(name))]) for name, holds, at in program.endings),
    ]
    for later in program.settles:
        later.body.extend(settling(program, later.span))
