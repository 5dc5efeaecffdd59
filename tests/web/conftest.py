import shutil

import pytest
from web_helpers import OUTPOST, Served


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    """Each test works in a folder of its own that holds outpost.rules, and keeps no links in the user's cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.chdir(tmp_path)
    shutil.copy(OUTPOST, tmp_path)
    return tmp_path


@pytest.fixture
def serve():
    tables = []

    def start(game="outpost.rules", **options):
        tables.append(Served(game, **options))
        return tables[-1]

    yield start
    for table in tables:
        table.stop()
