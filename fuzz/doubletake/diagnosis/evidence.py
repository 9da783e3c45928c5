"""Gathers what a failure folder shows of a bug: fields, random draws, recordings and logs."""

from dataclasses import replace
from typing import Any

from ..checks import CHECKS
from ..model.bug import Bug, Draw
from ..model.cause import Cause
from ..model.difference import representative
from ..model.divergence import Divergence
from ..model.frames import Frame
from ..model.moment import Moment
from ..model.observation import number_in
from ..model.step import Steps
from ..model.trial import Trial
from ..runs.judge import Judge
from .drafting import files_of
from .identify import stray_draw
from .locate import Locator

# These are chosen by judgement, for what a reader can take in.
MAX_DIFFERENCES = 40
DRAWS_BEFORE, DRAWS_AFTER = 3, 5
STEPS_TO_SURFACE = 4


def _draw(told: Any) -> Draw:
    function, file, value = (str(told.get(name)) for name in ("function", "file", "value"))
    return Draw(function, file, int(told.get("line", 0)), value)


def _takes_own_turns(trial: Trial, moment: Moment) -> bool:
    """Whether a variation plays turns of its own there. Their draws are nobody's fault."""
    for _, name, setting in trial.settings():
        check = CHECKS[name]
        if moment.late and moment.steps in setting.events and not check.cosmetic:
            if check.effects(setting).extra_steps:
                return True
    return False


def _with_fields(bug: Bug, seen: Divergence) -> Bug:
    shown = representative(seen.fields, MAX_DIFFERENCES)
    return replace(bug, differences=shown, difference_count=len(seen.fields))


def with_divergence(bug: Bug, seen: Divergence | None) -> Bug:
    """Adds the fields that first differ, and the random draws around the first that differs."""
    if not seen:
        return bug
    turn = number_in(seen.a.checkpoint, "turn")
    bug = replace(bug, moment=seen.moment, turn=bug.turn if turn is None else turn)
    bug, first = _with_fields(bug, seen), seen.first_differing_draw()
    if first is None or _takes_own_turns(bug.trial, seen.moment):
        return bug
    skipped = max(0, first - DRAWS_BEFORE)
    shown, index = slice(skipped, first + DRAWS_AFTER), first - skipped
    a, b = ([*map(_draw, (side.draws or [])[shown])] for side in (seen.a, seen.b))
    stray = stray_draw(bug.trial, seen)
    draw = _draw(stray) if stray else (b[index:] or a[index:])[0]
    site = Frame(draw.function, draw.file, draw.line)
    return replace(bug, draws_a=a, draws_b=b, draws_skipped=skipped, first_draw=index, site=site)


def with_later_fields(judge: Judge, bug: Bug, first: Divergence | None, all_steps: Steps) -> Bug:
    """If a difference begins in something that the dumps lack, adds the fields where it shows."""
    if not first or not first.hidden:
        return bug
    count, own = bug.moment.steps, bug.trial.steps
    steps = (own + all_steps[len(own) :])[: count + STEPS_TO_SURFACE]
    with judge.launcher() as launcher:
        locator = Locator(judge, launcher, replace(bug.trial, steps=steps))
        for later in range(count + 1, len(steps) + 1):
            seen = locator.at(Moment(later))
            if seen.fields and not seen.hidden:
                summary = f"{bug.summary}; the dumps agree until step {later}"
                return replace(_with_fields(bug, seen), summary=summary)
    return bug


def files(judge: Judge, name: str, cause: Cause) -> dict[str, bytes]:
    """Runs the trial once more, for its logs and its recording, which is called `name`."""
    found = {}
    with judge.launcher() as launcher:
        outcome = judge.perform(launcher, cause.trial)
        recording = outcome.a.recording
        if recording and recording.is_file() and not judge.game.target.hides_recordings:
            found[f"{name}.replay"] = recording.read_bytes()
    found["a.log"] = outcome.a.log.encode()
    found["b.log"] = outcome.b.log.encode() if outcome.b else b""
    return found | files_of(cause)


def lasts(judge: Judge, cause: Cause, all_steps: Steps) -> bool | None:
    """Whether the runs still differ at the end of the case. It is None if that is unknown."""
    if not cause.divergence:
        return None
    with judge.launcher() as launcher:
        longer = replace(cause.trial, steps=all_steps)
        return Locator(judge, launcher, longer).lasts(cause.divergence.moment)
