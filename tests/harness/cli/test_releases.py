"""--ref, --against and --strict."""

import pytest

from doubletake.store import out_folder
from harness_support import campaign, cases_of, commit, fuzz, read_until, start, summary_of, toy

FLAGS = "--cases 1 --steps 12 --check replay --shrink-seconds 1"
LONG = pytest.mark.long
MOVED = "the save's fingerprint moved without a new version"


@pytest.mark.long
def test_ref_tests_its_commit_whatever_happens_to_the_checkout(tmp_path):
    target, out = toy(tmp_path / "game"), tmp_path / "out"
    candidate = commit(target.parent, "The candidate")
    flags = "--ref HEAD --cases 34 --steps 3 --check replay --jobs 1".split()
    run = start("run", "--target", target, "--out", out, *flags)
    read_until(run.stdout, "^Starting")
    toy(target.parent, "raise")
    commit(target.parent, "Work goes on")
    assert run.communicate() and run.returncode == 0 and len(cases_of(out)) == 34
    summary = summary_of(out)
    assert (summary["commit"], summary["dirty"]) == (candidate[:7], False)
    assert len(summary["builds"]["main"]["sha256"]["{root}/toy_game.py"]) == 64
    assert not out_folder.trees_of(out).exists() and out not in out_folder.trees_of(out).parents


@pytest.mark.long
def test_a_candidate_is_verified_in_its_ship_build(tmp_path):
    ship = '[builds.ship]\nreplay = ["sh", "-c", "exit 1"]'
    target = toy(tmp_path / "game", more=ship)
    commit(target.parent, "A ship build that desyncs")
    campaign(tmp_path / "plain", target, FLAGS, expect=0)
    summary = campaign(tmp_path / "out", target, f"{FLAGS} --ref HEAD", expect=1)
    assert summary["verified_in"] == "ship"
    assert fuzz("repro", tmp_path / "out").returncode == 1


@pytest.mark.parametrize(
    "change, finding",
    [
        pytest.param("chatty", None, marks=LONG),
        ("harder new-rules", None),
        pytest.param("reindent new-version", None, marks=LONG),
        pytest.param("harder new-rules picky", None, marks=LONG),
        pytest.param("picky", "the game refuses its own save", marks=LONG),
        pytest.param("harder new-rules reindent", MOVED, marks=LONG),
        ("harder", "the replay command reports a desync"),
        pytest.param("reindent", MOVED, marks=LONG),
    ],
)
def test_against_finds_only_undeclared_changes(tmp_path, change, finding):
    target = toy(tmp_path / "game", "saves")
    release = commit(target.parent, "The last release")
    toy(target.parent, "saves", *change.split())
    summary = campaign(tmp_path / "out", target, f"{FLAGS} --against HEAD", 1 if finding else 0)
    assert [row["summary"] for row in summary["failures"]] == [finding] * bool(finding)
    assert summary["against"]["commit"] == release and summary["checks"]["cross-build"] == 1
    assert summary["against"]["rules_changed"] == ("new-rules" in change)
    if finding:
        assert fuzz("repro", tmp_path / "out").returncode == 1


def test_a_build_whose_tool_is_missing_is_skipped_or_under_strict_fatal(tmp_path):
    build = '[builds.sparc]\nreplay = ["qemu-absent", "{replay}"]\nremedy = "install it"'
    target = toy(tmp_path / "game", more=build)
    summary = campaign(tmp_path / "out", target, "--cases 1 --steps 5 --check all", expect=0)
    assert "qemu-absent is not installed: install it" in summary["skipped"]["cross-build"]
    for flags in ("--check all --strict", "--check cross-build"):
        done = fuzz("run", "--target", target, *flags.split(), cwd=tmp_path)
        assert done.returncode == 2 and "qemu-absent" in done.stderr and "Seed" not in done.stdout
