"""A sample of every kind of file that release 1.1.0 stored still opens, and its bugs still match.

Never edit frozen/; add to it. The samples were made from the toy game that lies among them, from
cellar.c and arcade.c, and from examples/duel.
"""

import contextlib
import json
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from doubletake.targets import target_file
from harness_support import campaign, duel, fuzz, query, summary_of
from support import ROOT

FROZEN = Path(__file__).with_name("frozen") / "1-every-kind"
FOLDERS = sorted(path.parent for path in FROZEN.rglob("failure.json"))


def record_of(folder):
    return json.loads((folder / "failure.json").read_text())


def standings(summary):
    return {row["id"]: row["status"] for row in summary["failures"]}


@pytest.fixture
def old_toy(tmp_path):
    return shutil.copytree(FROZEN / "toy", tmp_path / "toy") / "toy.toml"


def copy_of_campaign(name, tmp_path):
    return shutil.copytree(FROZEN / "campaigns" / name, tmp_path / name)


def test_every_kind_of_failure_is_shown_with_its_suspects():
    shown = fuzz("show", *FOLDERS)
    assert shown.returncode == 0
    records = [record_of(folder) for folder in FOLDERS]
    kinds = {"desync", "visual", "crash", "hang", "sanitizer", "invariant"}
    assert {record["kind"] for record in records} == kinds
    for record in records:
        assert record["id"] in shown.stdout
        for suspect in record["suspects"][:1]:
            assert f"{suspect['file']}:{suspect['line']}" in shown.stdout


@pytest.mark.parametrize("name", ["finished", "unfinished", "window"])
def test_a_campaign_reports_all_that_it_did(name, tmp_path):
    out = copy_of_campaign(name, tmp_path)
    before = summary_of(out)
    fuzz("report", out)
    after = summary_of(out)
    assert (before.pop("version"), after.pop("version")) == (1, 2)
    for old, new in zip(before.pop("failures"), after.pop("failures"), strict=True):
        assert old.items() <= new.items()
        assert old["id"] in (out / "index.html").read_text()
    assert before.items() <= after.items()


@pytest.mark.long
def test_an_unfinished_campaign_goes_on_and_diagnoses_what_was_open(old_toy, tmp_path):
    out = copy_of_campaign("unfinished", tmp_path)
    with contextlib.closing(sqlite3.connect(out / "campaign.db")) as database, database:
        move = "UPDATE facts SET json = replace(json, '/home/user/ported', ?)"
        database.execute(move, (str(old_toy.parent),))
    done = fuzz("run", "--resume", "--jobs", 1, "--out", out)
    assert done.returncode == 1, done.output
    summary = summary_of(out)
    assert (summary["cases"], summary["complete"], summary["undiagnosed"]) == (3, True, 0)
    assert query(out, "PRAGMA user_version") == [(2,)]
    crash, desync = summary["failures"]
    assert (crash["kind"], desync["id"], desync["count"]) == ("crash", "70923a", 2)


@pytest.mark.long
def test_a_ported_games_bugs_are_known(old_toy, tmp_path):
    old = FROZEN / "campaigns/finished"
    flags = f"--known {old} --cases 2 --steps 12 --jobs 1 --check ui-keys --shrink-seconds 0"
    summary = campaign(tmp_path / "out", old_toy, flags, expect=0)
    assert standings(summary) == {"52aea1": "known", "9c13e3": "known"}


def test_a_corpus_starts_a_campaign(old_toy, tmp_path):
    old_toy.with_name("quirks.txt").write_text("saves")
    flags = f"--corpus {FROZEN}/campaigns/finished --bot explorer --cases 1 --steps 12 --jobs 1"
    assert campaign(tmp_path / "out", old_toy, f"{flags} --check replay", expect=0)["passed"] == 1


@pytest.mark.parametrize(
    "name, flags, check",
    [
        pytest.param("terminal-crash", "-DFAULT=CRASH", "replay", marks=pytest.mark.long),
        ("terminal-desync", "-DFAULT=UNSET", "heap"),
        pytest.param(
            "terminal-sanitizer",
            "-DFAULT=CRASH -fsanitize=address",
            "replay",
            marks=pytest.mark.long,
        ),
    ],
)
def test_a_terminal_games_bug_still_fails_and_is_known(name, flags, check, tmp_path):
    folder = FROZEN / "failures" / name
    shutil.copy(ROOT / "tests/harness/hosted/cellar.c", tmp_path)
    target = shutil.copy(folder / "target.toml", tmp_path)
    subprocess.run(f"cc -g {flags} -o cellar cellar.c".split(), cwd=tmp_path, check=True)
    assert fuzz("repro", folder, "--target", target).returncode == 1
    flags = f"--known {folder} --check {check} --cases 2 --steps 60 --jobs 1 --shrink-seconds 0"
    summary = campaign(tmp_path / "out", target, flags, expect=0)
    assert standings(summary) == {record_of(folder)["id"]: "known"}


@pytest.mark.long
def test_a_hang_still_fails(old_toy):
    old_toy.with_name("quirks.txt").write_text("hang")
    assert fuzz("repro", FROZEN / "failures/ported-hang", "--target", old_toy).returncode == 1


@pytest.mark.long
@pytest.mark.parametrize(
    "name, fault, target",
    [
        ("window-demo", "frame-length", "doubletake.toml"),
        ("ported-ticks", "brief-tap", "ported.toml"),
    ],
)
def test_a_bug_in_real_time_still_fails(name, fault, target, tmp_path):
    done = fuzz("repro", FROZEN / "failures" / name, "--target", duel(tmp_path, fault) / target)
    assert done.returncode == 1, done.output


def test_the_target_files_that_init_wrote_still_load():
    hosts = {path.stem: target_file.load(path).host for path in (FROZEN / "targets").iterdir()}
    assert hosts == {"ported": "", "terminal": "terminal", "window": "sdl"}
    for folder in FOLDERS:
        assert target_file.load(folder / "target.toml").builds
