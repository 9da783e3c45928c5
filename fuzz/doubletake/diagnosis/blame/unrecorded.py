"""For a fault of the recorder: the first input whose effect the recording lacks."""

from dataclasses import replace

from ...model.bug import Bug
from ...model.step import Hold
from ...model.trial import Trial
from ...trials.judge import Judge
from ..locate import Locator, compare

LAST_INPUTS = 3  # An input may take some ticks to show.


def _recorded_length(judge: Judge, trial: Trial) -> int:
    with judge.launcher() as launcher:
        file = judge.play(launcher, trial, "a").recording
        data = file.read_bytes() if file and file.is_file() else b""
    return len(data) if b"\0" in data else data.count(b"\n")


def _by_length(judge: Judge, bug: Bug) -> int | None:
    """The step at which the runs part, if the recording grew no longer by it."""
    count = bug.moment.steps
    before, after = (_recorded_length(judge, bug.trial.up_to(count - less)) for less in (1, 0))
    return count if after <= before else None


def _by_effect(judge: Judge, bug: Bug) -> int | None:
    """Every tick is recorded, so an input is lost if the playback is like a run without it."""
    trial, moment = bug.trial, bug.moment
    holds = enumerate(trial.steps[: moment.steps])
    inputs = [(n, hold) for n, hold in holds if isinstance(hold, Hold) and hold.changes]
    with judge.launcher() as launcher:
        played_back = Locator(judge, launcher, trial).at(moment).b
        for n, hold in inputs[-LAST_INPUTS:] if played_back.state else ():
            steps = (*trial.steps[:n], hold._replace(changes=()), *trial.steps[n + 1 :])
            idle = Locator(judge, launcher, replace(trial, steps=steps, replayed=False))
            if (live := idle.live("a", moment)).state and not compare(live, played_back):
                return n + 1
    return None


def first(judge: Judge, bug: Bug) -> int | None:
    """Counted from 1."""
    if not (bug.trial.replayed and bug.moment.steps) or bug.moment.late or bug.trial.b:
        return None
    if judge.game.real_time and judge.game.only_screens:  # A frame may not show an input at all.
        return None
    return (_by_effect if judge.game.real_time else _by_length)(judge, bug)
