"""Shrinks a cause, and gathers all the evidence about it."""

import sys
import traceback
from dataclasses import replace
from typing import Any, Iterator, Sequence

from ..checks import CHECKS
from ..model.bug import Bug, Draw, Explanation, Origin
from ..model.cause import Cause, Identity, Symptom
from ..model.difference import representative
from ..model.divergence import Divergence
from ..model.frames import Frame
from ..model.moment import Moment
from ..model.observation import number_in
from ..model.outcome import DIFFERENCES
from ..model.trial import Trial
from ..support.errors import UserError
from ..support.text import printable
from ..trials.judge import Judge
from . import blame, pictures, screenshots
from .blame import unrecorded
from .confirm import CERTAIN_RUNS, confirm, fitted
from .drafting import bug_of, files_of
from .examine import examine
from .identify import stray_draw
from .locate import Locator
from .shrink_cause import shrunk
from .spread import spread_of

MAX_DIFFERENCES = 40
DRAWS_BEFORE, DRAWS_AFTER = 3, 5
STEPS_TO_SURFACE = 4


def _rated(judge: Judge, cause: Cause) -> Cause:
    """A few failures in a row may be luck, and `repro` would then call the bug fixed too soon."""
    if cause.flaky or cause.failure.kind == "hang":
        return cause
    reruns = confirm(judge, cause.trial, cause.failure.kind, CERTAIN_RUNS)
    return replace(cause, hits=max(1, reruns.hits), tries=reruns.tries)


def _draws(draws: list[Any] | None, first: int) -> list[Draw]:
    return [
        Draw(str(d.get("function")), str(d.get("file")), int(d.get("line", 0)), str(d.get("value")))
        for d in (draws or [])[max(0, first - DRAWS_BEFORE) : first + DRAWS_AFTER]
    ]


def _plays_aside(trial: Trial, moment: Moment) -> bool:
    """Whether a variation plays turns of its own there. Their draws are nobody's fault."""
    return moment.late and any(
        moment.steps in setting.events and not CHECKS[n].cosmetic and CHECKS[n].extra_keys(setting)
        for _, n, setting in trial.settings()
    )


def _with_surfaced(judge: Judge, bug: Bug, whole: Trial) -> Bug:
    """Adds the first fields in which a difference shows that the dumps lack, or undo."""
    count, own = bug.moment.steps, bug.trial.steps
    steps = (own + whole.steps[len(own) :])[: count + STEPS_TO_SURFACE]
    with judge.launcher() as launcher:
        locator = Locator(judge, launcher, replace(bug.trial, steps=steps))
        for later in range(count + 1, len(steps) + 1):
            if (seen := locator.at(Moment(later))).fields and not seen.hidden:
                return replace(
                    bug,
                    summary=f"{bug.summary}; the dumps agree until key {later}",
                    differences=representative(seen.fields, MAX_DIFFERENCES),
                    difference_count=len(seen.fields),
                )
    return bug


def _with_divergence(bug: Bug, seen: Divergence) -> Bug:
    turn = number_in(seen.a.checkpoint, "turn")
    bug = replace(
        bug,
        moment=seen.moment,
        turn=bug.turn if turn is None else turn,
        differences=representative(seen.fields, MAX_DIFFERENCES),
        difference_count=len(seen.fields),
    )
    if (first := seen.first_differing_draw()) is None or _plays_aside(bug.trial, seen.moment):
        return bug
    skipped = max(0, first - DRAWS_BEFORE)
    stray = stray_draw(bug.trial, seen)
    a, b = _draws(seen.a.draws, first), _draws(seen.b.draws, first)
    index = first - skipped
    draw = _draws([stray], 0)[0] if stray else (b[index:] or a[index:])[0]
    site = Frame(draw.function, draw.file, draw.line)
    return replace(bug, draws_a=a, draws_b=b, draws_skipped=skipped, first_draw=index, site=site)


def _evidence(judge: Judge, name: str, cause: Cause) -> dict[str, bytes]:
    files = {}
    with judge.launcher() as launcher:
        outcome = judge.perform(launcher, cause.trial)
        if (recording := outcome.a.recording) and recording.is_file():
            files[f"{name}.replay"] = recording.read_bytes()
    logs = {"a": outcome.a.log, "b": outcome.b.log if outcome.b else ""}
    return {
        **files,
        **{f"{side}.log": log.encode() for side, log in logs.items()},
        **files_of(cause),
    }


def _lasts(judge: Judge, cause: Cause, whole: Trial) -> bool | None:
    if not cause.divergence:
        return None
    with judge.launcher() as launcher:
        longer = replace(cause.trial, steps=whole.steps)
        return Locator(judge, launcher, longer).lasts(cause.divergence.moment)


def _with_screenshots(judge: Judge, bug: Bug, trial: Trial) -> Bug:
    focus, until = bug.moment, None
    if bug.kind not in DIFFERENCES:  # A game that has stopped draws nothing, so they end before.
        trial, focus, until = replace(trial, replayed=False), focus.earlier, focus.earlier
        trial = trial if judge.can_play_b(trial) else replace(trial, b={})
    with judge.launcher() as launcher:
        if judge.game.real_time and judge.game.can("pixels"):
            return pictures.with_pictures(judge, launcher, bug, trial)
        locator = Locator(judge, launcher, trial, until)
        return replace(bug, screenshots=screenshots.around(locator, focus, judge.game.target))


def _stages(
    judge: Judge,
    symptom: Symptom,
    cause: Cause,
    name: str,
    origin: Origin,
    seconds: float,
    blame_seconds: float,
) -> Iterator[Explanation]:
    """Each explanation says more than the one before."""
    small = _rated(judge, shrunk(judge, cause, seconds)) if cause.hits else cause
    bench = fitted(judge, cause.failure.kind, small.hits, small.tries)
    bug = bug_of(judge, symptom, cause, small, name, origin)
    files = {**_evidence(bench, "original", cause), **_evidence(bench, "shrunk", small)}
    if small.divergence:
        bug = _with_divergence(bug, small.divergence)
    yield Explanation(bug, files)
    if small.divergence and small.divergence.hidden:
        bug = _with_surfaced(bench, bug, symptom.trial)
    lasts, spread = _lasts(bench, cause, symptom.trial), spread_of(
        bench, cause, symptom.trial.steps
    )
    yield Explanation(bug := replace(bug, lasts=lasts, spread=spread), files)
    bug = blame.with_suspects(bench, bug, blame_seconds, small.failure.details)
    yield Explanation(bug, files)
    yield Explanation(_with_screenshots(bench, bug, small.trial), files)


def explain(
    judge: Judge,
    symptom: Symptom,
    cause: Cause,
    name: str,
    origin: Origin,
    seconds: float,
    blame_seconds: float = blame.SECONDS,
) -> Explanation:
    """`name` is the bug's id, and `seconds` the time for shrinking.

    A mistake of our own must not cost the user the bug, nor the rest of a night's campaign. So the
    bug is then given as far as it was explained, with the `error` for the caller to report.
    """
    found = Explanation(bug_of(judge, symptom, cause, cause, name, origin), files_of(cause))
    try:
        for found in _stages(judge, symptom, cause, name, origin, seconds, blame_seconds):
            pass
    except (UserError, OSError):
        raise
    except Exception:
        return replace(found, error=traceback.format_exc())
    return found


def report_error(found: Explanation) -> None:
    if found.error:
        print(
            f"doubletake: internal error while explaining bug {found.bug.id}, whose folder holds "
            f"what was found until then. Please report this:\n{printable(found.error)}",
            file=sys.stderr,
        )


def shorten(
    judge: Judge, bug: Bug, identity: Identity | None, symptoms: Sequence[Symptom], seconds: float
) -> Explanation | None:
    """The bug explained from another of its cases, if that comes out shorter."""
    for symptom in symptoms:
        cause = examine(judge, symptom)
        if not isinstance(cause, Cause) or list(cause.signature) != bug.signature:
            continue
        if identity and not identity.is_like(cause.identity):
            continue
        origin = replace(bug.origin, case=symptom.case)
        other = explain(judge, symptom, cause, bug.id, origin, seconds, blame_seconds=0)
        same_line = bug.kind == "desync" or other.bug.site == bug.site
        if other.bug.keys >= bug.keys or not same_line:
            return None
        kept = replace(
            other.bug,
            checks=bug.checks,
            suspects=bug.suspects,
            advice=bug.advice,
            unrecorded=bug.unrecorded and unrecorded.first(judge, other.bug),
        )
        return replace(other, bug=kept)
    return None
