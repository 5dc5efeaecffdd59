"""A preview tells what is certain, and nothing that its seat does not know."""

import random

import pytest
from tiny_games import started

import rulelang
from rulelang.engine.previews import Previews
from rulelang.engine.trials import Trials

DEALT = """
die d4: 1, 1, 2, 3
Card "A", "B", "C":
    home: deck
    power: 1
Card "D", "E", "F":
    home: deck
    power: 5
Card "Trap":
    home: deck
    works in hand
    before pay(who) if who is not me: me.coins += 7
phase game:
    shuffle deck
    for who in players:
        move top 2 of deck to who.hand
        who.coins = 5
        who.bid = total power of who.hand
    let hidden = top of deck
    do one of act, wait
    if hidden.power > 1: P1.coins += 10
    do wait
"""


def previews(state):
    return {str(move): Previews(state).of(move) for move in state.moves()}


def previewed(text, *moves):
    state = started(DEALT + text, *moves)
    return Previews(state).of(state.moves()[0])


@pytest.mark.parametrize(
    "body",
    [
        "me.coins += (top of deck).power",
        "if (top of deck).power > 1: me.coins += 1",
        "me.coins += P2.bid",
        "me.coins += count of (P2.hand where power > 1)",
        "move top of deck to me.hand\n    me.coins += total power of me.hand",
        "move top of deck to me.field",
        "reveal top of deck",
        'say "it is {top of deck}"',
        "choose n from 0 to P2.bid\n    me.coins += n",
        "choose card from P2.hand\n    move card to discard",
        "me.coins += roll d4",
        "pay(me, 1)",
        "nothing",
    ],
)
def test_a_preview_is_the_same_in_games_that_the_seat_cannot_tell_apart(body):
    """The deals differ in everything but P1's hand."""
    rest = ["B", "C", "E", "F", "Trap"]
    orders = [rest[at:] + rest[:at] for at in range(len(rest))]
    first = started(f"{DEALT}action act:\n    {body}\n")
    states = [first.game.start(2, at, log=True, outcomes={"deck": [["A", "D", *o]]}) for at, o in enumerate(orders)]
    assert all(state.view(0) == states[0].view(0) for state in states)
    found = [previews(state) for state in states]
    assert all(other == found[0] for other in found)
    assert not any(f" {name} " in f" {line} " for name in rest for line in found[0]["act"].effects)
    assert not any("15" in line for preview in found[0].values() for line in preview.effects)


@pytest.mark.parametrize(
    ("game", "players", "length"), [("wastelands", 2, 90), ("outer_rim", 2, 60), ("hearts", 4, 30)]
)
def test_the_previews_of_a_bundled_game_are_blind_and_come_true(game, players, length):
    state, chooser, foretold = rulelang.load(game).start(players, 3, log=True), random.Random(1), 0
    for at in range(length):
        seat, move = state.actor, chooser.choice(state.moves())
        twin = state.resample(seat, at + 1)
        assert Previews(twin).of(twin.moves()[state.moves().index(move)]) == Previews(state).of(move)
        trial, since = Trials(state).play(move), len(state.log(seat))
        state.apply(move)
        while len(state.moves()) == 1 and state.moves()[0].role in ("skip", "done"):
            state.apply(state.moves()[0])
        promised = state.with_log([e for e in trial.events if e.kind in ("set", "say")]).log(seat)
        happened = iter(line["text"] for line in state.log(seat)[since:])
        assert all(line["text"] in happened for line in promised), (at, move)
        foretold += len(promised)
    assert foretold > 5


@pytest.mark.parametrize(
    ("body", "moves", "spends"),
    [
        ("me.coins -= 2", [], "This spends 2 of your coins."),
        ('may "bribe": me.coins -= 2', ["act"], "This spends 2 of your coins."),
        ('may "pay 2": me.coins -= 2', ["act"], ""),
        ("me.coins += 2", [], ""),
    ],
)
def test_a_price_that_the_move_does_not_state_is_named(body, moves, spends):
    state = started(f"phase game:\n    P1.coins += 5\n    do act\n    do wait\naction act:\n    {body}\n", *moves)
    assert Previews(state).of(state.moves()[0]).warning == spends


def test_a_claim_tells_its_points_and_what_it_discards_and_a_pass_what_is_forgone():
    state = rulelang.load("wastelands", settings={"caps_per_territory": 1}).start(2, 3)
    for move in ["choose Patrol", "pick Trooper", "pick Trooper", "choose Hyenas", "pick Howler", "pick Howler"]:
        state.apply(move)
    for move in ["skip", "skip", "raid Oasis", "pick Trooper", "done", "skip", "loot"]:
        state.apply(move)
    found = previews(state)
    assert found["claim Oasis"].effects[-1] == "your score goes from 1 to 7", "5 for the trophy, and 1 by the Trooper"
    assert found["claim Oasis"].warning == "This discards Trooper."
    assert found["done"].next == "You go on, and do not claim."
