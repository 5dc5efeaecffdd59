"""The Python interface, called well and badly."""

import copy
import json
import pickle
from collections.abc import Sequence

import pytest
from conformance import everything
from tiny_games import field, started, tiny

import rulelang
from rulelang import RulelangError
from rulelang.diagnostics import IllegalMove, UsageError

GAME = tiny("""
Card "A", "B", "C": home: deck
value score(who: Player) = who.coins
action earn(n from 1 to 2): me.coins += n
phase game:
    shuffle deck
    one turn each from first of players: do earn
""")


def test_the_loop_of_the_manual():
    game = rulelang.load("wastelands", variants=["short_game"], settings={"hand_size": 5})
    state = game.start(players=3, seed=7)
    while not state.is_over:
        assert isinstance(state.moves(), Sequence) and state.actor in range(3)
        state.apply(state.moves()[0])
    assert state.finished and len(state.scores) == 3 and state.winners
    assert game.settings["hand_size"] == 5
    assert json.loads(json.dumps(state.view(0))) == state.view(0)


def test_seats_count_from_zero():
    state = GAME.start(3, 1)
    assert (state.actor, state.winners, state.players) == (0, [], 3)
    for move in ("earn 1", "earn 2", "earn 2"):
        state.apply(move)
    assert (state.scores, state.winners, state.actor, state.decisions) == ([1, 2, 2], [1, 2], None, 3)
    with pytest.raises(IllegalMove, match="over"):
        state.apply("earn 1")


def test_with_no_arguments_the_fewest_play_and_a_seed_is_drawn():
    states = [GAME.start() for _ in range(5)]
    assert {state.players for state in states} == {2} and len({state.seed for state in states}) > 1
    assert everything(GAME.start(seed=states[0].seed)) == everything(states[0])


def test_games_of_several_sizes_do_not_disturb_each_other():
    states = [GAME.start(players, 1) for players in (4, 2, 3, 4)]
    for state in states:
        while not state.is_over:
            state.apply("earn 2")
    assert [state.scores for state in states] == [[2] * 4, [2] * 2, [2] * 3, [2] * 4]


def test_a_move_of_another_state_means_its_text():
    state = started("phase game:\n    choose n from [1, 2]\n    choose m from [2, 3]\n    trail = [n, m]")
    stale = state.moves()
    state.apply(stale[0])
    with pytest.raises(IllegalMove):
        state.apply(stale[0])
    state.apply(stale[1])
    assert field(state, "trail") == [1, 2]


def test_a_long_range_is_narrowed_in_steps_that_reach_every_number():
    def reached(state):
        if state.is_over:
            return field(state, "trail")
        assert len(state.moves()) <= 40
        found = []
        for move in state.moves():
            after = state.clone()
            after.apply(move)
            found += reached(after)
        return found

    assert reached(started("phase game: choose n from (0 - 15) to 130: note(n)")) == list(range(-15, 131))


@pytest.mark.parametrize(("options", "count"), [({}, 20_000), ({"max_decisions": 7}, 7)])
def test_a_game_that_goes_on_too_long_is_over_but_not_finished(options, count):
    state = started("", log=False, **options)
    while not state.is_over:
        state.apply("wait")
    assert (state.decisions, state.finished, state.winners, state.scores) == (count, False, [], [0, 0])


def test_a_game_that_ends_on_its_last_allowed_decision_is_finished():
    state = started("phase game: do wait", "wait", max_decisions=1)
    assert state.finished


def test_changing_what_was_handed_out_changes_nothing():
    state = GAME.start(2, 1, log=True)
    before = everything(state), state.log(0)
    view = state.view(None)
    for part in (view["players"][0]["fields"], view["table"]["zones"], view["decision"], state.scores, state.log(0)):
        part.clear()
    assert (everything(state), state.log(0)) == before


def test_the_log_can_be_read_in_parts():
    state = GAME.start(2, 1, log=True)
    first, mark = state.log(0), state.log_length
    state.apply("earn 2")
    assert first + state.log(0, mark) == state.log(0)
    assert state.log(0, mark)[0]["text"] == "P1: earn 2"


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_pythons_own_copies_are_clones(copier):
    state = GAME.start(2, 1)
    before, twin = everything(state), copier(state)
    twin.apply("earn 2")
    assert everything(state) == before and twin.scores == [2, 0]


def test_a_move_and_an_error_can_be_sent_to_another_process():
    state = GAME.start(2, 1)
    state.apply(pickle.loads(pickle.dumps(state.moves()[1])))
    assert state.scores == [2, 0]
    with pytest.raises(IllegalMove) as refused:
        state.apply("earn 3")
    assert str(pickle.loads(pickle.dumps(refused.value))) == str(refused.value)


def test_the_order_of_variants_hooks():
    hooks = "before bell(): note({0})\nafter bell(): note({0})\ninstead of bell():\n    note(10 + {0})\n    as usual\n"
    card = 'Card "Last":\n' + "".join(f"    {line}\n" for line in hooks.format(3).splitlines())
    rules = f'{card}{hooks.format(0)}phase game:\n    move "Last" to P1.field\n    bell()'
    state = tiny(rules, variants=[hooks.format(1), hooks.format(2)]).start()
    assert field(state, "trail") == [0, 1, 2, 3, 13, 12, 11, 10, 0, 1, 2, 3]


BAD_STARTS = {
    "players": [0, 1, 5, -2, 2.0, "2", True, [2]],
    "seed": [1.5, "7", True, 10**50, b"1"],
    "max_decisions": [0, -1, None, "9", 1.5],
    "outcomes": [5, ["deck"], {"deck": 5}, {"dekc": [["A"]]}, {"deck": [5]}, {"deck": "ABC"}],
}


@pytest.mark.parametrize(("name", "value"), [(name, value) for name in BAD_STARTS for value in BAD_STARTS[name]])
def test_a_bad_start_is_refused(name, value):
    with pytest.raises(UsageError):
        GAME.start(**{name: value})


@pytest.mark.parametrize("seat", [2, -1, "P1", 0.0, True])
def test_a_bad_seat_is_refused(seat):
    state = GAME.start(2, 1, log=True)
    for call in (state.view, state.log, lambda seat: state.resample(seat, 1)):
        with pytest.raises(UsageError, match="seat"):
            call(seat)


BAD_CALLS = {
    "resample for no seat": lambda state: state.resample(None, 1),
    "resample with no seed": lambda state: state.resample(0, None),
    "resample with a text for a seed": lambda state: state.resample(0, "1"),
    "resample with a huge seed": lambda state: state.resample(0, 10**5000),
    "log since a text": lambda state: state.log(0, "1"),
    "log of an unlogged game": lambda state: state.unlogged().log(0),
    "why not a number": lambda state: state.why_not(1),
    "apply an index": lambda state: state.apply(0),
    "apply a list": lambda state: state.apply(state.moves()),
    "apply bytes": lambda state: state.apply(b"earn 1"),
    "apply a huge text": lambda state: state.apply("earn " * 100_000),
}


@pytest.mark.parametrize("name", BAD_CALLS)
def test_a_bad_call_is_refused_and_changes_nothing(name):
    state = GAME.start(2, 1, log=True)
    before = everything(state)
    with pytest.raises(RulelangError):
        BAD_CALLS[name](state)
    assert everything(state) == before


BAD_LOADS = [
    {"game": "no_such_game"},
    {"game": ""},
    {"game": None},
    {"game": 5},
    {"game": "a\0b"},
    {"variants": ["no_such_variant"]},
    {"variants": [None]},
    {"variants": 5},
    {"variants": ["short_game"]},
    {"settings": {"targte": 5}},
    {"settings": {"target": "many"}},
    {"settings": {"target": 1.5}},
    {"settings": {"target": None}},
    {"settings": {"target": 10**30}},
    {"settings": {5: 5}},
    {"settings": ["target"]},
    {"cards": ["no_such_sheet.csv"]},
    {"cards": [5]},
]


@pytest.mark.parametrize("arguments", BAD_LOADS, ids=repr)
def test_a_bad_load_is_refused(arguments):
    with pytest.raises(RulelangError):
        rulelang.load(**{"game": "pig", **arguments})
