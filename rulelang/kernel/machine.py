"""A game in progress as plain data, and the loop that drives it from one decision to the next.

A function that can reach a decision is started as `f(s, None, None, 0, *arguments)`. To pause, it puts the frame
`(function, position, *names)` on the stack at `s.base` and returns PAUSE, and so does each caller. The loop resumes the
innermost frame as `f(s, r, frame, position)` with the option as `r`, and hands each result on to the frame below.
`end`, the game's end and very deep calls pause in the same way, with a signal for the loop.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, Protocol, TypeAlias, TypeVar

from attrs import define

from rulelang import limits
from rulelang.kernel.faults import Cause, Fault
from rulelang.kernel.records import (
    NOTHING_SUPPLIED,
    Entry,
    Options,
    Rule,
    Rules,
    Shape,
    Site,
    Supplied,
    Things,
    Values,
)
from rulelang.kernel.slots import EVERYONE, Slots
from rulelang.model.table import Die, Face, Field, Thing, Zone

Frame: TypeAlias = tuple[Any, ...]
"""A plain tuple, since one is made at every decision."""
FUNCTION, POSITION, NAMES = 0, 1, 2
"""The places in a frame."""
ENDED = -1
"""The position at which a rule's wrapper goes on when the rule is ended."""
FIRE, REPLACE, WHENEVER, PICK_SET, FIRST_FUNCTION = 1, 2, 3, 4, 5
"""The indexes of the kernel's own resumable functions, and of the first of the game's."""
PLAIN, OPEN, OBSCURED = 0, 1, 2
"""How clear a decision's options are: no two name things of one name; some may; some name a piece that is hidden from
the actor, or turned."""
_DEEPEST = 24
"""Calls of recurring functions before the call stack is emptied into frames."""
_FEW = 50


@define(eq=False)
class Signal:
    name: str


PAUSE: Any = Signal("pause")
BOUNCE, GAME_OVER = Signal("bounce"), Signal("game over")


class Observer(Protocol):
    """Is told what happens, so that it can keep a log. It changes nothing in the game."""

    def moved(self, s: Any, pieces: Things, origin: Zone, zone: Zone, seats: int) -> None: ...
    def shuffled(self, s: Any, zone: Zone, use: int) -> None: ...
    def revealed(self, s: Any, pieces: Things, seats: int) -> None: ...
    def turned(self, s: Any, piece: Thing, old: Face) -> None: ...
    def storing(self, s: Any, thing: Thing, field: Field, key: Thing | None, value: Any) -> None: ...
    def drew(self, source: str, use: int, items: Sequence[Any], item: Any) -> None: ...
    def rolled(self, die: Die, faces: Values, seats: int) -> None: ...
    def picked(self, s: Any, item: Any) -> None: ...
    def eliminated(self, player: Thing) -> None: ...
    def began(self, s: Any, rule: Rule) -> None: ...
    def said(self, s: Any, text: Any, seats: int) -> None: ...
    def fired(self, s: Any, entry: Entry) -> None: ...
    def credit(self, card: Any) -> Any: ...
    def modified(self, s: Any, entry: Entry, before: Any, after: Any) -> None: ...
    def traced(self, s: Any, kind: str, function: Any, values: Any) -> None: ...
    def covered(self, branch: Any) -> None: ...
    def has_room(self) -> bool: ...
    def spent(self, steps: int) -> None: ...


@define(eq=False, repr=False)
class Code:
    """A game's functions, compiled for one purpose."""

    functions: list[Callable[..., Any]]
    shapes: list[Shape | None]
    """For each function that has paused, what its frames hold."""


@define(eq=False, init=False, repr=False)
class Machine:
    rules: Rules
    code: Code
    functions: list[Callable[..., Any]]
    """Those of `code`."""
    v: Slots
    """Everything on the table, at the slots that the game's things name."""
    stack: list[Frame]
    dirty: bool
    """A `whenever` or an ending may hold. If not, none did when last tested, and nothing that they read has changed."""
    settle_steps: int
    """What that last test cost."""
    # The decision:
    actor: int | None
    options: Options
    listed: Options
    """All its options, while `options` has only some of them, or ranges of numbers in their place."""
    clarity: int
    site: Site | None
    prompt: Any
    card: Thing | None
    """The piece whose ability is asking."""
    decisions: int
    max_decisions: int
    # The end:
    is_over: bool
    finished: bool
    ending: str
    # Chance:
    key: int | None
    supplied: Supplied
    """Shared between clones, so replaced and never changed."""
    # Whoever looks on:
    observer: Observer | None
    trace: int
    """Above 0 while calls are logged too."""
    counts: Any
    blanks: Any
    judge: Any
    """The learned one of the bot that is thinking in it, if any."""
    # Scenarios:
    rehearsal: Rehearsal | None
    seek: Rule | None
    """The step that is being skipped to."""
    seek_player: Thing | None
    # Registers, which mean nothing between decisions:
    base: int
    """How many frames lie under the running one."""
    signal: Signal | Rule | None
    fuel: int
    nest: int
    result: Any
    """A rule's result so far, for the conditions of its `after` hooks."""
    ran: Values | None
    """The arguments with which a rule that could be replaced did run."""


@define(eq=False)
class Rehearsal:
    """What a scenario remembers."""

    started: bool = False
    names: Values = ()
    """Pairs of a name and its value, newest first."""
    puts: Values = ()
    """Pairs of a piece and the zone that it was put in, oldest first."""


M = TypeVar("M", bound=Machine)


def prepare(s: Machine, rules: Rules, code: Code, v: Slots, key: int) -> None:
    """Makes it a game in which nothing is running."""
    s.rules, s.code, s.functions = rules, code, code.functions
    s.v, s.stack = v, []
    s.dirty, s.settle_steps = True, 0
    s.actor, s.options, s.listed, s.clarity = None, (), (), PLAIN
    s.site, s.prompt, s.card = None, None, None
    s.decisions, s.max_decisions = 0, limits.DECISIONS
    s.is_over, s.finished, s.ending = False, False, ""
    s.key, s.supplied, s.judge = key, NOTHING_SUPPLIED, None
    s.observer, s.trace, s.counts, s.blanks = None, 0, None, None
    s.rehearsal, s.seek, s.seek_player = None, None, None
    s.base, s.signal, s.fuel, s.nest = 0, None, 0, 0


def copy_into(new: M, s: Machine) -> M:
    """Everything but those who look on."""
    new.rules, new.code, new.functions = s.rules, s.code, s.functions
    new.v, new.stack = s.v.copy(), s.stack.copy()
    new.dirty, new.settle_steps = s.dirty, s.settle_steps
    new.actor, new.options, new.listed = s.actor, s.options, s.listed
    new.clarity, new.site = s.clarity, s.site
    new.prompt, new.card = s.prompt, s.card
    new.decisions, new.max_decisions = s.decisions, s.max_decisions
    new.is_over, new.finished, new.ending = s.is_over, s.finished, s.ending
    new.key, new.supplied, new.blanks, new.judge = s.key, s.supplied, s.blanks, s.judge
    new.observer, new.trace, new.counts = None, 0, None
    new.seek, new.seek_player, new.rehearsal = s.seek, s.seek_player, None
    if s.rehearsal:
        new.rehearsal = Rehearsal(s.rehearsal.started, s.rehearsal.names, s.rehearsal.puts)
    new.signal = None
    new.base = new.fuel = new.nest = 0
    return new


def clone(s: Machine) -> Machine:
    return copy_into(Machine(), s)


def asked(s: Machine) -> Thing | None:
    return None if s.actor is None else s.v[EVERYONE][s.actor]


def is_over(s: Machine) -> bool:
    return s.is_over


# The loop


def start(s: Machine, function: int) -> None:
    """Runs a function that takes no arguments, up to its first decision."""
    s.stack.append((function, 0))
    s.fuel = limits.STEPS
    go_on(s, None)


def step_back(s: Machine) -> None:
    """Makes the open decision be listed and asked again when the game goes on."""
    frame = s.stack.pop()
    s.stack.append((frame[FUNCTION], frame[POSITION] - 1, *frame[NAMES:]))


def go_on(s: Machine, r: Any) -> None:
    """Hands a result to the innermost frame, and goes on to the next decision."""
    if s.signal:
        _obey(s)
    while s.stack:
        frame = s.stack.pop()
        s.base = len(s.stack)
        r = s.functions[frame[FUNCTION]](s, r, frame, frame[POSITION])
        if r is PAUSE:
            if s.signal is None:
                return
            _obey(s)
    if s.rehearsal and not s.rehearsal.started and not s.is_over:
        s.actor, s.options = None, ()
    else:
        stop(s, True)


def _obey(s: Machine) -> None:
    signal = s.signal
    s.signal, s.nest = None, 0
    if signal is GAME_OVER:
        stop(s, True)
    elif isinstance(signal, Rule):
        frame = s.stack.pop()
        while frame[FUNCTION] != signal.entry:
            frame = s.stack.pop()
        s.stack.append((signal.entry, ENDED, *frame[NAMES:]))
    elif len(s.stack) > limits.CALL_DEPTH:
        raise Fault(Cause.ENDLESS_CALLS)


def stop(s: Machine, finished: bool) -> None:
    s.is_over, s.finished = True, finished
    s.actor, s.options, s.listed = None, (), ()
    s.site, s.signal = None, None
    s.stack.clear()


def finish(s: Machine, ending: str) -> Any:
    s.ending, s.signal = ending, GAME_OVER
    return PAUSE


def bounce(s: Machine) -> Any:
    """Now and then empties the call stack into frames, so that rules may call each other as deeply as they like."""
    s.nest += 1
    if s.nest <= _DEEPEST:
        return None
    s.signal = BOUNCE
    return PAUSE


# The budget of steps


def exhausted() -> NoReturn:
    raise Fault(Cause.OUT_OF_STEPS)


def fuel(s: Machine) -> int:
    return s.fuel


def spend(s: Machine, steps: int) -> None:
    s.fuel -= steps
    if s.fuel < 0:
        exhausted()


def metered(s: Machine, values: Values, steps: int) -> Values:
    """A list that a loop is about to go through, at so many steps for each item."""
    s.fuel -= len(values) * steps
    if s.fuel < 0:
        exhausted()
    return values


def metered_if_long(s: Machine, values: Values) -> Values:
    return values if len(values) <= _FEW else metered(s, values, 1)


# Whether anything needs testing again


def is_dirty(s: Machine) -> bool:
    return s.dirty


def mark_dirty(s: Machine) -> None:
    s.dirty = True


def mark_clean(s: Machine, fuel_before: int) -> None:
    s.dirty, s.settle_steps = False, fuel_before - s.fuel


# What the game says of each seat


def judged(s: Machine, function: int) -> list[int]:
    """A value of each seat, such as its score. Each has the whole budget."""
    found = []
    for player in s.v[EVERYONE]:
        s.fuel = limits.STEPS
        found.append(s.functions[function](s, player))
    return found


def winners(s: Machine) -> list[int]:
    """Their seats, in order. None has won until the game has finished."""
    if not s.finished:
        return []
    s.fuel = limits.STEPS
    named = s.functions[s.rules.winners](s)
    return [player.ordinal for player in s.rules.seats if player in named]
