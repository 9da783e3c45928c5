"""A report that was carried to another machine."""

import os
import shlex
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from doubletake.reports import commands
from harness_support import FUZZ, campaign, commit, toy
from report_pages import copied


def test_its_rerun_command_works_in_a_checkout_there(browser, tmp_path):
    here, there = tmp_path / "here", tmp_path / "it's $there #1"
    here.mkdir()
    target = toy(here / "game", "help-draws")
    commit(here / "game", "The game")
    flags = "--cases 1 --steps 12 --check ui-keys --jobs 1 --shrink-seconds 0"
    (row,) = campaign(here / "out", target, flags, expect=1)["failures"]
    shutil.move(here, there)
    installed = tmp_path / "doubletake"
    installed.write_text(f'#!/bin/sh\nexec {shlex.join(FUZZ)} "$@"\n')
    installed.chmod(0o755)

    browser.get((there / "out/index.html").as_uri())
    done = subprocess.run(
        ["sh", "-c", copied(browser, ".rerun button")],
        cwd=there / "game",
        env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 1 and f"{row['id']} still fails" in done.stdout, done.stderr


@pytest.mark.parametrize(
    "holds, started, program",
    [
        ("game", "elsewhere", "scripts/fuzz.py"),
        ("game/tools/dt", "game/tools/dt", "tools/dt/scripts/fuzz.py"),
        ("elsewhere", "elsewhere", "doubletake"),
    ],
)
def test_it_names_a_script_only_if_the_game_s_checkout_holds_it(
    tmp_path, monkeypatch, holds, started, program
):
    for folder in ("scripts", "fuzz/doubletake"):
        (tmp_path / holds / folder).mkdir(parents=True)
    (tmp_path / holds / "scripts/fuzz.py").touch()
    monkeypatch.setattr("sys.argv", [str(tmp_path / started / "scripts/fuzz.py")])
    origin = SimpleNamespace(
        program=[], target_path=f"{tmp_path}/game/a.toml", target_in_repository="a.toml"
    )
    row = SimpleNamespace(bug=SimpleNamespace(origin=origin), path="failures/1")
    assert commands.rerun(row).program_elsewhere == program
