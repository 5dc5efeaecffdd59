"""All that a page is sent of the game in play. A seat's scene is made from that seat's view and log alone."""

from __future__ import annotations

import hashlib
import json

from attrs import frozen

from rulelang import records
from rulelang.bots import HUMAN
from rulelang.diagnostics import RulelangError, UsageError
from rulelang.engine import State, narration, stories, views, voice
from rulelang.engine.events import Event
from rulelang.replays.history import events_of
from rulelang.web import messages, traces
from rulelang.web.controls import controls, cover_unshuffled
from rulelang.web.guidance import guide
from rulelang.web.room import Room
from rulelang.web.table import is_private

_TURNS = 24
"""How many turns of the log are sent, unless more are asked for."""


@frozen
class Look:
    """What a page asks to be shown. Only the host chooses `seat`, `at` and `timeline`."""

    seat: str = "first"
    """A seat's number, `all`, `first` for the first person's, or `asked` for the person whose decision it is."""
    at: int | None = None
    timeline: bool = False
    turns: int = _TURNS
    detail: bool = False


def scene_for(room: Room, seat: int | None, look: Look) -> records.Data:
    """For a seat's link, or with None for the host's. Its `tag` depends on the scene alone, so a page is woken only by
    what it may see."""
    try:
        scene = _host_scene(room, look) if seat is None else _seat_scene(room, seat, look)
    except UsageError:
        raise
    except RulelangError as error:  # as when the rules cannot work out who has won
        more = f"Mend the rules and save.\n\n{error}" if seat is None else "The host sees where."
        scene = messages.Closed(f"The table cannot be shown, because the rules have an error. {more}")
    data = records.to_data(scene)
    return data | {"tag": hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]}


def _seat_scene(room: Room, seat: int, look: Look) -> messages.Scene | messages.Closed:
    table, notice = room.table, room.notice
    if not is_seated(room, seat):
        return messages.Closed(f"Nobody plays P{seat + 1} from this link just now. The host can seat you.")
    shown = _shown(room, table.state, seat, look, numbered=False)
    view = shown.view
    if view["actor"] != seat and is_private(table.state, seat):
        view["actor"] = view["current"]
    news = messages.News(notice.serial, notice.public) if notice and notice.public else None
    return messages.Scene(shown, controls(table, seat), news)


def is_seated(room: Room, seat: int) -> bool:
    table = room.table
    return table.recorder is not None and table.seats[seat : seat + 1] == [HUMAN]


def _host_scene(room: Room, look: Look) -> messages.HostScene:
    table, notice, setback = room.table, room.notice, room.memo.setback
    live = table.state
    past = look.at is not None and look.at < live.decisions
    state = room.timeline.at(live, look.at) if past and look.at is not None else live
    seat = _looked_at(room, state, look.seat)
    shown = _shown(room, state, seat, look, numbered=True)
    mover = state.actor if seat is None else seat
    problem = table.fault or room.problem
    sort = "play" if table.fault else "replay" if room.watched and problem is room.watched.problem else "rules"
    if not problem and (problem := _failed_score(state, shown.view)):
        sort = "score"
    host = messages.Host(
        at=state.decisions,
        length=live.decisions,
        watching=room.watched.name if room.watched else None,
        live=table.recorder is not None,
        pace=table.pace,
        can_undo=table.can_undo,
        problem=messages.Problem(str(problem), sort) if problem else None,
        setback=setback.described(live) if setback and not setback.dismissed else None,
        timeline=room.timeline.chart(live) if look.timeline or not table.recorder else None,
        epoch=table.epoch,
    )
    news = messages.News(notice.serial, f"{notice.public} {notice.detail}".strip()) if notice else None
    return messages.HostScene(shown, controls(table, None if past else mover), news, host)


def _failed_score(state: State, view: records.Data) -> RulelangError | None:
    """A score may mean nothing until the first turn, so only after that is its error shown."""
    if view["turn"] and any(player["score"] is None for player in view["players"]):
        try:
            _ = state.scores
        except RulelangError as error:
            return error
    return None


def _looked_at(room: Room, state: State, choice: str) -> int | None:
    people = [seat for seat, name in enumerate(room.table.seats) if name == HUMAN]
    if choice == "all" or (choice == "first" and not (people and room.table.recorder)):
        return None
    if choice == "first":
        return people[0]
    if choice == "asked":
        asked = (e.data[0].player.ordinal for e in reversed(events_of(state)) if narration.is_move(e))
        last = next((seat for seat in asked if seat in people), people[0] if people else state.actor)
        return state.actor if state.actor in people else last
    if not (choice.isascii() and choice.isdecimal() and len(choice) < 4):
        raise UsageError("look as a seat's number, `all`, `first` or `asked`")
    return int(choice) if int(choice) < state.players else _looked_at(room, state, "first")


def _shown(room: Room, state: State, seat: int | None, look: Look, numbered: bool) -> messages.Shown:
    events = events_of(state)
    turns = [at for at, event in enumerate(events) if _begins_turn(event)]
    shown = max(1, look.turns)
    since = turns[-shown] if len(turns) > shown else 0
    log = narration.lines(state, seat, since, numbered=numbered)
    return messages.Shown(
        view=cover_unshuffled(views.view(state, seat, room.guesses(state)), state),
        seats=[name if name == HUMAN or numbered else "bot" for name in room.table.seats],
        names=[*voice.names(state).values()],
        log=[line for line in log if _is_told(line, seat)] if look.detail else stories.story(log),
        earlier=since > 0,
        rolls=traces.rolls(state, seat, turns[-2] if len(turns) > 1 else 0),
        tricks=traces.tricks(state),
        guide=guide(state, seat),
        catalogue=room.catalogue.version,
    )


def _is_told(line: records.Data, seat: int | None) -> bool:
    """Whether another seat passed by choice or for want of one can rest on its secrets, so neither is told."""
    return bool(line["kind"] != "forced" and (line["kind"] != "skip" or seat in (None, line["seat"])))


def _begins_turn(event: Event) -> bool:
    return event.kind == "begin" and bool(event.data[0].sort == "turn")
