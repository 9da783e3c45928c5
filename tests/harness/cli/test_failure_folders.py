"""Failure folders: rerun elsewhere, as a suite, as known bugs, and damaged."""

import json
import shutil

import pytest

from harness_support import campaign, commit, fuzz, git, toy

FLAGS = "--cases 1 --steps 12 --check ui-keys,environment --shrink-seconds 2"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    base = tmp_path_factory.mktemp("found")
    target = toy(base / "game")
    commit(target.parent, "A clean game")
    toy(base / "game", "help-draws")
    (row,) = campaign(base / "out", target, FLAGS, expect=1)["failures"]
    return base / "out" / row["path"]


@pytest.fixture
def folder(found, tmp_path):
    return shutil.copytree(found, tmp_path / "kept" / found.name)


def edit(folder, change):
    record = json.loads((folder / "failure.json").read_text())
    change(record)
    (folder / "failure.json").write_text(json.dumps(record))


def test_a_folder_is_whole(found):
    assert {path.name for path in found.iterdir()} == {
        *("failure.json", "keys.txt", "target.toml"),
        *("original.replay", "shrunk.replay", "a.state.json", "b.state.json", "a.log", "b.log"),
    }
    assert json.loads((found / "failure.json").read_text())["origin"]["provenance"]["dirty"]


def test_a_copy_reruns_in_another_checkout_until_the_bug_is_fixed(folder, tmp_path):
    checkout = toy(tmp_path / "checkout", "help-draws").parent
    commit(checkout, "With the bug")
    done = fuzz("repro", folder.parent, cwd=checkout)
    assert done.returncode == 1 and f"{checkout}/toy_game.py" in done.stdout
    toy(checkout)
    assert fuzz("repro", folder.parent, cwd=checkout).returncode == 0
    assert fuzz("repro", "--ref", "HEAD", folder, cwd=checkout).returncode == 1


def test_a_variation_that_cannot_be_recreated_is_inconclusive(folder, tmp_path):
    build = {"options": {"build": "sparc"}, "events": {}}
    edit(folder, lambda record: record["trial"]["b"].update({"cross-build": build}))
    done = fuzz("repro", folder, "--target", toy(tmp_path / "fixed"))
    assert done.returncode == 2 and "inconclusive" in done.stdout and "sparc" in done.stdout


def test_no_command_in_a_folder_is_ever_run(folder, tmp_path):
    (folder / "target.toml").write_text(f'name = "toy"\nplay = ["touch", "{tmp_path}/ran"]')
    edit(folder, lambda record: record["origin"].update(target_path=str(folder / "target.toml")))
    assert fuzz("show", folder).returncode == 0
    done = fuzz("repro", folder, cwd=tmp_path)
    assert done.returncode == 2 and "--target" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "damage, words",
    [
        (lambda record: record.clear(), "not a doubletake failure"),
        (lambda record: record.update(version=99), "Update doubletake"),
        (lambda record: record.pop("trial"), "'trial' is missing"),
        (lambda record: record.update(moment="7"), "'moment' has the wrong type"),
        (lambda record: record.update(id="../../x"), "'id'"),
        (lambda record: record["trial"].update(keys="Upp"), "Did you mean 'Up'?"),
        (lambda record: record["trial"]["b"]["ui-keys"].update(events={"0": 5}), "a variation"),
    ],
)
def test_a_damaged_folder_gets_a_clear_error(folder, damage, words):
    edit(folder, damage)
    for command in ("show", "repro"):
        done = fuzz(command, folder)
        assert done.returncode == 2 and words in done.stderr


def test_a_folder_saved_by_a_windows_editor_reads_the_same(folder):
    before = fuzz("show", folder).stdout
    record = folder / "failure.json"
    record.write_bytes(b"\xef\xbb\xbf" + record.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert fuzz("show", folder).stdout == before


@pytest.mark.long
def test_only_new_bugs_fail_a_run_with_known_ones(folder, tmp_path):
    def run(name, quirks, expect):
        target = toy(tmp_path / "game", *quirks.split())
        return campaign(tmp_path / name, target, f"{FLAGS} --known {folder.parent}", expect)

    assert [row["status"] for row in run("same", "help-draws", 0)["failures"]] == ["known"]
    summary = run("other", "zone", 1)
    assert [row["status"] for row in summary["failures"]] == ["new"]
    assert summary["fixed"] == [folder.name]


@pytest.mark.long
def test_bisect_finds_the_fault_in_20_commits_and_skips_those_that_do_not_build(folder, tmp_path):
    game, commits = tmp_path / "history", []
    build = 'build = ["test", "!", "-e", "{root}/broken"]'
    for number in range(20):
        toy(game, *["help-draws"] * (number >= 13), more=build)
        (game / "broken").unlink(missing_ok=True)
        if number in (8, 9, 10):
            (game / "broken").touch()
        commits.append(commit(game, f"Commit {number}"))
    done = fuzz("bisect", folder, "--good", commits[0], cwd=game)
    assert done.returncode == 0, done.output
    assert f"The first bad commit is {commits[13]}" in done.stdout and "skip " in done.stdout
    assert git(game, "rev-parse", "HEAD") == commits[-1]
    assert (
        not git(game, "status", "--porcelain")
        and len(git(game, "worktree", "list").splitlines()) == 1
    )
    done = fuzz("bisect", folder, "--good", commits[15], cwd=game)
    assert done.returncode == 2 and "does not pass" in done.stderr


def test_show_takes_several_folders_or_a_campaign(found, folder):
    assert fuzz("show", found, folder).stdout.count(f"{found.name}: desync") == 2
    assert fuzz("show", found.parents[1]).stdout == fuzz("show", found).stdout
    done = fuzz("show", found / "failure.json")
    assert done.returncode == 2 and "a file, not a folder" in done.stderr


def test_a_campaign_whose_failure_was_moved_away_asks_for_it_back(found, tmp_path):
    out = shutil.copytree(found.parents[1], tmp_path / "out", ignore=lambda *_: [found.name])
    done = fuzz("report", out)
    assert done.returncode == 2 and "Copy it back" in done.stderr


@pytest.mark.long
def test_fail_fast_goes_on_past_a_known_bug(folder, tmp_path):
    flags = f"--cases 3 --steps 12 --check ui-keys --shrink-seconds 0 --known {folder} --fail-fast"
    summary = campaign(tmp_path / "out", toy(tmp_path, "help-draws"), f"{flags} --jobs 1", expect=0)
    assert summary["failures"] and summary["cases"] == 3
