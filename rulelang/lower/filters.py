"""Tests an action's requirements on all its options at once. A requirement is often `A or B or C`, where only B
depends on the option; then A and C are tested once, and B is not tested at all when A holds."""

from __future__ import annotations

from rulelang.diagnostics import Span
from rulelang.model import ir
from rulelang.model import types as ty


def formula_of(call: ir.Expr) -> ir.Expr | None:
    """The expression that a call stands for, if its value is one formula that nothing hooks."""
    if isinstance(call, ir.Call) and (body := call.routine.body) is call.routine.entry:
        lines = [line for line in body.body if not isinstance(line, ir.Cover)]
        simple = all(isinstance(arg, ir.Local | ir.Const) for arg in call.args)
        if simple and len(lines) == 1 and isinstance(lines[0], ir.Return):
            formula: ir.Expr = ir.substituted(lines[0].value, dict(zip(body.params, call.args, strict=True)))
            return formula
    return None


def _alternatives(condition: ir.Expr, depth: int = 0) -> list[ir.Expr]:
    """The sides of an `or`, also through a value that is one."""
    if isinstance(condition, ir.Logic) and condition.word == "or":
        return _alternatives(condition.left, depth) + _alternatives(condition.right, depth)
    if depth < 3 and isinstance(formula := formula_of(condition), ir.Logic):
        return _alternatives(formula, depth + 1)
    return [condition]


def _either(sides: list[ir.Expr]) -> ir.Expr:
    whole = sides[0]
    for side in sides[1:]:
        whole = ir.Logic(ty.FLAG, "or", whole, side)
    return whole


def _says_none_can(side: ir.Expr, source: ir.Expr, option: ir.Var, condition: ir.Expr) -> bool:
    """Whether it is `none of SOURCE where CONDITION`, as in "follow suit if you can"."""
    if not isinstance(side, ir.Prim) or side.template != "(not {0})" or not isinstance(some := side.args[0], ir.Loop):
        return False
    return some.word == "any" and ir.same(some.source, source, {}) and ir.same(some.body, condition, {some.var: option})


def filtered(span: Span, items: ir.Var, source: ir.Expr, option: ir.Var, conditions: list[ir.Expr]) -> list[ir.Stmt]:
    """Statements that leave in `items`, which starts as `source`, those for which all the conditions hold."""
    body: list[ir.Stmt] = []
    have = ir.local(items)

    def keep(condition: ir.Expr) -> ir.Expr:
        return ir.Loop(items.type, "keep", have, option, condition)

    waiting: list[ir.Expr] = []
    for condition in conditions:
        sides = _alternatives(condition)
        varying = [at for at, side in enumerate(sides) if option in ir.reads(side)]
        if not varying or (varying[0] == 0 and varying[-1] == len(sides) - 1):
            waiting.append(condition)
            continue
        if waiting:
            body.append(ir.Assign(span, items, keep(ir.conjunction(waiting))))
            waiting = []
        before, after = sides[: varying[0]], sides[varying[-1] + 1 :]
        kept = ir.Var("kept", items.type)
        matters = [ir.prim("(len({0}) < len({1}))", ir.local(kept), have), ir.negation(_either(after))] if after else []
        own = _either(sides[varying[0] : varying[-1] + 1])
        if not body and len(after) == 1 and _says_none_can(after[0], source, option, own):
            matters = [ir.local(kept)]
        narrow = [
            ir.Assign(span, kept, keep(own)),
            ir.If(span, ir.conjunction(matters), [ir.Assign(span, items, ir.local(kept))]),
        ]
        body.append(ir.If(span, ir.conjunction([have, *([ir.negation(_either(before))] if before else [])]), narrow))
    if waiting:
        body.append(ir.Assign(span, items, keep(ir.conjunction(waiting))))
    return body
