"""How a set that is being picked is judged: whether it is legal, and whether more picks could make it so."""

from __future__ import annotations

from rulelang import limits
from rulelang.model import ir
from rulelang.model import types as ty
from rulelang.model.program import Picking, Program, Subset


def judge(
    program: Program,
    picking: Picking,
    outer: list[ir.Var],
    before: list[ir.Stmt],
    chosen: ir.Var,
    conditions: list[ir.Expr],
) -> None:
    span, args, rest = picking.span, ir.Var("args"), ir.Var("rest", chosen.type)
    start = [*(ir.Assign(span, var, ir.prim(f"{{0}}[{at}]", ir.local(args))) for at, var in enumerate(outer)), *before]
    picking.test = program.new_proc("", span, [args, chosen])
    picking.test.body = [*start, ir.Return(span, ir.conjunction(conditions))]
    hopes = [hope for condition in conditions if (hope := _Hope(chosen, rest).of(condition, True))]
    if hopes:
        picking.bound = program.new_proc("", span, [args, chosen, rest])
        picking.bound.body = [*start, ir.Return(span, ir.conjunction(hopes))]


def is_possible(subset: Subset, chosen: ir.Var, conditions: list[ir.Expr], search: ir.Expr) -> ir.Expr:
    """Whether a legal set exists. For `some of`, taking all or having no hope mostly settles it without a search."""
    if not isinstance(subset.most, ir.Const) or subset.most.value < limits.LIST_LENGTH:
        return search
    enough = ir.prim("(len({0}) >= {1})", subset.source, subset.least)
    if not conditions:
        return enough
    rest = ir.Var("rest", chosen.type)
    levels = []
    for condition in conditions:
        hope = _Hope(chosen, rest).of(condition, True)
        hopeful = hope and ir.substituted(hope, {chosen: ir.Const(chosen.type, ()), rest: subset.source})
        levels.append((ir.substituted(condition, {chosen: subset.source}), hopeful))
    return ir.conjunction([enough, _judged(levels, search)])


def _judged(levels: list[tuple[ir.Expr, ir.Expr | None]], search: ir.Expr) -> ir.Expr:
    """True if taking all meets each condition. At the first that it fails, the search runs unless that is hopeless."""
    if not levels:
        return ir.TRUE
    holds, hopeful = levels[0]
    failing = ir.conjunction([hopeful, search] if hopeful else [search])
    return ir.Cond(ty.FLAG, holds, _judged(levels[1:], search), failing)


class _Hope:
    """Weakens a condition on a set into one that holds whenever further picks could still make it hold."""

    def __init__(self, chosen: ir.Var, rest: ir.Var) -> None:
        self.chosen, self.rest = chosen, rest

    def free(self, expr: ir.Expr) -> bool:
        return self.chosen not in ir.reads(expr)

    def of(self, condition: ir.Expr, wanted: bool) -> ir.Expr | None:
        """Holds if the condition could still come out as `wanted`; None if nothing can be said."""
        if self.free(condition):
            return condition if wanted else ir.negation(condition)
        if isinstance(condition, ir.Logic):
            sides = self.of(condition.left, wanted), self.of(condition.right, wanted)
            known = [side for side in sides if side]
            if (condition.word == "and") == wanted:
                return ir.conjunction(known) if known else None
            return ir.Logic(ty.FLAG, "or", *known) if len(known) == 2 else None
        if isinstance(condition, ir.Loop) and condition.word == "any":
            most = self.extreme(ir.Loop(ty.NUMBER, "count", condition.source, condition.var, condition.body), wanted)
            return most and ir.prim("({0} > 0)" if wanted else "({0} == 0)", most)
        if not isinstance(condition, ir.Prim):
            return None
        if condition.template.startswith("forbidding(") and not wanted:
            args = condition.args[1]
            at = next(at for at, arg in enumerate(ir.parts(args)) if isinstance(arg, ir.Expr) and not self.free(arg))
            return ir.negation(ir.prim("forbidding(s, {0}, {1}, {2})", *condition.args, ir.const(at)))
        if condition.template == "({0} in {1})" and self.free(condition.args[0]):
            others = self.over_rest(condition.args[1])
            if others and wanted:
                return ir.Logic(ty.FLAG, "or", condition, ir.prim(condition.template, condition.args[0], others))
            return others and ir.negation(condition)
        if condition.template == "(not {0})":
            return self.of(condition.args[0], not wanted)
        sign = condition.template.removeprefix("({0} ").removesuffix(" {1})")
        if not wanted:
            sign = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}.get(sign, "")
        tests = []
        for part in (">=", "<=") if sign == "==" else (sign,) if sign in (">", ">=", "<", "<=") else ():
            left, right = (
                self.extreme(condition.args[0], part[0] == ">"),
                self.extreme(condition.args[1], part[0] == "<"),
            )
            if left and right and condition.args[0].type is ty.NUMBER:
                tests.append(ir.prim(f"({{0}} {part} {{1}})", left, right))
        return ir.conjunction(tests) if tests else None

    def extreme(self, number: ir.Expr, most: bool) -> ir.Expr | None:
        """The most, or the least, that a number could become."""
        if self.free(number):
            return number
        if isinstance(number, ir.Prim):
            if number.template.endswith("bounded({0}))"):
                return self.extreme(number.args[0], most)
            if number.template in ("({0} + {1})", "({0} - {1})"):
                parts = (
                    self.extreme(number.args[0], most),
                    self.extreme(number.args[1], most == ("+" in number.template)),
                )
                return ir.prim(number.template, parts[0], parts[1]) if parts[0] and parts[1] else None
            if number.template == "len({0})":
                return self.extreme(ir.Loop(ty.NUMBER, "count", number.args[0], ir.Var("it"), ir.TRUE), most)
        if not isinstance(number, ir.Loop) or number.word not in ("count", "total") or not self.free(number.body):
            return None
        others = self.over_rest(number.source)
        if not others:
            return None
        if number.word == "count":
            gain = ir.Loop(ty.NUMBER, "count", others, number.var, number.body) if most else ir.const(0)
        else:
            part = ir.prim("({0} if {0} > 0 else 0)" if most else "({0} if {0} < 0 else 0)", number.body)
            gain = ir.Loop(ty.NUMBER, "total", others, number.var, part)
        return ir.prim("({0} + {1})", number, gain)

    def over_rest(self, source: ir.Expr) -> ir.Expr | None:
        if isinstance(source, ir.Local) and source.var is self.chosen:
            return ir.local(self.rest)
        if isinstance(source, ir.Loop) and source.word == "where" and self.free(source.body):
            inner = self.over_rest(source.source)
            return inner and ir.Loop(source.type, "where", inner, source.var, source.body)
        return None
