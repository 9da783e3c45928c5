"""Unmodified games on pygame and on LÖVE are played, and a crash in their scripts has its line."""

import importlib.util
import json
import shutil
import sys
from pathlib import Path

import pytest

from harness_support import campaign

HERE = Path(__file__).parent
FLAGS = "--jobs 1 --cases 1 --steps 20 --check replay --shrink-seconds 0"
TARGET = """\
host = "sdl"
play = %s

[keys]
start = ["Space"]
hold = ["Left", "Right", "Up", "Down"]
"""
PYGAME = pytest.param(
    [sys.executable, HERE / "pygame_game.py"],
    HERE / "pygame_game.py",
    marks=pytest.mark.skipif(not importlib.util.find_spec("pygame"), reason="needs pygame"),
    id="pygame",
)
LOVE = pytest.param(
    ["love", HERE / "love_game"],
    HERE / "love_game/main.lua",
    marks=pytest.mark.skipif(not shutil.which("love"), reason="needs LÖVE"),
    id="love",
)
EACH_ENGINE = pytest.mark.parametrize("command, source", [PYGAME, LOVE])


def play(folder, command, expect):
    target = folder / "game.toml"
    target.write_text(TARGET % json.dumps([str(word) for word in command], ensure_ascii=False))
    return campaign(folder / "out", target, FLAGS, expect)


@EACH_ENGINE
def test_a_sound_game_is_played_and_repeats(tmp_path, command, source):
    summary = play(tmp_path, command, expect=0)
    assert summary["played"]["moved"] == summary["passed"] == summary["checks"]["replay"] == 1


@pytest.mark.long
@EACH_ENGINE
def test_a_crash_is_reported_with_its_line(tmp_path, command, source):
    (row,) = play(tmp_path, [*command, "faulty"], expect=1)["failures"]
    (line,) = (n for n, text in enumerate(source.read_text().splitlines(), 1) if "HERE" in text)
    assert row["kind"] == "crash" and row["source"].endswith(f"{source.name}:{line} move")
