"""A new display and a new state reader are one file each, with no change to the host.

`make toy-host` links toy_display.c and toy_reader.c with the host's own objects.
"""

import json
import subprocess

import pytest

import support

# It spells a word, a key at a time, and writes out its state only if the toy reader has asked.
GAME = """
cd "$HOME"
turn=0 word=
while
    if [ "$TOY_READER" = listening ]; then echo $turn > turn; echo "$word" > word; fi
    echo "$TERM: $word"
    read -r key
do
    turn=$((turn + 1)) word=$word$key
done
"""
TOY_STATE = ["--reader=toy", "--field=word", "--clock=turn"]


@pytest.fixture
def toy_host(host):
    support.make("toy-host")
    program = support.BUILD / "tests/toy-host"
    return lambda *options: host("sh", "-c", GAME, options=options, program=program)


def test_a_new_display_takes_keys_and_shows_frames(toy_host):
    game = toy_host("--display=toy")
    assert game.rows() == ["toy:"]
    assert game.press("H I") == "toy: hi"
    assert game.ask("dump")["state"] == {"line": "toy: hi"}


def test_the_server_offers_only_what_the_display_can_do(toy_host):
    offered = set(toy_host("--display=toy").ask("hello")["capabilities"])
    assert {"screen", "checkpoint", "dump", "snapshot"} <= offered
    assert not {"marks", "window", "pixels"} & offered


@pytest.mark.parametrize("display, keys", [("toy", "N O"), ("terminal", "N Enter O Enter")])
def test_a_new_reader_gives_the_state_and_the_clock_on_any_display(toy_host, display, keys):
    game = toy_host(f"--display={display}", *TOY_STATE)
    game.press(keys)
    assert game.ask("dump")["state"] == {"word": "no"}
    assert game.ask("checkpoint")["turn"] == 2


def test_a_snapshot_holds_the_new_display_and_the_state(toy_host):
    game = toy_host("--display=toy", *TOY_STATE)
    game.press("G O")
    before = game.ask("checkpoint")
    assert "error" not in game.ask("snapshot", slot=0)
    assert game.press("A T") == "toy: goat"
    assert "error" not in game.ask("restore", slot=0)
    assert game.rows() == ["toy: go"] and game.ask("checkpoint") == before
    assert game.press("O D") == "toy: good"
    assert game.ask("dump")["state"] == {"word": "good"}


def test_both_are_filmed(toy_host, tmp_path):
    game = toy_host("--display=toy", *TOY_STATE, f"--film={tmp_path}/film")
    game.press("O K")
    lines = [json.loads(line) for line in (tmp_path / "film").read_text().splitlines()]
    assert [checkpoint["turn"] for _, checkpoint, _ in lines] == [0, 1, 2]
    assert len({picture for _, _, picture in lines}) == 3


def test_a_new_readers_error_reaches_the_user(toy_host):
    process = toy_host("--display=toy", "--reader=toy", "--field=score").process
    assert "keeps no file called 'score'" in process.communicate(timeout=20)[1]
    assert process.returncode == 125


def test_a_host_for_windows_needs_no_libvterm(tmp_path):
    goal = ["make", "--dry-run", f"BUILD={tmp_path}", "HOST_DISPLAYS=sdl", "sdl-host"]
    done = subprocess.run(goal, cwd=support.ROOT, check=True, capture_output=True, text=True)
    assert "display/sdl/sdl.c" in done.stdout
    assert "vterm" not in done.stdout and "display/terminal" not in done.stdout
