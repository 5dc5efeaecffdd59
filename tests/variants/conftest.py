import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulelang.cli import cli


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in a working folder that holds duel.rules."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    shutil.copy(Path(__file__).with_name("duel.rules"), folder)

    def write(name, text):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    return write


@pytest.fixture
def variant(write):
    def variant(lines, name="house", of="duel"):
        return write(f"{name}.rules", f'variant "{name.title()}" of {of}\n{lines}\n')

    return variant


@pytest.fixture
def run(write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    return lambda *args: CliRunner().invoke(cli, args, prog_name="rulelang", catch_exceptions=False)
