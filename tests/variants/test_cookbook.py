"""Every variant in the guide and the cookbook passes its own scenarios, and a random game keeps the invariants."""

import re
from pathlib import Path

import pytest
from attrs import evolve

from rulelang.loading import build, gather
from rulelang.testing import suite

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = {
    re.search('variant "(.*?)"', text)[1]: text
    for page in ("house-rules.md", "cookbook.md")
    for text in re.findall(r"```rules\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
}


@pytest.mark.parametrize("title", RECIPES)
def test_recipe(title, write):
    bundle = gather(write("mine.rules", RECIPES[title]), scenarios=True)
    if helpers := tuple(name for name in bundle.scenarios[bundle.game] if name.endswith("helpers.rules")):
        bundle = evolve(bundle, scenarios={bundle.game: helpers})  # hundreds of other scenarios would only slow this
    game, report = build(bundle), suite.Report()
    suite.run_scenarios(game, report, only="mine.rules")
    suite.run_random_games(game, report, 1, players=3, decisions=300)
    assert [str(failure) for failure in report.failures] == []
    assert report.passed == RECIPES[title].count("\nscenario ")
