"""`doubletake doctor`, against a game with one mistake at a time."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from doubletake.cli.doctor import basics, repeats
from doubletake.cli.doctor.suite import Grade, Suite
from doubletake.model.game import Game
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.runs.judge import Judge
from support import ROOT

QUIRKY = Path(__file__).with_name("quirky.py")
VERIFY = 'replay = ["grep", "-q", "recorded", "{replay}"]\n'
FOUR_WAYS = '[keys]\nnortheast = ""\nnorthwest = ""\nsoutheast = ""\nsouthwest = ""\n'


def write_target(folder, quirks, rest=""):
    play = json.dumps(["{python}", str(QUIRKY), quirks, "{seed}", "{replay}"])
    (folder / "doubletake.toml").write_text(f"play = {play}\n{rest}")
    return folder / "doubletake.toml"


def doctor(*arguments, cwd=ROOT):
    command = [sys.executable, ROOT / "scripts/fuzz.py", "doctor", *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    rows = re.findall(r"^  (ok|warn|FAIL|yes|no) +(\S+(?: \S+)?)  +(.*)", done.stdout, re.M)
    graded = {(grade, name): words for grade, name, words in rows}
    return done.returncode, graded, done.stdout + done.stderr


def names(rows, grade):
    return {name for given, name in rows if given == grade}


@pytest.fixture(scope="module")
def scratch():
    with open_scratch() as opened:
        yield opened


@pytest.fixture
def examine(scratch, tmp_path):
    """Runs one of the doctor's tests."""

    def run(test, quirks, rest=""):
        game = Game(target_file.load(write_target(tmp_path, quirks, rest)))
        return Suite(Judge(game, scratch, timeout_scale=1.0)).run("", test)

    return run


def test_comedown_passes_every_test_and_earns_every_check_but_those_of_netcode():
    status, rows, said = doctor()
    assert status == 0 and not names(rows, "warn") and not names(rows, "FAIL"), said
    assert len([name for name in names(rows, "ok") if name.startswith("op ")]) == 15
    assert len(names(rows, "yes")) == 14 and names(rows, "no") == {
        "interruptions",
        "rollback",
        "peer",
    }


def test_a_plain_game_is_told_what_would_unlock_each_check():
    status, rows, said = doctor(cwd=ROOT / "examples/skiff")
    assert status == 0 and not names(rows, "warn"), said
    assert names(rows, "yes") == {"replay", "timing", "ui-keys", "heap", "environment"}
    assert "'save' and 'load'" in rows["no", "save-load"]
    assert "[builds.NAME]" in rows["no", "cross-build"]
    assert "run --target doubletake.toml" in said


def test_a_capability_that_is_only_claimed_earns_nothing(tmp_path):
    status, rows, said = doctor("--target", write_target(tmp_path, "boastful", FOUR_WAYS))
    assert (status, names(rows, "FAIL"), names(rows, "warn")) == (1, {"op reset"}, {"op telepathy"})
    assert "leftovers" in names(rows, "no")


def test_a_game_that_never_starts_is_quoted(tmp_path):
    status, rows, said = doctor("--target", write_target(tmp_path, "stillborn"))
    assert (status, list(rows)) == (1, [("FAIL", "start")])
    assert "no such level file" in said


def test_a_mistake_in_the_target_file_is_bad_usage(tmp_path):
    status, _, said = doctor("--target", write_target(tmp_path, "", "[keys]\nstrat = []"))
    assert status == 2 and "unknown key 'keys.strat'. Did you mean 'start'?" in said


@pytest.mark.parametrize(
    "test, quirks, rest, grade, words",
    [
        (basics.screen, "short", "", "FAIL", "143 cells for a 24x6 screen"),
        (basics.screen, "", "[screen]\nmap = [24, 0, 5, 5]", "warn", "off the 24x6 screen"),
        (basics.one_player, "title", "[keys]\ncontinue = []", "FAIL", "| Press Enter"),
        (basics.one_player, "title", '[keys]\nstart = ["Enter"]', "ok", "at (5, 5)"),
        (basics.one_player, "sidebar", "", "warn", "2 players, at (8, 0), (5, 5)"),
        (basics.one_player, "sidebar", "[screen]\nmap = [0, 1, 24, 5]", "ok", "at (5, 5)"),
        (basics.moves, "", "", "warn", "NumPad9, NumPad3, NumPad1, NumPad7 changed nothing"),
        (basics.moves, "title", FOUR_WAYS + "continue = []", "FAIL", "no direction changed"),
        (basics.moves, "wordy", "", "FAIL", "reply has several frames"),
        (basics.bad_requests, "fragile", "", "FAIL", "JSONDecodeError"),
        (basics.bad_requests, "touchy", "", "FAIL", "a bad request changed the game"),
        (basics.quits, "stubborn", "[limits]\nreply_seconds = 0.5", "FAIL", "runs on after Q"),
        (basics.own_bot, "", 'bot = "absent.py:Bot"', "FAIL", "no such Python file"),
        (repeats.same_seed, "unsteady", "", "FAIL", "a first desync"),
        (repeats.seeds_differ, "seedless", "", "FAIL", "different seeds gave the same screens"),
        (repeats.replay, "", VERIFY, "ok", "verifies, and a forged one does not"),
        (repeats.replay, "forgetful", VERIFY, "FAIL", "wrote no recording"),
        (repeats.replay, "", 'replay = ["false"]', "FAIL", "but gave: desync"),
        (repeats.replay, "", 'replay = ["true"]', "FAIL", "no desync could be seen"),
        (basics.edge_seeds, "menu-at-0", "", "FAIL", "with seed 0, which every campaign tries"),
        (basics.edge_seeds, "menu-at-0", "seeds = [1, 99]", "ok", "with seeds 1 and 99"),
    ],
)
def test_each_mistake_is_named(examine, test, quirks, rest, grade, words):
    result = examine(test, quirks, rest)
    assert result.grade.value == grade and words in result.words, result


def test_the_mask_that_it_prints_for_a_clock_is_the_cure(examine):
    result = examine(repeats.same_seed, "clock")
    assert result.grade is Grade.FAIL and result.words.endswith("masks = [[6, 1, 8, 1]]")
    assert examine(repeats.same_seed, "clock", "[screen]\nmasks = [[6, 1, 8, 1]]").grade is Grade.OK


def test_the_bot_in_the_manual_plays(examine, tmp_path):
    (source,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/targets.md").read_text(), re.S)
    (tmp_path / "bot.py").write_text(source)
    result = examine(basics.own_bot, "", 'bot = "bot.py:Diver"')
    assert re.fullmatch("bot.py:Diver chose (Up|Down|Left|Right)", result.words)
