import csv
import json
import re
from pathlib import Path

import pytest

NASTY = "=<b>[red]$x^$ & ґ"
COMMANDS = [["simulate"], ["compare", "--set", "rounds=3"], ["sweep", "rounds=3..4"], ["balance"]]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_format_keeps_text_as_text(lab, command):
    game = Path("bazaar.rules")
    game.write_text(game.read_text().replace("Bazaar", NASTY).replace("Bell", NASTY), encoding="utf-8")
    result = lab.call(*command, "--games", 24, "-o", "r.html", "-o", "r.csv", "-o", "r.json")
    assert result.exit_code == 0 and result.stdout.startswith(NASTY)
    assert json.loads(Path("r.json").read_text())["games"] == 24

    page = Path("r.html").read_text(encoding="utf-8")
    assert "<svg" in page and "<table" in page and "&lt;b&gt;[red]$x^$" in page
    assert "<b>" not in page and "<script" not in page
    assert not re.search(r'(src|href)="[^#]', page)

    rows = list(csv.DictReader(Path("r.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert all(float(row["low"]) <= float(row["estimate"]) <= float(row["high"]) for row in rows if row["low"])
    assert rows and not any(row["name"].startswith("=") for row in rows)


@pytest.mark.parametrize("command", [*COMMANDS, ["simulate", "--profile"]], ids=lambda command: command[-1])
@pytest.mark.parametrize("limit", [3, 100])
def test_one_game_finished_or_not_still_gives_a_report(lab, command, limit):
    result = lab.call(*command, "--games", 1, "--max-decisions", limit, "-o", "r.csv")
    assert result.exit_code == 0 and result.stdout.startswith("Bazaar")
    assert "too strong:" not in result.stdout and "up from" not in result.stdout
