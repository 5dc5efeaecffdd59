"""What people read has their words in it, and none of the engine's."""

import random
import re

import pytest
from conformance import bundled

import rulelang
from rulelang.engine import stories
from rulelang.guide import scores
from rulelang.loading.library import bundled_games
from rulelang.terminal.entry import moves_typed

RAW = re.compile(
    r"\w_\w|[A-Za-z]\.[a-z]|\b[a-z]+[A-Z]\w|\(was |\b(?:now|is) none\b|[{}\[\]]|\bby hand\b|from (.*) to \1$"
)
"""An identifier, a dotted path, a raw change of a field, or a piece that goes nowhere."""
RULES = """game "Toll":
    players 2
    automatic "The Troll" if true
kind Coin
Coin "Penny":
    copies: 2
    home: coin_bag
zone coin_bag of Coin, seen by all
player:
    hp = 3
    tally = 0
    zone purse of Coin, seen by all
phase game:
    one turn each from first of players:
        step main: do one of take_coin, wait, "What now, {current_player}?"
instead of turn by who if who.automatic: who.hp += 1
action take_coin:
    move top of coin_bag to me.purse
    me.hp -= 1
    me.tally += 1
action wait: nothing
display game:
    label take_coin: "pilfer"
    label coin_bag: "sack"
display Player:
    label hp: "health"
    quiet tally
"""


def loaded(tmp_path, text):
    (tmp_path / "toll.rules").write_text(text)
    return rulelang.load(tmp_path / "toll.rules")


def test_labels_and_names_are_used_and_the_text_of_a_move_stays(tmp_path):
    state = loaded(tmp_path, RULES).start(2, 1, log=True)
    state.names = ("Ann", "Bo")
    decision = state.view(0)["decision"]
    assert (decision["asker"], decision["question"]) == ("Main", "What now, Ann?")
    assert [(move["text"], move["label"]) for move in decision["moves"]] == [("take coin", "pilfer"), ("wait", "wait")]
    state.apply("take coin")
    state.apply("wait")
    assert [line["text"] for line in stories.story(state.log(1))] == [
        "Round 1: Ann",
        "Ann: pilfer",
        "Penny goes from the sack to Ann's purse",
        "Ann: health now 2 (-1)",
        "Round 1: Bo",
        "Bo: wait",
        "Round 1: The Troll",
        "The Troll: health now 4 (+1)",
    ]


def test_a_label_can_be_typed_unless_it_is_the_text_of_another_move(tmp_path):
    assert moves_typed(loaded(tmp_path, RULES).start(seed=1), "pilfer") == ["take coin"]
    assert moves_typed(loaded(tmp_path, RULES.replace('"pilfer"', '"wait"')).start(seed=1), "wait") == ["wait"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("label hp", "label hpp", "did you mean `hp`"),
        ("quiet tally", "quiet main", "Player has no field or zone `main`"),
        ('"health"', '" "', "this label is empty"),
        ("quiet tally", 'progress: "soon"', "only the game has a `progress`"),
    ],
)
def test_a_wrong_hint_is_an_error(tmp_path, old, new, said):
    with pytest.raises(rulelang.RulelangError, match=said):
        loaded(tmp_path, RULES.replace(old, new))


@pytest.mark.parametrize(("name", "players"), [*((name, None) for name in bundled_games()), ("outer_rim", 1)])
def test_no_identifier_or_raw_field_is_in_the_story_or_the_questions(name, players):
    game, rng = bundled(name), random.Random(5)
    state, texts = game.start(players or max(2, game.players[0]), 5, log=True), set()
    while not state.is_over and state.decisions < 600:
        if state.decisions % 3 == 0 and len(state.moves()) > 1:
            decision = state.view(state.actor)["decision"]
            assert decision["asker"] and len(decision["question"].split()) > 1, decision
            texts |= {decision["asker"], decision["question"], *(move["label"] for move in decision["moves"])}
        state.apply(rng.choice(state.moves()))
    texts |= {line["text"] for seat in (0, None) for line in stories.story(state.log(seat))}
    assert sorted(text for text in texts if RAW.search(text)) == []


CHARMS = """game "Charms": players 2
kind Charm:
    works in shelf or pocket
Charm "Magpie":
    after earn(me): me.coins += 2
Charm "Mirror":
    instead of earn(me): as usual
Charm "Owl", "Toad":
    after earn(me):
        may "hum": nothing
player:
    coins = 0
    zone shelf of Charm, seen by all
    zone pocket of Charm, seen by owner
rule earn(who: Player): say "{who} is paid"
rule polish(charm: Charm):
    choose coats from 1 to 2, "How many coats?"
    say "{charm} gets {coats}"
action work: earn(me)
action tidy: polish(top of me.shelf)
phase game:
    SETUP
    one turn each from first of players: do one of work, tidy
value score(who: Player) = who.coins
display game:
    label polish: "polishing"
display Player:
    label coins: "wealth"
"""


def charms(tmp_path, setup, move):
    state = loaded(tmp_path, CHARMS.replace("SETUP", setup)).start(2, 1, log=True)
    since = state.log_length
    state.apply(move)
    return state, lambda seat: [
        line["text"] for line in stories.story(state.log(seat, since)) if line["kind"] != "turn"
    ]


@pytest.mark.parametrize(("zone", "is_seen"), [("shelf", True), ("pocket", False)])
def test_what_a_card_does_names_it_to_those_who_see_it(tmp_path, zone, is_seen):
    _, story = charms(tmp_path, f'move ["Magpie", "Mirror"] to P1.{zone}', "work")
    assert story(0) == ["P1: work", "P1 is paid", "P1: wealth now 2 (Magpie)"]
    assert ("Magpie" in " ".join(story(1))) == is_seen


def test_a_score_credits_the_card_that_gave_the_points(tmp_path):
    state, _ = charms(tmp_path, 'move "Magpie" to P1.shelf', "work")
    [coins] = scores.score(state, 1, 0).parts
    assert coins.label == "Wealth"
    assert [(part.label, part.amount) for part in coins.parts] == [("Magpie", 2)]


def test_cards_that_could_go_first_are_offered_by_name(tmp_path):
    state, story = charms(tmp_path, 'move ["Owl", "Toad"] to P1.shelf', "work")
    assert [move["label"] for move in state.view(0)["decision"]["moves"]] == ["Owl first", "Toad first"]
    state.apply("Toad first")
    state.apply("hum")
    assert story(1)[-1] == "P1: hum (Toad)"


def test_a_labelled_rule_asks_with_the_piece_that_it_is_about(tmp_path):
    state, _ = charms(tmp_path, 'move "Owl" to P1.shelf', "tidy")
    assert state.view(0)["decision"]["asker"] == "Polishing: Owl"
