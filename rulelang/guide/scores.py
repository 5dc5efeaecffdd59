"""A score, or another number of the table, as lines that add up."""

from __future__ import annotations

from collections import Counter

from attrs import evolve, frozen

from rulelang.engine import State, narration, views, voice
from rulelang.engine.sightings import Seen, readable
from rulelang.engine.terms import Term, breakdown
from rulelang.forms.checked import Procedure
from rulelang.model.table import Thing
from rulelang.wording import sentence

_MOST_CHANGES = 24
_UNSEEN = "what you cannot see"


@frozen
class Line:
    label: str
    amount: int
    parts: list[Line]
    """If there are any, they add up to the amount."""
    basis: list[Line]
    """Numbers that the label names, and that have parts of their own."""
    rule: str
    text: str
    """The description of the value, with its place in the rule book."""
    place: str
    """In the rule files, if that was asked for."""


def score(state: State, seat: int | None, player: int, places: bool = False) -> Line | None:
    """As the seat's view has it: in play, what the seat cannot see is guessed."""
    amount, thing = state.view(seat)["players"][player]["score"], state.everyone[player]
    if amount is None:
        return None
    routine = state.program.routines["score"]
    unseen = _UNSEEN if state.is_over else f"a guess at {_UNSEEN}"
    found = breakdown(state, seat, routine, thing, amount, unseen)
    whole = Term(views.titles(state)[thing], amount, found, span=None if routine.built_in else routine.span)
    return line(state, seat, whole, places)


def line(state: State, seat: int | None, whole: Term, places: bool) -> Line:
    """A field among the parts is told by the moves that changed it."""

    def told(term: Term) -> Line:
        rule, text = state.program.description(term.span) if term.span else ("", "")
        place = term.span.place if term.span and places else ""
        parts, basis = [*map(told, term.parts)], [*map(told, term.basis)]
        return Line(sentence(term.label), term.amount, parts, basis, rule, text, place)

    found = whole.parts
    if len(found) == 1 and found[0].parts and not found[0].span:
        found = found[0].parts
    return told(evolve(whole, parts=tuple(evolve(t, parts=_history(state, seat, t)) if t.field else t for t in found)))


def _history(state: State, seat: int | None, term: Term) -> tuple[Term, ...]:
    assert term.field
    (thing, field), seats, names = term.field, None if seat is None else 1 << seat, voice.names(state)
    start = state.side(thing).values[field]
    changes = Counter({(-1, "at the start"): start})
    cause = 0, "in the setup"
    deed = ""  # the first that is said by the card that is acting
    for at, event in enumerate(state.events or ()):
        if seats and not event.seats & seats:
            continue
        match event.kind, event.data:
            case "begin", (routine, player, _) if routine.sort == "turn":
                cause = at, "in their own turn" if player is thing else f"in a turn of {names[player]}"
            case "decision", (decision,) if decision.move.role == "action":
                if told := narration.line_of(state, event, seats, names):
                    cause = at, told["text"].removeprefix(f"{names.get(thing)}: ")
            case "ability", _:
                deed = ""
            case "say", (phrase,) if event.cause and not deed:
                deed = readable(phrase, seats, names)
            case "set", (whose, changed, _, old, new) if changed is field and _thing(whose) is thing:
                card = event.cause.face.name if event.cause and (not seats or event.cause.seats & seats) else ""
                changes[(cause[0], deed if card in deed else card) if card else cause] += new - old
    found = [Term(label, amount) for (_, label), amount in changes.items() if amount]
    if len(found) > _MOST_CHANGES:
        found[: 1 - _MOST_CHANGES] = [Term("earlier", sum(each.amount for each in found[: 1 - _MOST_CHANGES]))]
    total = sum(each.amount for each in found)
    return tuple(found) if total == term.amount else tuple(t.negated() for t in found) * (total == -term.amount)


def _thing(whose: Seen | Thing) -> Thing:
    return whose.thing if isinstance(whose, Seen) else whose


def in_short(whole: Line) -> str:
    """As in `4 (coins) + 6 (camp)`, if it has a few parts."""
    if not 1 < len(whole.parts) <= 4:
        return ""
    signed = [f"{'−' if part.amount < 0 else '+'} {abs(part.amount)} ({part.label.lower()})" for part in whole.parts]
    return " ".join(signed).removeprefix("+ ")


def fact(state: State, seat: int | None, thing: Thing, formula: Procedure, amount: int, places: bool) -> Line:
    """A number of a display hint."""
    return line(state, seat, Term("", amount, breakdown(state, seat, formula, thing, amount, _UNSEEN)), places)
