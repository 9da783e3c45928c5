"""The harness on the example games, and the tutorial's steps as they are written."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import support
from harness_support import campaign, commit, fuzz, git

NEXT_STEP = "-- next step --"


def test_the_tutorial_prints_what_it_says(prefix, tmp_path):
    page = (support.ROOT / "docs/tutorial.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```\s*(?:```text\n(.*?)```)?", page, re.S)
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    result = subprocess.run(
        ["sh", "-c", f"echo '{NEXT_STEP}'\n".join(commands for commands, _ in steps)],
        cwd=support.ROOT,
        env={**os.environ, "HOME": str(tmp_path), "XDG_CACHE_HOME": cache},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    for (_, promised), printed in zip(steps, result.stdout.split(NEXT_STEP), strict=True):
        for line in promised.splitlines():
            assert line in printed, result.stdout
    for name in ("burrow.c", "Makefile", "doubletake.toml"):
        finished = support.ROOT / "examples/burrow" / name
        assert (tmp_path / "burrow" / name).read_text() == finished.read_text()


@pytest.mark.long
def test_skiff_passes_clean_and_its_fault_is_found_shrunk_and_reproduced(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    folder = shutil.copytree(support.ROOT / "examples/skiff", tmp_path / "skiff")

    def doubletake(*arguments):
        return subprocess.run([support.ROOT / "scripts/fuzz.py", *arguments], cwd=folder).returncode

    run = "run --target doubletake.toml --cases 1 --steps 12 --seed 1".split()
    assert doubletake(*run, "--out", "clean") == 0
    subprocess.run(["patch", "-p1", "-i", "fault.patch"], cwd=folder, check=True)
    assert doubletake(*run, "--check", "replay", "--out", "faulty") == 1
    (failure,) = json.loads((folder / "faulty/summary.json").read_text())["failures"]
    assert failure["kind"] == "desync" and failure["keys"] <= 2
    assert doubletake("repro", folder / "faulty" / failure["path"]) == 1


@pytest.mark.long
def test_ref_and_bisect_work_on_burrow_in_a_repository_of_its_own(installed, tmp_path):
    game = shutil.copytree(support.ROOT / "examples/burrow", tmp_path / "burrow")
    good = commit(game, "A clean game")
    commit(game, "Nothing new")
    subprocess.run(["patch", "-p1", "-i", "fault.patch"], cwd=game, check=True)
    bad = commit(game, "A tip in the help")
    commit(game, "Nothing new again")

    target, flags = game / "doubletake.toml", "--cases 2 --steps 30 --check replay,ui-keys --ref"
    campaign(tmp_path / "clean", target, f"{flags} {good}", expect=0)
    (row,) = campaign(tmp_path / "faulty", target, f"{flags} HEAD", expect=1)["failures"]
    done = fuzz("bisect", tmp_path / "faulty" / row["path"], "--good", good)
    assert f"The first bad commit is {bad}" in done.stdout, done.output
    assert not git(game, "status", "--porcelain")
