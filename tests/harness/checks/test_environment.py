"""The time zone and the locale that the check gives a game take effect in real runtimes."""

import shutil
import subprocess
import sys

import pytest
from harness.pocket import judge_of, play
from harness.pocket_game import Pocket

from doubletake.checks.environment import LOCALES, ZONES

MINUTES_FROM_UTC = {  # At the start of 2021.
    "Pacific/Kiritimati": 14 * 60,
    "Etc/GMT+12": -12 * 60,
    "Asia/Kathmandu": 5 * 60 + 45,
    "Europe/Berlin": 60,
}
# Each program prints the zone's offset on that day, and the number 1.5 as the locale writes it.
# Python asks the C library, and Node has its own tables.
PYTHON = """import locale, time
locale.setlocale(locale.LC_ALL, "")
print(time.localtime(1609459200).tm_gmtoff // 60, locale.str(1.5))"""
NODE = "console.log(-new Date(1609459200e3).getTimezoneOffset(), (1.5).toLocaleString())"


@pytest.fixture
def environments(tmp_path):
    """One environment that a second run got for each zone, and one for each locale."""
    given = {}

    class Game(Pocket):
        def after_turn(self, turn):
            if "TZ" in self.environment:
                given[self.environment["TZ"]] = given[self.environment["LC_ALL"]] = self.environment

    play(judge_of(Game, tmp_path, "environment"), range(32), 2)
    assert given.keys() == {*ZONES, *(f"{name}.UTF-8" for name in LOCALES)}
    return given.values()


@pytest.mark.parametrize(
    "command",
    [
        pytest.param([sys.executable, "-c", PYTHON], id="python"),
        pytest.param(
            [shutil.which("node"), "-e", NODE],
            marks=pytest.mark.skipif(not shutil.which("node"), reason="needs Node"),
            id="node",
        ),
    ],
)
def test_a_runtime_sees_the_zone_and_a_decimal_comma(environments, command):
    for environment in environments:
        said = subprocess.check_output(command, env=environment, text=True)
        assert said.split() == [str(MINUTES_FROM_UTC[environment["TZ"]]), "1,5"]
