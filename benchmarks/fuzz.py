"""Mutates our own rule files, replays and sheets, and feeds them to the readers, the checker and the engine.

The only outcomes allowed are a result, or a diagnostic that says where. Run it as `make fuzz`, or
`python benchmarks/fuzz.py [--seconds N] [--seed N] [--only rules,variants,replays,sheets]`. An input depends only on
the seed, its sort and its number, so `--case sheets:17` makes that one again, and shows the traceback.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import io
import itertools
import random
import re
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attrs import evolve

from rulelang import RulelangError, limits, replays
from rulelang.cards.export import export
from rulelang.check.advice import loose_ends
from rulelang.engine import Game
from rulelang.files import decode
from rulelang.loading import GAMES, Bundle, Reader, build, bundled_games, check_bundle, gather, load, origin_of
from rulelang.outline.catalogue import Catalogue
from rulelang.outline.changes import changes
from rulelang.syntax.parser import grammar
from rulelang.testing import suite

TESTS = Path(__file__).resolve().parents[1] / "tests"
PATIENCE = 20
"""Seconds of CPU time for one input."""
ODD = [
    "0",
    "-1",
    "1",
    "999",
    "1000000",
    "9" * 19,
    "2.5",
    '""',
    '"',
    "{",
    "}",
    "\\",
    "\t",
    "\0",
    "\ufeff",
    "é",
    "٣",
    "²",
]
ODD += ["\x1b[31m", "\u2028", "[]", "()", "none", "this", "me", "it", "_", "P1", "P9", "box", "game", "turn", "=1+1"]
_PART = re.compile(r'"[^"\n]*"|\w+|[-+<>]=|\S')

Input = tuple[bytes, Callable[[bytes], None]]
"""The mutated file, and what to do with it."""


def mutated(chance: random.Random, text: str, words: Sequence[str] = (), others: Sequence[str] = ()) -> bytes:
    """Most changes keep a text nearly valid, so that it gets past the first reader."""
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        lines = text.split("\n")
        at = chance.choice([n for n, line in enumerate(lines) if line.strip()[:1] not in "#"] or [0])
        parts = list(_PART.finditer(lines[at]))
        how = chance.random()
        if how < 0.6 and parts:
            part, own = chance.choice(parts), _PART.findall(text)
            alike = [word for word in own if _sort(word) == _sort(part[0])]
            before = {left for left, word in itertools.pairwise(own) if word == part[0]}
            apt = [word for left, word in itertools.pairwise(own) if left in before and _sort(word) == _sort(part[0])]
            new = chance.choice(chance.choice([*[apt or alike] * 6, alike, own, ODD, ODD, words or own, [""]]))
            new = f"{part[0]} {new}" if chance.random() < 0.1 else new
            lines[at] = lines[at][: part.start()] + new + lines[at][part.end() :]
        elif how < 0.7:
            del lines[at : at + chance.choice([1, 1, 3])]
        elif how < 0.9:
            donor = chance.choice(chance.choice([text, text, *chance.sample(others, min(1, len(others)))]).split("\n"))
            indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
            lines[at : at + chance.randrange(2)] = [indent + donor.lstrip()]
        elif how < 0.95:
            lines[at] = chance.choice(["    " + lines[at], lines[at].lstrip(), lines[at] * 2])
        else:
            return damaged(chance, text.encode())
        text = "\n".join(lines)
    return text.encode()


def _sort(part: str) -> tuple[bool, ...]:
    return part[0] == '"', part[0].isdigit(), part[0].isupper(), part[0].isalpha(), part in grammar().phrases


def damaged(chance: random.Random, data: bytes) -> bytes:
    at = chance.randrange(len(data) + 1)
    return data[:at] + chance.choice([b"", chance.randbytes(1) + data[at + 1 :], data[at + chance.randrange(40) :]])


def texts(paths: Sequence[Path]) -> dict[Path, str]:
    return {path: path.read_text(encoding="utf-8") for path in sorted(paths)}


@functools.cache
def small_games() -> dict[Path, str]:
    found = texts([*GAMES.glob("classics/*.rules"), *TESTS.rglob("*.rules")])
    return {path: text for path, text in found.items() if re.search("(?m)^game ", text)}


@functools.cache
def other_parts() -> dict[Path, str]:
    """The variants and the included files of the games that load quickly."""
    return texts([*GAMES.glob("wastelands/*.rules"), *GAMES.glob("[cw]*/**/variants/*.rules")])


def run_rules(game: Path | str, path: Path, data: bytes) -> None:
    loaded = load(game, scenarios=game != "wastelands", reader=Reader({path: decode(data, path.name).text}))
    origin = origin_of(loaded)
    list(loose_ends(origin.program, origin.assembly.items, origin.assembly.sources))
    changes(Catalogue(origin))
    report = suite.Report()
    if len(loaded.program.scenarios) < 60:
        suite.run_scenarios(loaded, report)
    suite.run_random_games(loaded, report, 1, decisions=60)
    if report.failures:
        raise RulelangError(*report.failures)


def rules(chance: random.Random) -> Input:
    path, text = chance.choice(list(small_games().items()))
    data = mutated(chance, text, list(grammar().terminals), list(small_games().values()))
    return data, functools.partial(run_rules, path, path)


def variants(chance: random.Random) -> Input:
    if chance.random() < 0.15:
        path, text = chance.choice(list(other_parts().items()))
        data = mutated(chance, text, list(grammar().terminals))
        return data, functools.partial(run_rules, path if "variants" in path.parts else "wastelands", path)
    base, text = chance.choice(list(small_games().items()))
    names, lines = re.findall(r"\w+(?=[(:]| =)", text), text.split("\nscenario")[0].split("\n")
    defined = re.findall(r'(?m)^\s*(?:[a-z]+ (\w+)\s*[(:=]|[A-Z]\w* ("[^"]*"))', text)
    forms = ["remove N", "remove N", "remove N.W", "change N: L", "change N: no longer W", "change N: add W"]
    forms += ["replace L", "set N = 2", "add step extra before N: L", "move step N after N", "remove hooks on N", "L"]
    choices = {
        "N": ["".join(found) for found in defined],
        "W": names,
        "L": [line.strip() for line in lines if line.strip()[-1:] not in ":,="],
    }
    written = re.sub(
        "[NWL]", lambda m: chance.choice(choices[m[0]]), "\n".join(chance.sample(forms, chance.choice([1, 1, 2])))
    )
    path = base.with_name("fuzzed.rules")
    return f'variant "V" of "{base.name}"\n{written}\n'.encode(), functools.partial(run_rules, path, path)


@functools.cache
def recording(name: str) -> tuple[Game, str]:
    game, chance = load(name), random.Random(1)
    state = game.start(seed=1, log=True)
    while not state.is_over and state.decisions < 40:
        state.apply(chance.choice(state.moves()))
    return game, replays.record(state)


def run_replay(game: Game | None, data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "g.replay")).write_bytes(data)
        replay = replays.read(path)
        played = replays.play_back(replay, game)
    played.state.view(0)
    if played.problem:
        raise RulelangError(played.problem)


def replay_files(chance: random.Random) -> Input:
    name = chance.choice([name for name in bundled_games() if name != "outer_rim"])
    game, text = recording(name)
    if chance.random() < 0.6:  # as if typed: no copy of the rules, and perhaps no shuffles
        text = re.sub("(?m)^(rules" + chance.choice(["", "|shuffle"]) + ").*\n", "", text)
    words = ["saw:", "put", "roll", "shuffle", "result:", "with:", "set:", "cards:", "players:", "limit:", "P3:", ","]
    return mutated(chance, text, words), functools.partial(run_replay, game if name == "wastelands" else None)


@functools.cache
def exported(game: str, suffix: str) -> tuple[Bundle, bytes]:
    bundle = gather(game)
    with tempfile.TemporaryDirectory() as folder:
        export(check_bundle(bundle), (), path := Path(folder, "s" + suffix))
        return bundle, path.read_bytes()


def run_sheet(bundle: Bundle, name: str, data: bytes) -> None:
    changes(Catalogue(origin_of(build(evolve(bundle, cards=(name,), sheets={name: data})))))


def sheets(chance: random.Random) -> Input:
    small = [str(TESTS / "variants" / "duel.rules"), str(GAMES.parent / "rulelang" / "outline" / "first_game.rules")]
    suffix = chance.choice([".csv", ".csv", ".tsv", ".xlsx"])
    bundle, data = exported(chance.choice([*small * 5, "goofspiel", "leduc_poker", "wastelands"]), suffix)
    if suffix != ".xlsx":
        data = mutated(chance, data.decode("utf-8-sig").replace("\r", ""), [",", ";", "side of", "copies", "TRUE"])
    elif chance.random() < 0.2:
        data = damaged(chance, data)
    else:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
            victim = chance.choice([name for name in old.namelist() if re.search("sheet|Strings|workbook", name)])
            for name in old.namelist():
                part = old.read(name)
                new.writestr(name, mutated(chance, part.decode().replace("><", ">\n<")) if name == victim else part)
        data = out.getvalue()
    return data, functools.partial(run_sheet, bundle, "s" + suffix)


SORTS = {"rules": rules, "variants": variants, "replays": replay_files, "sheets": sheets}


class TooSlow(BaseException):
    pass


@contextlib.contextmanager
def patience() -> Iterator[None]:
    """Windows has no such timer, so there a hang is simply seen."""
    if sys.platform == "win32":
        yield
        return

    def give_up(*_: object) -> None:
        raise TooSlow(f"no answer in {PATIENCE} s")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def outcome(data: bytes, run: Callable[[bytes], None]) -> tuple[str, str]:
    """`result`, `diagnostic` or `find`; and for a find, what tells it from others."""
    try:
        with patience():
            run(data)
    except RulelangError as error:
        str(error)
        lost = [
            d.message
            for d in error.diagnostics
            if not d.span and not re.search(r"\w\.(xlsx|csv|tsv|replay)", d.message)
        ]
        return ("find", f"no place: {lost[0]}") if lost else ("diagnostic", "")
    except (Exception, TooSlow) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return "find", f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
    return "result", ""


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--seconds", type=float, default=120, help="CPU time, shared evenly among the sorts")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--only", type=lambda text: text.split(","), default=list(SORTS))
    options.add_argument("--case", metavar="SORT:NUMBER")
    given = options.parse_args()
    limits.STEPS = 100_000  # many mutants loop for ever, and each would take seconds to be stopped

    def make(sort: str, number: object) -> Input:
        return SORTS[sort](random.Random(f"{given.seed} {sort} {number}"))

    if given.case:
        data, run = make(*given.case.split(":"))
        print(data.decode(errors="replace") if not data.startswith(b"PK") else "(a workbook)", flush=True)
        run(data)
        return 0
    finds: set[str] = set()
    for sort in given.only:
        counts: Counter[str] = Counter()
        end = time.process_time() + given.seconds / len(given.only)
        for number in itertools.takewhile(lambda _, end=end: time.process_time() < end, itertools.count()):
            what, mark = outcome(*make(sort, number))
            counts[what] += 1
            if mark and mark not in finds:
                finds.add(mark)
                print(f"FIND {mark}: --seed {given.seed} --case {sort}:{number}", flush=True)
        print(f"{sort}: {counts.total():,} inputs, {counts['result']:,} results, {counts['diagnostic']:,} diagnostics")
    return 1 if finds else 0


if __name__ == "__main__":
    sys.exit(main())
