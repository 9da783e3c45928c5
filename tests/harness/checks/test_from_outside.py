"""A check that is added from outside, in one class, is run, narrowed, reported and listed."""

import inspect
import os
import subprocess
import sys

import pytest
from harness.pocket import install
from harness.pocket_game import Pocket

from doubletake.checks.base import Check
from doubletake.model.trial import Setting
from harness_support import summary_of
from support import ROOT


class Weather(Check):
    name = "weather"
    differs = "What falls from the sky"
    per_process = True

    def vary(self, subject, rng):
        return Setting({"RAIN": rng.randint(1, 9), "WIND": rng.randint(1, 9)})

    def apply(self, setting, plan):
        plan.environment.update({name: str(value) for name, value in setting.options.items()})

    def describe(self, setting):
        return " and ".join(setting.options).lower()


class Rusts(Pocket):
    def after_turn(self, turn):
        self.state["hp"] -= turn == 2 and "RAIN" in os.environ


LAUNCHER = f"""\
import sys
from doubletake import checks
from doubletake.checks.base import Check
from doubletake.cli.main import main
from doubletake.model.trial import Setting
{inspect.getsource(Weather)}
checks.add(Weather())
sys.exit(main())
"""


@pytest.mark.long
def test_it_needs_no_other_change(tmp_path):
    def doubletake(*words):
        command = [sys.executable, "-c", LAUNCHER, *map(str, words)]
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "fuzz")}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    target, out = install(tmp_path / "game", Rusts), tmp_path / "out"
    flags = "--cases 1 --steps 8 --seed 1 --check weather,ui-keys,observer".split()
    done = doubletake("run", "--target", target, "--out", out, *flags)
    assert done.returncode == 1, done.stderr
    (row,) = summary_of(out)["failures"]
    assert (row["check"], row["keys"], row["fields"]) == ("weather", 2, ["hp"])
    assert "with weather: rain\n" in doubletake("show", out).stdout
    assert Weather.differs in (out / "index.html").read_text()
    assert "desync (weather)" in (out / "junit.xml").read_text()
    assert doubletake("repro", out).returncode == 1
    listed = doubletake("doctor", "--target", target).stdout.splitlines()
    assert ["yes", "weather", Weather.differs] in [line.split(maxsplit=2) for line in listed]
