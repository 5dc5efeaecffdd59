"""Runs the hooks that act: `before`, `after`, `instead of` and `whenever`. Each of these can pause, like a rule."""

from __future__ import annotations

from typing import Any

from rulelang.kernel import scopes
from rulelang.kernel.decisions import present
from rulelang.kernel.departures import departures, has_left
from rulelang.kernel.faults import Cause, Fault
from rulelang.kernel.hooks import any_applies, applies, forbidding, gather, holder
from rulelang.kernel.machine import FIRE, NAMES, OBSCURED, PAUSE, REPLACE, WHENEVER, Frame, Machine
from rulelang.kernel.options import ORDER
from rulelang.kernel.records import Entries, Entry, Option, Point, Values
from rulelang.kernel.slots import SCOPE
from rulelang.kernel.values import without

_MOST_FIRINGS, _BLAMED = 10_000, 20
_SEEKING, _ORDERED, _HAS_RUN, _SETTLED = 1, 2, 3, 4
"""The positions of `_fire`."""
_REPLACED, _AS_USUAL = 1, 2
"""And of `replace`."""


def result(s: Machine) -> Any:
    return s.result


def ran(s: Machine) -> Values | None:
    return s.ran


def note_ran(s: Machine, args: Values | None) -> None:
    s.ran = args


def _start(s: Machine, entry: Entry, args: Values, third: object) -> Any:
    if s.observer:
        outer = s.observer.credit(None)
        s.observer.fired(s, entry)
        r = s.functions[entry.hook.body](s, None, None, 0, entry, args, third)
        s.observer.credit(outer)
        return r
    return s.functions[entry.hook.body](s, None, None, 0, entry, args, third)


# Before and after


def _settles_after(s: Machine, entry: Entry) -> bool:
    return bool(s.rules.settle and (entry.this or entry.player))


def _ask_order(s: Machine, todo: Entries, args: Values) -> Any:
    """If the first one's player has other optional hooks that apply: one option for each card design."""
    first = todo[0]
    player, rivals = holder(s.v, first), [first]
    for entry in todo[1:]:
        is_new = entry.hook.optional and entry.face not in [rival.face for rival in rivals]
        if is_new and holder(s.v, entry) is player and applies(s, entry, args):
            rivals.append(entry)
    if not player or len(rivals) < 2 or not first.hook.order:
        return None
    options = [Option(ORDER, (), entry, (), at) for at, entry in enumerate(rivals)]
    return present(s, options, player, first.hook.order, None, None, OBSCURED)


def _begin(s: Machine, entry: Entry, args: Values, result: Any) -> Any:
    if _settles_after(s, entry):
        scopes.push(s.v, entry, ())
    return _start(s, entry, args, result)


def fire(s: Machine, point: Point, args: Values, result: Any) -> Any:
    """Runs `before` or `after` hooks, and gives the result as they leave it."""
    s.result = result
    todo = () if s.seek else any_applies(s, point, args)
    if not todo:
        return result
    if len(todo) > 1:
        return _fire(s, None, _SEEKING, args, result, gather(s, point, args), s.rules.departures and departures(s))
    if _settles_after(s, todo[0]):
        return _fire(s, None, _ORDERED, args, result, todo, 0)
    return _start(s, todo[0], args, result)  # with nothing to do before or after it, it need not be waited for


def resume_firing(s: Machine, r: Any, frame: Frame, position: int) -> Any:
    args, result, todo, since = frame[NAMES:]
    return _fire(s, r, position, args, result, todo, since)


def _fire(s: Machine, r: Any, position: int, args: Values, result: Any, todo: Entries, since: int) -> Any:
    """`todo` starts with the hook in hand. `since` is how often a piece had left play when they were gathered."""
    while True:
        if position == _SEEKING:
            s.result = result
            if s.rules.departures:
                todo = tuple([entry for entry in todo if not has_left(s, entry, since)])
            while todo and not applies(s, todo[0], args):
                todo = todo[1:]
            if not todo:
                return result
            r = _ask_order(s, todo, args) if todo[0].hook.optional and len(todo) > 1 else None
            position = _ORDERED
        elif position == _ORDERED:
            if r is not None:
                todo = (r.entry, *without(todo, r.entry))
            if s.rules.settle and scopes.find(s.v, todo[0]):  # it has set itself off, and may never come to its end
                r, position = s.functions[s.rules.settle](s, None, None, 0), _SETTLED
            else:
                r, position = _begin(s, todo[0], args, result), _HAS_RUN
        elif position == _SETTLED:
            s.result = result
            if applies(s, todo[0], args):
                r, position = _begin(s, todo[0], args, result), _HAS_RUN
            else:
                r, todo, position = None, todo[1:], _SEEKING
        else:
            result, done, todo, position = r, todo[0], todo[1:], _SEEKING
            if _settles_after(s, done):
                scopes.release(s.v)
                if s.dirty:
                    r = s.functions[s.rules.settle](s, None, None, 0)
                else:
                    scopes.skip_settling(s)
        if r is PAUSE:
            s.stack.insert(s.base, (FIRE, position, args, result, todo, since))
            return r


# Instead of


def replace(s: Machine, point: Point, args: Values) -> Any:
    """Runs the first replacement that applies, or the rule's own body. Leaves in `s.ran` the arguments that the body
    ran with, or None."""
    return _replace(s, point, args, () if s.seek else gather(s, point, args))


def as_usual(s: Machine, point: Point, args: Values, todo: Entries) -> Any:
    """The same, from inside a replacement, with those that come after it."""
    if s.observer:
        s.observer.credit(None)
    if point.rule and _is_changed_for_the_worse(s, point, args):
        s.ran = None
        return point.rule.blank
    return _replace(s, point, args, todo)


def _is_changed_for_the_worse(s: Machine, point: Point, args: Values) -> bool:
    """Whether `as usual` goes on with other arguments, for which the rule cannot run."""
    scope, rule = s.v[SCOPE], point.rule
    while scope and not (isinstance(scope.what, Entry) and scope.what.hook.point is point):
        scope = scope.outer
    if not rule or not scope or scope.args == args:
        return False
    if rule.allowed and rule.is_free:
        return not s.functions[rule.allowed](s, *args)
    return rule.prohibitions is not None and forbidding(s, rule.prohibitions, args, -1) is not None  # the rest is paid


def _replace(s: Machine, point: Point, args: Values, todo: Entries) -> Any:
    while todo and (scopes.find(s.v, todo[0]) or not applies(s, todo[0], args)):
        todo = todo[1:]
    if todo:
        scopes.push(s.v, todo[0], args)
        r, position = _start(s, todo[0], args, todo[1:]), _REPLACED
    else:
        assert point.rule
        r, position = s.functions[point.rule.core](s, None, None, 0, *args), _AS_USUAL
    frame = (REPLACE, position, args)
    if r is PAUSE:
        s.stack.insert(s.base, frame)
        return r
    return resume_replacing(s, r, frame, position)


def resume_replacing(s: Machine, r: Any, frame: Frame, position: int) -> Any:
    if position == _REPLACED:
        scopes.release(s.v)
    else:
        s.ran = frame[NAMES]
    return r


# Whenever


def whenever(s: Machine, point: Point) -> Any:
    """Runs each `whenever` that holds, until none does or those that do change nothing."""
    return resume_whenever(s, None, (WHENEVER, 0, point, (), (), None), 0)


def resume_whenever(s: Machine, r: Any, frame: Frame, position: int) -> Any:
    point, fired, idle, before = frame[NAMES:]
    v = s.v
    while True:
        if fired:
            scopes.release(v)
            if fired[-1].hook.optional or before == tuple(v):
                idle += (fired[-1],)
            else:
                idle = tuple([entry for entry in idle if entry.hook.optional])
        due = _first_due(s, point, idle)
        if not due:
            return None
        if len(fired) >= _MOST_FIRINGS:
            raise Fault(Cause.ENDLESS_HOOKS, *fired[-_BLAMED:])
        fired, before = (*fired, due), tuple(v[:])
        scopes.hold(v)
        if _start(s, due, (), None) is PAUSE:
            s.stack.insert(s.base, (WHENEVER, 1, point, fired, idle, before))
            return PAUSE


def _first_due(s: Machine, point: Point, idle: Entries) -> Entry | None:
    for entry in gather(s, point, ()):
        if entry not in idle and applies(s, entry, ()):
            return entry
    return None
