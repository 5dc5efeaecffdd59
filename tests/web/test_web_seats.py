"""What a seat's link is sent, and what it can do."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from web_helpers import DEAL, edit, until

from rulelang.replays import moves_of
from rulelang.web.workbench import REQUESTS

OTHER_DEAL = ["Archer", "Giant", "Baker", "Spy", "Envoy", "Cook", "Drummer"]
ASKABLE = [
    "scene",
    "scene?detail=1&turns=999",
    "scene?seat=1&at=0&timeline=1",
    "scene?seat=all",
    "catalogue",
    "why",
    "",
]


def test_nothing_sent_to_a_seat_depends_on_anothers_secrets(serve):
    """P2 holds another card, makes another secret bid and declines a hidden option; the deck differs too."""
    one, other = (serve(deal=deal, record=Path(f"{deal[3]}.replay")) for deal in (DEAL, OTHER_DEAL))
    other.table.epoch = one.table.epoch

    def compare():
        for path in ASKABLE:
            first, second = (table.p1.get(path) for table in (one, other))
            assert first.status_code == 200
            assert first.content == second.content, path
        for secret in ("Cook", "Spy", "Envoy", "seed", one.room.memo.host_key, one.room.memo.seat_keys[1]):
            assert secret not in one.p1.get("scene?detail=1").text

    compare()
    for table in (one, other):
        table.p1.play("dig")
    assert other.p2.moves() == ["take a coin", "skip"]
    assert other.p1.scene()["view"]["actor"] == 0, "P1 is not told whom a hidden card asks"
    other.p2.play("skip")
    compare()
    for table, bid in ((one, "choose 1"), (other, "choose 3")):
        table.p2.play("wager", bid)
    compare()
    for table in (one, other):
        table.p1.play("field Archer")
        table.p2.play("field Baker")
    compare()
    assert one.p2.get("scene").content != other.p2.get("scene").content


def test_a_pass_does_not_tell_whether_there_was_a_choice(serve):
    edit("outpost.rules", "        step main:", "        step early: may do field\n        step main:")
    edit("outpost.rules", '"Archer": power: 2', '"Archer": power: 9')
    deals = (["Baker", "Cook", "Archer", "Giant"], ["Baker", "Cook", "Drummer", "Envoy"])
    stuck, able = (serve(deal=deal, record=Path(f"{deal[3]}.replay")) for deal in deals)
    able.table.epoch = stuck.table.epoch
    for table in (stuck, able):
        table.p1.play("skip", "walk Birch")
    able.p2.play("skip")
    assert stuck.p1.get("scene?detail=1").content == able.p1.get("scene?detail=1").content


def test_a_seat_is_not_woken_by_what_it_may_not_see(serve):
    table = serve(deal=DEAL)
    table.p1.play("field Archer")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(table.p1.scene, after=table.p1.scene()["tag"])
        until(lambda: len(table.table.listeners) > 1)
        table.host.bench("pace", seconds=2)
        table.p2.play("field Baker")
        assert "P2: field Baker" in [line["text"] for line in waiting.result()["log"]]


def test_a_seat_cannot_move_for_another(serve):
    table = serve(deal=DEAL)
    assert table.p2.scene()["ticket"] is None
    assert table.p2.get("why").json() == {"refusals": []}
    for ticket in (table.p1.scene()["ticket"], table.table.ticket(1)):
        assert table.p2.post("move", json={"ticket": ticket, "move": "dig", "seat": 0}).status_code == 409
    assert table.table.state.decisions == 0


def test_a_seat_cannot_reach_the_workbench(serve):
    table = serve(deal=DEAL)
    table.p1.play("dig")
    assert table.p1.get("bench").status_code == 403
    assert {table.p1.post(f"bench/{tool}", json={}).status_code for tool in REQUESTS} == {403}
    scene = table.p1.scene(seat="all", at=0, timeline=True)
    assert "host" not in scene
    assert scene["view"]["seat"] == 0
    assert moves_of(table.table.state) == ["dig"]


def test_the_link_of_a_seat_that_a_bot_took_shows_nothing(serve):
    table = serve(deal=DEAL)
    table.host.bench("configure", seats=["human", "random"])
    assert table.p2.scene().keys() == {"closed", "tag"}
    assert table.p2.get("why").status_code == table.p2.post("move", json={"ticket": ""}).status_code == 403


def test_a_doubled_click_is_played_once(serve):
    table = serve("pig", seed=1)
    click = {"ticket": table.p1.scene()["ticket"], "move": "throw"}
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: table.p1.post("move", json=click).status_code, range(4)))
    assert sorted(answers) == [200, 409, 409, 409]
    assert moves_of(table.table.state) == ["throw"]


def test_the_hosts_doubled_click_does_not_move_the_next_seat(serve):
    table = serve(deal=DEAL)
    click = {"ticket": table.host.scene()["ticket"], "move": "dig"}
    assert [table.host.post("move", json=click).status_code for _ in range(2)] == [200, 409]


def test_a_click_from_before_an_undo_is_stale(serve):
    table = serve(deal=DEAL)
    ticket = table.p1.scene()["ticket"]
    table.p1.play("dig")
    table.host.bench("undo")
    assert table.p1.post("move", json={"ticket": ticket, "move": "dig"}).status_code == 409
    assert table.p1.scene()["notice"]["text"] == "The host took back a move."


def test_an_illegal_move_is_refused_and_explained(serve):
    table = serve(deal=DEAL)
    assert table.p1.post("move", json={"ticket": table.p1.scene()["ticket"], "move": "field Giant"}).status_code == 400
    assert table.p1.get("why", params={"text": "field"}).json()["refusals"] == [
        {
            "move": "field Giant",
            "reason": "it costs 5 coins",
            "rule": "",
            "place": "",
            "figures": "your coins 2",
            "step": "",
            "about": "",
        }
    ]
    assert table.host.get("why", params={"text": "field"}).json()["refusals"][0]["place"].startswith("outpost.rules:")


def test_a_half_made_move_can_be_cancelled_and_a_whole_one_cannot(serve):
    table = serve(deal=["Baker", "Cook", "Archer", "Giant"])
    for move in ("field Baker", "field Cook"):
        table.p1.play(move)
        table.p2.play("dig")
    assert not table.p1.scene()["can_cancel"]
    assert table.p1.post("move", json={"ticket": table.p1.scene()["ticket"], "move": None}).status_code == 400
    table.p1.play("parade", "pick Baker")
    assert table.p1.scene()["can_cancel"]
    table.p1.play(None)
    assert moves_of(table.table.state) == ["field Baker", "dig", "field Cook", "dig"]


@pytest.mark.parametrize("seats", [["random", "human", "greedy"], ["random"]])
def test_bots_play_their_seats(serve, seats):
    table = serve(seats=seats, seed=1)
    while until(lambda: table.table.state.is_over or table.table.is_asked(1)) and not table.table.state.is_over:
        table.p2.play(table.p2.moves()[-1])
    assert table.table.state.finished
    assert "result:" in Path("tables/outpost.replay").read_text()


def test_an_error_in_the_rules_is_the_hosts_to_read_and_the_game_stands(serve):
    edit("outpost.rules", "action dig: me.coins += roll d6", "action dig: me.coins += 1 / (me.coins - 2)")
    table = serve(deal=DEAL)
    refused = table.p1.post("move", json={"ticket": table.p1.scene()["ticket"], "move": "dig"})
    assert refused.status_code == 400
    assert "outpost.rules" not in refused.text + table.p1.get("scene").text
    assert "outpost.rules:" in table.host.scene()["host"]["problem"]["text"]
    table.p1.play("field Archer")
    assert table.host.scene()["host"]["problem"] is None
