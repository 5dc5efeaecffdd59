"""Finds the hooks of a moment by index, puts them in order, and runs them."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from rulelang.engine import events, scopes
from rulelang.engine.decisions import offer
from rulelang.engine.faults import Loop
from rulelang.engine.machine import FIRE, PAUSE, REPLACE, WHENEVER, GameOver, Machine
from rulelang.engine.options import label
from rulelang.model.program import Entry, Point, Routine, Site
from rulelang.model.slots import CONTEXT, CURRENT, EVERYONE, PLAYERS
from rulelang.model.table import Thing
from rulelang.model.types import blank
from rulelang.model.verbs import Move, Verb

Args = tuple[Any, ...]
Entries = tuple[Entry, ...]
_PIECES, _UNOWNED = 10_000, 20_000
_MOST_FIRINGS = 10_000
_stage = attrgetter("hook.stage")


def holder(v: list[Any], entry: Entry) -> Thing | None:
    return v[entry.owner] if entry.owner else entry.player


def _own(v: list[Any], point: Point, args: Args) -> Entries:
    """The hooks of the pieces that are arguments, which work in any zone."""
    if point.only is not None and v[PLAYERS] is v[EVERYONE]:
        return point.owners.get(args[point.only], ())
    found: Entries = ()
    for position in point.positions:
        if own := point.owners.get(piece := args[position]):
            if piece.is_piece and v[PLAYERS] is not v[EVERYONE] and v[piece.owner] not in (None, *v[PLAYERS]):
                continue
            if len(piece.faces) > 1 or len(point.positions) > 1:
                own = tuple([e for e in own if e.face is v[piece.side] and e.hook.position == position])
            found += own
    return found


def gather(s: Machine, point: Point, args: Args) -> Entries:
    v = s.v
    entries: Entries = v[point.slot] + _own(v, point, args) if point.positions else v[point.slot]
    if len(entries) < 2:
        return entries
    routine = point.routine
    lead = (routine and routine.lead and s.fns[routine.lead.index](s, args)) or v[CURRENT]
    seats, replacing = len(v[EVERYONE]), point.moment == "instead of"

    def rank(entry: Entry) -> int:
        if player := holder(v, entry):
            return int(_PIECES + (player.ordinal - lead.ordinal) % seats)
        if entry.this:
            return _UNOWNED
        return 2 * _UNOWNED - entry.hook.layer if replacing else entry.hook.layer

    return tuple(sorted(entries, key=rank))


def awake(s: Machine, entry: Entry) -> bool:
    for guard in entry.guards:  # noqa: SIM110
        if not s.fns[guard](s, entry.this):
            return False
    return True


def applies(s: Machine, entry: Entry, args: Args) -> bool:
    """It is still in the index, its piece works, and its pattern and condition hold."""
    hook = entry.hook
    if entry not in s.v[hook.point.slot] and entry not in _own(s.v, hook.point, args):
        return False
    return (not entry.guards or awake(s, entry)) and s.fns[hook.test.index](s, entry, args)  # type: ignore[union-attr]


def any_applies(s: Machine, point: Point, args: Args) -> Entries:
    """All the hooks of a moment, in no order, if any of them applies."""
    v, fns = s.v, s.fns
    entries: Entries = v[point.slot] + _own(v, point, args) if point.positions else v[point.slot]
    for entry in entries:
        for guard in entry.guards:
            if not fns[guard](s, entry.this):
                break
        else:
            if fns[entry.hook.test.index](s, entry, args):  # type: ignore[union-attr]
                return entries
    return ()


def _start(s: Machine, entry: Entry, args: Args, third: object) -> Any:
    if s.events is not None:
        _tell(s, entry)
    index = entry.hook.body.index  # type: ignore[union-attr]
    return s.fns[index](s, None, None, 0, entry, args, third)


def _tell(s: Machine, entry: Entry) -> None:
    card = events.frozen(s.v, entry.this)
    events.log(s, "ability", card.seats if isinstance(card, events.Seen) else events.EVERY_SEAT, entry, card)


def modified(s: Machine, point: Point, args: Args, value: Any) -> Any:
    entries = s.v[point.slot]
    if point.owners and (point.only is None or args[point.only] in point.owners):
        entries += _own(s.v, point, args)
        if point.has_stages and len(entries) > 1:
            entries = sorted(entries, key=_stage)
    for entry in entries:
        hook = entry.hook
        if hook.takes and args[0] not in hook.takes:
            continue
        for guard in entry.guards:
            if not s.fns[guard](s, entry.this):
                break
        else:
            changed = s.fns[hook.body.index](s, entry, args, value)
            if s.trace > 0 and changed != value:
                events.traced(s, "modify", entry, value, changed)
            value = changed
    return value


def forbidding(s: Machine, point: Point, args: Args, unknown: int | None = None) -> Entry | None:
    """The first `cannot` that applies; with `unknown`, whatever that argument turns out to be."""
    v = s.v
    entries: Entries = v[point.slot] + _own(v, point, args) if point.positions else v[point.slot]
    for entry in entries:
        if unknown in entry.hook.heeds:
            continue
        if (not entry.guards or awake(s, entry)) and s.fns[entry.hook.test.index](s, entry, args):  # type: ignore[union-attr]
            return entry
    return None


def granted(s: Machine, point: Point, player: Thing, moves: list[Move]) -> None:
    """Lists the actions that cards and effects give a player."""
    v = s.v
    for entry in v[point.slot]:
        whose = v[entry.owner] if entry.owner else entry.player
        if (whose is player or whose is None) and (not entry.guards or awake(s, entry)):
            s.fns[entry.hook.action.listing.index](s, player, entry, moves)


def _rivals(s: Machine, todo: Entries, args: Args) -> list[Entry]:
    """The optional hooks of the first one's player that apply, one for each card design."""
    player = holder(s.v, todo[0])
    found = {todo[0].face: todo[0]}
    for entry in todo[1:]:
        if entry.hook.optional and entry.face not in found and holder(s.v, entry) is player and applies(s, entry, args):
            found[entry.face] = entry
    return list(found.values()) if player else []


def _ask_order(s: Machine, todo: Entries, args: Args) -> Any:
    rivals, player = _rivals(s, todo, args), holder(s.v, todo[0])
    if not player or len(rivals) < 2:
        return None
    names = [label(s, e.this, player.bit) if e.this else e.hook.title for e in rivals]
    moves = [Verb(f"{name} first", "order", code=todo.index(e))[None,] for name, e in zip(names, rivals, strict=True)]
    return offer(s, moves, player, Site(todo[0].hook.span, secret=True), "choose which to consider first", None)


def _begin(s: Machine, entry: Entry, args: Args, result: Any) -> Any:
    if s.program.settle and (entry.this or entry.player):
        scopes.push(s.v, entry, ())
    return _start(s, entry, args, result)


def fire(s: Machine, r: Any, position: int, point: Point, args: Args, result: Any, todo: Entries = ()) -> Any:
    """Runs `before` or `after` hooks, and gives the result as they leave it. `todo` starts with the hook in hand."""
    if position == 0:
        s.result = result
        if s.seek or not (todo := any_applies(s, point, args)):
            return result
        if len(todo) > 1:
            todo, position = gather(s, point, args), 1
        elif s.program.settle and (todo[0].this or todo[0].player):
            position = 2
        else:  # one hook, with nothing to do before or after it: it need not be waited for
            return _start(s, todo[0], args, result)
    settle = s.program.settle
    while True:
        if position == 1:  # find the next hook, and ask which goes first if its player has several
            s.result = result
            while todo and not applies(s, todo[0], args):
                todo = todo[1:]
            if not todo:
                return result
            r, position = _ask_order(s, todo, args) if todo[0].hook.optional and len(todo) > 1 else None, 2
        elif position == 2:
            if r is not None and (at := r._verb.code):
                todo = (todo[at], *todo[:at], *todo[at + 1 :])
            if settle and scopes.find(s.v, todo[0]):  # it has set itself off, and may never come to its end
                r, position = s.fns[settle.index](s, None, None, 0), 4
            else:
                r, position = _begin(s, todo[0], args, result), 3
        elif position == 4:
            s.result = result
            if applies(s, todo[0], args):
                r, position = _begin(s, todo[0], args, result), 3
            else:
                r, todo, position = None, todo[1:], 1
        else:
            result, done, todo, position = r, todo[0], todo[1:], 1
            if settle and (done.this or done.player):
                scopes.release(s.v)
            if settle and not s.calm and (done.this or done.player):
                r = s.fns[settle.index](s, None, None, 0)
            elif not todo:
                return result
        if r is PAUSE:
            s.stack.insert(s.base, (FIRE, position, point, args, result, todo))
            return r


def _is_changed_for_the_worse(s: Machine, point: Point, args: Args) -> bool:
    """Whether `as usual` goes on with other arguments, for which the rule cannot run."""
    node, routine = s.v[CONTEXT], point.routine
    while node and not (type(node[0]) is Entry and node[0].hook.point is point):
        node = node[2]
    if not routine or not node or node[1] == args:
        return False
    if routine.allowed and routine.sort == "rule" and not routine.limit and not routine.costs:
        return not s.fns[routine.allowed.index](s, *args)
    return "cannot" in routine.points and bool(forbidding(s, routine.points["cannot"], args))  # the rest is paid


def replace(s: Machine, r: Any, position: int, point: Point, args: Args, todo: Entries | None) -> Any:
    """Runs the first replacement that applies, or the rule's own body. Leaves in `s.ran` the arguments that the body
    ran with, or None."""
    v = s.v
    if position == 0:
        if todo is None:
            todo = () if s.seek else gather(s, point, args)
        elif _is_changed_for_the_worse(s, point, args):
            s.ran = None
            return blank(point.routine.result)  # type: ignore[union-attr]
        while todo and (scopes.find(v, todo[0]) or not applies(s, todo[0], args)):
            todo = todo[1:]
        if todo:
            scopes.push(v, todo[0], args)
            r, position = _start(s, todo[0], args, todo[1:]), 1
        else:
            index = point.routine.core.index  # type: ignore[union-attr]
            r, position = s.fns[index](s, None, None, 0, *args), 2
        if r is PAUSE:
            s.stack.insert(s.base, (REPLACE, position, point, args, ()))
            return r
    if position == 1:
        scopes.release(v)
    else:
        s.ran = args
    return r


def note_ran(s: Machine, args: Args | None) -> None:
    s.ran = args


def whenever(
    s: Machine, r: Any, position: int, point: Point, fired: Entries = (), idle: Entries = (), before: Any = None
) -> Any:
    """Runs each `whenever` that holds, until none does or those that do change nothing."""
    v = s.v
    while True:
        if position:
            scopes.release(v)
            if fired[-1].hook.optional or before == v:
                idle += (fired[-1],)
            else:
                idle = tuple([entry for entry in idle if entry.hook.optional])
        for entry in gather(s, point, ()):
            if entry not in idle and applies(s, entry, ()):
                break
        else:
            return None
        if len(fired) >= _MOST_FIRINGS:
            raise Loop(list(fired[-20:]))
        fired, before, position = (*fired, entry), v[:], 1
        scopes.hold(v)
        if _start(s, entry, (), None) is PAUSE:
            s.stack.insert(s.base, (WHENEVER, 1, point, fired, idle, before))
            return PAUSE


def affords(s: Machine, costs: Sequence[tuple[Routine, Args]]) -> bool:
    """Whether costs can be paid one after another: they are tried on a copy, as far as that needs no decision."""
    trial = s.copy()
    trial.trace, trial.key, trial.supplied, trial.fuel = 0, b"", {}, s.fuel
    scopes.hold(trial.v)
    paying = True
    for at, (routine, args) in enumerate(costs):
        if routine.allowed and not s.fns[routine.allowed.index](trial, *args):
            return False
        if paying and at + 1 < len(costs):
            entry = routine.entry
            assert entry
            try:
                paying = s.fns[entry.index](trial, *((None, None, 0) if entry.framed else ()), *args) is not PAUSE
            except GameOver:
                paying = False
    return True
