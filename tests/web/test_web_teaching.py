"""A seat's link teaches the game, and guards against accidents."""

import pytest
from web_helpers import DEAL, edit, until

from rulelang.replays import moves_of, resume

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect


def back(link):
    return link.post("back", json={"ticket": link.scene()["take_back"] or "stale"})


def story(link):
    return [line["text"] for line in link.scene()["log"]]


def test_a_seat_takes_back_its_picks_until_a_die_is_rolled(serve):
    table = serve(seats=["human", "human"], deal=DEAL)
    table.p1.play("field Archer")
    assert table.p2.scene()["take_back"] is None and back(table.p2).status_code == 409
    assert back(table.p1).is_success and moves_of(resume("tables/outpost.replay").state) == []
    assert table.p2.scene()["notice"]["text"] == "P1 took back a move."
    table.p1.play("dig")
    assert table.p1.scene()["take_back"] is None
    assert table.p1.post("back", json={"ticket": table.table.ticket(0)}).status_code == 400
    table.host.bench("undo")
    table.p1.play("field Archer")
    assert "The host undid a move of P1, and all that followed it." in story(table.p2)


def test_a_move_cannot_be_taken_back_once_another_seat_has_moved(serve):
    table = serve(seats=["human", "human"], deal=DEAL)
    table.p1.play("field Archer")
    table.p2.play("field Baker")
    assert table.p1.scene()["take_back"] is None and table.p2.scene()["take_back"]


def test_previews_and_scores_tell_a_seat_nothing_of_another(serve):
    edit("outpost.rules", "who.coins + 2 * strength(who)", "who.coins + total power of who.hand")
    answers = []
    for deal in (DEAL, ["Archer", "Giant", "Spy", "Envoy", "Baker", "Cook", "Drummer"]):
        table = serve(seats=["human", "human"], deal=deal, seed=1, afresh=True)
        ticket = table.p1.scene()["ticket"]
        previews = [
            table.p1.get("preview", params={"ticket": ticket, "move": move}).json() for move in table.p1.moves()
        ]
        answers.append([previews, table.p1.get("scores", params={"seat": 1}).json(), table.p1.scene()["guide"]])
        assert table.p2.get("preview", params={"ticket": ticket, "move": "dig"}).json() == {}
        assert table.p1.get("scores", params={"player": 7}).status_code == 400
        table.stop()
    assert answers[0] == answers[1]


def test_names_are_shown_recorded_and_kept_for_the_next_game(serve):
    table = serve(seats=["human", "human"], deal=DEAL)
    table.table.rename(("Ann", "Bo"))
    table.p1.play("field Archer")
    assert "Ann: field Archer" in story(table.p2) and resume("tables/outpost.replay").state.names == ("Ann", "Bo")
    table.host.bench("again")
    assert table.p2.scene()["names"] == ["Ann", "Bo"]


def test_a_roll_has_its_owner_and_goes_after_a_while(serve):
    table = serve(seats=["human", "human"], deal=["Archer", "Giant", "Baker", "Cook"])
    table.p1.play("dig")
    assert [(roll["seat"], roll["die"]) for roll in table.p2.scene()["rolls"]] == [(0, "d6")]
    table.p2.play("field Baker")
    assert table.p2.scene()["rolls"] == []


def test_the_last_trick_stays_with_its_owners_and_its_winner(serve, visit):
    table = serve("hearts", seats=["human"] * 4, seed=4)
    state = table.table.state.clone()
    while sum(move.startswith("play") for move in moves_of(state)) < 4:
        state.apply(state.moves()[0])
    taker = state.actor
    state.apply(state.moves()[0])
    state.apply(state.moves()[0])
    table.table.replace(state)
    trick = visit(table.p1).locator(".departed")
    expect(trick.locator("h3")).to_have_text(f"Last trick, taken by P{taker + 1}")
    assert sorted(trick.locator(".played .seat").all_text_contents()) == ["P1", "P2", "P3", "P4"]


def test_a_move_that_spends_is_shown_and_takes_a_second_click(serve, visit):
    table = serve(deal=DEAL)
    page = visit(table.p1)
    page.locator('.space[aria-label="Birch"]').click()
    expect(page.locator(".popover")).to_contain_text("coins now 1 (-1)")
    assert moves_of(table.table.state) == []
    page.locator(".popover .move").click()
    page.get_by_text("Take back").click()
    until(lambda: moves_of(table.table.state) == [] and table.table.is_asked(0))


def test_wastelands_explains_itself_on_a_seats_link(serve, visit):
    table = serve("wastelands", seats=["human", "human"], seed=3)
    page = visit(table.p1)
    expect(page.locator("#offer")).to_contain_text("They breed slaves")
    page.get_by_text("Goal", exact=True).click()
    expect(page.locator("dialog")).to_contain_text("Each Loot Pile is worth 5 points.")
    page.keyboard.press("Escape")

    table.p1.play("choose Patrol", "pick Trooper", "pick Trooper")
    table.p2.play("choose Hyenas", "pick Howler", "pick Howler")
    table.p1.play("skip", "skip", "raid Oasis", "pick Trooper")
    expect(page.locator("#steps [aria-current]")).to_have_text("Send")
    expect(page.locator(".tally")).to_contain_text("Total attack 1")
    table.p1.play("pick Trooper", "skip", "skip", "loot", "skip")
    table.p2.play("skip", "skip")
    why = table.p2.get("why", params={"text": "raid Oasis: Howler"}).json()["refusals"]
    assert [refusal["reason"] for refusal in why] == ["the garrison is too strong"]
    table.p2.play("skip", "skip")
    table.p1.play("skip", "skip")
    page.locator("#steps .skipped", has_text="Send").click()
    expect(page.locator("dialog")).to_contain_text("A raid needs a raider")
    page.locator("dialog .rule-link").first.click()
    expect(page.locator(".book .found").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.locator(".mat.own .score").click()
    expect(page.locator("dialog")).to_contain_text("1 cap × 1")


def test_a_close_up_hides_no_move_and_a_letter_finds_a_card_before_a_verb(serve, visit):
    table = serve("wastelands", seats=["human", "human"], seed=11)
    page = visit(table.p1)
    table.p1.play("choose Valkyries")
    expect(page.locator("#dock")).to_contain_text("0 of 2 picked")
    expect(page.locator("#dock").get_by_text("Done")).to_have_count(0)
    table.p1.play("pick Raven", "pick Storm Rider")
    table.p2.play("choose Hyenas", "pick Howler", "pick Howler")
    page.locator('.legal[data-key="Gatekeeper"]').hover()
    tip = page.locator(".popover").bounding_box()
    for card in page.locator(".card.legal").all():
        box = card.bounding_box()
        assert not 0 < tip["y"] + tip["height"] - box["y"] < tip["height"] + box["height"]
    page.keyboard.press("s")
    expect(page.locator(":focus")).to_have_attribute("data-move", "hire Sawbones")

    table.p1.play("skip", "skip", "raid Dry Well")
    expect(page.locator(".aimed")).to_have_attribute("data-key", "Dry Well")


def test_a_field_is_explained_a_far_space_says_why_and_a_move_brings_the_log_back(serve, visit):
    edit("outpost.rules", "    power = 1\n", "    ## What it adds to your strength.\n    power = 1\n")
    edit("outpost.rules", "action walk", "## Go to the next town.\naction walk")
    edit("outpost.rules", "action dig: me.coins += roll d6", 'action dig:\n    repeat 60 times: say "{me} digs"')
    table = serve(seats=["human", "human"], deal=DEAL)
    page = visit(table.p1)
    page.locator('[data-key="Giant"]').hover()
    expect(page.locator(".popover")).to_contain_text("Power: What it adds to your strength.")
    page.locator('.space[aria-label="Elm"]').click()
    expect(page.locator(".popover")).to_contain_text("Go to the next town.")
    page.keyboard.press("Escape")

    table.p1.play("dig")
    table.table.pace = 1
    assert table.table.delay > 1
    table.p2.play("field Baker")
    assert table.table.delay == 1
    last = page.locator("#log > :last-child")
    expect(page.locator("#dock.yours")).to_be_visible()
    page.locator("#log").hover()
    page.mouse.wheel(0, -5000)
    expect(last).not_to_be_in_viewport()
    page.locator('[data-move="dig"]').click()
    expect(last).to_be_in_viewport()


def test_a_phone_has_the_scores_and_the_rivals_turn_in_sight(serve, visit):
    table = serve("wastelands", seats=["human", "human"], seed=3)
    table.p1.play("choose Patrol", "pick Trooper", "pick Trooper")
    table.p2.play("choose Hyenas", "pick Howler", "pick Howler")
    table.p1.play("skip", "skip", "raid Oasis", "pick Trooper", "done", "skip", "loot", "skip")
    table.p2.play("skip", "skip", "raid Oasis", "pick Howler")
    last = table.p2.get("preview", params={"ticket": table.p2.scene()["ticket"], "move": "pick Howler"}).json()
    assert last["warning"] == "Nothing else can be picked, so this finishes the move."
    table.p2.play("pick Howler", "loot", "skip")
    page = visit(table.p1, viewport={"width": 390, "height": 844})
    expect(page.locator(".latest")).to_have_text("P2: raid Oasis · loot")
    expect(page.locator(".standings")).to_be_in_viewport()
    page.get_by_role("button", name="Log", exact=True).first.click()
    expect(page.locator("#log .concern").first).to_contain_text("storms Oasis")
    page.keyboard.press("Escape")
    expect(page.locator("#log")).not_to_be_visible()
