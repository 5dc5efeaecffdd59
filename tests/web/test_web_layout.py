"""The page at the sizes of a laptop, a tablet either way up, and a phone. layout.js says what is wrong with it."""

from pathlib import Path

import pytest
from web_helpers import DEAL, edit, until

from rulelang.bots import ask, make_bot

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect
SIZES = [(1366, 768), (1024, 768), (768, 1024), (390, 844)]
FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")


def show(page, table, state):
    """A change of size draws the old scene again, so it is the ticket that tells the new one."""
    table.table.replace(state.clone())
    ticket = table.table.ticket(0)
    until(lambda: page.evaluate("import('/static/store.js').then(({ store }) => store.scene.ticket)") == ticket)


def to_read(view):
    """The name and text of each card of one's own, and of each that lies open on the table."""
    zones = [zone for host in (view["table"], view["players"][0]) for zone in host["zones"] if not zone["pile"]]
    pieces = [piece for zone in zones for piece in zone["pieces"][: 1 if zone["sight"] == "shows top" else None]]
    return [[p["name"], p["text"]] for p in pieces if p["name"] and p["text"] and not p["hints"].get("at")]


def faults(page, table, state, phone_scrolls):
    found = []
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        show(page, table, state)
        wanted = {
            "moves": state.moves(),
            "cards": to_read(table.p1.scene()["view"]),
            "scrolls": phone_scrolls and width < 400,
        }
        found += [f"{width}: {fault}" for fault in page.evaluate(FAULTS, wanted)]
    return found


@pytest.mark.parametrize(
    ("game", "players", "moments"),
    [
        ("outer_rim", 4, [0, 60, 300]),
        ("wastelands", 4, [30, 600]),
        ("hearts", 4, [0, 40]),
        ("goofspiel", 2, [0, 20]),
        ("tic_tac_toe", 2, [4]),
    ],
)
def test_cards_are_whole_moves_are_in_reach_and_the_log_follows(serve, visit, game, players, moments):
    table = serve(game, seats=["human"] * players, seed=4)
    page = visit(table.p1)
    state, bot = table.table.state.clone(), make_bot("greedy@written", 4, 0)
    for moment in moments:
        while state.decisions < moment or state.actor != 0 or len(state.moves()) < 2:
            state.apply(ask(bot, state))
        assert faults(page, table, state, phone_scrolls=game in ("outer_rim", "wastelands")) == [], moment


def test_a_tall_prompt_is_forgotten_many_cards_stay_whole_and_a_card_lights_its_place(serve, visit):
    text = "Deliver this to Elm, and take three coins from each player who has more units in camp than you."
    crates = ", ".join(f'"Crate {number}"' for number in range(16))
    boasts = ", ".join(f'"{text} {number}"' for number in range(12))
    edit("outpost.rules", "    works in camp\n", "    works in camp\n    goal: Town\n")
    edit("outpost.rules", "zone deck", f'Unit {crates}:\n    goal: "Elm"\n    text: "{text}"\nzone deck')
    edit("outpost.rules", "choose me.bid from 1 to 3", f"choose boast from [{boasts}]")
    table = serve(deal=[*DEAL, *(f"Crate {number}" for number in range(16))])
    for number in range(16):
        table.table.put(f"Crate {number}", "P1.camp")
    page = visit(table.p1)
    assert faults(page, table, table.table.state, phone_scrolls=True) == []

    page.set_viewport_size({"width": 768, "height": 1024})
    page.locator('[data-key="Crate 3"]').hover()
    expect(page.locator(".space.lit")).to_have_attribute("aria-label", "Elm")
    size = "[board.className, board.style.zoom, board.scrollHeight > board.clientHeight]"
    before = page.evaluate(size)
    page.locator('[data-move="wager"]').click()
    expect(page.locator("[data-move]")).to_have_count(12)
    assert page.evaluate(size) != before
    page.locator("[data-move]").first.click()
    expect(page.locator("#dock")).to_contain_text("Waiting for P2")
    assert page.evaluate(size) == before


def test_corners_break_no_name_and_a_long_field_cuts_no_text(serve, visit):
    fields = '    clan = "Greenwood"\n    remark = "' + "Far too good, and so to be changed. " * 4 + '"\n'
    edit("outpost.rules", "    works in camp\n", f"    works in camp\n{fields}")
    spy = 'Unit "Counterintelligence": text: "Cancel an action."\ndisplay Unit: corners: [clan, clan]\n'
    edit("outpost.rules", "zone deck", f"{spy}zone deck")
    table = serve(deal=[*DEAL, "Counterintelligence"])
    table.table.put("Counterintelligence", "P1.camp")
    page = visit(table.p1)
    expect(page.locator('[data-key="Counterintelligence"] .index')).to_have_count(2)
    assert faults(page, table, table.table.state, phone_scrolls=True) == []
