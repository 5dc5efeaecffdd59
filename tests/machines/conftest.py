import pytest
from ordinary import GAME, RULES, SHEET


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with a Cyrillic name and a space in it, which holds the game and its sheet."""
    folder = tmp_path / "мої ігри"
    folder.mkdir()
    (folder / GAME).write_text(RULES, encoding="utf-8")
    (folder / "колода.csv").write_text(SHEET, encoding="utf-8")
    monkeypatch.chdir(folder)
    return folder
