"""What a move is and what it is sure to do, told to its seat before it is played."""

from __future__ import annotations

import functools
import re
from collections import Counter

from attrs import frozen

from rulelang.diagnostics import RulelangError
from rulelang.engine import narration, prompts, questions, stories, views, voice
from rulelang.engine.events import Event
from rulelang.engine.moves import Move
from rulelang.engine.play import Play
from rulelang.engine.sightings import Seen
from rulelang.engine.trials import PASSING, Trial, Trials
from rulelang.forms import nodes as ir
from rulelang.forms.checked import Call, Routine
from rulelang.forms.program import Program
from rulelang.forms.traversal import walk
from rulelang.model.table import Die, Face, Field, Thing
from rulelang.model.types import PLAYER
from rulelang.wording import series, spell

_MOST_LINES = 8
_MOST_CARDS = 8


@frozen
class Preview:
    about: str
    """The description of its action or its option."""
    cards: list[str]
    """The printed cards that it brings into sight, or that its option stands for."""
    lead: str
    """What the effects assume, if anything."""
    effects: list[str]
    next: str
    """What comes next, if that is worth saying."""
    warning: str
    """What it does unasked, if anything: it spends, discards, or finishes a set that might have been left open."""


class Previews:
    """Those of one decision."""

    def __init__(self, state: Play) -> None:
        assert state.asked
        self.trials, self.player = Trials(state), state.asked
        self.start, self.program = self.trials.start, state.program
        held = [self.start.card, *(name for _, names in self.start.waiting() for name in names)]
        self.resolving = {card for card in held if isinstance(card, Thing) and card.is_piece}
        """The cards that the running rules are about."""

    def of(self, move: Move) -> Preview:
        trial = self.trials.play(move)
        warning, is_early = self._spends(move, trial), False
        is_last = move.role == "pick" and any(event.kind != "decision" for event in trial.events)
        if is_last and questions.is_open_ended(self.start):
            warning = f"Nothing else can be picked, so this finishes the move. {warning}".strip()
        if move.role == "pick" and trial.limit == "decision" and trial.state.site is self.start.site:
            done = next((after for after in trial.state.moves() if after.role == "done"), None)
            if done:
                trial, is_early = self.trials.play(move, done), True
        effects, then = self._effects(trial) + self._points(trial), self._then(trial)
        then = then or self._forgone(move)
        about = self.program.description(move.action.span).text if move.action else described(self.program, move)
        lead = "If you pick no more:" if is_early and (effects or then) else ""
        return Preview(about, self._cards(move, trial), lead, effects, then, warning)

    def cost(self, move: Move) -> str:
        """What it takes of the seat's numbers, in a few words."""
        falls = self._falls(self.trials.play(move)).items()
        return ", ".join(f"−{fall} {self._named(field, key)}" for (field, key), fall in falls)

    def _points(self, trial: Trial) -> list[str]:
        """The change to the seat's score, if the move is seen to its end."""
        if trial.uncovers or trial.limit in ("chance", "secret", "end"):
            return []
        before, after = (views.known_score(state, self.player) for state in (self.start, trial.state))
        if before is None or after is None or before == after:
            return []
        return [f"your score goes from {before} to {after}"]

    def _named(self, field: Field, key: Thing | None) -> str:
        return f"{spell(key)} " * bool(key) + self.program.label(field.name, PLAYER)

    def _effects(self, trial: Trial) -> list[str]:
        told = self.start.with_log([e for e in trial.events if e.kind != "decision" and not self._is_tidying(e)])
        log = narration.lines(told, self.player.ordinal, 0)
        log = [line | {"about": line["about"] or [line["text"]]} for line in log]  # a story leaves out unseen draws
        lines = [line["text"] for line in stories.story(log)]
        more = len(lines) - _MOST_LINES + 1
        return lines if more < 2 else [*lines[: _MOST_LINES - 1], f"and {more} more"]

    def _is_tidying(self, event: Event) -> bool:
        """The card that is being resolved is shown, or goes home."""
        match event.kind, event.data:
            case "move", (seen, _, zone):
                return zone is seen.thing.home and seen.thing in self.resolving
            case "reveal", (shown,):
                return all(seen.thing in self.resolving for seen in shown)
        return False

    def _then(self, trial: Trial) -> str:
        after = trial.state
        match trial.limit:
            case "chance":
                return _odds(self.program, *trial.dice) if trial.dice else "What follows is up to chance."
            case "secret":
                return "More may follow."
            case "end":
                return "The game ends."
            case "decision" if after.asked is not self.player:
                return f"Then {voice.names(self.start)[after.asked]} decides." if after.asked else ""
            case "decision" if after.site is not self.start.site and after.question:
                return f"Then you are asked: {prompts.question(after)}"
        return ""

    def _forgone(self, move: Move) -> str:
        verbs = dict.fromkeys(voice.verb(self.start, other) for other in self.start.moves() if other.action)
        return f"You go on, and do not {series(verbs, 'or')}." if verbs and move.role in PASSING else ""

    def _cards(self, move: Move, trial: Trial) -> list[str]:
        faces: list[Face] = []
        named = [*move.things, *self.start.picked]
        if described(self.program, move):
            faces += [f for f in self.program.faces.values() if any(f.values[at] in move.things for at in f.given)]
        if move.role == "option":  # as when it offers the other side of the card that asks
            faces += [
                f for f in self.program.faces.values() if f.is_side and f" {f.name.partition(' (')[0]} " in f" {move} "
            ]
        for event in trial.events:
            match event.kind, event.data:
                case ("become", (_, Seen() as seen)) | ("move", (Seen() as seen, _, _)) if seen.seats & self.player.bit:
                    place = self.start.place(seen.thing)
                    is_news = event.kind == "become" or views.is_hidden(
                        self.start, place.host.kind, place.definition.name
                    )
                    if is_news and trial.state.owner(seen.thing) is self.player and seen.thing not in named:
                        faces.append(trial.state.side(seen.thing))
        return [face.name for face in dict.fromkeys(faces)][:_MOST_CARDS]

    # Spending

    def _spends(self, move: Move, trial: Trial) -> str:
        """An option in the author's own words is taken to say which pieces it costs."""
        if move.role == "skip":
            return ""
        named = [*move.arguments, *self.start.picked]
        moved = dict.fromkeys(event.data[0].thing for event in trial.events if event.kind == "move")
        known = [piece for piece in moved if piece not in self.trials.unknown and move.role != "option"]
        lost = [self.start.side(piece).name for piece in known if self._is_lost(piece, trial.state, piece in named)]
        paid = self._paid_unasked(move, trial) if move.role in ("action", "option") else []
        parts = [f"spends {series(paid)}"] * bool(paid) + [f"discards {voice.counted(lost)}"] * bool(lost)
        return f"This {series(parts)}." if parts else ""

    def _is_lost(self, piece: Thing, after: Play, is_named: bool) -> bool:
        """One's own piece goes though the move does not name it, or one that it names is only thrown away."""
        if self.start.owner(piece) is not self.player:
            place = after.place(piece)
            return is_named and not after.owner(piece) and (place.is_box or not after.sight(place) & self.player.bit)
        if is_named or piece in self.resolving or not self._is_at_hand(self.start, piece):
            return False
        return not self._is_at_hand(after, piece)

    def _is_at_hand(self, state: Play, piece: Thing) -> bool:
        """It is the seat's, and in neither a deck nor a discard pile."""
        place = state.place(piece)
        is_piled = place.definition.sight == "seen by nobody" or any(zone.refill is place for zone in place.host.zones)
        return state.owner(piece) is self.player and not is_piled

    def _paid_unasked(self, move: Move, trial: Trial) -> list[str]:
        """The seat's numbers that fall by an amount that is neither in the move nor printed on what it names."""
        if any(type(argument) is int for argument in move.arguments):
            return []
        read = _fields_read(move.action) if move.action else set()
        printed = [n for thing in move.things for field, n in self.start.side(thing).values.items() if field in read]
        printed += map(int, re.findall(r"\d{1,18}", move) if move.role == "option" else ())
        return [
            f"{fall} of your {self._named(field, key)}"
            for (field, key), fall in self._falls(trial).items()
            if fall not in printed and field not in _counters(self.program) and not self._is_relief(field, key, fall)
        ]

    def _falls(self, trial: Trial) -> Counter[tuple[Field, Thing | None]]:
        """By how much those of the seat's numbers fall that the table shows."""
        falls: Counter[tuple[Field, Thing | None]] = Counter()
        for event in trial.events:
            match event.kind, event.data:
                case "set", (thing, field, key, int() as old, int() as new) if thing is self.player:
                    if type(old) is not bool and not views.is_hidden(self.start, PLAYER, field.name):
                        falls[field, key] += old - new
        return +falls

    def _is_relief(self, field: Field, key: Thing | None, fall: int) -> bool:
        """Whether the game's own estimate says that less of it is better, as with damage."""
        lower, seat = self.start.clone(), self.player.ordinal
        lower.v[getattr(self.player, field.attribute) + (key.index if key else 0)] -= fall
        try:
            return lower.estimates[seat] > self.start.estimates[seat]
        except RulelangError:
            return False


@functools.lru_cache(256)
def _fields_read(action: Routine) -> set[Field]:
    """By its lines and its costs, and by whatever they call."""
    todo, found = [action], set()
    for routine in todo:
        for node in walk([*routine.body.body, *routine.costs]):
            if isinstance(node, ir.Get):
                found.add(node.field)
            elif isinstance(node, Call) and node.routine not in todo:
                todo += [node.routine, *node.routine.overrides]
    return found


@functools.lru_cache(4)
def _counters(program: Program) -> set[Field]:
    """The players' numbers that some rule simply resets, such as a turn's actions. They are not wealth."""
    stores = (node for procedure in program.procedures for node in walk(procedure.body) if isinstance(node, ir.Store))
    return {s.target.field for s in stores if isinstance(s.value, ir.Const) and s.target.thing.type is PLAYER}


def _odds(program: Program, die: Die, count: int) -> str:
    name, faces = program.label(die.name), Counter(map(spell, die.faces))
    rolled = f"Then the {name} is rolled" + f" {count} times" * (count > 1)
    if len(faces) == len(die.faces):
        return f"{rolled}."
    return f"{rolled}. Of {len(die.faces)} faces: {', '.join(f'{n} {face}' for face, n in faces.items())}."


def described(program: Program, move: Move) -> str:
    """The description of the member of an enum that it chooses, if that has a line of its own."""
    match move.arguments:
        case (Thing() as member,) if member.kind.is_enum and not move.action:
            span, whole = member.face.span, member.kind.span
            if span and whole and (span.source, span.line) != (whole.source, whole.line):
                return program.description(span).text
    return ""
