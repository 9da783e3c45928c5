"""What can be said of a bug before it is explained: enough to read it, and to rerun it."""

import json
from dataclasses import replace
from typing import Sequence

from .. import checks
from ..checks import CHECKS
from ..model.bug import NAMING, Bug, Explanation, Origin
from ..model.cause import Cause, Symptom, bug_id
from ..model.frames import Frame, culprit, from_log
from ..model.game import Game
from ..model.outcome import DIFFERENCES
from ..model.trial import Trial
from ..support.text import last_lines
from ..trials.judge import Judge
from . import interference

SHADOW_MAP = "Shadow bytes around"  # ASan ends its report with a page that says little.
UNFINISHED = "its diagnosis is not finished; if a campaign was stopped, `run --resume` completes it"


def _site(cause: Cause) -> Frame | None:
    # An assertion stands where something went wrong; a checker of invariants runs afterwards.
    asserted = any("assert" in frame.function for frame in cause.stack)
    aborted = any("abort" in frame.function for frame in cause.stack)
    checker = cause.failure.kind == "invariant" and aborted and not asserted
    return None if checker else culprit(cause.stack)


def _pinned(game: Game, trial: Trial) -> Trial:
    for name, setting in trial.b.items():
        if name not in trial.a and (pin := CHECKS[name].pin(game, setting)):
            trial = trial.with_setting("a", name, pin)
    return trial


def _filed_under(asked: Sequence[str], symptom: Symptom, cause: Cause) -> list[str]:
    """A bug may need what a plain run does too, such as other games in the same process."""
    trial = cause.trial
    for name in trial.checks.difference(asked):
        trial = trial.without(name)
    return checks.blame(trial, symptom.varied)


def bug_of(
    judge: Judge, symptom: Symptom, cause: Cause, small: Cause, name: str, origin: Origin
) -> Bug:
    """Runs nothing. `small` is the cause as far as it has been shrunk."""
    trial, failure = small.trial, small.failure
    # A hang's own summary holds the short limit of the reruns.
    silent = failure.kind == "hang" and failure.summary.startswith("no reply")
    return Bug(
        id=name,
        signature=list(cause.signature),
        kind=failure.kind,
        checks=_filed_under(judge.checks, symptom, cause),
        summary="the game stops answering" if silent else failure.summary,
        details=last_lines(failure.details.partition(SHADOW_MAP)[0], 30),
        trial=_pinned(judge.game, trial),
        original=_pinned(judge.game, cause.trial),
        keys=checks.length(trial),
        side=failure.side,
        moment=failure.moment,
        turn=failure.turn,
        hits=small.hits,
        tries=small.tries,
        origin=origin,
        naming=NAMING,
        site=_site(small),
        stack=small.stack,
    )


def files_of(cause: Cause) -> dict[str, bytes]:
    """The states and the last words that are known with no further run."""
    files = {}
    if cause.failure.kind not in DIFFERENCES:
        files[f"{cause.failure.side}.log"] = cause.failure.details.encode()
    if seen := cause.divergence:
        for side, inspection in (("a", seen.a), ("b", seen.b)):
            if state := inspection.state or inspection.checkpoint:
                files[f"{side}.state.json"] = json.dumps(state, indent=1).encode()
    return files


def draft(judge: Judge, symptom: Symptom, cause: Cause, name: str, origin: Origin) -> Explanation:
    """Runs nothing."""
    bug = bug_of(judge, symptom, cause, cause, name, origin)
    return Explanation(replace(bug, advice=UNFINISHED), files_of(cause))


def draft_if_it_recurs(judge: Judge, symptom: Symptom, origin: Origin) -> Explanation | None:
    """One rerun confirms a failure, long before its cause is known."""
    seen = symptom.failure
    trial = symptom.trial.up_to(seen.moment.steps)
    failure = judge.suited_to(seen.kind).but(patience=1.0).failure(trial)
    if not failure or failure.kind != seen.kind:
        return None
    interference.rule_out(judge, trial, failure)
    cause = Cause(trial, failure, (seen.kind, "unexamined"), False, stack=from_log(failure.details))
    return draft(judge, symptom, cause, bug_id(judge.game.target.name, symptom.looks), origin)
