"""Plays the classics beside OpenSpiel, on the same chance outcomes and moves.

OpenSpiel plays a random game first. Its chance outcomes are then supplied to our engine, and at every decision the two
must ask the same seat and offer the same moves. RULELANG_SOAK_GAMES sets the number of games.
"""

import os
import random
from collections.abc import Callable

import pytest
from attrs import Factory, define, frozen

import rulelang

pyspiel = pytest.importorskip("pyspiel")

GAMES = int(os.environ.get("RULELANG_SOAK_GAMES", "200"))

SUITS = ["clubs", "diamonds", "hearts", "spades"]
RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]
COURT = ["jack", "queen", "king"]


@frozen
class Classic:
    """How one of OpenSpiel's games reads in our words."""

    move: Callable  # OpenSpiel's state and action -> the text of our move
    chance: Callable = lambda outcomes: {}  # its chance outcomes, in order -> our queue for each source
    winners_only: bool = False  # OpenSpiel returns only win or loss


def playing_card(number):
    return f"{RANKS[number // 4]} of {SUITS[number % 4]}"


def hearts_move(state, action):
    passing = state.history()[0] != 0 and len(state.history()) < 1 + 52 + 12
    return f"{'pass' if passing else 'play'} {playing_card(action)}"


def hearts_chance(outcomes):
    direction, *dealt = outcomes  # OpenSpiel deals round the table; we give each player thirteen in turn
    deck = [playing_card(number) for seat in range(4) for number in dealt[seat::4]]
    return {"passing_die": [["nowhere", "left", "across", "right"][direction]], "deck": [deck]}


def kuhn_move(state, action):
    facing_bet = 1 in state.history()[2:]
    return (["fold", "call"] if facing_bet else ["check", "bet"])[action]


def leduc_move(state, action):
    facing_bet = 0 in state.legal_actions()
    return (["fold", "call", "raise"] if facing_bet else ["fold", "check", "bet"])[action]


def leduc_chance(outcomes):
    return {"deck": [[f"{COURT[number // 2]} of {['hearts', 'spades'][number % 2]}" for number in outcomes]]}


CLASSICS = {
    "tic_tac_toe": Classic(lambda state, action: f"mark {'ABC'[action % 3]}{action // 3 + 1}", winners_only=True),
    "kuhn_poker": Classic(kuhn_move, lambda outcomes: {"deck": [[COURT[number] for number in outcomes]]}),
    "leduc_poker": Classic(leduc_move, leduc_chance),
    "pig": Classic(
        lambda state, action: ["throw", "hold"][action],
        lambda outcomes: {"d6": [number + 1 for number in outcomes]},
        winners_only=True,
    ),
    "goofspiel": Classic(
        lambda state, action: f"bid {action + 1}",
        lambda outcomes: {"prizes": [[f"prize {number + 1}" for number in outcomes]]},
        winners_only=True,
    ),
    "hearts": Classic(hearts_move, hearts_chance),
}


@define
class Transcript:
    decisions: list = Factory(list)  # seat, the moves offered, the move made
    outcomes: list = Factory(list)
    returns: list = Factory(list)


def play_openspiel(peer, classic, seed):
    rng, state, transcript = random.Random(seed), peer.new_initial_state(), Transcript()

    def decide(seat):
        texts = {action: classic.move(state, action) for action in state.legal_actions(seat)}
        action = rng.choice(list(texts))
        transcript.decisions.append((seat, sorted(texts.values()), texts[action]))
        return action

    while not state.is_terminal():
        if state.is_chance_node():
            transcript.outcomes.append(rng.choice(state.legal_actions()))
            state.apply_action(transcript.outcomes[-1])
        elif state.is_simultaneous_node():
            state.apply_actions([decide(seat) for seat in range(peer.num_players())])
        else:
            state.apply_action(decide(state.current_player()))
    transcript.returns = state.returns()
    return transcript


def difference(game, classic, transcript):
    """Where our engine first departs from the transcript, or None."""
    state = game.start(players=len(transcript.returns), seed=0, outcomes=classic.chance(transcript.outcomes))
    for number, (seat, offered, made) in enumerate(transcript.decisions, 1):
        if state.is_over:
            return f"decision {number}: our game is already over"
        ours = (state.actor, sorted(map(str, state.moves())))
        if ours != (seat, offered):
            return f"decision {number}: we have {ours}, and OpenSpiel {(seat, offered)}"
        state.apply(made)
    if not state.is_over:
        return "our game goes on"
    if classic.winners_only:
        best = max(transcript.returns)
        ours, theirs = list(state.winners), [seat for seat, got in enumerate(transcript.returns) if got == best]
    else:
        ours, theirs = list(state.scores), transcript.returns
    return None if ours == theirs else f"result: we have {ours}, and OpenSpiel {theirs}"


def first_difference(name, game, parameters=None):
    peer, classic = pyspiel.load_game(name, parameters or {}), CLASSICS[name]
    for seed in range(GAMES):
        if found := difference(game, classic, play_openspiel(peer, classic, seed)):
            return f"game {seed}, {found}"
    return None


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_agrees_with_openspiel(name):
    assert first_difference(name, rulelang.load(name)) is None


def test_hearts_without_passing_agrees_with_openspiel():
    game = rulelang.load("hearts", settings={"pass_cards": False})
    assert first_difference("hearts", game, {"pass_cards": False}) is None


HEARTS_OPTIONS = ["jd_bonus", "avoid_all_tricks_bonus", "can_lead_any_club"]


@pytest.mark.parametrize("options", [*([option] for option in HEARTS_OPTIONS), HEARTS_OPTIONS], ids="+".join)
def test_hearts_variants_agree_with_openspiel_options(options):
    game = rulelang.load("hearts", variants=options)
    assert first_difference("hearts", game, dict.fromkeys(options, True)) is None


@pytest.mark.parametrize("option", HEARTS_OPTIONS)
def test_a_missing_hearts_variant_is_caught(option):
    assert first_difference("hearts", rulelang.load("hearts"), {option: True}) is not None


@pytest.mark.parametrize(
    ("name", "change", "caught_at"),
    [
        ("tic_tac_toe", 'modify lines() - [["A3", "B2", "C1"]]', "result"),
        ("kuhn_poker", "set bet_chips = 2", "result"),
        ("leduc_poker", "set bets_per_round = 3", "decision"),
        ("pig", "set target = 99", "decision"),
        ("goofspiel", "modify offer(who) + 1 if who.seat is 1", "result"),
        ("hearts", "change play: no longer require clean_first_trick", "decision"),
        ("hearts", "replace value moon_shooter() = first of players where points_taken > 20", "result"),
    ],
)
def test_one_changed_rule_is_caught(name, change, caught_at, tmp_path):
    variant = tmp_path / "changed.rules"
    variant.write_text(f'variant "Changed" of {name}\n{change}\n', encoding="utf-8")
    found = first_difference(name, rulelang.load(name, variants=[str(variant)]))
    assert found is not None
    assert caught_at in found
