"""--ref, --against and bisect in every sort of clone, none of which they may change."""

import os
import shlex

import pytest

from harness_support import FUZZ, commit, fuzz, git, toy

QUICK = "--jobs 1 --seed 1 --cases 1 --steps 12 --check replay --shrink-seconds 0".split()


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    git(tmp_path, "lfs", "install", "--skip-repo")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def untouched(clone, *arguments):
    before = contents(clone)
    done = fuzz(*arguments, cwd=clone)
    assert contents(clone) == before
    return done


def submodule(folder, *arguments):
    git(folder, "-c", "protocol.file.allow=always", "submodule", *arguments)


@pytest.fixture
def origin(tmp_path):
    """A game whose build copies out the asset that it was given."""
    script = f'cat "$0"/assets/level.bin >> {tmp_path}/built'
    toy(tmp_path / "origin", more=f"build = ['sh', '-c', '{script}', '{{root}}']")
    git(tmp_path / "origin", "init", "-q")
    git(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    return tmp_path / "origin"


def release(folder, level, asset="assets/level.bin"):
    (folder / asset).parent.mkdir(parents=True, exist_ok=True)
    (folder / asset).write_text(level)
    return commit(folder, level)


def clone_of(origin, *options):
    git(origin.parent, "clone", "-q", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


def built(clone, *flags):
    out = clone.parent / "out"
    done = untouched(clone, "run", "--target", "toy.toml", "--out", out, *QUICK, *flags)
    assert done.returncode == 0, done.output
    return (clone.parent / "built").read_text()


def test_a_hook_leaves_the_commit_as_the_user_made_it(origin, tmp_path):
    old = release(origin, "old")
    command = [*FUZZ, "run", "--target", "toy.toml", "--out", str(tmp_path / "out"), "--ref", old]
    hook = origin / ".git/hooks/pre-commit"
    hook.write_text(f"#!/bin/sh\nexport GIT_DIR=$PWD/.git\n{shlex.join(command + QUICK)}\n")
    hook.chmod(0o755)
    (origin / "assets/level.bin").write_text("new")
    git(origin, "commit", "-qam", "new")
    assert git(origin, "show", "HEAD:assets/level.bin") == "new"
    assert git(origin, "status", "--porcelain") == "" and git(origin, "branch", "--show-current")
    assert (tmp_path / "built").read_text() == "old"


@pytest.mark.long
@pytest.mark.parametrize("state", ["never fetched", "unpushed", "removed"])
def test_a_submodule_with_a_relative_url(origin, tmp_path, state):
    release(tmp_path / "art", "pushed", "level.bin")
    submodule(origin, "add", "../art", "assets")
    commit(origin, "Add the art")
    (tmp_path / "elsewhere").mkdir()
    clone = clone_of(origin).rename(tmp_path / "elsewhere/clone")
    (tmp_path / "elsewhere/built").symlink_to(tmp_path / "built")
    wanted, ref = "pushed", "HEAD"
    if state != "never fetched":
        submodule(clone, "update", "--init")
        release(clone / "assets", wanted := "mine", "level.bin")
        ref = commit(clone, "Use my art")
    if state == "removed":
        git(clone, "rm", "-q", "assets")
        commit(clone, "Drop the art")
    assert built(clone, "--ref", ref) == wanted


def test_a_blobless_clone(origin):
    release(origin, "old"), release(origin, "new")
    clone = clone_of(origin, "--filter=blob:none")
    os.utime(clone / "toy.toml", (0, 0))  # Tempts git to refresh the index.
    assert built(clone, "--against", "HEAD~") == "newold"


def test_lfs_objects_that_only_the_remote_or_only_the_clone_has(origin):
    git(origin, "lfs", "track", "*.bin")
    release(origin, "old"), release(origin, "new")
    clone = clone_of(origin)
    release(clone, "mine")
    assert built(clone, "--ref", "HEAD", "--against", "HEAD~2") == "mineold"


def test_a_shallow_fetch_head(origin):
    old, _ = release(origin, "old"), release(origin, "new")
    clone = clone_of(origin, "--depth=1")
    git(clone, "fetch", "-q", "--depth=1", "origin", old)
    assert built(clone, "--ref", "FETCH_HEAD") == "old"


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
@pytest.mark.long
def test_bisect_fetches_what_the_clone_lacks(origin, tmp_path, option):
    good, _ = release(origin, "1"), release(origin, "2")
    (origin / "quirks.txt").write_text("raise")
    bad, _ = release(origin, "3"), release(origin, "4")
    clone = clone_of(origin, option)
    git(clone, "fetch", "-q", option, "origin", good)
    fuzz("run", "--target", clone / "toy.toml", "--out", tmp_path / "out", *QUICK)
    (folder,) = (tmp_path / "out/failures").iterdir()
    done = untouched(clone, "bisect", folder, "--good", "FETCH_HEAD")
    assert done.returncode == 0 and f"The first bad commit is {bad}" in done.stdout, done.output
