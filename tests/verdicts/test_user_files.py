"""What we write holds none of the user's files or secrets, and replaces none of their files."""

import os
import shutil

import pytest
from quarry_game import install, run

from harness_support import commit, fuzz, summary_of

TOKEN = "tok-3f9a1c7e55"
WITH_SECRETS = {**os.environ, "QUARRY_TOKEN": TOKEN, "CFLAGS": "-O2 -DSHOP_API_KEY=shop-81b2c3d4"}


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def crashed(tmp_path_factory):
    """A game with uncommitted work, and in its out/ a campaign that found a crash."""
    game = install(tmp_path_factory.mktemp("quarry"), f"crash --login={TOKEN}")
    (game / "plans.txt").write_text("Nothing yet\n")
    commit(game, "First")
    (game / "plans.txt").write_text("An unannounced sequel\n")
    (game / ".env").write_text("PASSWORD=untracked-password\n")
    run(game, "--out", "out", expect=1, env=WITH_SECRETS)
    return game


def test_results_hold_no_file_of_the_users_and_no_secret(crashed):
    stored = all_bytes(crashed / "out")
    for private in ("unannounced", "untracked-password", TOKEN, "shop-81b2c3d4"):
        assert private.encode() not in stored
    assert b"log in with <secret QUARRY_TOKEN>" in stored and b"abort();" in stored
    assert summary_of(crashed / "out")["dirty"]


def test_a_campaign_with_a_secret_in_its_command_can_be_resumed(crashed):
    assert fuzz("run", "--resume", "--out", "out", cwd=crashed, env=WITH_SECRETS).returncode == 1


@pytest.mark.parametrize(
    "name",
    ["corpus.json", "campaign.db-wal", "builds", "index.html", "coverage.info", "recordings"],
)
def test_a_file_with_one_of_our_names_is_left_alone(crashed, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert name in run(crashed, "--resume", "--out", tmp_path, expect=2).stderr
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


@pytest.mark.parametrize("names", [[], [".gitignore"]])
def test_a_failed_build_leaves_the_folder_as_it_was(tmp_path, names):
    (tmp_path / "doubletake.toml").write_text('build = ["false"]\nplay = ["true"]')
    (out := tmp_path / "out").mkdir()
    for name in names:
        (out / name).write_text("*\n")
    before = contents(tmp_path)
    run(tmp_path, "--out", out, expect=2)
    assert contents(tmp_path) == before


def test_what_the_user_adds_to_a_campaign_outlives_resume_and_report(crashed, tmp_path):
    out = shutil.copytree(crashed / "out", tmp_path / "out")
    (out / "builds").mkdir()
    (out / "builds/release.zip").write_text("mine")
    assert fuzz("run", "--resume", "--out", out, env=WITH_SECRETS).returncode == 1
    assert (out / "builds/release.zip").exists()
    (out / "index.html").write_text("mine")
    for command in (["report"], ["run", "--resume", "--out"]):
        assert "did not write" in fuzz(*command, out).stderr
    assert (out / "index.html").read_text() == "mine"
