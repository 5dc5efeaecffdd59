"""How actions are listed, offered and started, and how a set that is being picked is judged."""

from __future__ import annotations

from collections.abc import Sequence

from rulelang.diagnostics import Span
from rulelang.lower.conditions import checks, prologue
from rulelang.model import ir
from rulelang.model import types as ty
from rulelang.model.program import Offer, Picking, Program, Routine, Site, Subset
from rulelang.model.verbs import DECLINE, FINISH, Verb


def weave(program: Program, routines: list[Routine]) -> None:
    verbs = {routine: _action(program, routine) for routine in routines if routine.sort == "action"}
    for offer in program.offers:
        offer.statement.body.extend(_offer(program, offer, verbs))
    for picking, outer, chosen, conditions in program.pickings:
        _judge(program, picking, outer, [], chosen, conditions)


def _may_be_odd(type_: ty.Type) -> bool:
    return _may_be_odd(type_.item) if isinstance(type_, ty.ListOf) else ty.is_piece(type_)


def _in_plain_sight(program: Program, source: ir.Expr, player: ir.Var) -> bool:
    """Whether the options are sure to be pieces that the player knows, with their fronts up."""
    while isinstance(source, ir.Loop) and source.word == "where":
        source = source.source
    if not isinstance(source, ir.Items) or not isinstance(zone := source.zone, ir.GetZone):
        return False
    own = zone.zone.sight == "seen by owner" and isinstance(zone.thing, ir.Local) and zone.thing.var is player
    sided = any(
        face.sides and any(f.kind.is_a(zone.zone.holds) for f in (face, *face.sides)) for face in program.faces.values()
    )
    return (own or zone.zone.sight == "seen by all") and not sided


def _action(program: Program, action: Routine) -> Verb:
    span, (me, entry) = action.span, action.body.params[-2:]
    subset = action.sources[-1] if action.sources and isinstance(action.sources[-1], Subset) else None
    singles = action.params[:-1] if subset else action.params
    sources = [source for source in action.sources if not isinstance(source, Subset)]
    verb = Verb(
        action.name.replace("_", " ").strip(), "action", action, single=len(singles) == 1 and not action.body.card
    )
    levels: list[list[ir.Expr]] = [[] for _ in range(len(action.params) + 1)]
    for check in checks(action):
        read = ir.reads(check.holds)
        levels[max((at + 1 for at, param in enumerate(action.params) if param in read), default=0)].append(check.holds)
    picking, outer = Picking(span), [*singles, me, entry]
    spec: list[ir.Expr] = []
    if subset:
        if conditions := levels.pop():
            _judge(program, picking, outer, prologue(action, conditions), action.params[-1], conditions)
        spec = [ir.const(picking), ir.pack([ir.local(var) for var in outer]), subset.source, subset.least, subset.most]
        levels[-1].append(ir.prim("completes(s, {0}, {1}, {2}, (), {3}, {4}, {5})", ir.local(me), *spec))

    moves = ir.Var("moves")
    key = ir.local(singles[0]) if verb.single else ir.pack([ir.local(var) for var in (entry, *singles)])
    body: list[ir.Stmt] = [ir.effect(span, "{0}.append({1}[{2}])", ir.local(moves), ir.const(verb), key)]
    for param, source in zip(singles, sources, strict=True):
        if _may_be_odd(param.type) and not _in_plain_sight(program, source, me):
            body.append(ir.effect(span, "note_odd(s, {0}, {1})", ir.local(param), ir.local(me)))
    everything: list[ir.Stmt] = [
        ir.effect(span, "{0}.append({1})", ir.local(moves), ir.pack([*map(ir.local, singles), *spec[2:3]]))
    ]
    for at in range(len(singles), -1, -1):
        if levels[at]:
            body = [ir.If(span, ir.conjunction(levels[at]), body)]
        if at:
            body = [ir.For(span, singles[at - 1], sources[at - 1], body)]
            everything = [ir.For(span, singles[at - 1], sources[at - 1], everything)]
    action.listing = program.new_proc("", span, [me, entry, moves])
    action.listing.body = [*prologue(action, body), *body]
    action.options = program.new_proc("", span, [me, entry])
    action.options.body = [
        *prologue(action, everything),
        ir.Assign(span, moves, ir.prim("[]")),
        *everything,
        ir.Return(span, ir.local(moves)),
    ]

    args = ir.Var("args")
    start: list[ir.Stmt] = [
        ir.Assign(span, var, ir.prim(f"{{0}}[{at}]", ir.local(args))) for at, var in enumerate(singles)
    ]
    if subset:
        chosen, card = action.params[-1], ir.prim("({0} and {0}.this)", ir.local(entry))
        prompt = ir.const(f"{verb.text}: pick the {chosen.name.replace('_', ' ')}")
        template = "pick_set(s, None, 0, 0, {0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, False)"
        picked = ir.Prim(
            chosen.type, template, (ir.local(me), ir.const(Site(span, True)), prompt, card, *spec), True, pauses=True
        )
        start += [*prologue(action, spec), ir.Assign(span, chosen, picked)]
    action.launch = program.new_proc("", span, [args, me, entry], framed=True)
    action.launch.body = [*start, *_perform(action, [ir.local(param) for param in action.body.params])]
    return verb


def _wrapping_group(action: Routine) -> Routine | None:
    group = action.offered_in
    return group if group and group.sort == "group" and group.entry is not group.body else None


def _perform(action: Routine, args: Sequence[ir.Expr]) -> list[ir.Stmt]:
    span, group = action.span, _wrapping_group(action)
    body: list[ir.Stmt] = []
    if action.allowed:  # a trace shows the numbers behind the requirements of the move that was made
        body.append(ir.Told(span, ir.Logic(ty.FLAG, "and", ir.prim("(s.trace > 0)"), ir.Can(ty.FLAG, action, args))))
    if not group:
        return [*body, ir.Do(span, ir.Call(ty.NOTHING, action, args))]
    assert action.entry
    action.entry.framed = True
    group.turns.append(action.entry)
    card = ir.prim("({0} and {0}.this)", args[-1])
    return [
        *body,
        ir.Do(span, ir.Call(ty.NOTHING, group, [card, args[-2], ir.const(action.entry.index), ir.pack(args)])),
    ]


def _offer(program: Program, offer: Offer, verbs: dict[Routine, Verb]) -> list[ir.Stmt]:
    span, who = offer.site.span, ir.local(offer.player)
    moves, answer = ir.Var("moves"), ir.Var("answer")
    fixed = [a for place in offer.site.actions for a in ([place] if place.sort == "action" else []) + place.members]
    fixed = list(dict.fromkeys(fixed))
    points = [place.points["action"] for place in offer.site.actions if "action" in place.points]
    listing: list[ir.Stmt] = [ir.Assign(span, moves, ir.prim("[]"))]
    for action in fixed:
        assert action.listing
        listing.append(ir.Do(span, ir.Run(ty.NOTHING, action.listing, (who, ir.NULL, ir.local(moves)))))
    for point in points:
        run = ir.Do(span, ir.prim("granted(s, {0}, {1}, {2})", ir.const(point), who, ir.local(moves)))
        listing.append(ir.If(span, ir.prim("v[{0}.slot]", ir.const(point)), [run]))
    if offer.optional:
        listing.append(
            ir.effect(span, "{0}.append({1})", ir.local(moves), ir.const(FINISH if offer.repeats else DECLINE))
        )
    place = offer.site.actions[-1] if offer.site.actions else None
    prompt = ir.const(place.name.replace("_", " ") if place and place.sort == "step" else "")
    args = ir.local(moves), who, ir.const(offer.site), prompt, offer.card
    ask = ir.Ask(span, answer, listing, ir.Prim(ty.ANY, "offer(s, {0}, {1}, {2}, {3}, {4})", args, True, pauses=True))

    only = fixed[0] if len(fixed) == 1 and not points else None
    if only and not _wrapping_group(only) and not any(isinstance(source, Subset) for source in only.sources):
        given = [ir.prim(f"{{0}}._args[{at}]", ir.local(answer)) for at in range(len(only.params))]
        perform = _perform(only, [*given, who, ir.NULL])
    else:
        possible = [*fixed, *(hook.action for point in points for hook in point.hooks if hook.action)]
        calls = [action.launch for action in possible if action.launch]
        perform = [ir.Do(span, ir.Prim(ty.NOTHING, "launch(s, {0}, {1})", (ir.local(answer), who), True, calls))]
    if program.settle:
        perform.append(ir.Do(span, ir.Run(ty.NOTHING, program.settle, (), effect=True)))
    template = "({0} is not None and {0}._verb.action is not None)" if offer.optional else "({0} is not None)"
    taken = [ir.Assign(span, offer.taken, ir.TRUE)] if offer.taken.used else []
    body = [ask, ir.If(span, ir.prim(template, ir.local(answer)), [*taken, *perform], [ir.Break(span)] * offer.repeats)]
    return [ir.Forever(span, body)] if offer.repeats else body


def _judge(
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
    hopes = [hope for condition in conditions if (hope := _Hope(chosen, rest, span).of(condition, True))]
    if hopes:
        picking.bound = program.new_proc("", span, [args, chosen, rest])
        picking.bound.body = [*start, ir.Return(span, ir.conjunction(hopes))]


class _Hope:
    """Weakens a condition on a set into one that holds whenever further picks could still make it hold."""

    def __init__(self, chosen: ir.Var, rest: ir.Var, span: Span) -> None:
        self.chosen, self.rest, self.span = chosen, rest, span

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
            if number.template == "bounded({0})":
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
