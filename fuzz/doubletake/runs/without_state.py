"""Runs the checks that may rightly change a screen, on a game whose state was found and not named.

Most of such a game's variables are noise, and reading them all at every tick is slow. So a case is
still judged by its screens, with the runs kept in step by the clock. If more screens differ than
the same variation changes in a game that is left alone, diagnosis looks for the fields behind that.
"""

from bisect import bisect_left
from dataclasses import replace

from ..checks import CHECKS, leading_side
from ..drivers.launcher import Launcher
from ..model.keys import WAIT_KEY
from ..model.moment import Moment
from ..model.observation import differing_sections, number_in
from ..model.outcome import DIFFERENCES, Failure, Outcome, Transcript
from ..model.step import Hold, Steps, press
from ..model.trial import Setting, Trial
from . import compare
from .judge import Judge

# In ticks, or a sixth as many keys. Both are chosen by judgement.
BRIEFLY, MESSAGE_TICKS = 18, 360  # A message such as "Saved" is gone after the second.
DIFFERS = "the runs differ in screen"
NO_ORACLE = (
    "its screens differ under this check even with no input, so they cannot tell noise from a "
    "desync. Name its state under [state]; `doubletake doctor` suggests the lines"
)


def watching(judge: Judge) -> Judge:
    """Returns a judge that reads no more than the clock."""
    found = judge.game.found
    return judge.reading(found.clock_alone if found and found.clock else None)


def _idle(judge: Judge, ticks: int) -> Steps:
    if judge.game.real_time:
        return Hold((), ticks - 1), Hold((), 1)  # The last shows whether the screens agree again.
    return (press(WAIT_KEY),) * (ticks // 6)


def left_alone(judge: Judge, trial: Trial, ticks: int = BRIEFLY) -> Trial:
    """Returns a trial with no input, in which the first event of each check comes early."""
    before = (*judge.game.opening_steps, *_idle(judge, BRIEFLY))
    control = replace(trial, steps=(*before, *_idle(judge, ticks)))
    for side, name, setting in trial.settings():
        events = {len(before): setting.events[n] for n in sorted(setting.events)[:1]}
        control = control.with_setting(side, name, Setting(setting.options, events))
    return control


def screens_differing(outcome: Outcome) -> list[int]:
    """Returns, for each screen that differs in two live runs, the number of its step."""
    a, b = outcome.a, outcome.b
    if not isinstance(b, Transcript):
        return []
    moments = sorted(own for own in a.checkpoints.keys() & b.checkpoints.keys() if not own.late)
    if not a.captures:  # Its checkpoints are all that is known of its screens.
        return [
            own.steps
            for own in moments
            if differing_sections(a.checkpoints[own], b.checkpoints[own])
        ]
    frames = [number_in(a.checkpoints[own], "step") or 0 for own in moments]
    places = (bisect_left(frames, frame) for frame in compare.frame_differences(a, b))
    return [moments[min(place, len(moments) - 1)].steps for place in places if moments]


def _allowance(judge: Judge, launcher: Launcher, trial: Trial) -> int | None:
    """Returns how many screens may rightly differ for each event, or None if all may."""
    if not screens_differing(judge.perform(launcher, left_alone(judge, trial))):
        return 0
    outcome = judge.perform(launcher, longer := left_alone(judge, trial, MESSAGE_TICKS))
    differing = screens_differing(outcome)
    if len(longer.steps) not in differing:
        return 2 * len(differing)
    found = judge.game.found
    if found and found.home:  # The rules' own struct differs, so this may be a bug that shows soon.
        home = replace(found.clock_alone, fields=(found.home,))
        return 0 if judge.reading(home).failure(left_alone(judge, trial)) else None
    return None


def perform(judge: Judge, launcher: Launcher, trial: Trial) -> tuple[Trial, Outcome, str]:
    """Returns the trial as diagnosis needs it, its outcome, and why a pass proves nothing."""
    assert judge.game.found
    watcher, trial = watching(judge), replace(trial, state=judge.game.found.clock_alone)
    outcome = watcher.perform(launcher, trial)
    if outcome.failure and (outcome.failure.kind not in DIFFERENCES or outcome.failure.details):
        return trial, outcome, ""
    differing, passed = screens_differing(outcome), replace(outcome, failure=None)
    if not differing:
        has_one_ended = isinstance(outcome.b, Transcript) and outcome.a.ended != outcome.b.ended
        return trial, outcome if has_one_ended else passed, ""
    # What was taken for the clock may count frames, and run on while a menu pauses the game.
    if watcher is not judge and leading_side(trial):
        unclocked = judge.perform(launcher, trial)
        if not unclocked.shortfall and not screens_differing(unclocked):
            return trial, passed, ""
    if (allowance := _allowance(watcher, launcher, trial)) is None:
        return trial, passed, NO_ORACLE
    allowed = allowance * max(1, sum(len(setting.events) for setting in trial.b.values()))
    if len(differing) <= allowed:
        return trial, passed, ""
    moment = Moment(differing[allowed])
    failure: Failure | None = Failure("desync", moment, DIFFERS, turn=outcome.a.turn_at(moment))
    for name in trial.checks:
        if failure:
            failure = CHECKS[name].review(watcher, trial, replace(outcome, failure=failure))
    return trial, replace(outcome, failure=failure), ""
