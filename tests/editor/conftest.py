import pytest
from lsp_client import GAME, SCENARIOS, UNITS, Editor


@pytest.fixture(scope="session")
def running_editor():
    editor = Editor()
    yield editor
    assert editor.stop() == 0


@pytest.fixture
def editor(running_editor, tmp_path):
    """With a game saved in its folder, and nothing open."""
    editor = running_editor
    editor.folder, editor.problems = tmp_path.resolve() / "мои игры", {}
    editor.save("duel.rules", GAME)
    editor.save("parts/units.rules", UNITS)
    editor.save("duel/scenarios/hiring.rules", SCENARIOS)
    yield editor
    for name in list(editor.texts):
        editor.close(name)
