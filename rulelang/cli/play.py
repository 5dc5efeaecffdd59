"""`rulelang play`."""

from __future__ import annotations

import contextlib
import itertools
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import click
from attrs import evolve

from rulelang import files, replays
from rulelang.bots import BOT_NAMES, HUMAN
from rulelang.cli import output
from rulelang.cli.options import Rules, json_option, players_option, rules_options, seating, seats_option, seed_option
from rulelang.diagnostics import Diagnostic, RulelangError, UsageError
from rulelang.engine import State
from rulelang.loading import origin_of
from rulelang.terminal import telling
from rulelang.terminal.playing import Session, make_bots
from rulelang.terminal.screen import Screen

record_option = click.option(
    "--record", type=click.Path(path_type=Path), metavar="FILE", help="Write the game to this replay as it goes."
)


@click.command()
@rules_options
@players_option
@seats_option
@seed_option
@record_option
@json_option
def command(
    rules: Rules, players: int | None, seats: tuple[str, ...], seed: int | None, record: Path | None, as_json: bool
) -> None:
    """Play GAME at the terminal. Given a recording as GAME, go on with it.

    A seat is human, random, greedy, search or a bot of your own. Without --seats, you play P1 against greedy bots.
    """
    if _is_replay(Path(rules.game)):
        if rules != Rules(rules.game) or players is not None or seed is not None:
            hint = f"to go on under other rules: rulelang replay {rules.game} --with VARIANT --continue-with SEATS"
            raise UsageError(Diagnostic("a recording has its own rules, players and seed", hint=hint))
        _resume(Path(rules.game), seats, record, as_json)
        return
    game = rules.load()
    names = seating(game, players, seats, "greedy")
    names[:1] = names[:1] if seats else [HUMAN]
    play_on(game.start(len(names), seed, log=True), names, record, as_json)


def _is_replay(path: Path) -> bool:
    if path.suffix.casefold() == ".replay":
        return True
    with contextlib.suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return b"rulelang replay" in file.read(64).replace(b"\0", b"").lower()
    return False


def _resume(path: Path, seats: tuple[str, ...], record: Path | None, as_json: bool) -> None:
    """The game goes on in the same file only if that loses nothing: no comment, no typed line, nothing after damage."""
    found = replays.resume(path)
    replay, state = found.replay, found.state
    if found.problem:
        output.print_diagnostics([evolve(found.problem, severity="warning")])
    if foreign := [name for name in replay.seats if not seats and name.partition(":")[0] not in (HUMAN, *BOT_NAMES)]:
        hint = "a recording cannot run code by itself: say who plays, with --seats"
        raise UsageError(Diagnostic(f"this game was played with the bot `{foreign[0][:80]}`", hint=hint))
    names = seating(state.game, state.players, seats or tuple(replay.seats), HUMAN)
    written = replays.record(state, replay.seats).split("\n")
    lines = [line for line in replay.source.lines[:-1] if not line.startswith("rules:")]
    same = all(a == b for a, b in zip(lines, (w for w in written if not w.startswith("rules:")), strict=False))
    whole = same and replay.is_recording and len(lines) < len(written) and (not replay.damage or replay.is_cut_short)
    play_on(state, names, record or (None if state.is_over else path if whole else sequel(path)), as_json)


def sequel(path: Path) -> Path:
    """A free name beside a replay."""
    names = (path.with_name(f"{path.stem}-{number}.replay") for number in itertools.count(2))
    return next(name for name in names if not os.path.lexists(name))


def _check_replaceable(path: Path) -> None:
    with contextlib.suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size and not _is_replay(path):
            raise UsageError(f"{path} is not a replay, so it is left as it is: record in another file")


class _Keeper:
    """Records a game. One that people play is kept even unasked, in the cache folder, until it is over."""

    def __init__(self, state: State, seats: Sequence[str], path: Path | None) -> None:
        self.seats, self.asked, self.has_people = seats, path is not None, HUMAN in seats
        self.failure: RulelangError | None = None
        self.recorder: replays.Recorder | None = None
        if path:
            _check_replaceable(path)
            self.recorder = replays.Recorder(path, state, seats)
        elif self.has_people and not state.is_over:
            spare = files.cache_path("game", f"{origin_of(state.game).bundle.digest} {state.seed} {seats}")
            with contextlib.suppress(RulelangError):
                self.recorder = replays.Recorder(spare.with_suffix(".replay"), state, seats) if spare else None

    def keep(self, state: State) -> None:
        """A full disk does not end a game that people are playing: each later move tries again."""
        try:
            if self.recorder:
                self.recorder.update(state)
            self.failure = None
        except RulelangError as error:
            if not self.has_people:
                raise
            if not self.failure:
                hint = "the game goes on; `save FILE` writes it elsewhere"
                output.print_diagnostics([evolve(error.diagnostics[0], hint=hint, severity="warning")])
            self.failure = error

    def save(self, state: State, name: str) -> None:
        path = Path(os.path.expanduser(name.strip("\"'")))
        _check_replaceable(path)
        replays.save(path, state, self.seats)

    def close(self, state: State) -> None:
        if not self.recorder:
            return
        path = self.recorder.path
        name = shlex.quote(str(path)) if os.name == "posix" else f'"{path}"'
        if not self.asked and (state.finished or not state.decisions):
            with contextlib.suppress(OSError):
                path.unlink()
        else:
            verb = "see it again: rulelang replay" if state.is_over else "go on: rulelang play"
            output.echo(f"The game is recorded{' only in part' * bool(self.failure)}. To {verb} {name}", err=True)


def play_on(state: State, seats: Sequence[str], record: Path | None, as_json: bool) -> None:
    """Plays a logged game from where it stands, and prints the result."""
    make_bots(seats, state.seed)  # a wrong name is refused before any file is touched
    people = [seat for seat, name in enumerate(seats) if name == HUMAN]
    screen = Screen(output.console(stderr=as_json)) if people or not as_json else None
    keeper = _Keeper(state, seats, record)
    session = Session(screen, state, seats, keeper.keep, keeper.save)
    try:
        if screen:
            _introduce(screen, state, seats)
        session.run()
        state = session.state
        secret = bool(people) and not state.is_over
        if as_json:
            output.print_json(result_json(state, people[0] if secret else None))
        elif screen and not (secret and len(people) > 1):
            screen.show()
            screen.note(telling.outcome(state, people[0] if secret else None), "bold")
    except KeyboardInterrupt:
        output.echo(err=True)
        raise
    finally:
        with contextlib.suppress(OSError):
            keeper.close(session.state)
    if keeper.failure and keeper.asked:
        raise SystemExit(1)


def _introduce(screen: Screen, state: State, seats: Sequence[str]) -> None:
    screen.show(state.game.title, "bold")
    who = ", ".join(f"P{seat + 1} {name}" for seat, name in enumerate(seats))
    if HUMAN in seats:
        screen.note(f"{state.program.about}\n{who}. Type `help` at any prompt.".strip(), "dim")
    else:
        screen.note(f"{who}; seed {state.seed}", "dim")


def result_json(state: State, seat: int | None = None) -> dict[str, object]:
    """With a seat, no more than it knows."""
    return {
        "game": origin_of(state.game).bundle.name,
        "players": state.players,
        "seed": state.seed if seat is None else None,
        "finished": state.finished,
        "decisions": state.decisions,
        "scores": telling.scores_seen(state, seat),
        "winners": state.winners,
    }
