"""What Outer Rim's scenarios cannot say: the chances of a test, the counts of the box, and that no card is untried."""

import functools
import itertools
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulelang
from rulelang.cli import cli

SCENARIOS = Path(__file__).parents[2] / "games" / "outer_rim" / "scenarios"

ONE_TEST = """
variant "One test" of outer_rim
setting instances = 0
add step one_test before lay_out_map:
    let who = first of players
    who.character = "Bossk"
    repeat instances times: who.character.skills += Tech
    if test(who, Tech): who.fame = 1
    end game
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


@functools.cache
def listed(kind):
    return json.loads(CliRunner().invoke(cli, ["cards", "list", "outer_rim", "--kind", kind, "--json"]).stdout)


@pytest.mark.parametrize(("kind", "count"), BOX.items())
def test_each_kind_selects_its_part_of_the_box(kind, count):
    assert sum(card["copies"] for card in listed(kind)) == count
    assert all(card["text"] for card in listed(kind))


def mentions(name):
    """A scenario reaches a job's steps by their number, which starts its title, and a contact's card by the token."""
    yield f'"{name}"'
    if numbered := re.fullmatch(r"#(\d+) (.*)", name):
        yield f'have_meeting("{numbered[2]}")' if int(numbered[1]) <= 23 else f'scenario "#{numbered[1]}:'


@pytest.mark.parametrize("kind", [kind for kind in BOX if kind != "Patrol"])
def test_every_card_is_named_in_a_scenario(kind):
    scenarios = "".join(path.read_text(encoding="utf-8") for path in SCENARIOS.glob("*.rules"))
    assert [card["name"] for card in listed(kind) if not any(m in scenarios for m in mentions(card["name"]))] == []
