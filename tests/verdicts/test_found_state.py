"""docs/state.md: with no [state], the fields are found, and noise is no bug."""

import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

import support
from harness_support import fuzz, summary_of

TARGET = """\
name = "pantry"
host = "terminal"
play = ["{root}/pantry"]
[keys]
save = ["Shift+S"]
load = ["Shift+L"]
"""
FEW = "--jobs=1", "--seed=1", "--steps=20", "--shrink-seconds=0", "--blame-seconds=0"


def command(*words, cwd, expect):
    done = fuzz(*words, cwd=cwd)
    assert done.returncode == expect, done.output


def build(folder, fault=0, more=""):
    source = Path(__file__).with_name("pantry.c")
    subprocess.run(["cc", "-g", f"-DFAULT={fault}", source, "-o", folder / "pantry"], check=True)
    (folder / "doubletake.toml").write_text(TARGET + more)


def run(folder, *options, expect):
    command("run", *FEW, *options, "--out=out", cwd=folder, expect=expect)
    return summary_of(folder / "out")


def only_failure(folder):
    (record,) = folder.glob("out/failures/*/failure.json")
    return record.parent, json.loads(record.read_text())


def test_noise_raises_no_alarm_and_the_save_is_checked_unasked(tmp_path):
    build(tmp_path)
    summary = run(tmp_path, "--cases=2", expect=0)
    assert summary["checks"]["save-load"] == summary["checks"]["heap"] == 2


@pytest.mark.long
def test_a_member_that_is_not_saved_gets_its_field_and_can_be_rerun(tmp_path):
    build(tmp_path, fault=1)
    run(tmp_path, "--cases=3", expect=1)
    folder, bug = only_failure(tmp_path)
    assert [own["path"] for own in bug["differences"]] == ["play::cook.hunger"]
    command("repro", folder, cwd=tmp_path, expect=1)
    build(tmp_path)
    command("repro", folder, cwd=tmp_path, expect=0)


def test_the_field_that_reaches_play_is_named_and_not_the_noise_before_it(tmp_path):
    build(tmp_path, fault=2)
    run(tmp_path, "--cases=2", "--check=heap", expect=1)
    paths = {own["path"] for own in only_failure(tmp_path)[1]["differences"]}
    assert "play::cook.x" in paths and "handle" not in paths


def test_spare_room_in_a_named_array_is_no_bug_and_is_reported(tmp_path):
    build(tmp_path, more='[state]\nfields = ["shelves"]\n')
    summary = run(tmp_path, "--cases=1", "--check=heap", expect=0)
    assert "only the first" in summary["state"]["left_out"]["shelves"]


def test_init_writes_a_state_with_which_a_correct_game_passes(tmp_path):
    build(tmp_path)
    (tmp_path / "doubletake.toml").unlink()
    command("init", "--", "./pantry", cwd=tmp_path, expect=0)
    written = tomllib.loads((tmp_path / "doubletake.toml").read_text())
    assert "play::cook" in written["state"]["fields"] and "handle" not in written["state"]["fields"]
    assert written["keys"]["extra"]
    run(tmp_path, "--cases=1", expect=0)


@pytest.mark.long
def test_a_playback_in_a_window_gets_its_field(tmp_path):
    game = shutil.copytree(support.ROOT / "examples/duel", tmp_path / "duel")
    patch = game / "faults/turn-unrecorded.patch"
    subprocess.run(["patch", "-p1", "-i", patch], cwd=game, check=True)
    target = game / "doubletake.toml"
    target.write_text(target.read_text().partition("[state]")[0])
    run(game, "--cases=4", "--steps=100", "--check=replay", "--fail-fast", expect=1)
    bug = only_failure(game)[1]
    assert bug["trial"]["state"]["clock"] and "facing" in bug["differences"][0]["path"]
