"""Checks hooks, the actions that cards grant, and the lasting effects that rules create."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from attrs import Factory, define, evolve

from rulelang.check import builtins, headers, names, patterns, routines
from rulelang.check import operators as op
from rulelang.check.choices import Choices
from rulelang.check.context import Context, Problem, Scope, article
from rulelang.check.expressions import Expressions
from rulelang.diagnostics import Span, nearest, suggest
from rulelang.model import ir, slots
from rulelang.model import types as ty
from rulelang.model.program import Ability, Hook, Moment, Point, Routine
from rulelang.syntax import tree as t

_STAGES = {"to": 0, "+": 1, "-": 1, "*": 2, "at least": 3, "at most": 3}
Bindings = dict[ir.Var, ir.Expr]


@define
class Home:
    """Where a hook is written."""

    title: str = ""
    """The card, kind or ability; "" for the game."""
    kind: ty.Kind | None = None
    """The type of `this`."""
    env: list[ir.Var] = Factory(list)
    """An ability's parameters, or a family's names."""
    outer: Scope | None = None
    """For a lasting hook, the body that creates it. Its captures become `env`."""


def _open(home: Home, title: str, entry: ir.Var) -> tuple[Scope, Callable[[], Bindings]]:
    """A hook's scope, and how the names that it turns out to use are read from its Entry."""
    scope = Scope(title, home.outer, scenario=bool(home.outer and home.outer.scenario))
    bound: Bindings = {}
    if home.kind and not home.outer:
        this = scope.add(ir.Var("this", home.kind, fixed=True))
        bound[this] = ir.prim("{0}.this", ir.local(entry))
        if home.kind.is_a(ty.PIECE):
            bound[scope.add(ir.Var("me", ty.PLAYER, fixed=True))] = ir.prim("v[{0}.this.owner]", ir.local(entry))
    for var in () if home.outer else home.env:
        scope.add(var)

    def bindings() -> Bindings:
        if home.outer:
            home.env[:] = scope.captures
        return bound | {var: ir.prim(f"{{0}}.env[{at}]", ir.local(entry)) for at, var in enumerate(home.env)}

    return scope, bindings


def _bind(span: Span, bindings: Bindings, body: list[ir.Stmt], every: bool = False) -> list[ir.Stmt]:
    """Puts before a body the names that it reads."""
    read = {node.var for node in ir.walk(body) if isinstance(node, ir.Local)}
    return [
        *(ir.Assign(span, var, value) for var, value in bindings.items() if var in read or (every and var.used)),
        *body,
    ]


def check_hook(c: Context, node: t.Hook | t.Routine, home: Home) -> Hook:
    if isinstance(node, t.Routine):
        return _action(c, node, home)
    entry, args = ir.Var("entry"), ir.Var("args")
    point = _point(c, node)
    routine = point.routine
    title = f"{point.moment} {routine.name}" if routine else "whenever"
    title += f" of {home.title}" if home.title else ""
    hook = Hook(point, node.span, title, layer=c.layers.get(node.span.source, 0))
    scope, from_entry = _open(home, title, entry)
    e = Expressions(c, scope)
    bound: Bindings = {}
    so_far: Bindings = {}
    matches: list[ir.Expr] = []
    with scope.purely("a hook's condition"):
        if routine:
            assert isinstance(node, t.Trigger | t.Cannot | t.Modify)
            matches += patterns.pattern(e, node.event, routine, ir.local(args), bound)
            if node.event.pattern and isinstance(first := node.event.pattern[0], t.TypedSlot):
                hook.first_kind = c.kind(first.kind)
            if home.kind and not home.outer:
                named = (
                    at
                    for at, slot in enumerate(node.event.pattern)
                    if isinstance(slot, t.Literal) and slot.word == "this"
                )
                hook.position = next(named, None)
            for event in node.during:
                call, tests = patterns.during(e, event, bound)
                matches += [ir.prim("({0} is not None)", call), *tests]
        assert isinstance(node, t.Trigger | t.Cannot | t.Modify | t.Whenever)
        conditions = []
        with c.attempt(), scope.block():
            if routine and point.moment == "after" and routine.result is not ty.NOTHING:
                so_far[scope.add(ir.Var("result", routine.result))] = ir.prim("s.result")
            conditions = [e.condition(node.condition)] if node.condition else []

    def guarded(then: list[ir.Stmt], otherwise: ir.Expr, more: list[ir.Expr]) -> list[ir.Stmt]:
        """Runs `then` if the hook applies. A pattern's names are read only once the pattern has matched."""
        span = node.span
        inner = [ir.If(span, ir.conjunction([*conditions, *more]), then)]
        outer = [ir.If(span, ir.conjunction(matches), _bind(span, bound, list(inner)))]
        if any(var in bound for var in ir.reads(*matches)):
            outer = [ir.If(span, ir.conjunction(_substitute(matches, bound)), _bind(span, bound, list(inner)))]
        return _bind(span, from_entry() | so_far, [*outer, ir.Return(span, otherwise)])

    program, span = c.program, node.span
    if isinstance(node, t.Modify):
        assert routine
        value = ir.Var("value", names.result_of(c, routine, node))
        with scope.purely("a modifier"):
            changed = _modified(e, node, ir.local(value))
        hook.stage, hook.body = _STAGES[node.word], program.new_proc(title, span, [entry, args, value])
        hook.body.body = guarded([*c.cover("hook", span, scope), ir.Return(span, changed)], ir.local(value), [])
    elif isinstance(node, t.Cannot):
        reason = e.text(node.reason) if node.reason else ir.const("")
        hook.test, hook.body = (program.new_proc(title, span, [entry, args]) for _ in range(2))
        hook.test.body = guarded([*c.cover("hook", span, scope), ir.Return(span, ir.TRUE)], ir.FALSE, [])
        hook.body.body = _bind(span, from_entry() | bound, [ir.Return(span, reason)])
    else:
        third = ir.Var("rest")
        hook.test = program.new_proc(title, span, [entry, args])
        hook.body = program.new_proc(title, span, [entry, args, third], framed=True)
        hook.body.card = entry
        body, more = _triggered(c, hook, node, scope, entry, args, third)
        hook.test.body = guarded([ir.Return(span, ir.TRUE)], ir.FALSE, more)
        hook.body.body = _bind(span, from_entry() | bound, body, every=True)
    _look_for_typos(c, bound)
    unused = {var.span for var in bound if not var.used}
    for at, slot in enumerate(node.event.pattern if not isinstance(node, t.Whenever) else ()):
        if slot.span not in unused and slot.span.text != "_":
            hook.heeds.add(at)
    point.hooks.append(hook)
    if hook.position is not None and hook.position not in point.positions:
        point.positions.append(hook.position)
    return hook


def _substitute(tests: list[ir.Expr], bound: Bindings) -> list[ir.Expr]:
    """Tests that compare one argument with a name that the same pattern gave to another."""
    result = []
    for test in tests:
        for var in ir.reads(test) & bound.keys():
            test = ir.Loop(ty.FLAG, "any", ir.pack([bound[var]]), var, test)
        result.append(test)
    return result


def _look_for_typos(c: Context, bound: Bindings) -> None:
    """A misspelt member in a pattern would be taken for a new name, and match everything."""
    for var in bound:
        if not var.used and isinstance(var.type, ty.Kind) and var.type.is_enum and var.name != var.type.name.lower():
            members = [member.name.replace(" ", "_") for member in c.program.members[var.type]]
            if meant := nearest(var.name, members):
                c.report(
                    Problem(
                        f"{var.type} has no member `{var.name}`", var.span, f"did you mean `{meant}`, or `_` for any?"
                    )
                )


def _point(c: Context, node: t.Hook) -> Point:
    if not isinstance(node, t.Trigger | t.Cannot | t.Modify):
        return c.program.whenever
    name = node.event.name
    if isinstance(node, t.Cannot) and (ability := c.program.abilities.get(name.text)):
        c.refer(name.span, ability)
        return c.point(ability.switch, "cannot")
    routine = c.routine(name, "value" if isinstance(node, t.Modify) else "rule")
    if isinstance(node, t.Modify):
        if routine.sort != "value":
            raise Problem(
                f"`{name.text}` is not a value", name.span, f"write `after {name.text}: result = ...`, or `instead of`"
            )
        return c.point(routine, "modify")
    if routine.sort == "value":
        raise Problem(f"`{name.text}` is a value, so it is not an event", name.span, f"write `modify {name.text}`")
    moment = cast(Moment, node.word if isinstance(node, t.Trigger) else "cannot")
    if name.text == "game" and moment in ("after", "cannot"):
        raise Problem("nothing runs after the game's end", node.span, "change `score` or `winners`, or add a step")
    return c.point(routine, moment)


def _modified(e: Expressions, node: t.Modify, value: ir.Expr) -> ir.Expr:
    if node.word == "to":
        return e.expect(node.amount, value.type)
    if value.type is not ty.NUMBER and not (isinstance(value.type, ty.ListOf) and node.word in "+-"):
        raise Problem(
            f"`{node.event.name.text}` is {article(value.type)}", node.span, "it can only be modified `to` another"
        )
    if node.word.startswith("at"):
        template = builtins.FUNCTIONS["max" if node.word == "at least" else "min"].template
        return ir.prim(template, value, e.expect(node.amount, ty.NUMBER), type=ty.NUMBER)
    amount = e.value(node.amount, value.type)
    return op.convert(op.arithmetic(node.word, value, amount, node.event, node.amount), value.type, node.amount)


def _triggered(
    c: Context, hook: Hook, node: t.Trigger | t.Whenever, scope: Scope, entry: ir.Var, args: ir.Var, third: ir.Var
) -> tuple[list[ir.Stmt], list[ir.Expr]]:
    """The body of a hook that acts, and the further conditions for it to apply."""
    span, routine, moment = node.span, hook.point.routine, hook.point.moment
    statements = list(node.body.statements)
    opening = next((s for s in statements if not isinstance(s, t.Let)), None)
    asks = opening if isinstance(opening, t.May | t.Choose | t.Menu | t.Do) and opening.asker.optional else None
    hook.optional = bool(asks and len(statements) == 1 and not asks.asker.player)
    if asks and moment == "instead of" and asks is statements[-1] and not asks.otherwise:
        statements[-1] = asks = evolve(asks, otherwise=t.Block(span, (t.AsUsual(span, None),)))
        quiet = True
    else:
        quiet = bool(asks and not asks.otherwise)
    more: list[ir.Expr] = []
    mark: list[ir.Stmt] = []
    if node.limit:
        with c.attempt():
            limit = headers.limit(c, node.limit, scope)
            key = ir.const(limit), ir.local(entry)
            more.append(ir.prim("(uses(v, {0}, {1}) < {2})", *key, limit.count))
            mark.append(ir.effect(span, "use(v, {0}, {1})", *key))
    body = c.cover("hook", span, scope)
    if asks:
        scope.accepted = asks, mark
    else:
        body += mark
    result, ran = ir.Var("result", routine.result if routine else ty.NOTHING), ir.Var("ran")
    scope.result = result.type if moment in ("after", "instead of") else ty.NOTHING
    if scope.result is not ty.NOTHING:
        scope.add(result)
    body.append(ir.Assign(span, result, ir.const(ty.blank(result.type)) if moment == "instead of" else ir.local(third)))
    closing: list[ir.Stmt] = []
    if routine and moment == "instead of":
        body.append(ir.Assign(span, ran, ir.NULL))
        closing.append(ir.effect(span, "note_ran(s, {0})", ir.local(ran)))

        def usual(at: Span, written: t.Exprs | None) -> list[ir.Stmt]:
            given: ir.Expr = ir.local(args)
            if written is not None:
                changed = Expressions(c, scope).arguments(routine, written, t.Node(at))
                given = ir.prim(f"({{0}} + {{1}}[{len(changed)}:])", ir.pack(changed), given)
            call = ir.Prim(
                result.type,
                "replace(s, None, 0, {0}, {1}, {2})",
                (ir.const(hook.point), given, ir.local(third)),
                True,
            )
            return [ir.Assign(at, result, call), ir.Assign(at, ran, ir.prim("s.ran"))]

        scope.usual = usual
    scope.leave = lambda at, value: [
        ir.Assign(at, result, value or ir.local(result)),
        *closing,
        ir.Return(at, ir.local(result)),
    ]
    known = len(c.program.branches)
    body += [*Choices(c, scope).sequence(statements), *scope.leave(span, None)]
    c.program.branches[known:] = [branch for branch in c.program.branches[known:] if branch.span != span]
    if quiet and scope.affordable and len(statements) == 1 and result not in ir.reads(scope.affordable):
        more.append(scope.affordable)
    return body, more


def _action(c: Context, node: t.Routine, home: Home) -> Hook:
    if node.word != "action":
        raise Problem(f"a {node.word} cannot be declared here", node.span, "declare it at the top level, or hook it")
    if not node.offered:
        raise Problem(
            "this action does not say where it is offered",
            node.name.span,
            "add `in` and a group or step before the colon",
        )
    title = f"action {node.name.text} of {home.title}"
    routine = routines.new_routine(c, node.name.text, "action", node.span, title)
    entry = routine.body.card = ir.Var("entry")
    routine.body.params.append(entry)
    c.program.unnamed.append(routine)
    scope, from_entry = _open(home, title, entry)
    routines.check_options(c, routine, node, scope)
    if not routine.offered_in:
        raise Problem
    routines.check_body(c, routine, node, scope)
    routine.prologue += from_entry().items()
    routine.body.body[:0] = [ir.Assign(node.span, var, value) for var, value in routine.prologue if var.used]
    hook = Hook(c.point(routine.offered_in, "action"), node.span, title, action=routine)
    hook.point.hooks.append(hook)
    return hook


def ability_use(c: Context, node: t.Use, e: Expressions, kind: ty.Type) -> tuple[Ability, list[ir.Expr]]:
    ability = c.program.abilities.get(node.name.text)
    if not ability:
        hint = suggest(node.name.text, c.program.abilities)
        if isinstance(kind, ty.Kind) and node.name.text in (*c.program.fields[kind], *builtins.PROPERTIES):
            hint = f"a field takes a colon: `{node.name.text}: ...`"
        raise Problem(f"there is no ability `{node.name.text}`", node.name.span, hint)
    c.refer(node.name.span, ability)
    if len(node.args) != len(ability.params):
        shape = " ".join([ability.name, *(param.name for param in ability.params)])
        count = len(ability.params)
        raise Problem(
            f"{ability.name} takes {count} argument{'s' * (count != 1)}, not {len(node.args)}",
            node.span,
            f"write `{shape}`",
        )
    if not ty.fits(kind, ability.kind) and ability.kind is not ty.PIECE:
        raise Problem(f"{ability.name} is an ability of {ability.kind}, and this is {article(kind)}", node.span)
    return ability, [e.expect(arg, param.type) for arg, param in zip(node.args, ability.params, strict=True)]


def lasting(c: Context, node: t.Lasting, scope: Scope) -> list[ir.Stmt]:
    e, span = Expressions(c, scope), node.span
    until: Routine | None = c.running(node.scope) if node.scope else None
    c.program.lasting_scopes.update(filter(None, [until]))
    ends = e.expect(node.player, ty.PLAYER) if node.player else ir.const(until)
    this, me = scope.find("this"), scope.find("me")
    card = ir.local(this) if this else ir.NULL
    player = ir.local(me) if me else ir.prim(f"v[{slots.CURRENT}]")
    body: list[ir.Stmt] = []
    for member in node.members:
        with c.attempt():
            if isinstance(member, t.Grant):
                piece = e.expect(member.piece, ty.PIECE)
                ability, args = ability_use(c, member.use, e, piece.type)
                body.append(
                    ir.effect(span, "grant(s, {0}, {1}, {2}, {3})", ends, piece, ir.const(ability), ir.pack(args))
                )
            else:
                assert isinstance(member, t.Hook | t.Routine)
                home = Home(scope.title, outer=scope)
                hook = check_hook(c, member, home)
                env = ir.pack([ir.local(var) for var in home.env])
                body.append(
                    ir.effect(member.span, "last(s, {0}, {1}, {2}, {3}, {4})", ends, ir.const(hook), card, env, player)
                )
    return body
