"""show, repro --watch, repro --gdb and triage, on comedown with a fault planted."""

import contextlib
import re
import shutil
import subprocess

import pytest

from harness_support import FUZZ, campaign, fuzz
from pseudo_terminal import Terminal
from support import ROOT

FLAGS = "--cases 32 --steps 100 --bot classic --check replay"


@pytest.fixture(scope="module")
def target(planted):
    return planted("help-draws-rng")


@pytest.fixture(scope="module")
def found(target, tmp_path_factory):
    out = tmp_path_factory.mktemp("found")
    (row,) = campaign(out, target, FLAGS, expect=1)["failures"]
    return row, out / row["path"]


def planted_line(target):
    lines = (target.parents[2] / "game/ui/app.c").read_text().splitlines()
    return next(f"app.c:{n}" for n, line in enumerate(lines, 1) if "tips[RNG_RANGE" in line)


def test_view_makes_chunks_fails_the_run_and_names_the_turn(planted, tmp_path):
    (row,) = campaign(tmp_path, planted("view-makes-chunks"), FLAGS, expect=1)["failures"]
    assert (row["kind"], row["check"], row["turn"]) == ("desync", "replay", 1)
    assert any(field.startswith("chunks[") for field in row["fields"])


def test_the_row_names_the_field_and_the_line(target, found):
    row, _ = found
    assert (row["fields"], row["keys"], row["flaky"]) == (["rng"], 2, False)
    assert row["source"] == f"game/ui/{planted_line(target)} app_open_help" and row["count"] > 1


def test_another_seed_and_check_give_the_bug_the_same_id(target, found, tmp_path):
    summary = campaign(tmp_path, target, "--seed 2 --cases 4 --steps 40 --check ui-keys", expect=1)
    assert [row["id"] for row in summary["failures"]] == [found[0]["id"]]


def test_a_copied_folder_fails_with_the_fault_and_passes_without(target, found, tmp_path):
    copy = shutil.copytree(found[1], tmp_path / "copy")
    assert fuzz("repro", copy, cwd=target.parent).returncode == 1
    assert fuzz("repro", copy, "--target", ROOT / "fuzz/targets/comedown.toml").returncode == 0


def test_show_fits_one_screen_with_both_maps(found):
    with contextlib.closing(Terminal([*FUZZ, "show", found[1]])) as terminal:
        assert terminal.status() == 0
        screen = terminal.text()
    assert screen.startswith(found[0]["id"]) and "app_open_help" in screen
    assert re.search("run a +run b", screen) and re.search("@.*@", screen)


def test_watch_pauses_just_before_the_divergence(found):
    with contextlib.closing(Terminal([*FUZZ, "repro", "--watch", found[1]])) as terminal:
        terminal.answer("paused just before the failure", b"\x1b[C")
        terminal.answer("Differs  rng", b"q")
        assert terminal.status() == 1


@pytest.mark.parametrize("side, place", [("a", None), ("b", "main")])
def test_a_breakpoint_fires_under_gdb(target, found, side, place):
    place = place or planted_line(target)
    script = f"break {place}\ncontinue\nquit\n" if side == "a" else "bt\nquit\n"
    done = fuzz("repro", "--gdb", "--side", side, found[1], input=script)
    if side == "a":
        assert re.search(r"hit Breakpoint 1, .*app_open_help", done.stdout)
    else:
        assert re.search(r"#\d+ .*main \(", done.stdout)
    assert done.returncode == 1


def play_in_terminal(checkout, replay, keys):
    subprocess.run(
        ["make", "-s", "-j2", "-C", checkout, "WINDOW=0", "REMOTE=0", "CFLAGS=-O0"], check=True
    )
    command = [checkout / "build/comedown", "--backend", "terminal", "--seed", 3]
    command += ["--replay-file", replay, "--save-file", replay.with_suffix(".save")]
    with contextlib.closing(Terminal(command)) as terminal:
        for words, key in keys:
            terminal.answer(words, key)
        assert terminal.status() == 0


@pytest.mark.long
def test_triage_explains_a_terminal_game(target, found, tmp_path):
    replay = tmp_path / "player.replay"
    keys = [("@", b"lj?"), ("Tip", b"\x1b"), ("Withdrawal", b""), ("@", b"hkQ")]
    play_in_terminal(target.parents[2], replay, keys)
    done = fuzz("triage", replay, "--target", target, "--out", tmp_path / "out")
    assert done.returncode == 1 and planted_line(target) in done.stdout, done.output
    folder = tmp_path / "out/failures" / found[0]["id"]
    assert (folder / "player.replay").read_bytes() == replay.read_bytes()
    assert (folder / "keys.txt").read_text().strip() in ("QuestionMark", "Esc H")

    # The clean game cannot reproduce it, and says what it tried.
    done = fuzz("triage", replay, cwd=tmp_path)
    assert done.returncode == 1 and "Ruled out heap" in done.stdout and "No cause" in done.stdout
    assert not (tmp_path / "campaigns").exists()
