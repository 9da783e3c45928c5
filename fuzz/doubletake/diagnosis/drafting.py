"""What can be said of a bug before it is explained: enough to read it, and to rerun it."""

import json
from dataclasses import replace
from typing import Sequence

from .. import checks
from ..model.bug import Bug, Explanation, Origin
from ..model.cause import Cause, Symptom
from ..model.frames import Frame, from_log, innermost_own
from ..model.identity import bug_id
from ..model.outcome import DIFFERENCES
from ..support.text import last_lines
from ..runs.judge import Judge
from . import interference

SHADOW_MAP = "Shadow bytes around"  # ASan ends its report with a page that says little.
UNFINISHED = "its diagnosis is not finished; if a campaign was stopped, `run --resume` completes it"


def _site(cause: Cause) -> Frame | None:
    # An assertion stands where something went wrong; a checker of invariants runs afterwards.
    asserted = any("assert" in frame.function for frame in cause.stack)
    aborted = any("abort" in frame.function for frame in cause.stack)
    checker = cause.failure.kind == "invariant" and aborted and not asserted
    return None if checker else innermost_own(cause.stack)


def _filed_under(asked: Sequence[str], symptom: Symptom, cause: Cause) -> list[str]:
    """A bug may need what a plain run does too, such as other games in the same process."""
    trial = cause.trial
    for name in trial.checks.difference(asked):
        trial = trial.without(name)
    return checks.filed_under(trial, symptom.varied)


def bug_of(
    judge: Judge, symptom: Symptom, cause: Cause, small: Cause, name: str, origin: Origin
) -> Bug:
    """It runs nothing. `small` is the cause as far as it has been shrunk."""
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
        trial=replace(checks.with_date_fixed(judge.game, trial), state=cause.trial.state),
        original=checks.with_date_fixed(judge.game, cause.trial),
        keys=checks.length(trial),
        side=failure.side,
        moment=failure.moment,
        turn=failure.turn,
        hits=small.hits,
        tries=small.tries,
        origin=origin,
        site=_site(small),
        stack=small.stack,
    )


def files_of(cause: Cause) -> dict[str, bytes]:
    """Returns the states and the last words that are known with no further run."""
    files = {}
    if cause.failure.kind not in DIFFERENCES:
        files[f"{cause.failure.side}.log"] = cause.failure.details.encode()
    if seen := cause.divergence:
        for side, inspection in (("a", seen.a), ("b", seen.b)):
            if state := inspection.state or inspection.checkpoint:
                files[f"{side}.state.json"] = json.dumps(state, indent=1).encode()
    return files


def draft(
    judge: Judge,
    symptom: Symptom,
    cause: Cause,
    name: str,
    origin: Origin,
    advice: str = UNFINISHED,
) -> Explanation:
    """Returns what can be said with no further run."""
    bug = bug_of(judge, symptom, cause, cause, name, origin)
    return Explanation(replace(bug, advice=advice), files_of(cause))


def draft_if_it_recurs(judge: Judge, symptom: Symptom, origin: Origin) -> Explanation | None:
    """One rerun confirms a failure, long before its cause is known."""
    seen = symptom.failure
    if symptom.trial.state and seen.kind == "desync":  # Only its fields can confirm it.
        return None
    judge, trial = judge.reading(symptom.trial.state), symptom.trial.up_to(seen.moment.steps)
    failure = judge.suited_to(seen.kind).with_usual_timeouts().failure(trial)
    if not failure or failure.kind != seen.kind:
        return None
    interference.rule_out(judge, trial, failure)
    cause = Cause(trial, failure, (seen.kind, "unexamined"), False, stack=from_log(failure.details))
    return draft(judge, symptom, cause, bug_id(judge.game.target.name, symptom.dedup_key), origin)
