import pytest
from lsp_client import GAME, HOUSE, SCENARIOS, UNITS, Editor, line_of

PARTS = "parts/units.rules"


def test_an_error_comes_and_goes_without_saving(editor):
    assert editor.check("duel.rules", GAME) == []
    assert editor.check("duel.rules", GAME.replace("unit.cost", "unit.cots")) == [
        (line_of(GAME, "unit.cost"), "cots", "Unit has no field `cots`\ndid you mean `cost`?")
    ]
    assert editor.check("duel.rules", GAME) == []


def test_every_broken_definition_is_told(editor):
    broken = GAME.replace("phase game:", "phase game").replace('need {amount} coins"', "need")
    assert [line for line, _, _ in editor.check("duel.rules", broken)] == [
        line_of(GAME, "you need"),
        line_of(GAME, "phase game"),
    ]


@pytest.mark.parametrize(("name", "text"), [(PARTS, UNITS), ("duel/scenarios/hiring.rules", SCENARIOS)])
def test_a_part_opened_by_itself_is_checked_in_its_game(editor, name, text):
    assert editor.check(name, text) == []
    ((_, word, message),) = editor.check(name, text.replace(".coins", ".coin"))
    assert (word, message) == ("coin", "Player has no field `coin`\ndid you mean `coins`?")


def test_a_part_of_a_part_and_a_part_of_a_variant_find_their_games(editor):
    editor.save(PARTS, UNITS + 'include "more/extra.rules"\n')
    editor.save("house.rules", HOUSE + 'include "house_cards.rules"\n')
    for name in ("parts/more/extra.rules", "house_cards.rules"):
        assert [word for _, word, _ in editor.check(name, 'Unit "Cook": cots: 2')] == ["cots"]
        editor.save(name, "")
        editor.close(name)


def test_an_unsaved_change_shows_in_the_closed_file_that_it_breaks(editor):
    ((line, _, message),) = editor.check("duel.rules", GAME.replace("sea_dogs", "sea_dog"))
    assert editor.shown(PARTS)[0][:2] == (line_of(UNITS, "sea_dogs"), "sea_dogs")
    assert line == line_of(GAME, "include")
    assert message.startswith(f"units.rules:{line_of(UNITS, 'sea_dogs')}: nothing here is called `sea_dogs`")
    editor.close("duel.rules")
    assert editor.wait_for(PARTS) == []


def test_a_part_stays_in_its_game_while_the_include_is_retyped(editor):
    editor.type(PARTS, UNITS)
    assert editor.check("duel.rules", GAME) == []
    editor.check("duel.rules", GAME.replace('units.rules"', "uni"))
    ((_, _, message),) = editor.shown(PARTS)
    assert message.startswith("duel.rules:4: this text is never closed")


def test_a_change_on_disk_is_noticed(editor):
    assert editor.check(PARTS, UNITS) == []
    editor.save("duel.rules", GAME.replace("action rest", "action nap").replace("hire, rest", "hire, nap"))
    assert [word for _, word, _ in editor.wait_for(PARTS)] == ["rest"]


def test_a_missing_include_is_noticed_when_it_is_written(editor):
    assert [word for _, word, _ in editor.check("duel.rules", GAME + 'include "late.rules"')] == ['"late.rules"']
    editor.save("late.rules", "setting late = true")
    assert editor.wait_for("duel.rules") == []


def test_a_variant_is_checked_against_the_unsaved_game(editor):
    assert [word for _, word, _ in editor.check("house.rules", HOUSE + "set bonus = 2")] == ["bonus"]
    editor.check("duel.rules", GAME + "setting bonus = 1")
    assert editor.shown("house.rules") == []


def test_a_variant_that_breaks_its_game_is_told_so_and_named_as_the_cause(editor):
    editor.type("duel.rules", GAME)
    ((line, _, message),) = editor.check("house.rules", HOUSE + 'replace value price(unit: Unit) = "dear"')
    assert (line, message.split(":")[:2]) == (1, ["duel.rules", str(line_of(GAME, "costs pay"))])
    related = editor.problems["house.rules"][0]["relatedInformation"][0]["location"]
    assert editor.covered(editor.name(related["uri"]), related["range"]) == "price(unit)"
    assert editor.shown("duel.rules")[0][2].endswith("With the variant house.rules.")


def test_an_error_that_a_game_and_its_variant_share_is_told_once(editor):
    editor.type("house.rules", HOUSE)
    ((_, _, message),) = editor.check("duel.rules", GAME.replace("unit.cost", "unit.cots"))
    assert "variant" not in message


def test_warnings_are_warnings(editor):
    editor.check("duel.rules", GAME + "rule idle(): nothing\nafter idle: nothing\naction forgotten: nothing")
    assert [problem["severity"] for problem in editor.problems["duel.rules"]] == [2, 2]


def test_an_error_in_a_sheet(editor):
    editor.save("cards.csv", "name,kind,cost\nCook,Unit,lots\n")
    ((_, text, message),) = editor.check("duel.rules", GAME + 'include "cards.csv"')
    assert text == 'include "cards.csv"' and "lots" in message
    assert "Faction" in editor.hover("duel.rules", GAME.replace("enum Fa", "enum Fa‸") + 'include "cards.csv"')


def test_a_buffer_with_no_file(editor):
    found = editor.check("untitled:Untitled-1", 'variant "Mine" of pig\nset no_such = 1')
    assert [word for _, word, _ in found] == ["no_such"]


@pytest.mark.parametrize("text", ["", "\n\n", "kind Loose", "\0\1", 'variant "x" of nowhere', "language 9", "\ud83d"])
def test_a_file_that_is_no_game_gets_an_error_and_answers(editor, text):
    editor.type("odd.rules", "\n" + text + "\n")
    while "odd.rules" not in editor.problems:
        editor._receive()
    assert editor.problems["odd.rules"]
    assert editor.hover("odd.rules", "‸\n" + text) is None
    assert "setting" in editor.offers("odd.rules", "set‸\n" + text)


def test_any_line_endings_and_only_those(editor):
    text = ("# a\u2028b\x0cc\n" + GAME.replace("unit.cost", "unit.cots")).replace("\n", "\r\n")
    assert [found[:2] for found in editor.check("duel.rules", text)] == [(line_of(text, "cots"), "cots")]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("unit.cots", "cost"), ('first of Unit is "Old Sentyr"', '"Old Sentry"')],
)
def test_the_nearest_name_is_a_quick_fix(editor, wrong, right):
    editor.check("duel.rules", f"{GAME}value odd(unit: Unit) = {wrong}")
    (problem,) = editor.problems["duel.rules"]
    asked = {"textDocument": {"uri": editor.uri("duel.rules")}, "range": problem["range"]}
    (fix,) = editor.request("textDocument/codeAction", asked | {"context": {"diagnostics": [problem]}})
    assert fix["edit"]["changes"] == {editor.uri("duel.rules"): [{"range": problem["range"], "newText": right}]}


RUSSIAN = """game "Кости 🎲":
    players 2
player:
    ## Сколько может поднять.
    сила = 0
phase game:
    turns until turn_number > 3: say "🎲🎲 {current_player.сила} 🎲 {current_player.сила}"
"""


@pytest.mark.parametrize("encodings", [None, ["utf-8", "utf-16"], ["utf-32"]])
def test_positions_count_in_the_agreed_units(encodings, tmp_path):
    editor = Editor(encodings, markdown=False)
    try:
        editor.folder, name = tmp_path.resolve(), "кости #1.rules"
        assert editor.capabilities["positionEncoding"] == editor.encoding
        assert [word for _, word, _ in editor.check(name, RUSSIAN.replace('сила}"', 'сида}"'))] == ["сида"]
        marked = RUSSIAN.replace('сила}"', '‸сила}"')
        assert editor.hover(name, marked) == "Player.сила: Number = 0\n\nСколько может поднять."
        found = editor.places("references", name, marked, context={"includeDeclaration": True})
        assert found == [(name, 5, "сила"), (name, 7, "сила"), (name, 7, "сила")]
        offer = editor.offers(name, RUSSIAN.replace('сила}"', "си‸"))["сила"]
        assert editor.covered(name, offer["textEdit"]["range"]) == "си"
    finally:
        assert editor.stop(in_order=False) == 1
