"""How actions are listed, offered and started, and how a set that is being picked is judged."""

from __future__ import annotations

from collections.abc import Sequence

from rulelang.lower.conditions import checks, prologue, settling
from rulelang.lower.filters import filtered, formula_of
from rulelang.lower.sets import is_possible, judge
from rulelang.model import ir
from rulelang.model import types as ty
from rulelang.model.program import Offer, Picking, Program, Routine, Site, Subset
from rulelang.model.verbs import DECLINE, FINISH, Verb

_TAKING = ("[0] if", "[-1] if", "item(", " // ", " % ")


def weave(program: Program, routines: list[Routine]) -> None:
    verbs = {routine: _action(program, routine) for routine in routines if routine.sort == "action"}
    for offer in program.offers:
        offer.statement.body.extend(_offer(program, offer, verbs))
    for picking, outer, chosen, conditions in program.pickings:
        judge(program, picking, outer, [], chosen, conditions)


def _may_be_odd(type_: ty.Type) -> bool:
    return _may_be_odd(type_.item) if isinstance(type_, ty.ListOf) else ty.is_piece(type_)


def _drawn_from(source: ir.Expr) -> ir.Expr:
    """The list that another is a part of, through `where`s and values."""
    for _ in range(20):
        if isinstance(source, ir.Loop) and source.word == "where":
            source = source.source
        elif formula := formula_of(source):
            source = formula
        else:
            break
    return source


def _in_plain_sight(program: Program, source: ir.Expr, player: ir.Var) -> bool:
    """Whether the options are sure to be pieces that the player knows, with their fronts up."""
    source = _drawn_from(source)
    if not isinstance(source, ir.Items) or not isinstance(zone := source.zone, ir.GetZone):
        return False
    own = zone.zone.sight == "seen by owner" and isinstance(zone.thing, ir.Local) and zone.thing.var is player
    sided = any(
        face.sides and any(f.kind.is_a(zone.zone.holds) for f in (face, *face.sides)) for face in program.faces.values()
    )
    return (own or zone.zone.sight == "seen by all") and not sided


def _all_differ(program: Program, action: Routine) -> bool:
    """Whether an action's moves are sure to need no tidying: it has no options, or they are open and have no copies."""
    if not action.sources:
        return True
    source, kind = action.sources[0], action.params[0].type
    singles = [each for each in action.sources if not isinstance(each, Subset)]
    if isinstance(source, Subset):
        return True
    if len(singles) > 1 or not isinstance(kind, ty.Kind):
        return False
    if not _in_plain_sight(program, source, action.body.params[-2]):
        return isinstance(_drawn_from(source), ir.Every) and not ty.is_piece(kind)
    return all(len(face.pieces) < 2 for face in program.faces.values() if face.kind.is_a(kind))


def _needs_something(condition: ir.Expr, depth: int = 0) -> bool:
    """Whether it takes an item of a list, or divides, and so may go wrong when a list is empty."""
    for node in ir.walk([condition]):
        if isinstance(node, ir.Prim) and any(mark in node.template for mark in _TAKING):
            return True
        if isinstance(node, ir.Loop) and node.word == "first":
            return True
        if isinstance(node, ir.Call) and depth < 3:
            results = (line.value for line in node.routine.body.body if isinstance(line, ir.Return | ir.Assign))
            if any(_needs_something(result, depth + 1) for result in results):
                return True
    return False


def _action(program: Program, action: Routine) -> Verb:
    span, (me, entry) = action.span, action.body.params[-2:]
    subset = action.sources[-1] if action.sources and isinstance(action.sources[-1], Subset) else None
    singles = action.params[:-1] if subset else action.params
    sources = [source for source in action.sources if not isinstance(source, Subset)]
    verb = Verb(
        action.name.replace("_", " ").strip(), "action", action, single=len(singles) == 1 and not action.body.card
    )
    levels: list[list[ir.Expr]] = [[] for _ in range(len(action.params) + 1)]
    least = 0
    for check in checks(action):
        read = ir.reads(check.holds)
        if singles and _needs_something(check.holds):  # with no option, it is not tested at all
            least = 1
        level = max((at + 1 for at, param in enumerate(action.params) if param in read), default=least)
        levels[level].append(check.holds)
    picking, outer = Picking(span), [*singles, me, entry]
    spec: list[ir.Expr] = []
    if subset:
        if conditions := levels.pop():
            judge(program, picking, outer, prologue(action, conditions), action.params[-1], conditions)
        spec = [ir.const(picking), ir.pack([ir.local(var) for var in outer]), subset.source, subset.least, subset.most]
        search = ir.prim("completes(s, {0}, {1}, {2}, (), {3}, {4}, {5})", ir.local(me), *spec)
        levels[-1].append(is_possible(subset, action.params[-1], conditions, search))

    moves, items = ir.Var("moves"), ir.Var("options")
    odd = [
        p
        for p, source in zip(singles, sources, strict=True)
        if _may_be_odd(p.type) and not _in_plain_sight(program, source, me)
    ]
    body: list[ir.Stmt]
    if verb.single and not subset:
        body = [ir.Assign(span, items, sources[0]), *filtered(span, items, sources[0], singles[0], levels[1])]
        body.append(
            ir.note(span, "{0}.extend(map({1}, {2}))", ir.local(moves), ir.const(verb.__getitem__), ir.local(items))
        )
        body += [ir.note(span, "note_odd(s, {0}, {1})", ir.local(items), ir.local(me)) for _ in odd]
        body[-1 - len(odd) :] = [ir.If(span, ir.local(items), body[-1 - len(odd) :])]
    else:
        key = ir.local(singles[0]) if verb.single else ir.pack([ir.local(var) for var in (entry, *singles)])
        move = ir.prim("{0}[{1}]", ir.const(verb), key) if singles or action.body.card else ir.const(verb[None,])
        body = [ir.note(span, "{0}.append({1})", ir.local(moves), move)]
        if odd:
            body.append(ir.note(span, "note_odd(s, {0}, {1})", ir.pack([ir.local(p) for p in odd]), ir.local(me)))
        for at in range(len(singles), 0, -1):
            body = [ir.For(span, singles[at - 1], sources[at - 1], [ir.If(span, ir.conjunction(levels[at]), body)])]
    body = [ir.If(span, ir.conjunction(levels[0]), body)]
    combination = ir.pack([*map(ir.local, singles), *spec[2:3]])
    everything: list[ir.Stmt] = [ir.note(span, "{0}.append({1})", ir.local(moves), combination)]
    for param, source in zip(singles[::-1], sources[::-1], strict=True):
        everything = [ir.For(span, param, source, everything)]
    action.listing = program.new_proc("", span, [me, entry, moves])
    action.listing.body = [*prologue(action, body), *body]
    action.listing.lists = True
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
        template = "pick_set(s, {0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, False)"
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
    declined = FINISH if offer.repeats else DECLINE
    if offer.optional:
        listing.append(ir.note(span, "{0}.append({1})", ir.local(moves), ir.const(declined)))
    place = offer.site.actions[-1] if offer.site.actions else None
    prompt = ir.const(place.name.replace("_", " ") if place and place.sort == "step" else "")
    unique = (
        not points
        and len({verbs[a].text.split(" ")[0] for a in fixed} - {"skip", "done"}) == len(fixed)
        and all(_all_differ(program, action) for action in fixed)
    )
    template = ("present" if unique else "offer") + "(s, {0}, {1}, {2}, {3}, {4})"
    args = ir.local(moves), who, ir.const(offer.site), prompt, offer.card
    given_actions = [hook.action for point in points for hook in point.hooks if hook.action]
    numeric = any(param.type is ty.NUMBER for action in (*fixed, *given_actions) for param in action.params)
    ask = ir.Ask(span, answer, listing, ir.Prim(ty.ANY, template, args, True, pauses=True), numeric)

    direct = [a for a in fixed if not _wrapping_group(a) and not any(isinstance(s, Subset) for s in a.sources)][:12]
    others = [*(a for a in fixed if a not in direct), *given_actions]
    perform: list[ir.Stmt] = []
    if others:
        calls = [action.launch for action in others if action.launch]
        perform = [ir.Do(span, ir.Prim(ty.NOTHING, "launch(s, {0}, {1})", (ir.local(answer), who), True, calls))]
    for action in reversed(direct):
        given = [ir.prim(f"{{0}}._args[{at}]", ir.local(answer)) for at in range(len(action.params))]
        chosen = ir.prim("({0}._verb is {1})", ir.local(answer), ir.const(verbs[action]))
        own = _perform(action, [*given, who, ir.NULL])
        perform = [ir.If(span, chosen, own, perform)] if perform else own
    if offer.taken.used:
        perform.insert(0, ir.Assign(span, offer.taken, ir.TRUE))
    acted: ir.Expr = ir.prim("({0} is not None)", ir.local(answer))
    if offer.optional:
        acted = ir.conjunction([acted, ir.prim("({0}._verb.action is not None)", ir.local(answer))])
    settle = settling(program, span)
    if offer.repeats:
        return [ir.Forever(span, [ask, ir.If(span, ir.negation(acted), [ir.Break(span)]), *perform, *settle])]
    return [ask, ir.If(span, acted, perform), *([ir.If(span, acted, settle)] if settle else [])]
