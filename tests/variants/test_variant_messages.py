"""Each error and warning of merging and loading, with the source that it is about."""

import pytest

from rulelang import RulelangError
from rulelang.loading import check_bundle, gather

ONE_VARIANT = [
    "set round = 3",
    "set price = 3",
    "set rounds = 3\nset rounds = 4",
    "setting rounds = 3",
    "value price(unit: Unit) = 1",
    'Unit "Guard"',
    'game "Another": players 2',
    'variant "Second" of duel',
    "replace value prize(unit: Unit) = 1",
    "replace rule recruit: nothing",
    'change "Gaurd": cost: 1',
    'change "crow recruit 1": cost: 1',
    'change "wolves recruit 1": cost: 2\nchange "wolf recruit 2": cost: 1',
    'Unit "Agent {n + 1}" for each n in 1 to 3\nchange "Agent 2": cost: 1',
    "change Guard: cost = 1",
    "change rounds: require true",
    "change price: require true",
    "change hire: cost = 2",
    "change Unit: require true",
    'change "Lookout": no longer Loter',
    'change "Lookout": no longer',
    "change march: no longer require strength",
    "change march: no longer strong",
    "change march: no longer costs pay",
    "change hire: no longer costs pai",
    "change march: no longer limited",
    "change night: add rest",
    "enum Only: single\nremove single",
    "kind Spy:\n    cost = 1\nremove cost",
    "remove Unit.kost",
    "remove hooks on price",
    "remove whenever day > 1",
    "whenever day > 5: day = 0\nremove whenever day > 6",
    'remove scenario "a guard costs 3"',
    'remove "Guard"\nchange "Guard": cost: 1',
    'remove path "Ash" to "Cedar"',
    'remove path "Ash" to "Burch"',
    "add step wages before recrute: nothing",
    "add step hire before recruit: nothing",
    "rule twice:\n    night()\n    night()\nadd step wages after night: nothing",
    "move step recruit after recruit",
    "set round = 3\nremove hyre",
    # Warnings
    'change "Banker": Looter 1',
    'change "Lookout": text: "Loots."\nchange "Guard": Looter 1\nremove rest',
    'remove "Guard"\nscenario "own":\n    expect "Guard" in market',
]
TWO_VARIANTS = [
    ("set rounds = 3", "set rounds = 4"),
    ("replace value price(unit: Unit) = 1", "replace value price(unit: Unit) = 2"),
    ('change "Guard": cost: 1', 'change "Guard": cost: 2'),
    ('change "Guard": cost: 1', 'remove "Guard"'),
    ('remove "Guard"', 'change "Guard": cost: 1'),
    ("change march: no longer require strong", "replace action march: nothing"),
    ("replace action march: nothing", "change march: costs pay(me, 1)"),
    ("add step wages before recruit: nothing", "replace phase game: nothing"),
    ("change game: players 2", "change game: players 4"),
    ("die d4: 1, 2", "die d4: 1, 2, 3, 4"),
    ('change "Lookout": text: "Loots."', 'replace ability Looter(n) of Unit: "Nothing."'),
    ('scenario "a porter waits":\n    expect "Porter" in market', 'remove "Porter"'),
]
FILES = {
    "variant lines in a game": {"g.rules": 'include "duel.rules"\nset rounds = 3\nremove hire\n'},
    "empty": {"g.rules": "# nothing yet\n"},
    "binary": {"g.rules": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"},
    "newer language": {"g.rules": "language 2\nthings => that do not parse {\n"},
    "language 0": {"g.rules": "language 0\n"},
    "missing include": {"g.rules": 'include "dual.rules"\ninclude "library/trick.rules"\n'},
    "include above": {"g.rules": 'include "../duel.rules"\n'},
    "absolute include": {"g.rules": 'include "/games/duel.rules"\ninclude "C:/games/duel.rules"\n'},
    "include of another sort": {"g.rules": 'include "notes.txt"\n', "notes.txt": "private"},
    "include cycle": {"g.rules": 'include "a.rules"\n', "a.rules": 'include "g.rules"\n'},
    "included variant": {"g.rules": 'include "v.rules"\n', "v.rules": 'variant "V" of duel\n'},
    "unknown base": {"g.rules": 'variant "V" of wasteland\n'},
    "base above": {"g.rules": 'variant "V" of "../duel.rules"\n'},
    "base cycle": {"g.rules": 'variant "G" of v\n', "v.rules": 'variant "V" of g\n'},
}


def told(game, *variants):
    try:
        origin = check_bundle(gather(game, variants, scenarios=True))
    except RulelangError as error:
        return str(error)
    return "\n\n".join(map(str, origin.warnings + origin.outdated))


@pytest.mark.parametrize("lines", ONE_VARIANT, ids=lambda lines: lines.replace("\n", "; "))
def test_one_variant(lines, variant, snapshot):
    assert (message := told("duel.rules", variant(lines)))
    assert f"{lines}\n\n{message}" == snapshot


@pytest.mark.parametrize("pair", TWO_VARIANTS, ids=lambda pair: " | ".join(pair).replace("\n", "; "))
def test_two_variants(pair, variant, snapshot):
    assert (message := told("duel.rules", variant(pair[0], "one"), variant(pair[1], "two")))
    assert f"{pair[0]}\n{pair[1]}\n\n{message}" == snapshot


@pytest.mark.parametrize("case", FILES)
def test_files(case, write, snapshot):
    for name, text in FILES[case].items():
        write(name, text)
    assert (message := told("g.rules"))
    assert f"{FILES[case]}\n\n{message}" == snapshot


def test_a_variant_of_another_game(write, snapshot):
    assert told("duel.rules", write("v.rules", 'variant "V" of pig\n')) == snapshot


def test_a_game_given_as_a_variant(write, snapshot):
    assert told("pig", "duel.rules") == snapshot
