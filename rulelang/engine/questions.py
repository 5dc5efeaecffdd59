"""Why something is no answer to the open question: a pick, an unfinished set, a choice or an option of a menu."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen

from rulelang.diagnostics import RulelangError, listed
from rulelang.engine.figures import UNKNOWN, Reader, amounts, left_out, shortfall, tally
from rulelang.engine.moves import Move, label
from rulelang.engine.play import Play
from rulelang.engine.refusals import Refusal, discreetly, failing, folded, moment, reader_at, refused
from rulelang.forms.checked import Choose, Menu, Routine, Subset
from rulelang.kernel import machine
from rulelang.kernel.sets import Task

Meant = Callable[[str, Iterable[str]], list[str]]
"""Finds the names that a text may mean."""


@frozen
class Progress:
    """How a set that is being picked stands."""

    figures: str
    lacking: Refusal | None
    """Why it cannot be finished yet. A set of a fixed size ends by itself."""


def progress(state: Play) -> Progress | None:
    if not state.is_picking:
        return None
    picks = _Picks(state)
    is_open = not picks.is_exact() and all(move.role != "done" for move in state.moves())
    lacking = _of_set(state, "done", []) if is_open else []
    return Progress(picks.figures(), lacking[0] if lacking else None)


def is_open_ended(state: Play) -> bool:
    """Whether a set is being picked whose size is the player's to choose."""
    return state.is_picking and not _Picks(state).is_exact()


def of_question(state: Play, text: str) -> list[Refusal]:
    """The answers that start with the text, with or without their verb, and are not offered."""
    question, typed = state.build.woven.questions.get(state.site) if state.site else None, folded(text)
    if not state.asked:
        return []
    offered = [folded(move) for move in state.whole_moves()]
    if typed == "skip" and not any(move.role in ("skip", "done") for move in state.moves()):
        return [Refusal("skip", "options", f"this choice cannot be skipped. {moment(state)}", None)]
    if not question or (state.card and state.card.is_piece and not state.knowers(state.card) & state.asked.bit):
        return []
    verb = "pick" if state.is_picking else "choose" if isinstance(question, Choose) else ""

    def fits(move: str) -> bool:
        return move.startswith(typed) or move.removeprefix(f"{verb} ").startswith(typed)

    if isinstance(question, Menu):
        found = list(_of_menu(state, question))
    else:
        dead_ends = _Picks(state).dead_ends() if state.is_picking else ()
        found = sorted([*_of_choice(state, question, verb), *dead_ends], key=str)
    found = [refusal for refusal in found if fits(folded(refusal.move)) and folded(refusal.move) not in offered]
    if state.is_picking and fits("done") and "done" not in offered:
        found[:0] = _of_set(state, "done", [])
    if verb and not found and typed.startswith(f"{verb} ") and not any(map(fits, offered)):
        assert isinstance(question, Choose)
        reason = f"that is not one of the options ({listed(m for m in state.whole_moves() if m.role == verb)})"
        source = question.source.source if isinstance(question.source, Subset) else question.source
        found = [Refusal(typed, "options", reason, question.span, amounts(_reader(state, question), source))]
    return list(dict.fromkeys(found))


def of_set(state: Play, move: Move | None, names: list[str], meant: Meant) -> list[Refusal]:
    """What the rules have against an offered action with just this set; with no action, against just these picks."""
    text = f"{move}: {', '.join(names)}" if move else f"pick {', '.join(names)}"
    if move:
        if not (move.action and (choice := state.build.woven.wirings[move.action].choice)):
            return []
        state = state.unlogged()
        with suppress(RulelangError):
            state.apply(move)
        if state.site is not choice.site or not state.is_picking:
            return [Refusal(text, "options", "there is nothing to pick", move.action.span)]
    picks, places = _Picks(state), list[str]()
    pool = [picks.name(item) for item in picks.rest]
    for name in names:
        if len(found := meant(name, dict.fromkeys(pool))) != 1:
            fault = "could be more than one" if found else "is not one"
            reason = f"`{name[:80]}` {fault} of the options ({listed(sorted(found or pool)) or 'none is left'})"
            return [Refusal(text, "options", reason, picks.question.span)]
        places.append(found[0])
        pool.remove(found[0])
    return _of_set(state, text, places)


def _reader(s: Play, question: Choose | Menu) -> Reader:
    """With the names that are in reach where the rules ask, but for those that hold a copy of a secret."""
    frame = next(frame for frame in reversed(s.stack) if frame[machine.FUNCTION] >= machine.FIRST_FUNCTION)
    held = s.build.woven.held
    names = {
        var: value
        for var, value in s.build.names(frame).items()
        if s.rehearsal or var not in held or held[var].of_pieces or not s.v[held[var].slot]
    }
    action = _action(s, question)
    prologue = s.build.woven.wirings[action].prologue if action else ()
    return reader_at(s, question.span, names, tuple(names.get(p) for p in action.params) if action else ()).after(
        prologue
    )


def _action(s: Play, question: Choose | Menu) -> Routine | None:
    """The one whose set it asks for."""
    return next((action for action, wiring in s.build.woven.wirings.items() if wiring.choice is question), None)


def _of_menu(s: Play, menu: Menu) -> Iterator[Refusal]:
    reader, offered = _reader(s, menu), {move.verb.code for move in s.moves() if move.role == "option"}
    for code, item in enumerate(menu.items):
        with suppress(*UNKNOWN):
            if code not in offered:
                text = " ".join(s.spell(reader.value(item.text), reader.player.bit).split())
                yield failing(evolve(reader, span=item.span), item.condition, text, "its condition is not met")


def _of_choice(s: Play, choice: Choose, verb: str) -> Iterator[Refusal]:
    source = choice.source.source if isinstance(choice.source, Subset) else choice.source
    for item, reader, condition in left_out(_reader(s, choice), source):
        yield failing(reader, condition, f"{verb} {label(s, item, reader.player.bit)}", "it does not qualify")


def _of_set(state: Play, text: str, more: list[str]) -> list[Refusal]:
    """Why the set may not be finished, once the items with these labels have been added."""
    return discreetly(state, lambda s, imagined: _Picks(s).refusal(imagined, text, more))


class _Picks:
    """A set that is being picked."""

    def __init__(self, s: Play) -> None:
        assert s.site
        question = s.build.woven.questions[s.site]
        assert isinstance(question, Choose) and isinstance(question.source, Subset)
        self.s, self.question, self.subset, self.reader = s, question, question.source, _reader(s, question)
        self.task: Task
        self.task, self.chosen, self.rest = s.stack[-1][machine.NAMES : machine.NAMES + 3]

    def name(self, item: Any) -> str:
        return label(self.s, item, self.reader.player.bit)

    def _size(self, count: int) -> str:
        """What is wrong with a set of that size, if the player can tell."""
        with suppress(*UNKNOWN):
            least, most = self.reader.value(self.subset.least), self.reader.value(self.subset.most)
            if count < least or count > most:
                return (
                    f"exactly {least}" if least == most else f"at least {least}" if count < least else f"at most {most}"
                )
        return ""

    def is_exact(self) -> bool:
        with suppress(*UNKNOWN):
            return bool(self.reader.value(self.subset.least) == self.reader.value(self.subset.most))
        return False

    def figures(self) -> str:
        question, found = self.question, []
        with suppress(*UNKNOWN):
            if (most := self.reader.value(self.subset.most)) <= len(self.chosen + self.rest):
                found.append(f"{len(self.chosen)} of {'up to ' * (not self.is_exact())}{most} picked")
        if question.condition:
            found.append(tally(self.reader.given(question.var, self.chosen), question.condition, question.var))
        return "; ".join(filter(None, found))

    def refusal(self, imagined: bool, text: str, more: list[str]) -> list[Refusal]:
        s, question, chosen, rest = self.s, self.question, self.chosen, list(self.rest)
        for name in more:
            chosen += (rest.pop([*map(self.name, rest)].index(name)),)
        if size := self._size(len(chosen)):
            return [Refusal(text, "options", f"you must pick {size}", question.span, f"{len(chosen)} picked")]
        if action := _action(s, question):
            *args, player, entry = self.task.args
            if found := refused(s, imagined, text, action, (*args, chosen, player, entry)):
                return found
        reason, reader = "what is picked does not meet the condition", self.reader.given(question.var, chosen)
        with suppress(*UNKNOWN):
            if question.condition and not reader.value(question.condition):
                return [failing(reader, question.condition, text, reason)]
        return [] if more else [Refusal(text, "options", "more must be picked", question.span)]

    def dead_ends(self) -> Iterator[Refusal]:
        """The items that no legal set has, beside those picked so far."""
        question, offered = self.question, {self.name(m.arguments[0]) for m in self.s.whole_moves() if m.role == "pick"}
        for item in self.rest:
            if item is not None and self.name(item) not in offered:
                reader = self.reader.given(question.var, (*self.chosen, item))
                figures = shortfall(reader, question.condition) if question.condition else ""
                reason = "no legal choice has it" + " beside what is picked" * bool(self.chosen)
                yield Refusal(f"pick {self.name(item)}", "options", reason, question.span, figures)
