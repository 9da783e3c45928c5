"""Finds the first step whose effect a recording lacks, for a mistake in the game's recorder.

The recording's format is the game's own, so it is never parsed. A turn-based game has lost a step
if its recording did not grow by it. A real-time game records every tick, so there a step is lost
if the playback is like a live run without that step's input.
"""

from dataclasses import replace

from ...model.bug import Bug
from ...model.step import Hold
from ...model.trial import Trial
from ...runs.judge import Judge
from ..locate import Locator, compare

LAST_INPUTS = 3  # An input may take some ticks to show, so this many are tried. By judgement.


def _recorded_length(judge: Judge, trial: Trial) -> int:
    """Counts the lines of a recording in text, and the bytes of any other."""
    with judge.launcher() as launcher:
        file = judge.play(launcher, trial, "a").recording
        data = file.read_bytes() if file and file.is_file() else b""
    return len(data) if b"\0" in data else data.count(b"\n")


def _by_length(judge: Judge, bug: Bug) -> int | None:
    count = bug.moment.steps
    before = _recorded_length(judge, bug.trial.up_to(count - 1))
    after = _recorded_length(judge, bug.trial.up_to(count))
    return count if after <= before else None


def _by_effect(judge: Judge, bug: Bug) -> int | None:
    trial, moment = bug.trial, bug.moment
    holds = enumerate(trial.steps[: moment.steps])
    inputs = [(n, hold) for n, hold in holds if isinstance(hold, Hold) and hold.changes]
    with judge.launcher() as launcher:
        played_back = Locator(judge, launcher, trial).at(moment).b
        if not played_back.state:
            return None
        for n, hold in inputs[-LAST_INPUTS:]:
            steps = (*trial.steps[:n], hold._replace(changes=()), *trial.steps[n + 1 :])
            idle = Locator(judge, launcher, replace(trial, steps=steps, replayed=False))
            live = idle.live("a", moment)
            if live.state and not compare(live, played_back):
                return n + 1
    return None


def first(judge: Judge, bug: Bug) -> int | None:
    """Returns the number of the step, counted from 1, or None if none is known to be lost."""
    if not (bug.trial.replayed and bug.moment.steps) or bug.moment.late or bug.trial.b:
        return None
    if not judge.game.real_time:
        return _by_length(judge, bug)
    if judge.game.checkpoints_are_screens:  # A frame may not show an input at all.
        return None
    return _by_effect(judge, bug)
