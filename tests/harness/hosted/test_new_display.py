"""The harness tests a game through a display and a state reader that it has never heard of.

`make toy-host` links the host with tests/remote/host/toy_display.c and toy_reader.c. No line of
Python knows of either: all that the harness needs comes from the target file and from `hello`.
"""

import os

import pytest

import support
from doubletake.targets.displays import HOST_VARIABLE
from harness_support import fuzz, summary_of

# Each key earns a point. The toy reader reads each field from a file of that name.
GAME = """
cd "$HOME"
turn=0 score=0 last=
while
    echo $turn > turn; echo $score > score; echo "$last" > last
    echo "$score points after $last"
    read -r last
do
    turn=$((turn + 1)) score=$((score + 1))
    %s
done
"""
FAULT = "if [ $turn = 3 ]; then score=$((score + ${#TZ})); fi"  # It depends on the time zone.
TARGET = """
host = "toy"
play = ["sh", "{root}/game.sh", "{seed}"]

[state]
reader = "toy"
fields = ["score", "last"]
clock = "turn"
"""


@pytest.fixture
def command(tmp_path):
    support.make("toy-host")
    environment = {**os.environ, HOST_VARIABLE: str(support.BUILD / "tests/toy-host")}
    (tmp_path / "doubletake.toml").write_text(TARGET)

    def run(words, fault=""):
        (tmp_path / "game.sh").write_text(GAME % fault)
        return fuzz(*words.split(), cwd=tmp_path, env=environment)

    return run


RUN = "run --out out --seed 1 --jobs 1 --cases 4 --steps 20 --check environment"


def test_a_planted_desync_is_found_with_its_field(command, tmp_path):
    done = command(RUN, FAULT)
    assert done.returncode == 1, done.output
    (row,) = summary_of(tmp_path / "out")["failures"]
    assert (row["kind"], row["check"], row["fields"]) == ("desync", "environment", ["score"])
    assert row["turn"] == 3


@pytest.mark.long
def test_the_same_game_passes_without_the_fault(command):
    done = command(RUN)
    assert done.returncode == 0, done.output


@pytest.mark.long
def test_the_doctor_finds_it_ready(command):
    done = command("doctor")
    assert done.returncode == 0 and "2 variables" in done.stdout, done.output
