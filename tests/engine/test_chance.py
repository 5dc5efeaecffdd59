"""Chance is a hash of the seed, its source and a count of uses."""

import itertools
import random
from collections import Counter

from tiny_games import field, names_in, tiny

RULES = """
setting extra_rolls = 0
die d6: 1, 2, 3, 4, 5, 6
die other: 1, 2, 3, 4, 5, 6
Card "{power}" for each power in 1 to 12: home: deck
phase game:
    repeat extra_rolls times: let unused = roll other + random of [1, 2]
    shuffle deck
    do wait
    trail = roll 12 of d6
    move top 6 of deck to common
    shuffle deck
"""
GAME = tiny(RULES)


def outcome(game, seed, **options):
    state = game.start(2, seed, **options)
    state.apply("wait")
    return field(state, "trail"), names_in(state, "common"), names_in(state, "deck")


def test_a_seed_gives_one_game_and_another_seed_another():
    assert outcome(GAME, 1) == outcome(tiny(RULES), 1) == outcome(GAME, 1, log=True) == outcome(GAME, 1, trace=True)
    assert len({str(outcome(GAME, seed)) for seed in (0, 1, -1, 2, 10**30)}) == 5


def test_pythons_own_generator_is_neither_used_nor_disturbed():
    expected, before = outcome(GAME, 1), random.getstate()
    assert outcome(GAME, 1) == expected and random.getstate() == before
    state = GAME.start(2, 1)
    for seed in range(50):
        random.random()
        state.resample(0, seed).apply("wait")
        state.clone().apply("wait")
    state.apply("wait")
    assert field(state, "trail") == expected[0]


def test_one_source_does_not_disturb_another():
    assert outcome(tiny(RULES, settings={"extra_rolls": 5}), 1) == outcome(GAME, 1)


def test_adding_a_card_leaves_the_others_in_their_order():
    larger = tiny('Card "New": home: deck\n' + RULES)
    for seed in range(10):
        deck = names_in(larger.start(2, seed), "deck")
        deck.remove("New")
        assert deck == names_in(GAME.start(2, seed), "deck")


def test_supplied_outcomes_come_first_and_the_seed_fills_the_gaps():
    rolls, drawn, _ = outcome(GAME, 1)
    supplied = {"d6": [6, None, 6], "deck": [["7", "absent", "3"]]}
    new_rolls, new_drawn, _ = outcome(GAME, 1, outcomes=supplied)
    assert new_rolls == [6, rolls[1], 6, *rolls[3:]]
    assert new_drawn[:3] == ["7", "3", next(name for name in drawn if name not in ("7", "3"))]


def chi_square(counts, cells):
    expected = counts.total() / len(cells)
    return sum((counts[cell] - expected) ** 2 / expected for cell in cells)


def test_dice_and_shuffles_are_fair():
    """Each bound is passed by chance once in a thousand times."""
    game = tiny("""
die d6: 1, 2, 3, 4, 5, 6
Card "{power}" for each power in 1 to 4: home: deck
phase game:
    repeat 4800 times:
        shuffle deck
        trail += total it of [1000 * deck[1].power, 100 * deck[2].power, 10 * deck[3].power, roll d6]
""")
    results = field(game.start(2, 1), "trail")
    orders = [100 * a + 10 * b + c for a, b, c in itertools.permutations(range(1, 5), 3)]
    assert chi_square(Counter(n % 10 for n in results), range(1, 7)) < 20.5
    assert chi_square(Counter(n // 10 for n in results), orders) < 49.7
