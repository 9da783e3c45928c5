"""examples/duel, hosted and ported, as a user runs it. `make games` tries all of its faults."""

import subprocess

import pytest

from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.runs import canary
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.runs.second_run import SecondRuns
from harness_support import campaign, duel, fuzz, summary_of

SHORT = "--cases 1 --steps 30 --jobs 1"


@pytest.fixture(autouse=True)
def quick_builds(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-g")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = duel(tmp_path_factory.mktemp("duel"))
    subprocess.run(["make", "-s", "CFLAGS=-g"], cwd=folder, check=True)
    return folder


def test_a_sound_game_passes_every_check_that_its_state_earns(sound, tmp_path):
    summary = campaign(tmp_path, sound / "doubletake.toml", SHORT, expect=0)
    earned = "replay timing window interruptions order threads heap environment"
    assert {*summary["checks"]} == {*earned.split()}


def test_a_game_on_sdl_needs_no_target_file(sound, tmp_path):
    done = fuzz("run", *SHORT.split(), "--seed", 1, "--out", tmp_path, "--", "./duel", cwd=sound)
    assert done.returncode == 0, done.output
    assert summary_of(tmp_path)["checks"]["replay"] == 1


def test_keys_that_change_nothing_are_no_pass(sound, tmp_path):
    text = (sound / "doubletake.toml").read_text().replace("hold = [", 'hold = ["F1"] # ')
    (target := sound / "deaf.toml").write_text(text.replace('["duel"]', '["duel.tick"]'))
    done = fuzz("run", *SHORT.split(), "--target", target, "--out", tmp_path)
    assert done.returncode == 2 and "no key changed" in done.output


@pytest.mark.long
def test_a_ported_game_has_its_fault_found_and_shrunk(tmp_path):
    target = duel(tmp_path, "brief-tap") / "ported.toml"
    flags = "--cases 1 --steps 400 --jobs 1 --check replay"
    (row,) = campaign(tmp_path / "out", target, flags, expect=1)["failures"]
    keys = (tmp_path / "out" / row["path"] / "keys.txt").read_text()
    assert keys.replace("1:", "") == "+Space -Space *1\n"
    assert any(field.endswith("shots_fired") for field in row["fields"])


def test_a_second_runs_recording_is_held_to_its_film_too(tmp_path):
    target = target_file.load(duel(tmp_path, "turn-unrecorded") / "doubletake.toml")
    with open_scratch() as scratch:
        judge = Judge(prepare(target, BuildOrder(), scratch.root, scratch, lambda _: None), scratch)
        with judge.launcher() as launcher:
            record = canary.sample(judge, launcher, 60)
            SecondRuns(judge, launcher, ["replay"]).play([(record, {})], record=True)
    assert [symptom.failure.summary for symptom in record.symptoms] == [
        "the playback differs in duel"
    ]


@pytest.mark.long
def test_triage_plays_a_demo_under_each_variation_and_keeps_what_it_finds(tmp_path):
    (demo := tmp_path / "player.demo").write_text("duel 7\n" + "8 0\n" * 40)
    target, out = duel(tmp_path, "frame-length") / "doubletake.toml", tmp_path / "out"
    done = fuzz("triage", demo, "--target", target, "--check", "replay,timing", "--out", out)
    assert done.returncode == 1 and "Ruled out replay" in done.stdout, done.output
    assert "duel.gunners[0].shot.x: " in done.stdout
    demo.unlink()
    done = fuzz("repro", out)
    assert done.returncode == 1 and "still fails" in done.stdout, done.output
