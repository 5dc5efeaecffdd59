"""Why moves are not offered, for a page."""

from __future__ import annotations

from rulelang.engine import State, voice
from rulelang.engine.refusals import Refusal
from rulelang.matcher import offered_as, splits, words
from rulelang.replays import phrases
from rulelang.replays.skips import at_skipped
from rulelang.web.messages import Refused, WhyNot
from rulelang.wording import sentence

_MOST = 500


def why_not(state: State, seat: int | None, text: str, places: bool) -> WhyNot:
    """At this decision, and in the steps that the seat has had to skip. With no text, all that is refused."""
    seat = state.actor if seat is None else seat
    if seat is None:
        return WhyNot([])

    def told(refusal: Refusal, step: str = "") -> Refused:
        span = refusal.span
        rule, about = state.program.description(span) if span else ("", "")
        move, place = voice.relabelled(state.program, refusal.move), span.place if span and places else ""
        about *= refusal.name == "options"
        reason = refusal.reason.partition(" (")[0] if about else refusal.reason  # the page lights the options
        return Refused(move, reason, rule, place, refusal.figures, step, about)

    passed = [
        told(refusal, sentence(state.program.label(step.name)))
        for step, then in at_skipped(state, seat)
        for refusal in phrases.in_step(then, step, text)
    ]
    if seat != state.actor:
        return WhyNot(passed[:_MOST])
    if not words(text):
        return WhyNot([*map(told, state.why_not("")), *passed][:_MOST])
    ahead = phrases.chances_in_turn(state, seat)
    if unmet := phrases.refused_set(ahead, text):
        return WhyNot([*map(told, unmet)])
    if any(offered_as(first, state, need_verb=True) for first, _ in splits(text)):
        return WhyNot([*map(told, state.why_not(text))][:_MOST] if len(splits(text)) == 1 else [], text)
    return WhyNot((passed or [*map(told, phrases.requirements_unmet(ahead, text) or state.why_not(text))])[:_MOST])
