"""Each limit is refused in clear words. benchmarks/limits.py runs the same cases at full size, and measures them."""

import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulelang import limits
from rulelang.cli import cli

ROOT = Path(__file__).parents[2]
CASES = runpy.run_path(str(ROOT / "benchmarks" / "past_limits.py"))["CASES"]
LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}
LOWERED = {
    "FILES": 20,
    "GAME_BYTES": 100_000,
    "PIECES": 500,
    "STATE_SLOTS": 20_000,
    "STEPS": 200_000,
    "CALL_DEPTH": 500,
    "SET_SEARCH": 500,
    "ERRORS": 5,
    "SHEET_CELLS": 20_000,
    "SHEET_ROWS": 100,
    "SHEET_UNPACKED_BYTES": 100_000,
    "PICTURE_BYTES": 1_000,
    "REPLAY_BYTES": 1_000,
    "REPLAY_UNPACKED_BYTES": 1_000,
    "REPLAY_MOVES": 50,
    "GUESS_STEPS": 200,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.limit}: {case.what}")
def test_past_a_limit(case, tmp_path, monkeypatch, snapshot):
    monkeypatch.chdir(tmp_path)
    if case.limit in LOWERED:
        monkeypatch.setattr(limits, case.limit, LOWERED[case.limit])
    case.write(tmp_path)
    result = CliRunner().invoke(cli, case.command, catch_exceptions=False)
    assert result.exit_code == case.status
    assert case.said in result.output
    if case.limit == "ERRORS":
        assert result.stderr.count("error: ") == limits.ERRORS
    elif case.command[0] == "check" and "--cards" not in case.command:
        assert result.stderr.split("\n\n")[0] == snapshot


def test_every_limit_has_a_case():
    assert {case.limit for case in CASES} == LIMITS.keys()


def test_the_manual_gives_every_limit_as_it_is():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\|.*\| ([\d,]+)( MB)? \|$", page, re.MULTILINE)
    assert sorted(int(number.replace(",", "")) * (10**6 if mb else 1) for number, mb in stated) == sorted(
        LIMITS.values()
    )
