"""From a symptom to an explained bug, stage by stage."""

import sys
import traceback
from dataclasses import dataclass, replace
from typing import Iterator, Sequence

from ..model.bug import Bug, Explanation, Origin
from ..model.cause import Cause, FalseAlarm, Guess, Symptom
from ..model.divergence import Inspection
from ..model.identity import Identity, Match, match
from ..support.errors import UserError
from ..support.text import printable
from ..runs.judge import Judge
from . import blame, confirm, evidence, false_alarms, interference, noise
from .blame import unrecorded
from .drafting import bug_of, draft
from .identify import identify
from .reduce import reduce
from .screenshots import with_screenshots
from .shrink_cause import shrunk
from .simplest import Experiments, rated, simplest
from .spread import spread_of


@dataclass(frozen=True)
class Filing:
    """A request to explain a cause as a bug."""

    name: str  # The bug's id.
    origin: Origin
    shrink_seconds: float
    blame_seconds: float = blame.SECONDS


def diagnose(
    judge: Judge, symptom: Symptom, cause: Cause | None = None, filing: Filing | None = None
) -> Iterator[Cause | FalseAlarm | Explanation]:
    """Yields the symptom's cause, and then explanations that each say more than the one before.

    Most symptoms turn out to be a bug that is filed already. So a campaign first calls this with no
    `filing`, to get the cause alone. Only for a new bug does it call again, with that `cause`.
    """
    if not cause:
        # 0. With no [state], find the fields behind the screens that differ.
        if isinstance(begun := noise.with_fields(judge, symptom), FalseAlarm):
            yield begun
            return
        judge, symptom = begun
        seen, trial = symptom.failure, confirm.trial_of(symptom)
        judge = confirm.without_drawing(judge, trial, seen)
        experiments = Experiments(judge, trial, symptom.trial.steps)

        # 1. Rule out that our sandbox or our limits caused it.
        interference.rule_out(judge, trial, seen)
        alarm = false_alarms.of_unsteady_frames(judge, trial, seen)
        if alarm := alarm or false_alarms.of_spare_room(judge, symptom):
            yield alarm
            return

        # 2. Confirm that it recurs alone. A failure that is due to chance is made repeatable.
        rate = (
            experiments.confirm_without_chance(seen)
            or confirm.symptom(judge, symptom)
            or experiments.confirm_by_swaying(seen)
        )
        if not rate:
            yield false_alarms.of_single_sighting(trial, seen)
            return

        # 3. Reduce its variation to the checks and options that it needs.
        rerunner = confirm.judge_for(judge, rate)
        trial, failure = reduce(rerunner, rate)

        # 4. Locate the first field that differs or the line that stops, and identify it by that.
        cause = rated(identify(rerunner, trial, failure), rate)
        cause = simplest(experiments, cause)
        if alarm := false_alarms.of_our_tools(judge, cause, symptom.trial.steps):
            yield alarm
            return
        yield (cause := replace(cause, trial=replace(cause.trial, state=symptom.trial.state)))
    if not filing:
        return
    judge = confirm.without_drawing(judge.reading(cause.trial.state), cause.trial, cause.failure)

    # 5. Shrink its steps.
    small = cause
    if cause.hits:
        small = confirm.with_certain_rate(judge, shrunk(judge, cause, filing.shrink_seconds))
    rerunner = confirm.judge_for(judge, small)

    # 6. Gather both runs' states, draws, recordings and logs.
    bug = bug_of(judge, symptom, cause, small, filing.name, filing.origin)
    bug = evidence.with_divergence(bug, small.divergence)
    files = evidence.files(rerunner, "original", cause) | evidence.files(rerunner, "shrunk", small)
    yield Explanation(bug, files)

    # 7. Follow the difference, to see where it comes to show and whether it affects play.
    bug = evidence.with_later_fields(rerunner, bug, small.divergence, symptom.trial.steps)
    lasts = evidence.lasts(rerunner, cause, symptom.trial.steps)
    bug = replace(
        bug, lasts=lasts, spread=spread_of(rerunner.drawing(), cause, symptom.trial.steps)
    )
    yield Explanation(bug, files)

    # 8. Blame the lines that may hold the mistake.
    bug = blame.with_suspects(rerunner, bug, filing.blame_seconds, small.failure.details)
    yield Explanation(bug, files)

    # 9. Take both runs' screens around the first difference.
    yield Explanation(with_screenshots(rerunner.drawing(), bug, small.trial), files)


def find_cause(judge: Judge, symptom: Symptom) -> Cause | FalseAlarm:
    (found,) = diagnose(judge, symptom)
    assert not isinstance(found, Explanation)
    return found


def explain(judge: Judge, symptom: Symptom, cause: Cause, filing: Filing) -> Explanation:
    """Returns the last of the explanations.

    A mistake of our own must not cost the user the bug, nor the rest of a night's campaign. So the
    bug is then given as far as it was explained, with the `error` for the caller to report.
    """
    latest = draft(judge, symptom, cause, filing.name, filing.origin, advice="")
    try:
        for found in diagnose(judge, symptom, cause, filing):
            assert isinstance(found, Explanation)
            latest = found
    except (UserError, OSError):
        raise
    except Exception:
        return replace(latest, error=traceback.format_exc())
    return latest


def report_error(found: Explanation) -> None:
    if found.error:
        print(
            f"doubletake: internal error while explaining bug {found.bug.id}, whose folder holds "
            f"what was found until then. Please report this:\n{printable(found.error)}",
            file=sys.stderr,
        )


def guess_cause(judge: Judge, symptom: Symptom) -> Guess:
    """Runs only stages 3 and 4, in spare lanes, as if nothing came by chance."""
    if judge.game.found:  # Its fields are known only after the experiments of stage 0.
        return Guess(None)
    with judge.in_spare_lanes() as quick:
        rate = quick.recurs(confirm.trial_of(symptom), 1)
        if not rate.hits or rate.failure.kind != symptom.failure.kind:
            return Guess(None)
        cause = identify(quick, *reduce(quick, rate))
    if cause.divergence:  # The ledger has no use for the states, which may be large.
        stateless = replace(cause.divergence, a=Inspection(), b=Inspection())
        cause = replace(cause, divergence=stateless)
    return Guess(cause)


def shorten(
    judge: Judge, bug: Bug, identity: Identity, symptoms: Sequence[Symptom], seconds: float
) -> Explanation | None:
    """Explains the bug from the first of `symptoms` that has its cause, if that is shorter."""
    for symptom in symptoms:
        cause = find_cause(judge, symptom)
        if isinstance(cause, Cause) and match(identity, cause.identity) is Match.SAME:
            break
    else:
        return None
    filing = Filing(bug.id, replace(bug.origin, case=symptom.case), seconds, blame_seconds=0)
    other = explain(judge, symptom, cause, filing)
    if other.bug.keys >= bug.keys or (bug.kind != "desync" and other.bug.site != bug.site):
        return None
    with_old_suspects = replace(
        other.bug,
        checks=bug.checks,
        suspects=bug.suspects,
        advice=bug.advice,
        unrecorded=bug.unrecorded and unrecorded.first(judge.reading(cause.trial.state), other.bug),
    )
    return replace(other, bug=with_old_suspects)
