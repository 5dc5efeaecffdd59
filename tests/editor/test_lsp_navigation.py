import random

import pytest
from lsp_client import GAME, HOUSE, UNITS, line_of, pointing

PARTS = "parts/units.rules"
TEXTS = {"duel.rules": GAME, PARTS: UNITS}
HALF_TYPED = "\nrule unfinished(who: Player:\n    if who.\n"
CHANGES = (
    HOUSE
    + """set rounds = 3
change pay: no longer require enough
change "Guard": cost: 2
replace value price(unit: Unit) = unit.cost + 1
add step pray before recruit: pay(current_player, 1)
remove "Old Sentry"
"""
)


def marked(word):
    return next((name, pointing(text, word)) for name, text in TEXTS.items() if word.replace("‸", "") in text)


@pytest.mark.parametrize("rest", ["", HALF_TYPED], ids=["whole", "broken"])
@pytest.mark.parametrize(
    ("word", "signature", "prose"),
    [
        ("pri‸ce(unit))", "value price(unit: Unit) gives Number", "A unit costs what it says. (rule 5)"),
        ("of hi‸re", "action hire(unit: Unit)", ""),
        ("repeat ‸rounds", "setting rounds = 2", "How many rounds are played. (rule 1)\n\nType: Number"),
        ("who.coins‸ >=", "Player.coins: Number = 3", "Money in hand."),
        ("    co‸ins = 0", "Unit.coins: Number = 0", "Money carried."),
        ("me.ca‸mp", "zone camp of Unit, seen by all", ""),
        ("move un‸it", "unit: Unit", ""),
        ("{amo‸unt}", "amount: Number", ""),
        ("pay(m‸e", "me: Player", "The action's player"),
        ("of pla‸yers", "players: list of Player", "still in the game"),
        ("market of Un‸it", "kind Unit", "Anyone who can be hired.\n\nFields: faction, cost, coins"),
        ("faction: sea_‸dogs", "sea_dogs: Faction", ""),
        ("Loo‸ter 1", "ability Looter(n: Number) of Unit", "Gains {n} more from a rest."),
        ('"Look‸out"', 'Scout "Lookout":\n    faction: sea_dogs\n    Looter 1', "Gains 1 more from a rest."),
    ],
)
def test_hover(editor, word, signature, prose, rest):
    name, text = marked(word)
    shown = editor.hover(name, text + rest)
    assert shown.startswith(f"```rulelang\n{signature}\n```") and prose in shown


def test_hover_tells_the_type_of_a_name_just_made_and_of_a_built_in(editor):
    assert "near: list of Player" in editor.hover("duel.rules", GAME + "rule r(): let ne‸ar = others(current_player)")
    shown = editor.hover("duel.rules", GAME + "rule r(): let near = oth‸ers(current_player)")
    assert "others(who: Player) gives list of Player" in shown


@pytest.mark.parametrize("word", ["rep‸eat", "## Money‸ in", "rounds = 2‸", '"you ne‸ed'])
def test_nothing_is_said_of_what_is_no_name(editor, word):
    assert editor.hover(*marked(word)) is None
    assert editor.places("definition", *marked(word)) == []


def test_an_authors_words_are_not_markdown(editor):
    shown = editor.hover("duel.rules", GAME + '## ![a](b) <img src=x> *c*\ndie d‸x: 1\nUnit "```"')
    assert shown.endswith(r"!\[a\](b) \<img src=x\> \*c\*")
    assert editor.hover("duel.rules", GAME + 'Unit "`‸``"').startswith("````rulelang")


@pytest.mark.parametrize("rest", ["", HALF_TYPED], ids=["whole", "broken"])
@pytest.mark.parametrize(
    ("word", "file", "line", "name"),
    [
        ("costs pa‸y", "duel.rules", "rule pay", "pay"),
        ("unit.co‸st", PARTS, "cost = 1", "cost"),
        ("who.co‸ins -=", "duel.rules", "coins = 3", "coins"),
        ("-= amo‸unt", "duel.rules", "rule pay", "amount"),
        ("after re‸st", "duel.rules", "action rest", "rest"),
        (": sea_‸dogs", "duel.rules", "enum", "sea_dogs"),
        ("mi‸ght(this) = 9", PARTS, "might(this) = cost", "might"),
        ("co‸st: 3", PARTS, "cost = 1", "cost"),
        ("works in ca‸mp", "duel.rules", "zone camp", "camp"),
        ("parts/un‸its", PARTS, "## Anyone", ""),
    ],
)
def test_definition(editor, word, file, line, name, rest):
    where, text = marked(word)
    assert editor.places("definition", where, text + rest) == [(file, line_of(TEXTS[file], line), name)]


@pytest.mark.parametrize(
    ("word", "file", "line", "name"),
    [
        ("of du‸el", "duel.rules", "game", ""),
        ("set rou‸nds", "duel.rules", "setting rounds", "rounds"),
        ("change pa‸y", "duel.rules", "rule pay", "pay"),
        ("eno‸ugh", "duel.rules", "require enough", "enough"),
        ('"Gu‸ard"', PARTS, '"Guard"', '"Guard"'),
        ("co‸st: 2", PARTS, "cost = 1", "cost"),
        ("value pri‸ce", "duel.rules", "value price", "price"),
        ("before rec‸ruit", "duel.rules", "step recruit", "recruit"),
        ('"Old‸ Sentry"', PARTS, '"Guard"', '"Old Sentry"'),
    ],
)
def test_a_variants_lines_lead_to_what_they_change(editor, word, file, line, name):
    found = editor.places("definition", "house.rules", pointing(CHANGES, word))
    assert found == [(file, line_of(TEXTS[file], line), name)]


def test_in_a_variant_a_name_leads_to_its_replacement(editor):
    found = editor.places("definition", "house.rules", CHANGES + "modify pri‸ce(unit) + 1")
    assert found == [("house.rules", line_of(CHANGES, "replace"), "price")]


def test_a_card_of_a_family_and_a_name_in_the_library(editor):
    found = editor.places("definition", "duel.rules", GAME + 'value v() = "wolves rec‸ruit".cost')
    assert found == [(PARTS, line_of(UNITS, "{faction}"), '"{faction} recruit"')]
    (place,) = editor.ask("definition", "mine.rules", 'variant "Mine" of hearts\nafter de‸al: nothing')
    assert place["uri"].endswith("/library/cards.rules")


def references(editor, name, text, declaration=False):
    return sorted(editor.places("references", name, text, context={"includeDeclaration": declaration}))


def test_references_reach_parts_scenarios_and_open_variants(editor):
    editor.type("house.rules", CHANGES)
    assert references(editor, *marked("step rec‸ruit"), declaration=True) == [
        ("duel.rules", line_of(GAME, "step recruit"), "recruit"),
        ("duel/scenarios/hiring.rules", 2, "recruit"),
        ("house.rules", line_of(CHANGES, "add step"), "recruit"),
    ]
    assert references(editor, *marked("action re‸st")) == [
        ("duel.rules", line_of(GAME, "hire, rest"), "rest"),
        (PARTS, line_of(UNITS, "after rest"), "rest"),
    ]


def test_references_keep_namesakes_apart(editor):
    first = line_of(GAME, "rule pay")
    found = references(editor, *marked("pay(w‸ho"), declaration=True)
    assert found == [("duel.rules", line, "who") for line in (first, first + 1, first + 2)]
    text = pointing(GAME, "setting ro‸unds") + "rule r(rounds: Number): pay(current_player, rounds)"
    assert references(editor, "duel.rules", text) == [("duel.rules", line_of(GAME, "repeat"), "rounds")]


def outline(editor, name, text):
    def flat(symbols, above=""):
        for symbol in symbols:
            whole, own = ([tuple(end.values()) for end in symbol[key].values()] for key in ("range", "selectionRange"))
            assert symbol["name"].strip() and whole[0] <= own[0] <= own[1] <= whole[1]
            yield above + symbol["name"]
            yield from flat(symbol.get("children", []), f"{above}{symbol['name']}/")

    asked = editor.type(name, text)["textDocument"]
    return list(flat(editor.request("textDocument/documentSymbol", {"textDocument": asked})))


def test_outline(editor):
    assert " ".join(outline(editor, "duel.rules", GAME + HALF_TYPED)) == (
        "Duel rounds Faction Faction/wolves Faction/sea_dogs d6 market player player/coins player/camp"
        " price pay hire rest game game/recruit score unfinished"
    )
    assert {"Looter/after rest by me", "Old Sentry/might", "Scout/range"} <= set(outline(editor, PARTS, UNITS))
    assert outline(editor, "house.rules", CHANGES)[:3] == ["House", "set rounds = 3", CHANGES.split("\n")[2]]


@pytest.mark.parametrize(("name", "text"), [*TEXTS.items(), ("house.rules", CHANGES)], ids=["game", "part", "variant"])
def test_every_request_is_answered_while_a_line_is_half_typed(editor, name, text):
    chance = random.Random(1)
    for at in chance.sample(range(len(text)), 25):
        half = text[:at] + "‸" + chance.choice(["", text[text.index("\n", at) :]])
        assert not [label for label in editor.offers(name, half) if "_gap_" in label or "_hole_" in label]
        assert "_gap_" not in str([editor.hover(name, half), outline(editor, name, half)])
        editor.ask("signatureHelp", name, half)
        for file, _, _ in editor.places("definition", name, half) + references(editor, name, half):
            assert file.endswith(".rules")


def test_a_position_past_the_end_and_a_file_that_is_not_open(editor):
    asked = editor.type("duel.rules", GAME) | {"position": {"line": 999, "character": 999}}
    assert "rule" in [item["label"] for item in editor.request("textDocument/completion", asked)]
    asked["textDocument"]["uri"] = editor.uri("never/opened.rules")
    assert not any(editor.request(f"textDocument/{method}", asked) for method in ("completion", "hover", "definition"))
