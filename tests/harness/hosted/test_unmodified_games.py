"""`run -- PROGRAM`, and all that follows from it, as a user meets them."""

import json

import pytest
import tomllib

from doubletake.model.step import presses
from doubletake.model.trial import Trial
from doubletake.support.scratch import open_scratch
from doubletake.targets import program
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from harness_support import commit, fuzz

PLAY = 'play = ["{root}/cellar"]\n'
KEYS = '[keys]\nstart = ["X", "Enter", "M", "M", "M", "M"]\nextra = ["Ctrl+T"]\n'
RECORDS = 'play = ["{root}/cellar", "{replay}"]\nreplay = ["{root}/cellar", "-r", "{replay}"]\n'


def only_failure(summary):
    (failure,) = summary["failures"]
    return failure


def test_a_real_game_is_played_with_no_target_file(project):
    summary = project().run("--cases 2 --steps 100 -- tetris-bsd", expect=0)
    assert summary["checks"] == {"replay": 2, "heap": 2}
    assert summary["played"]["moved"] == 2 and summary["scouted"]["screens"] > 100
    assert "name it in --check" in summary["skipped"]["timing"]


@pytest.fixture(scope="module")
def crashed(project):
    game = project("CRASH")
    game.failure = only_failure(
        game.run("--cases 12 --steps 150 --fail-fast --shrink-seconds 99 -- ./cellar", expect=1)
    )
    game.kept = game.out / game.failure["path"]
    return game


def test_a_crash_is_found_shrunk_and_placed(crashed):
    assert crashed.failure["kind"] == "crash" and crashed.failure["source"].endswith(" tug")
    assert (crashed.kept / "keys.txt").read_text().endswith(" Ctrl+T\n")
    record = json.loads((crashed.kept / "failure.json").read_text())
    assert crashed.failure["keys"] == 7  # A name, Enter, four steps and the tug.
    assert tomllib.loads((crashed.kept / "target.toml").read_text())["play"] == ["{root}/cellar"]
    rows = record["screenshots"][-1]["a"]
    assert ["@", 0xE00000, 0] in [run for row in rows for run in row]


def test_no_command_is_taken_from_a_folder(crashed):
    assert "adding: -- ./cellar" in crashed.command("repro", crashed.kept, expect=2)
    assert "still fails" in crashed.command("repro", crashed.kept, "--", "./cellar", expect=1)


def test_gdb_gets_the_game_before_its_crash(crashed):
    words = "repro", "--gdb", crashed.kept, "--", "./cellar"
    said = crashed.command(*words, input="print 'cellar.c'::x > 3\ncontinue\nbt\nquit\n", expect=1)
    assert "$1 = 1" in said and "SIGSEGV" in said and "tug ()" in said


@pytest.mark.long
def test_bisect_names_the_commit(crashed, project):
    game = project()
    game.write_target(f'{PLAY}build = ["sh", "-c", "cd {{root}}; cc -o cellar $(cat flags) *.c"]')
    (game.folder / ".gitignore").write_text("/cellar")
    commits = []
    for flags in ("-g", "-g -DFAULT=CRASH", "-g -DFAULT=CRASH -w"):
        (game.folder / "flags").write_text(flags)
        commits.append(commit(game.folder, flags))
    words = "bisect", crashed.kept, "--target", "doubletake.toml", "--good", commits[0]
    assert f"The first bad commit is {commits[1]}" in game.command(*words, expect=0)


@pytest.mark.long
def test_a_hang_in_a_stripped_game_says_how_to_get_symbols(project):
    game = project("HANG", "-s")
    game.write_target(f"{PLAY}{KEYS}[limits]\nreply_seconds = 0.2")
    failure = only_failure(game.run("--cases 1 --steps 20", expect=1))
    said = game.command("show", game.out, expect=0)
    assert failure["kind"] == "hang" and "cellar+0x" in said and "-dbgsym" in said


def test_memory_that_was_never_set_shows_on_screen_in_a_stripped_game(project):
    game = project("UNSET", "-s")
    game.write_target(PLAY + KEYS)
    failure = only_failure(game.run("--cases 2 --steps 60 --check heap --fail-fast", expect=1))
    assert failure["check"] == "heap" and failure["fields"][0].startswith("screen[")


@pytest.mark.long
def test_with_state_a_difference_names_its_variable(project):
    game = project("UNSET")
    game.write_target(PLAY + KEYS + '[state]\nfields = "auto"')
    summary = game.run("--cases 2 --steps 60 --check heap --fail-fast", expect=1)
    assert only_failure(summary)["fields"] == ["y"]


@pytest.mark.parametrize("fault, status", [("SOUND", 0), ("UNRECORDED", 1)])
def test_the_games_own_replay_command_is_hosted_too(project, fault, status):
    game = project(fault)
    game.write_target(RECORDS + '[keys]\nstart = ["X", "Enter", "C"]\nextra = ["M", "Z", "C"]')
    summary = game.run("--cases 1 --steps 40 --check replay", expect=status)
    assert summary["checks"] == {"replay": 1}
    assert [failure["kind"] for failure in summary["failures"]] == ["desync"] * status


@pytest.mark.long
def test_a_users_bot_sees_every_screen(project):
    game = project("CRASH")
    game.write_target(f'{PLAY}bot = "bot.py:Bot"')
    (game.folder / "bot.py").write_text(
        "class Bot:\n"
        "    def __init__(self, rng):\n"
        "        self.name = ['Enter', 'X']\n"
        "    def choose(self, screen):\n"
        "        if 'Who goes' in screen.cells:\n"
        "            return self.name.pop()\n"
        "        return 'Ctrl+T' if screen.at(9, 0) == '@' else 'M'\n"
    )
    assert only_failure(game.run("--cases 1", expect=1))["keys"] == 12


@pytest.mark.long
def test_init_writes_a_file_that_the_doctor_passes(project):
    game = project()
    game.command("init", "--", "./cellar", expect=0)
    said = game.command("doctor", expect=0)
    assert "Ready, with 7 of" in said and "It ended after: " in said


@pytest.mark.parametrize(
    "rows, refusal, size",
    [(24, "exit 1", [80, 24]), (25, "exit 1", [100, 40]), (50, "read key", [200, 60])],
)
def test_a_game_gets_as_large_a_terminal_as_it_wants(tmp_path, rows, refusal, size):
    script = f"[ $(tput lines) -ge {rows} ] || {{ echo Fenster zu klein; {refusal}; }}; "
    assert fuzz("init", "--", "sh", "-c", script + "echo Hallo; read key", cwd=tmp_path).stdout
    assert tomllib.loads((tmp_path / "doubletake.toml").read_text())["screen"]["size"] == size


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "program, words",
    [
        ([], "name the game after --"),
        (["absent-game"], "no program is called absent-game"),
        (["true"], "ended before it asked for a key"),
        (["sh", "-c", "echo Too small; exit 1"], "Too small"),
        (["sh", "-c", "stty -echo -isig eof undef; exec cat >/dev/null"], "no key changed"),
    ],
)
def test_what_is_not_played_gets_no_verdict(project, program, words):
    assert words in project().command("run", "--steps", 20, "--", *program, expect=2)


def test_a_crash_at_the_very_last_key_of_a_script_is_seen(project):
    folder = project("CRASH").folder
    trial = Trial(0, False, presses("X Enter M M M M Ctrl+T".split()), {}, {}, replayed=False)
    with open_scratch() as scratch:
        target = program.target_for(["./cellar"], folder)
        game = prepare(target, BuildOrder(), scratch.root, scratch, print)
        assert Judge(game, scratch).failure(trial).summary == "killed by SIGSEGV"
