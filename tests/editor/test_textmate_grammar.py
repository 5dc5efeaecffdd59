"""The files of the VS Code extension, held to the language and to each other."""

import json
import re
from pathlib import Path

import pytest

from rulelang.syntax.lexer import RESERVED
from rulelang.syntax.parser import grammar

FOLDER = Path(__file__).parents[2] / "editors" / "vscode"
COLOURS = json.loads((FOLDER / "rulelang.tmLanguage.json").read_text(encoding="utf-8"))
KEYWORDS = {spelling for spelling in grammar().terminals if spelling[0].isalpha()}


def lists_in(patterns):
    """Each pattern's list of keywords, which is its first group."""
    groups = (re.search(r"\(([a-z |]+)\)", pattern.get("match", "")) for pattern in patterns)
    return [group[1].split("|") for group in groups if group]


AT_THE_START = lists_in(COLOURS["patterns"])
ANYWHERE = lists_in(COLOURS["repository"]["code"]["patterns"])


def test_the_words_that_are_coloured_are_the_keywords():
    assert {word for words in AT_THE_START + ANYWHERE for word in words} == KEYWORDS


def test_a_reserved_word_is_coloured_anywhere():
    assert {word for words in ANYWHERE for word in words} >= RESERVED


@pytest.mark.parametrize("words", AT_THE_START + ANYWHERE, ids=lambda words: words[0])
def test_no_keyword_hides_a_longer_one(words):
    assert [(a, b) for at, a in enumerate(words) for b in words[at:] if b.startswith(a + " ")] == []


def test_the_manifest_packs_what_it_names():
    manifest = json.loads((FOLDER / "package.json").read_text(encoding="utf-8"))
    (language,), (colours,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    assert colours["scopeName"] == COLOURS["scopeName"]
    for name in (language["configuration"], colours["path"]):
        assert json.loads((FOLDER / name).read_text(encoding="utf-8"))
        assert name.removeprefix("./") in manifest["files"]
    assert manifest["main"].removeprefix("./") in manifest["files"]
