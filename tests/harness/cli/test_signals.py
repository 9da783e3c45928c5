"""Whatever goes wrong in a run is a finding, or is counted and said."""

import ctypes
import os
import signal

import pytest
from harness.pocket import REPLAY, install
from harness.pocket_game import Pocket, Refusal

from harness_support import campaign, fuzz, summary_of

FLAGS = "--cases 1 --steps 6 --shrink-seconds 0 --check"
# It hides its game's exit status, as many launchers do.
BEHIND_A_SCRIPT = """play = ["sh", "-c", '"$@"; true', "sh",
    "{python}", "-SB", "{root}/game.py", "{seed}", "{replay}"]"""


class ReportsAndPlaysOn(Pocket):
    def after_turn(self, turn):
        if turn == 3:
            print("invariant failed: gold is negative: -3", flush=True)


class Raises(Pocket):
    def after_turn(self, turn):
        assert turn < 3


class Segfaults(Pocket):
    def after_turn(self, turn):
        ctypes.string_at(0)


class FailsToQuitElsewhere(Pocket):
    def quit(self):
        assert "TZ" not in os.environ
        super().quit()


class BrokenReader(Pocket):
    @classmethod
    def replay(cls, path):
        raise KeyError(path[:0])


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "kind, where, check, found",
    [
        (ReportsAndPlaysOn, {}, "replay", "invariant"),
        (Raises, {"play": BEHIND_A_SCRIPT}, "replay", "crash"),
        (Segfaults, {"play": BEHIND_A_SCRIPT}, "replay", "crash"),
        (FailsToQuitElsewhere, {}, "environment", "crash"),
        (BrokenReader, {"top": REPLAY}, "replay", "crash"),
    ],
)
def test_a_failure_counts_however_it_is_reported(tmp_path, kind, where, check, found):
    summary = campaign(tmp_path / "out", install(tmp_path, kind, **where), f"{FLAGS} {check}", 1)
    assert [(row["kind"], row["check"]) for row in summary["failures"]] == [(found, check)]


class FreezesOnce(Pocket):
    def after_turn(self, turn):
        zoned, flag = "TZ" in os.environ, f"{os.environ['DOUBLETAKE_SCRATCH']}/frozen"
        if self.seed == 0 and zoned == bool(os.environ["IN_B"]) and not os.path.exists(flag):
            os.mkdir(flag)
            signal.pause()


@pytest.mark.parametrize("in_b, run", [("", "first run"), ("yes", "environment")])
def test_a_freeze_that_does_not_recur_is_counted_and_said(tmp_path, in_b, run):
    target, out = (
        install(tmp_path, FreezesOnce, tables="[limits]\nreply_seconds = 0.5"),
        tmp_path / "o",
    )
    flags = "--cases 2 --steps 6 --check environment".split()
    done = fuzz("run", "--target", target, "--out", out, *flags, env={**os.environ, "IN_B": in_b})
    assert (
        done.returncode == 0 and f"Cut short: 1 case, {run}: the game gave no reply" in done.stdout
    )
    assert summary_of(out)["checks"] == {"environment": 1}


class Stubborn(Pocket):
    def after_turn(self, turn):
        if self.seed == 0 and turn == 4:
            raise Refusal("not now")


def test_a_refusal_in_a_worker_costs_one_case(tmp_path):
    flags = "--cases 3 --steps 6 --check replay --jobs 2"
    summary = campaign(tmp_path / "out", install(tmp_path, Stubborn), flags, expect=0)
    assert summary["cut_short"] == {"first run: the game refused a key: not now": 1}
    assert (summary["checks"], summary["unchecked"]) == ({"replay": 2}, 1)
