"""A failure that merely passes through a variation is not blamed on it."""

import contextlib
from types import SimpleNamespace

from doubletake.compare import Failure
from doubletake.diagnosis.cause import find_cause
from doubletake.diagnosis.narrow import narrow
from doubletake.driving.scratch import open_scratch
from doubletake.lab import Lab
from doubletake.prepare import Order, load_target, prepare
from doubletake.trial import Setting, Trial
from harness_support import toy

HELP = Setting(events={1: "QuestionMark Esc"})
INTO_A_PANIC = (
    "Right Left NumPad7 NumPad7 Left Left Left Left Left NumPad1 Left Left Left Left Left Left "
    "Left Left NumPad3 NumPad3 NumPad3 Right Right Right NumPad7 Left Left NumPad7 NumPad3 Up"
)


@contextlib.contextmanager
def lab_of(target):
    with open_scratch() as scratch:
        yield Lab(prepare(load_target(target), Order(), scratch.root, scratch, print), scratch)


def cause_of(target, trial):
    with lab_of(target) as lab:
        return find_cause(lab, trial, lab.judge(trial))


def test_a_crash_in_an_earlier_game_is_that_games_own(planted):
    before = {"seed": "15286321756078593919", "keys": INTO_A_PANIC}
    trial = Trial(1, True, ("Up",), b={"leftovers": Setting({"before": before})})
    cause = cause_of(planted("shared-cell"), trial)
    assert cause.blame(("leftovers",)) == ["replay"]
    assert cause.trial == Trial(int(before["seed"]), True, tuple(INTO_A_PANIC.split()))


def test_what_a_new_process_lacks_of_an_earlier_game_is_a_leftover(planted):
    keys = tuple("NumPad9 NumPad9 NumPad9 Up Up NumPad7 Down N Right NumPad9".split())
    load = {"save-load": Setting(events={9: {"load": "fresh"}})}
    cause = cause_of(
        planted("chunk-cache-survives"), Trial(1002718475651769081, False, keys, b=load)
    )
    assert cause.signature == ("desync", "leftovers")


def test_ui_keys_that_need_a_pause_are_a_matter_of_timing(tmp_path):
    mix = {"timing": Setting(events={1: [1, 350]}), "ui-keys": HELP}
    cause = cause_of(toy(tmp_path, "late-help"), Trial(1, False, ("Up", "Up"), b=mix))
    assert cause.trial.checks == set(mix)
    assert (cause.signature, cause.blame(tuple(mix))) == (("desync", "timing"), ["timing"])


def test_a_check_is_not_needed_for_showing_a_desync_before_a_crash_hides_it():
    desync, crash = Failure("desync", 0, "", "b"), Failure("crash", 5, "", "b")

    def judge(trial):
        if "heap" in trial.b:
            return desync if "ui-keys" in trial.b or not trial.keys else crash
        return None

    trial = Trial(1, False, ("Up", "Up"), b={"heap": Setting({"perturb": 1}), "ui-keys": HELP})
    narrowed, failure = narrow(
        SimpleNamespace(judge=judge, game=SimpleNamespace(built=())), trial, desync
    )
    assert (narrowed.checks, failure) == ({"heap"}, desync)
