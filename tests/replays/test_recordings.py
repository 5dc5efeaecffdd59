import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from bazaar_table import MOVES, SCORES, at_random, scripted, write

import rulelang
from rulelang import RulelangError, limits, replays

SAMPLES = Path(__file__).with_name("samples")
COMMAND = [sys.executable, "-m", "rulelang"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


def back(text, game=None):
    return replays.play_back(replays.parse(text), game)


def test_a_recording_is_text_that_a_person_can_read(bazaar):
    lines = replays.record(scripted(bazaar), ["human", "greedy"]).splitlines()
    assert lines[:5] == ["rulelang replay 1", "game: bazaar", "players: 2", "seats: human, greedy", "seed: 1"]
    assert lines[7].startswith("shuffle stock: Carpet, Brass Lamp, Crown, ")
    assert lines[9:11] == ["# Round 1, P1", "P1: buy Brass Lamp"]
    assert lines[lines.index("P2: gamble") + 1] == "roll d6: 6"
    assert lines[-1] == "result: 7, 8; won by P2"


@pytest.mark.parametrize("seed", range(6))
def test_a_recording_needs_no_random_generator(bazaar, seed):
    state = at_random(bazaar, seed, players=2 + seed % 2)
    found = back(replays.record(state).replace(f"seed: {seed}", "seed: 99"), bazaar)
    assert not found.problem and not found.warnings
    assert found.state.log(None) == state.log(None)


@pytest.mark.parametrize("sample", ["wastelands", "outer_rim"])
def test_recordings_of_format_1_replay_on_the_rules_that_they_carry(sample):
    found = replays.resume(SAMPLES / f"{sample}.replay")
    assert not found.problem and not found.warnings
    assert found.state.finished and found.replay.lines[-1].kind == "result"


def test_it_replays_after_its_files_are_gone(run):
    write("cheap.rules", 'variant "Cheap" of bazaar\nchange "Crown": cost: 1\n')
    args = "--with", "cheap.rules", "--set", "rounds=5", "--seats", "random", "--seed", 3
    played = json.loads(run("play", "bazaar.rules", *args, "--record", "g.replay", "--json").stdout)
    os.remove("cheap.rules")
    os.remove("bazaar.rules")
    result = run("replay", "g.replay", "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout) == {"ok": True, **played, "diagnostics": []}
    assert played["finished"] and "bazaar with cheap, rounds = 5" in run("replay", "g.replay").stdout


def test_a_cut_anywhere_keeps_every_whole_move_and_invents_none(bazaar):
    text = replays.record(scripted(bazaar))
    for end in range(text.index("# Round 1"), len(text)):
        found = back(text[:end], bazaar)
        whole = sum(line.startswith("P") for line in text[:end].split("\n")[:-1])
        played = replays.moves_of(found.state)
        assert played == MOVES[: len(played)] and whole <= len(played) <= whole + 1
        assert not found.problem or "cut off" in found.problem.message


def test_a_cut_in_the_middle_of_a_letter_or_a_tail_of_zeros(run, bazaar):
    data = replays.record(scripted(bazaar)).encode()
    cut = data.index("buy Ґ".encode()) + 5
    for damaged in (data[:cut], data[:cut] + bytes(300)):
        result = run("replay", write("g.replay", damaged))
        assert result.exit_code == 1 and "cut off or damaged" in result.stderr
        assert "hide Fig" in result.stdout
        assert run("replay", "g.replay", "--to", 8).exit_code == 0


def test_damaged_rules_can_be_replaced(run, bazaar):
    text = replays.record(scripted(bazaar))
    at = text.index("rules: ") + 40
    write("g.replay", text[:at] + text[at + 8 :])
    result = run("replay", "g.replay")
    assert result.exit_code == 1 and "damaged" in result.stderr and "--rules bazaar" in result.stderr
    assert json.loads(run("replay", "g.replay", "--rules", "bazaar", "--json").stdout)["scores"] == SCORES


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("replay 1", "replay 2", "format 2"),
        ("P1: buy Fig", "P1: buy Crown", "you cannot afford it"),
        ("result: 7, 8", "result: 9, 8", "another result"),
        ("roll d6: 6", "roll d6: 7", "there is no face `7`"),
        ("P1: hide Fig", "P1 hide Fig\nwhat?", "no colon"),
        ("game: bazaar", "game: hearts", "the header was edited"),
        ("players: 2", "players: 9", "takes 2 to 3 players"),
        ("seed: 1", "seed: one", "whole number"),
    ],
)
def test_an_edit_gets_a_message_with_its_line(run, bazaar, old, new, said):
    result = run("replay", write("g.replay", replays.record(scripted(bazaar)).replace(old, new)))
    assert result.exit_code == 1
    assert said in result.stderr and "g.replay:" in result.stderr


def test_json_says_where_an_edited_game_stops(run, bazaar):
    write("g.replay", replays.record(scripted(bazaar)).replace("buy Fig", "buy Crown"))
    found = json.loads(run("replay", "g.replay", "--json").stdout)
    assert (found["ok"], found["decisions"], found["diverged_at"]) == (False, 6, 7)


@pytest.mark.parametrize(("data", "status"), [(None, 2), (b"", 1), (b"\x89PNG\0\0\xff", 1), (b"Dear diary\n", 1)])
def test_what_is_no_replay(run, data, status):
    result = run("replay", "g.replay" if data is None else write("g.replay", data))
    assert result.exit_code == status and result.stderr.startswith("error: ") and not result.stdout


def test_a_replay_past_the_limit_is_refused_unplayed():
    with pytest.raises(RulelangError, match="past the limit"):
        replays.parse("game: pig\n" + "P1: roll\n" * 2 * limits.REPLAY_MOVES)


SAVED_AS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-be"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_however_an_editor_saved_it(tmp_path, bazaar, save):
    path = tmp_path / "гра ї.replay"
    path.write_bytes(save(replays.record(scripted(bazaar))))
    found = replays.play_back(replays.read(path), bazaar)
    assert not found.problem and not found.warnings
    assert replays.moves_of(found.state) == MOVES and found.state.scores == SCORES


def test_the_recorder_follows_moves_undo_and_a_file_that_was_removed(tmp_path, bazaar):
    path, state = tmp_path / "g.replay", scripted(bazaar, 0)
    recorder = replays.Recorder(path, state)
    for number, move in enumerate(MOVES):
        state.apply(move)
        if number == 5:
            path.unlink()
        recorder.update(state)
        assert path.read_text("utf-8") == replays.record(state)
    recorder.update(state := replays.rewind(state, 3))
    assert path.read_text("utf-8") == replays.record(state)
    assert [file.name for file in tmp_path.iterdir()] == ["g.replay"]


def test_a_card_put_by_hand_is_offered_and_recorded(bazaar):
    state = replays.put(scripted(bazaar, 1), "Honey", "P1.hand")
    state.apply("hide Honey")
    text = replays.record(state)
    assert "P1: buy Brass Lamp\nput P1.hand: Honey\nP1: hide Honey" in text
    for again in (back(text, bazaar).state, replays.rewind(state, 2), replays.rerun(state, bazaar).state):
        assert again.view(None) == state.view(None)
    assert "hide Honey" in replays.rewind(state, 1).moves()
    assert "Honey" not in str(state.log(1))
    with pytest.raises(RulelangError, match="finish picking"):
        replays.put(scripted(bazaar, 2), "Honey", "P1.hand")


def test_a_typed_game_names_no_file_outside_its_folder(run):
    os.mkdir("inner")
    result = run("replay", write("inner/g.replay", "game: ../bazaar.rules\n"))
    assert result.exit_code == 1 and "its own folder" in result.stderr


def test_a_recording_that_cannot_be_written_stops_the_game_before_it_starts(run):
    result = run("play", "bazaar.rules", "--record", "nowhere/g.replay")
    assert result.exit_code == 1 and "cannot write" in result.stderr and not result.stdout
    assert run("play", "bazaar.rules", "--seats", "random", "--record", "bazaar.rules").exit_code == 2
    assert rulelang.load("bazaar.rules").title == "Bazaar"


@posix
@pytest.mark.parametrize(("sent", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_game_that_is_killed_replays_and_goes_on(run, sent, status):
    args = ["play", "bazaar.rules", "--seats", "human,random", "--seed", "1", "--record", "g.replay"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *args], **pipes, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as game:
        game.stdin.write(b"gamble\n")
        game.stdin.flush()
        while game.poll() is None and not (os.path.exists("g.replay") and b"Round 2" in Path("g.replay").read_bytes()):
            time.sleep(0.02)
        game.send_signal(getattr(signal, sent))
        assert game.wait() == status and b"Traceback" not in game.stderr.read()
    stopped = json.loads(run("replay", "g.replay", "--json").stdout)
    assert stopped["ok"] and not stopped["finished"] and stopped["decisions"] >= 4
    assert run("play", "g.replay", keys=["pass", "pass"]).exit_code == 0
    assert json.loads(run("replay", "g.replay", "--json").stdout)["finished"]


@posix
def test_a_full_disk_leaves_whole_moves(run, bazaar):
    import resource

    room = len(replays.record(scripted(rulelang.load("bazaar.rules"), 0)).encode()) + 150
    args = ["play", "bazaar.rules", "--set", "rounds=30", "--seats", "random", "--record", "g.replay"]
    result = subprocess.run(
        [*COMMAND, *args],
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert result.returncode == 1 and b"cannot write" in result.stderr and b"Traceback" not in result.stderr
    found = replays.resume("g.replay")
    assert not found.problem and found.state.decisions


@posix
def test_a_closed_pipe_is_quiet(run, bazaar):
    replays.save("g.replay", scripted(bazaar))
    with subprocess.Popen([*COMMAND, "replay", "g.replay"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as replay:
        replay.stdout.close()
        assert replay.stderr.read() == b""
