"""Every command meets the same mistakes with a message and the same exit status."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from ordinary import COMMANDS, GAME, RULES, WRITERS, words

from rulelang.cli import SECTIONS, cli

each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


def run(*arguments):
    return CliRunner().invoke(cli, arguments, prog_name="rulelang", catch_exceptions=False)


def refused(status, told, *arguments):
    plain, as_json = run(*arguments), run(*arguments, "--json")
    assert (plain.exit_code, plain.stdout) == (status, "") and told in plain.stderr
    assert as_json.exit_code == status and json.loads(as_json.stdout)["ok"] is False


@pytest.mark.parametrize("name", [name for section in SECTIONS.values() for name in section])
def test_each_command_is_listed_and_has_help(name):
    assert f"  {name} " in run("--help").stdout
    assert run(name, "--help").stdout.startswith(f"Usage: rulelang {name}")


def test_an_unknown_command_gets_the_nearest():
    result = run("simulat")
    assert result.exit_code == 2 and "'simulate'" in result.stderr


@each_command
def test_json_is_all_that_goes_to_stdout(command):
    result = run(*words(command), "--json")
    assert result.exit_code == 0 and json.loads(result.stdout)


@each_command
def test_an_unknown_game_variant_or_setting(command):
    refused(2, "hearts", *words(command, "haerts"))
    refused(2, "no_such", *words(command), "--with", "no_such")
    refused(2, "ціль", *words(command), "--set", "цль=1")


@pytest.mark.parametrize("name", ["test", "play", "simulate", "compare", "sweep", "balance"])
@pytest.mark.parametrize("players", ["0", "4", "-1", "two"])
def test_a_wrong_player_count(name, players):
    told = "2 to 3 players" if players.isdigit() else "--players"
    refused(2, told, *words(COMMANDS[name].replace("greedy,", "")), "--players", players)


@each_command
@pytest.mark.parametrize(
    "content",
    [b"", bytes(range(256)), RULES.replace("me.очки", "me.очк").encode()],
    ids=["empty", "binary", "mistyped"],
)
def test_a_faulty_file(command, content):
    Path(GAME).write_bytes(content)
    refused(1, GAME, *words(command))


@pytest.mark.parametrize("file", WRITERS)
def test_an_output_that_is_a_folder_or_in_none(file):
    Path(file).mkdir()
    for path in (file, f"{GAME}/{file}"):
        result = run(*words(WRITERS[file], file=path))
        assert result.exit_code in (1, 2) and path.partition("/")[0] in result.stderr
        assert not list(Path(file).iterdir())
    assert Path(GAME).read_text(encoding="utf-8") == RULES


@pytest.mark.parametrize("file", WRITERS)
def test_an_output_never_replaces_the_rules(file):
    assert run(*words(WRITERS[file], file=GAME)).exit_code
    assert Path(GAME).read_text(encoding="utf-8") == RULES
