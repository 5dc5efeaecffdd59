"""What Outer Rim's scenarios cannot say: the chances of a skill test, and the counts of the box."""

import itertools
import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

import rulelang
from rulelang.cli import cli

ONE_TEST = """
variant "One test" of outer_rim
setting instances = 0
add step one_test before lay_out_map:
    let who = first of players
    who.character = "Bossk"
    repeat instances times: lend_skill_for_good(who)
    if test(who, Tech): who.fame = 1
    end game
rule lend_skill_for_good(who: Player): who.character.skills += Tech
"""


@pytest.mark.parametrize(("instances", "chance"), [(0, "15/64"), (1, "3/4"), (2, "15/16"), (3, "15/16")])
def test_chance_of_a_skill_test(tmp_path, instances, chance):
    variant = tmp_path / "one_test.rules"
    variant.write_text(ONE_TEST, encoding="utf-8")
    game = rulelang.load("outer_rim", variants=[str(variant)], settings={"instances": instances})
    faces = [face.name for face in game.program.dice["rim_die"].faces]
    rolls = list(itertools.product(faces, repeat=2))
    passes = sum(game.start(players=2, seed=1, outcomes={"rim_die": roll}).scores[0] for roll in rolls)
    assert len(rolls) == 64
    assert Fraction(passes, len(rolls)) == Fraction(chance)


BOX = {
    "Character": 8,
    "Ship": 12,
    "MarketCard": 70,
    "EncounterCard": 70,
    "DatabankCard": 53,
    "Contact": 22,
    "Patrol": 16,
    "AiCard": 10,
}


@pytest.mark.parametrize(("kind", "count"), BOX.items())
def test_each_kind_selects_its_part_of_the_box(kind, count):
    result = CliRunner().invoke(cli, ["cards", "list", "outer_rim", "--kind", kind, "--json"])
    cards = json.loads(result.stdout)
    assert sum(card["copies"] for card in cards) == count
    assert all(card["text"] for card in cards)
