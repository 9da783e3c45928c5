"""A failure that merely passes through a variation is not blamed on it."""

from types import SimpleNamespace

from doubletake.checks import filed_under
from doubletake.diagnosis.diagnose import find_cause
from doubletake.diagnosis.reduce import reduce
from doubletake.model.cause import Symptom
from doubletake.model.game import Game
from doubletake.model.moment import START, Moment
from doubletake.model.outcome import Failure
from doubletake.model.rate import Rate
from doubletake.model.script import parse
from doubletake.model.target import Target
from doubletake.model.trial import Setting, Trial
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from harness_support import toy

HELP = Setting(events={1: "QuestionMark Esc"})
INTO_A_PANIC = (
    "Right Left NumPad7 NumPad7 Left Left Left Left Left NumPad1 Left Left Left Left Left Left "
    "Left Left NumPad3 NumPad3 NumPad3 Right Right Right NumPad7 Left Left NumPad7 NumPad3 Up"
)


def cause_of(target, trial, *asked):
    with open_scratch() as scratch:
        judge = Judge(
            prepare(target_file.load(target), BuildOrder(), scratch.root, scratch, print),
            scratch,
            asked,
        )
        return find_cause(judge, Symptom(0, trial, judge.failure(trial)))


def test_a_crash_in_an_earlier_game_is_that_games_own(planted):
    before = {"seed": "15286321756078593919", "keys": INTO_A_PANIC}
    trial = Trial(1, True, parse("Up"), b={"leftovers": Setting({"before": before})})
    cause = cause_of(planted("shared-cell"), trial)
    assert filed_under(cause.trial, True) == ["replay"]
    assert cause.trial == Trial(int(before["seed"]), True, parse(INTO_A_PANIC))


def test_what_a_new_process_lacks_of_an_earlier_game_is_a_leftover(planted):
    keys = parse("NumPad9 NumPad9 NumPad9 Up Up NumPad7 Down N Right NumPad9")
    load = {"save-load": Setting(events={9: {"load": "fresh"}})}
    cause = cause_of(
        planted("chunk-cache-survives"),
        Trial(1002718475651769081, False, keys, b=load),
        "leftovers",
    )
    assert cause.signature == ("desync", "leftovers")


def test_ui_keys_that_need_a_pause_are_a_matter_of_timing(tmp_path):
    mix = {"timing": Setting(events={1: [1, 350]}), "ui-keys": HELP}
    cause = cause_of(toy(tmp_path, "late-help"), Trial(1, False, parse("Up Up"), b=mix))
    assert cause.trial.checks == set(mix)
    assert (cause.signature, filed_under(cause.trial, True)) == (("desync", "timing"), ["timing"])


def test_a_check_is_not_needed_for_showing_a_desync_before_a_crash_hides_it():
    desync, crash = Failure("desync", START, "", "b"), Failure("crash", Moment(2, True), "", "b")

    def judge(trial):
        if "heap" in trial.b:
            return desync if "ui-keys" in trial.b or not trial.steps else crash
        return None

    trial = Trial(1, False, parse("Up Up"), b={"heap": Setting({"perturb": 1}), "ui-keys": HELP})
    narrowed, failure = reduce(
        SimpleNamespace(failure=judge, game=Game(Target()), checks=()),
        Rate(trial, (desync,), 1, None),
    )
    assert (narrowed.checks, failure) == ({"heap"}, desync)
