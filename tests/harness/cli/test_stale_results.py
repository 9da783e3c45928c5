"""No verdict is taken from another day, another game or another bug."""

import os
import signal

import pytest
from harness.pocket import install
from harness.pocket_game import Pocket

from doubletake.store.database import open_database
from harness_support import campaign, commit, fuzz, read_until, start, summary_of

FLAGS = "--cases 2 --steps 8 --check replay --shrink-seconds 0"


class Crashes(Pocket):
    def after_turn(self, turn):
        assert self.seed % 2 or turn != int(os.environ.get("WHEN", 3))
        assert not (self.seed % 2 and os.environ.get("ALSO"))


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    campaign(folder / "out", install(folder, Crashes), FLAGS, expect=1)
    return folder


@pytest.mark.long
def test_known_passes_its_own_crash_and_no_other(kept, tmp_path, monkeypatch):
    flags, target = f"{FLAGS} --known {kept / 'out'}", kept / "pocket.toml"
    campaign(tmp_path / "same", target, flags, expect=0)
    monkeypatch.setenv("ALSO", "1")
    rows = campaign(tmp_path / "more", target, flags, expect=1)["failures"]
    assert [row["status"] for row in rows] == ["new", "known"]


def test_known_passes_no_other_games_crash(kept, tmp_path):
    other = install(tmp_path, Crashes, 'name = "other"')
    (row,) = campaign(tmp_path / "out", other, f"{FLAGS} --known {kept / 'out'}", 1)["failures"]
    assert row["status"] == "new"


@pytest.mark.long
def test_known_passes_a_crash_that_has_moved_but_not_another_at_its_keys(kept, tmp_path):
    target, flags = install(tmp_path, Crashes), f"{FLAGS} --known {kept / 'out'}"
    source = "# Moved.\n" + (tmp_path / "game.py").read_text()
    (tmp_path / "game.py").write_text(source)
    campaign(tmp_path / "moved", target, flags, expect=0)
    (tmp_path / "game.py").write_text(
        source.replace("assert self.seed % 2 or", "1 / (self.seed % 2 or").replace("3))", "3)))")
    )
    campaign(tmp_path / "other", target, flags, expect=1)


@pytest.mark.parametrize("when, status", [("12", 1), ("0", 0)])
def test_repro_tells_a_crash_that_was_put_off_from_one_that_is_gone(kept, when, status):
    assert fuzz("repro", kept / "out", env={**os.environ, "WHEN": when}).returncode == status


@pytest.mark.sampled(3)
@pytest.mark.parametrize("file", ["game.py", "pocket_game.py", "pocket.toml"])
def test_resume_repeats_no_verdict_for_a_changed_game(tmp_path, file):
    target, out = install(tmp_path), tmp_path / "out"
    campaign(out, target, FLAGS, expect=0)
    campaign(out, target, "--resume", expect=0)
    with (tmp_path / file).open("a") as edited:
        edited.write("# Edited.\n")
    done = fuzz("run", "--resume", "--out", out)
    assert done.returncode == 2 and "changed since" in done.stderr and "No bugs" not in done.stdout


def test_resume_repeats_no_verdict_for_a_ref_that_has_moved(tmp_path):
    target, out = install(tmp_path / "game"), tmp_path / "out"
    commit(target.parent, "One")
    campaign(out, target, f"{FLAGS} --ref HEAD", expect=0)
    commit(target.parent, "Two")
    done = fuzz("run", "--resume", "--out", out)
    assert done.returncode == 2 and "the commit that HEAD names changed" in done.stderr


class Hangs(Pocket):
    def after_turn(self, turn):
        if self.seed == 0 and os.path.exists(os.environ["HANG"]):
            signal.pause()


@pytest.mark.long
def test_an_interrupt_keeps_finished_cases_and_passes_none_that_failed(tmp_path, monkeypatch):
    target = install(tmp_path / "game", Hangs, tables="[limits]\nreply_seconds = 0.5")
    out, flag = tmp_path / "out", tmp_path / "hang"
    monkeypatch.setenv("HANG", str(flag))
    flag.touch()
    run = start("run", "--target", target, "--out", out, "--seed", 1, *FLAGS.split())
    read_until(run.stdout, "^2 cases.*diagnosing 1 failure")
    run.send_signal(signal.SIGINT)
    assert b"No verdict" in run.communicate()[0] and run.returncode == 130
    assert [summary_of(out)[name] for name in ("cases", "passed", "undiagnosed")] == [2, 1, 1]
    flag.unlink()
    summary = campaign(out, target, "--resume", expect=0)
    assert (summary["cases"], summary["undiagnosed"], len(summary["cut_short"])) == (2, 0, 1)


def test_a_part_that_an_earlier_release_skipped_stays_skipped_on_resuming(tmp_path):
    target, out = install(tmp_path / "game", Pocket), tmp_path / "out"
    campaign(out, target, "--cases 1 --steps 8 --check environment", expect=0)
    with open_database(out, write=True) as database:
        about = database.fact("about")
        about["skipped"]["environment:date"] = "it needs libfaketime"
        database.remember(about=about, finished=False)
    assert "environment:date" in campaign(out, target, "--resume", expect=0)["skipped"]
