"""A small game in a working folder, and the command line to use on it."""

import random
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulelang
from rulelang.cli import cli

RULES = Path(__file__).with_name("bazaar.rules")
DEAL = ["Carpet", "Brass Lamp", "Crown", "Rope", "Rope", "Dagger", "Brass Bell", "Fig", "Ґудзик", "Goblet"]
"""The stall, P1's hand, P2's hand, and then the stock."""
MOVES = ["buy Brass Lamp", "offer", "pick Brass Lamp", "done", "skip", "gamble"]
MOVES += ["buy Fig", "hide Fig", "buy Ґудзик", "hide Dagger", "skip", "gamble", "skip", "skip"]
SCORES = [1 + 2 + 2 * 2, 3 + 6 - 1]


@pytest.fixture(scope="session")
def bazaar():
    return rulelang.load(RULES)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    shutil.copy(RULES, tmp_path)

    def run(*args, keys=()):
        typed = "".join(f"{line}\n" for line in keys)
        return CliRunner().invoke(cli, list(map(str, args)), typed, prog_name="rulelang", catch_exceptions=False)

    return run


def scripted(game, count=None):
    state = game.start(2, 1, log=True, outcomes={"stock": [DEAL], "d6": [6, 2]})
    for move in MOVES[:count]:
        state.apply(move)
    return state


def at_random(game, seed, count=10**6, players=2):
    state, chooser = game.start(players, seed, log=True), random.Random(seed)
    while not state.is_over and state.decisions < count:
        state.apply(chooser.choice(state.moves()))
    return state


def write(name, text):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name
