"""The page, in real Chromium. Any console error fails a test."""

import re
from pathlib import Path

import pytest
from web_helpers import DEAL, edit, until

import rulelang
from rulelang.replays import moves_of, resume, rewind, save
from rulelang.web.setup import Setup

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}


def click_a_move(page, table, *preferred):
    """Clicks the first of these that is on the page, or else the first move, and waits to be asked again."""
    before = table.table.state
    x, y = page.evaluate(
        """(selectors) => {
            const found = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
            found.scrollIntoView({ block: "nearest" });
            document.querySelector("#dock .prompt").dataset.answered = "";
            const box = found.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        [".popover .move", *preferred, "[data-move]", ".legal"],
    )
    page.mouse.click(x, y)
    page.wait_for_selector(".yours .prompt:not([data-answered]), .result, .popover .move", state="attached")
    if table.table.state is before:  # the card has several moves, and they are now listed
        click_a_move(page, table)


def test_wastelands_is_played_to_the_end_by_clicking(serve, visit):
    table = serve(
        "wastelands",
        seats=["human", "random"],
        seed=2,
        setup=Setup(settings={"rounds": "1", "caps_per_territory": "1"}),
    )
    page = visit(table.host)
    while not table.table.state.is_over:
        click_a_move(page, table, ".move.strong", "#board .card.legal > .name", ".hand .legal > .name")
        until(lambda: table.table.is_asked(0) or table.table.state.is_over)
    recorded = resume("tables/wastelands.replay")
    assert recorded.state.finished
    assert not recorded.problem
    assert {"hire", "deploy", "raid"} <= {
        line["text"].partition(": ")[2].split()[0]
        for line in recorded.state.log(0)
        if line["kind"] == "decision" and line["seat"] == 0
    }
    expect(page.locator(".result h2")).to_contain_text(f"P{recorded.state.winners[0] + 1}")
    page.get_by_text("Play again").click()
    expect(page.locator("#dock")).to_contain_text("Which faction do you lead?")
    assert resume("tables/wastelands-1.replay").state.finished


def test_outer_rim_is_played_on_the_map(serve, visit):
    table = serve("outer_rim", seats=["human", "random"], seed=4)
    page = visit(table.p1)
    page.wait_for_selector(".yours")
    for _ in range(2):
        while not (flights := [move for move in table.table.state.moves() if move.startswith("fly ")]):
            click_a_move(page, table, "#dock .pass")
        lit = page.locator(".space.legal").evaluate_all("(all) => all.map((space) => space.ariaLabel)")
        assert sorted(lit) == sorted(move.removeprefix("fly ") for move in flights)
        done = table.table.state.decisions
        click_a_move(page, table, f'.space[aria-label="{lit[-1]}"]')
        assert moves_of(table.table.state)[done] == f"fly {lit[-1]}"
        where = table.p1.scene()["view"]["players"][0]["hints"]["at"]
        expect(page.locator(f'.spot:has([aria-label="{where}"]) .pawn', has_text="P1")).to_be_visible()
    assert page.locator(".map .roaming").count() == 4
    assert page.locator(".map .token.down").count() > 10


def test_a_replay_is_scrubbed_and_played_on(serve, visit):
    state = rulelang.load("hearts").start(4, 2, log=True)
    while not state.is_over:
        state.apply(state.moves()[0])
    save("old.replay", state, ["random"] * 4)
    table = serve("old.replay", seats=())
    page = visit(table.host)
    expect(page.locator(".plot path")).to_have_count(4)
    page.get_by_role("slider").fill("41")
    page.get_by_label("One move on").click()
    expect(page.locator(".counter")).to_contain_text("Move 42 of")
    page.reload()
    expect(page.locator(".counter")).to_contain_text("Move 42 of")
    then = rewind(state, 42)
    trick = next(zone for zone in then.view(None)["table"]["zones"] if zone["name"] == "trick")
    expect(page.locator('[data-zone="trick"] .corner')).to_have_text([p["hints"]["symbol"] for p in trick["pieces"]])
    expect(page.locator(".score b")).to_have_text([str(score) for score in then.scores])
    page.get_by_text("Play on from here").click()
    page.get_by_role("button", name="Play on", exact=True).click()
    page.locator(".hand .face.legal").last.click()
    until(lambda: table.table.state.decisions > 42)
    assert moves_of(table.table.state)[:42] == moves_of(then)


def test_a_saved_file_is_seen_at_once_and_an_error_with_its_place(serve, visit):
    table = serve(deal=DEAL)
    page = visit(table.host, reduced_motion="no-preference")
    giant = page.locator(".hand .card", has_text="Giant")
    giant.click()
    expect(page.locator(".popover")).to_contain_text("It costs 5 coins")
    edit("outpost.rules", "power: 5", "powr: 5")
    expect(page.locator("#problem")).to_contain_text("did you mean `power`?")
    expect(page.locator("#problem")).to_contain_text("outpost.rules:")
    edit("outpost.rules", "powr: 5", "power: 1")
    expect(page.locator("#problem")).to_be_hidden()
    page.locator(".hand .card.legal", has_text="Giant").click()
    expect(page.locator('[data-zone="P1.camp"]')).to_contain_text("Giant")


def test_the_workbench(serve, visit):
    table = serve(deal=DEAL)
    page = visit(table.host)
    page.get_by_role("button", name="Workbench").click()
    assert page.locator("[data-link]").last.get_attribute("data-link") == table.p2.url
    page.get_by_label("Card", exact=True).fill("Envoy")
    page.get_by_role("button", name="Put").click()
    page.locator('[data-move="field Envoy"]').dblclick()
    until(lambda: moves_of(table.table.state))
    page.get_by_label("Look as").select_option("1")
    expect(page.locator(".hand")).to_contain_text("Baker")
    assert moves_of(table.table.state) == ["field Envoy"]
    page.locator(".others .score").click()
    expect(page.locator("dialog")).to_contain_text("Total3")
    page.keyboard.press("Escape")
    page.get_by_label("toll").fill("9")
    page.get_by_text("Apply to this game").click()
    expect(page.locator(".space.legal")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#dock")).to_contain_text("Waiting for P1")


def test_the_workbench_keeps_what_is_typed_and_lists_the_zones_of_cards(serve, visit):
    edit("outpost.rules", "    size = 1\n", "    size = 1\n    zone guards of Unit, seen by all\n")
    edit("outpost.rules", "    works in camp\n", "    works in camp\n    zone escort of Unit, seen by all\n")
    Path("dear.rules").write_text('variant "Dear" of outpost\nset toll = 2\n')
    table = serve(deal=DEAL)
    table.p1.play("field Archer")
    page = visit(table.host)
    page.get_by_role("button", name="Workbench").click()
    page.get_by_label("Dear").check()
    page.get_by_label("toll").fill("")
    page.get_by_label("toll").fill("1")
    page.get_by_label("Card", exact=True).fill("Envoy")
    page.get_by_label("Zone").select_option("Archer.escort")
    with page.expect_response("**/bench?"):
        page.get_by_role("button", name="Put").click()
    expect(page.locator(".inside")).to_have_text("Envoy")
    expect(page.get_by_label("Zone")).to_contain_text("Elm.guards")
    with page.expect_response("**/bench?"):
        page.get_by_role("button", name="Undo").click()
    expect(page.locator(".inside")).to_have_count(0)
    page.get_by_text("Apply to this game").click()
    expect(page.locator("#bench summary")).to_contain_text("1 overriding the files")
    assert table.room.memo.setup == Setup(("dear.rules",), {"toll": "1"})
    page.get_by_role("button", name="Save").click()
    expect(page.locator("dialog code").last).to_contain_text("rulelang test position-1.rules --with dear.rules")


def test_a_game_is_played_by_keyboard(serve, visit):
    table = serve("tic_tac_toe")
    page = visit(table.host)
    page.get_by_label("Look as").select_option("asked")
    page.locator("h1").click()
    page.keyboard.press("ArrowRight")
    for marks, keys in enumerate(
        (["ArrowDown", "ArrowRight", "Enter"], ["Enter"], ["Tab", "Enter"], ["C", "3", "Enter"]), 1
    ):
        if keys == ["Enter"]:
            page.get_by_label("A1", exact=True).focus()
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".square .symbol")).to_have_count(marks)
    assert moves_of(table.table.state)[:2] == ["mark B2", "mark A1"]
    assert moves_of(table.table.state)[-1] == "mark C3"


def test_a_key_goes_to_the_move_that_it_names_and_enter_plays_it(serve, visit):
    table = serve("goofspiel", seats=["human", "random"])
    page = visit(table.p1)
    for typed in ("13", "7", "1"):
        page.wait_for_selector(".yours")
        before = table.table.state.decisions
        page.keyboard.type(typed)
        expect(page.locator(":focus")).to_have_text(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".hand").get_by_text(typed, exact=True)).to_have_count(0)
        assert moves_of(table.table.state)[before].split()[-1] == typed
    page.wait_for_selector(".yours")
    page.keyboard.press("7")
    expect(page.locator(".toast")).to_have_text("No move has “7”.")
    expect(page.locator(":focus")).to_have_count(0)

    table = serve("leduc_poker")
    page = visit(table.p1)
    page.keyboard.press("W")
    expect(page.locator("dialog h2")).to_have_text("Why not?")
    page.get_by_label("Close").last.click()
    for key in ("2", "Enter", "Escape", "B", "Enter"):
        page.keyboard.press(key)
    assert until(lambda: moves_of(table.table.state)) == ["bet"]


def test_any_move_by_touch_takes_a_second_tap(serve, visit):
    table = serve("hearts", seed=1)
    page = visit(table.host, **TABLET)
    page.get_by_label("Look as").select_option("asked")
    first, second = (page.locator(".hand .face.legal").nth(at) for at in (0, 5))
    name = second.get_attribute("aria-label")
    first.tap()
    second.tap()
    expect(page.locator(".popover")).to_contain_text(name)
    assert table.table.state.decisions == 0
    second.tap()
    assert until(lambda: moves_of(table.table.state))[0].endswith(name)

    table = serve(deal=DEAL)
    page = visit(table.p1, **TABLET)
    for target, move in (('[data-move="dig"]', "Dig"), ('.space[aria-label="Birch"]', "Walk Birch")):
        page.locator(target).tap()
        expect(page.locator(".popover .move")).to_have_text(move)
    assert table.table.state.decisions == 0
    page.locator(".popover .move").tap()
    assert until(lambda: moves_of(table.table.state)) == ["walk Birch"]


def test_a_tablet_reads_a_card_before_playing_it_and_mends_a_lost_connection(serve, visit, errors):
    table = serve(deal=DEAL)
    page = visit(table.p1, **TABLET)
    assert page.evaluate("[document.body, board].every((box) => box.scrollWidth <= box.clientWidth)")
    page.locator(".hand .card", has_text="Archer").tap()
    assert table.table.state.decisions == 0
    page.locator(".popover").get_by_text("Field Archer").tap()
    expect(page.locator("#dock")).to_contain_text("Waiting for P2")
    table.stop()
    expect(page.locator(".offline")).to_be_visible()
    serve(port=table.port).p2.play("field Baker")
    page.locator('[data-move="dig"]').tap()
    page.locator('[data-move="dig"]').tap()
    page.get_by_role("button", name="Log").first.tap()
    expect(page.locator("#log .decision")).to_contain_text(["Field Archer", "Field Baker", "Dig"])
    errors[:] = [error for error in errors if "net::ERR_" not in error]  # the browser's own word of the outage


def test_names_and_texts_stay_text(serve, visit):
    markup = "<img src=x onerror=console.error(1)><b>(["
    for old in ('"Outpost"', '"Archer"', '"Elm"', '"Costs 5 coins to field."', '"Strength"'):
        edit("outpost.rules", old, f'"{old[1:-1]} {markup}"')
    rules = Path("outpost.rules")
    rules.write_text(rules.read_text() + 'display Unit:\n    colour: "red; background: url(/x)"\n')
    table = serve(deal=[f"Archer {markup}", *DEAL[1:]])
    page = visit(table.host)
    page.locator(".hand .card.legal").click()
    page.locator("#log .why").click()
    expect(page.locator("dialog")).to_contain_text(f"Archer {markup}")
    for place in ("h1", ".map", ".hand", "#log", ".mat.own"):
        expect(page.locator(place)).to_contain_text(markup)
    assert page.locator("img").count() == 0


def test_why_the_game_went_back_stays_on_the_hosts_page(serve, visit):
    table = serve(deal=DEAL)
    table.p1.play("walk Birch")
    edit("outpost.rules", "setting toll = 1", "setting toll = 99")
    until(lambda: table.room.notice)
    page = visit(table.host)
    expect(page.locator("#setback")).to_contain_text("outpost-1.replay")
    page.click("[name=dismiss]")
    expect(page.locator("#setback")).to_be_hidden()


def test_the_gallery_letters_the_cards_and_follows_each_save(serve, visit):
    icon = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="9"><rect width="9" height="9"/></svg>'
    Path("coin.svg").write_text(icon.format(9))
    Path("unit.csv").write_text("name,text\nArcher,Gain **2**:coin: <img src=x> :up:\nCook,שלום 1", encoding="utf-8")
    hints = 'display game:\n    icon coin: "coin.svg"\n    icon up: "<i>"\n    emphasis: true\n'
    hints += 'display Unit: corners: power\nkind Coin\nCoin "Penny"\n'
    edit("outpost.rules", "display Player:", f'include "unit.csv"\n{hints}display Player:')
    page = visit(serve(deal=DEAL).host)
    expect(page.locator('.hand [data-key="Giant"] .index.at-0 b')).to_have_text("5")
    page.get_by_role("button", name="Workbench").click()
    page.get_by_text("See all cards").click()
    expect(page.locator(".gallery figure:visible")).to_have_count(8)
    page.get_by_label("Kind").select_option("Unit")
    expect(page.locator(".gallery figure:visible")).to_have_count(7)
    text = page.locator(".gallery figure", has_text="Archer").locator(".text")
    expect(text).to_have_text("Gain 2 <img src=x> <i>")
    expect(text.locator("b")).to_have_text("2")
    expect(text.locator("img")).to_have_js_property("naturalWidth", 9)
    margins = """(text) => {
        const range = new Range();
        range.selectNodeContents(text);
        const [box, line] = [text.getBoundingClientRect(), range.getBoundingClientRect()];
        return [line.left - box.left, box.right - line.right];
    }"""
    gaps = page.locator(".gallery figure", has_text="Cook").locator(".text").evaluate(margins)
    assert gaps[0] > 50 and gaps[1] < 1
    page.get_by_label("Search the cards").fill("gain")
    expect(page.locator(".gallery figure:visible")).to_have_count(1)
    Path("coin.svg").write_text(icon.format(18))
    expect(text.locator("img")).to_have_js_property("naturalWidth", 18)
    Path("unit.csv").write_text("name,power\nArcher,lots")
    expect(page.locator(".gallery .problem")).to_contain_text("unit.csv!B2")
    Path("unit.csv").write_text("name,text,copies\nArcher,Gain more.,1\nBaker,Gain less.,4")
    expect(page.locator(".gallery figure:visible .text")).to_have_text(["Gain more.", "Gain less."])
    expect(page.locator(".gallery .tools")).to_contain_text("5 cards of 2 designs")
    expect(page.locator(".gallery .problem")).to_be_hidden()


def test_what_rests_on_a_secret_is_shown_as_unknown_and_a_private_roll_not_at_all(visit, serve):
    Path("cups.rules").write_text(
        """game "Cups":
    players 2
die d6: 1 to 6
player:
    private cup = 0
action wait: nothing
phase game:
    for who in players: who.cup = 10 * who.seat + roll d6
    turns: do wait
value score(who: Player) = who.cup
display Player:
    "High": it.cup > 3
""",
        encoding="utf-8",
    )
    table = serve("cups.rules")
    page = visit(table.p1)
    own = table.table.state.scores[0]
    expect(page.locator(".others .score b")).to_have_text("?")
    expect(page.locator(".others .stat")).to_have_text(re.compile(r"High\s*\?", re.IGNORECASE))
    expect(page.locator(".score b").filter(has_text=str(own))).to_have_count(1)
    assert [roll["faces"] for roll in table.p1.scene()["rolls"]] == [[str(own - 10)]]
