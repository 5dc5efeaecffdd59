"""What follows from who calls whom: which functions can pause, and which must count their calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import Factory, define

from rulelang.model import ir, slots
from rulelang.model.program import Point, Program

_HEAVY, _LIGHT = 2_000, 30
_LOOPS = (ir.Loop, ir.For, ir.Forever, ir.Goto, ir.Affords)
_PLAYER_LISTS = (f"v[{slots.PLAYERS}]", f"v[{slots.EVERYONE}]", f"v[{slots.OTHERS}]", "players_from(")


@define
class Analysis:
    recurs: set[ir.Proc] = Factory(set)
    """One function of every cycle of calls."""
    heavy: set[ir.Proc] = Factory(set)
    """Functions that fan out into so many calls that each costs steps."""
    effects: list[ir.Prim] = Factory(list)
    """Every call of the engine that changes something."""
    acts: set[ir.Proc] = Factory(set)
    """Functions that are run for their effects."""
    light: set[ir.Proc] = Factory(set)
    """Functions with no loop and few calls, at any depth."""

    def is_light(self, program: Program, node: ir.Expr | ir.Stmt) -> bool:
        """Whether a loop that holds this node need not count its turns for that."""
        loops = isinstance(node, _LOOPS)
        return not loops and all(callee in self.light for callee in callees(program, node) if callee)


def is_short(source: ir.Expr, depth: int = 0) -> bool:
    """Whether a list is sure to be no longer than the game has things, or than its author wrote it."""
    match source:
        case ir.Items() | ir.Every() | ir.Const():
            return True
        case ir.Local():
            return source.var.name == "options" and source.var.span is None
        case ir.Loop():
            return is_short(source.source, depth)
        case ir.Prim():
            return source.template.startswith(_PLAYER_LISTS)
        case ir.Call() if depth < 5 and source.routine.entry is source.routine.body:
            results = (node.value for node in ir.walk(source.routine.body.body) if isinstance(node, ir.Return))
            return all(is_short(result, depth + 1) for result in results)
    return False


def callees(program: Program, node: ir.Expr | ir.Stmt) -> Sequence[ir.Proc | None]:
    if isinstance(node, ir.Prim):
        first = node.args[0] if node.args else None
        if isinstance(first, ir.Const) and isinstance(point := first.value, Point) and "(s, " in node.template:
            found = [p for hook in point.hooks for p in (hook.test, hook.body)]
            found += [hook.action.listing for hook in point.hooks if hook.action]
            if point.routine and point.moment == "instead of":
                found.append(point.routine.core)
            if node.template.startswith("any_applies("):
                return [hook.test for hook in point.hooks]
            return [*found, program.settle] if point.moment in ("before", "after") else found
        return node.calls
    if isinstance(node, ir.Call):
        return (node.routine.entry,)
    if isinstance(node, ir.Run):
        return (node.proc,)
    if isinstance(node, ir.Can):
        return (node.routine.allowed,)
    return ()


def has_effect(node: ir.Expr | ir.Stmt) -> bool:
    if isinstance(node, ir.Call):
        return node.routine.sort != "value"
    return isinstance(node, ir.Prim | ir.Run) and node.effect


def tested(body: Sequence[ir.Stmt]) -> Iterator[ir.Expr | ir.Stmt | ir.Can]:
    """As `walk`, with each cost that is only tested as a `can`."""
    todo: list[ir.Expr | ir.Stmt] = list(body)
    while todo:
        node = todo.pop()
        if isinstance(node, ir.Affords):
            todo += [ir.Can(cost.type, cost.routine, cost.args) for cost in node.costs]
        elif not isinstance(node, ir.Local | ir.Const):
            yield node
            todo += ir.parts(node)


def analyse(program: Program) -> Analysis:
    found = Analysis()
    calls: dict[ir.Proc, list[ir.Proc]] = {}
    callers: dict[ir.Proc, list[ir.Proc]] = {}
    looping: set[ir.Proc] = set()
    for proc in program.procs:
        calls[proc] = []
        for node in tested(proc.body):
            if isinstance(node, _LOOPS):
                looping.add(proc)
            targets = [callee for callee in callees(program, node) if callee]
            calls[proc] += targets
            if has_effect(node):
                if isinstance(node, ir.Prim):
                    proc.pauses |= node.pauses
                    found.effects.append(node)
                for callee in targets:
                    found.acts.add(callee)
                    callers.setdefault(callee, []).append(proc)
    _find_cycles(calls, looping, found)
    hook_tests = {hook.test for r in program.routines.values() for point in r.points.values() for hook in point.hooks}
    found.acts -= {*hook_tests, *(hook.test for hook in program.whenever.hooks)}
    for proc in found.recurs & found.acts:
        proc.pauses = True
    todo = [proc for proc in program.procs if proc.pauses]
    while todo:
        proc = todo.pop()
        proc.framed = True
        for caller in callers.get(proc, ()):
            if not caller.pauses:
                caller.pauses = True
                todo.append(caller)
    return found


def _find_cycles(calls: dict[ir.Proc, list[ir.Proc]], looping: set[ir.Proc], found: Analysis) -> None:
    """Depth first, without recursion. A call of a function that is still open closes a cycle."""
    cost: dict[ir.Proc, int] = {}
    for root in calls:
        if root in cost:
            continue
        cost[root] = 0
        path = [(root, iter(calls[root]))]
        while path:
            proc, rest = path[-1]
            callee = next(rest, None)
            if callee is None:
                path.pop()
                cost[proc] = 1 + sum(cost[other] for other in calls[proc])
                if cost[proc] <= _LIGHT and proc not in looping and found.light.issuperset(calls[proc]):
                    found.light.add(proc)
                if cost[proc] > _HEAVY:
                    found.heavy.add(proc)
                    cost[proc] = 1
            elif callee not in cost:
                cost[callee] = 0
                path.append((callee, iter(calls[callee])))
            elif not cost[callee]:
                found.recurs.add(callee)
