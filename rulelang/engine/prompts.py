"""A decision as it is put to a person: who or what asks, and what for."""

from __future__ import annotations

from rulelang.engine.play import Play
from rulelang.engine.sightings import frozen, readable
from rulelang.engine.voice import label, names
from rulelang.forms.checked import Routine
from rulelang.kernel.records import Entry
from rulelang.model.table import Thing
from rulelang.wording import first_sentence, sentence, series, words


def asker(s: Play) -> str:
    """Who or what asks: the nearest card that the seat knows, labelled rule, action, step or phase."""
    assert s.asked and s.site
    bit = s.asked.bit
    running = [call for call, _ in s.waiting() if call]
    causes: list[object] = [s.card, _being_made(s), *(place for place in s.site.actions[-1:] if place.sort == "step")]
    for call in reversed(running):
        causes += [call.holder.this if isinstance(call.holder, Entry) else call.holder, call.function.routine]
    for cause in causes:
        if isinstance(cause, Thing) and (not cause.is_piece or s.knowers(cause) & bit):
            return readable(frozen(s.v, cause), bit, names(s))
        if isinstance(cause, Routine) and _is_occasion(s, cause):
            return sentence(s.program.label(cause.name)) + _subject(s, cause)
    if not s.turn:
        return s.program.title
    return "Your turn" if s.current is s.asked else f"{names(s)[s.current]}'s turn"


def _subject(s: Play, routine: Routine) -> str:
    """The piece that a rule is about, as in `: Guard`."""
    assert s.asked
    for frame in reversed(s.stack if routine.sort == "rule" and routine.params else ()):
        if (call := s.build.paused(frame)) and call.function.routine is routine:
            piece = s.build.names(frame).get(routine.params[0])
            is_known = isinstance(piece, Thing) and piece.is_piece and s.knowers(piece) & s.asked.bit
            return f": {readable(frozen(s.v, piece), s.asked.bit)}" if is_known else ""
    return ""


def _being_made(s: Play) -> Routine | None:
    """The action whose set is being picked."""
    routines = s.program.all_routines() if s.is_picking else ()
    return next((routine for routine in routines if s.site and routine.span is s.site.span), None)


def _is_occasion(s: Play, routine: Routine) -> bool:
    if routine.is_granted:
        return False
    return s.program.has_label(routine.name) or (routine.sort in ("action", "step", "phase") and routine.name != "game")


def question(s: Play) -> str:
    """What the seat is asked for: the author's prompt, or else what the descriptions and the options tell."""
    assert s.asked and s.site
    site, program = s.site, s.program
    prompt = readable(frozen(s.v, s.question or ""), s.asked.bit, names(s))
    if s.moves()[0].role == "order":
        return "Several of your cards may act now, one after another. Which do you consider first?"
    if site.actions and not site.is_prompted:
        offered = list(dict.fromkeys(move.action for move in s.moves() if move.action))
        step = [place for place in site.actions[-1:] if place.sort == "step"]
        for routine in step + offered * (len(offered) == 1):
            if about := _about(s, routine):
                return about
        verbs = [program.label(action.name) for action in offered]
        return sentence(series(verbs + ["skip"] * (not site.required), "or")) + "?"
    if action := _being_made(s):
        about = _about(s, action)
        return about if about.startswith("Pick ") else f"{about} Pick the {words(action.params[-1].name)}.".strip()
    if prompt:
        return sentence(prompt) + "." * prompt[-1].isalnum()
    options = [label(s, move) for move in s.moves() if move.role == "option"]
    return f"{sentence(options[0])}?" if len(options) == 1 else "Choose one."


def _about(s: Play, routine: Routine) -> str:
    return first_sentence(s.program.description(routine.span).text)
