"""A finding is the failure that was seen: one row for each bug, with its own stack, never lost."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from quarry_game import QUICK, install, run

import support
from bench.planting import plant
from harness_support import campaign, fuzz, summary_of

WITH_STATE = '[state]\nfields = ["game"]\n'
# Runs the command line with one function of the diagnosis replaced.
SABOTAGED = """
import os, signal, sys, importlib
from doubletake.cli.main import main
def sabotage(*_, **__):
    {action}
setattr(importlib.import_module("doubletake.diagnosis.{module}"), "{function}", sabotage)
sys.exit(main(sys.argv[1:]))
"""


def sabotaged(game, module, function, action, *words):
    script = SABOTAGED.format(module=module, function=function, action=action)
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path[0] = {str(support.ROOT / 'fuzz')!r}{script}",
    ]
    return subprocess.run([*command, *map(str, words)], cwd=game, capture_output=True, text=True)


def rows_of(game):
    return summary_of(game / "out")["failures"]


def folders_in(out):
    return sorted((out / "failures").iterdir())


@pytest.fixture(scope="module")
def crashing(tmp_path_factory):
    return install(tmp_path_factory.mktemp("quarry"), "crash")


@pytest.mark.long
def test_bugs_in_unrelated_fields_get_a_row_each(tmp_path):
    game = install(tmp_path, "gold bruises", WITH_STATE)
    run(game, *"--out out --check heap --cases 4 --steps 5".split(), expect=1)
    assert sorted(row["fields"] for row in rows_of(game)) == [["game.bruises"], ["game.gold"]]


@pytest.mark.long
def test_the_same_cause_has_another_id_in_another_game(tmp_path):
    ids = set()
    for name in ("granite", "marble"):
        game = install(tmp_path / name, "gold", WITH_STATE, name=name)
        run(game, *"--out out --check heap --steps 5".split(), expect=1)
        ids.update(row["id"] for row in rows_of(game))
    assert len(ids) == 2


@pytest.mark.long
def test_a_replay_desync_is_not_filed_under_a_check_that_was_not_asked_for(tmp_path):
    support.make("fuzz-build")
    target = plant(["pulse-draws-rng"], tmp_path)
    flags = "--cases 32 --jobs 1 --shrink-seconds 0 --check"
    (row,) = campaign(tmp_path / "replay", target, f"{flags} replay", expect=1)["failures"]
    record = json.loads((tmp_path / "replay" / row["path"] / "failure.json").read_text())
    assert row["check"] == "replay" and record["trial"]["replayed"] and not record["trial"]["b"]
    # A folder that was filed under timing still vouches for it.
    campaign(tmp_path / "timing", target, f"{flags} replay,timing", expect=1)
    campaign(tmp_path / "known", target, f"{flags} replay --known {tmp_path}/timing", expect=0)


@pytest.mark.long
@pytest.mark.parametrize(
    "fault, caller", [("after-interrupt", "act"), ("in-handler", "on_interrupt")]
)
def test_a_crash_that_follows_ctrl_c_has_its_own_stack(tmp_path, fault, caller):
    game = install(tmp_path, fault, 'start = ["L", "Ctrl+C"]')
    run(game, "--out", "out", expect=1)
    (folder,) = folders_in(game / "out")
    stack = json.loads((folder / "failure.json").read_text())["stack"]
    assert [frame["function"] for frame in stack if "quarry.c" in frame["file"]][:2] == [
        "cave_in",
        caller,
    ]


@pytest.mark.long
def test_a_hang_at_the_first_key_is_reported(tmp_path):
    game = install(tmp_path, "hang", "[limits]\nreply_seconds = 0.2")
    run(game, "--out", "out", "--bot", "scout", expect=1)
    assert [(row["kind"], row["keys"]) for row in rows_of(game)] == [("hang", 1)]


@pytest.mark.long
@pytest.mark.parametrize(
    "module, function, stop",
    [
        ("diagnose", "reduce", signal.SIGKILL),
        pytest.param("diagnose", "shrunk", signal.SIGINT, marks=pytest.mark.long),
    ],
)
def test_an_interrupted_diagnosis_leaves_a_folder_that_resume_completes(
    crashing, tmp_path, module, function, stop
):
    action = f"os.kill(os.getppid(), {int(stop)}); signal.pause()"
    done = sabotaged(crashing, module, function, action, "run", *QUICK, "--out", tmp_path)
    assert done.returncode in (130, -signal.SIGKILL)
    (folder,) = folders_in(tmp_path)
    assert "not finished" in (folder / "failure.json").read_text()
    assert fuzz("repro", folder, cwd=crashing).returncode == 1
    (notes := tmp_path / "failures/notes.old").mkdir()
    assert fuzz("run", "--resume", "--jobs", 1, "--out", tmp_path).returncode == 1
    (row,) = summary_of(tmp_path)["failures"]
    assert row["source"].endswith(" cave_in") and row["count"] == 1
    assert folders_in(tmp_path) == [tmp_path / row["path"], notes]


@pytest.mark.long
def test_our_own_exception_is_reported_as_such_and_the_bug_is_kept(crashing, tmp_path):
    done = sabotaged(crashing, "blame", "_of_stop", "{}['oops']", "run", *QUICK, "--out", tmp_path)
    assert done.returncode == 1 and "internal error" in done.stderr and "oops" in done.stderr
    (folder,) = folders_in(tmp_path)
    assert "oops" not in (folder / "failure.json").read_text()
    done = sabotaged(crashing, "recheck", "attempts_for", "{}['oops']", "repro", folder)
    assert done.returncode == 2 and "internal error" in done.stderr
    assert "inconclusive" not in done.stdout


@pytest.mark.long
@support.needs_fixed_addresses
@pytest.mark.parametrize("threads, status", [("single", 1), ("threaded", 2)])
def test_frames_that_do_not_repeat_are_excused_only_by_a_thread(tmp_path, threads, status):
    source = Path(__file__).with_name("flicker.c")
    subprocess.run(["cc", "-o", tmp_path / "flicker", source, *support.sdl_flags()], check=True)
    (tmp_path / "doubletake.toml").write_text(
        f'host = "sdl"\nplay = ["{{root}}/flicker", "{threads}"]\n'
        '[keys]\nstart = ["N"]\nhold = ["Right"]'
    )
    done = run(tmp_path, "--out", "out", "--steps", 4, expect=status)
    assert ("its frames do not repeat" in done.output) == (threads == "threaded")
